// The HTML report's sorting, its filter, and its links to results.

/** @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const table = /** @type {HTMLTableElement} */ (heading.closest("table"));
  const isNumeric = heading.classList.contains("number");
  const ascending = heading.ariaSort ? heading.ariaSort === "descending" : !isNumeric;
  for (const other of table.querySelectorAll("th")) {
    other.ariaSort = null;
  }
  heading.ariaSort = ascending ? "ascending" : "descending";
  const rows = [...table.tBodies[0].rows].map((row) => ({ row, cell: row.cells[heading.cellIndex] }));
  /** @type {(cell: HTMLTableCellElement) => number} */
  const valueOf = (cell) => Number(cell.dataset.value ?? -1);
  rows.sort((left, right) => {
    const order = isNumeric
      ? valueOf(left.cell) - valueOf(right.cell)
      : left.cell.textContent.localeCompare(right.cell.textContent);
    return ascending ? order : -order;
  });
  rows.forEach(({ row }) => table.tBodies[0].append(row));
}

for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => sortBy(/** @type {HTMLTableCellElement} */ (button.parentElement)));
}

/** @param {string} hash */
function openResult(hash) {
  const result = document.getElementById(hash.slice(1));
  if (result instanceof HTMLDetailsElement) {
    result.open = true;
    result.hidden = false;
    result.querySelector("summary")?.focus();
    result.scrollIntoView();
  }
}

for (const link of document.querySelectorAll("a")) {
  link.addEventListener("click", () => openResult(link.hash));
}
window.addEventListener("hashchange", () => openResult(location.hash));
openResult(location.hash);

const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
filter.addEventListener("input", () => {
  for (const item of document.querySelectorAll(".sortable tbody tr, .problems li, .result")) {
    const names = [...item.querySelectorAll(".name")].map((name) => name.textContent).join(" ");
    item.toggleAttribute("hidden", !names.toLowerCase().includes(filter.value.toLowerCase()));
  }
});
