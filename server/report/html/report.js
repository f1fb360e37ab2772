// The HTML report's sorting, and its links to the heat maps.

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
for (const link of document.querySelectorAll("a")) {
  link.addEventListener("click", () => document.querySelector(link.hash)?.setAttribute("open", ""));
}
