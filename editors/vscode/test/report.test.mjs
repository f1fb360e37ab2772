// The HTML report of `shadergauge check`, in Chromium. It lies here because the browser's driver does.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { repository, startBrowser } from "./workbench.mjs";

test("the HTML report sorts, charts occupancy and opens a heat map, with no request", async (context) => {
  const program = process.env.SHADERGAUGE ?? join(repository, "build/bin/shadergauge");
  const options = { cwd: join(repository, "docs/examples"), encoding: "utf8" };
  const html = execFileSync(program, ["check", "--no-cache", "--format", "html", "--target", "rdna4"], options);
  const browser = await startBrowser();
  context.after(() => browser.close());
  const page = await browser.newPage();
  const troubles = [];
  page.on("request", (request) => troubles.push(request.url()));
  page.on("pageerror", (error) => troubles.push(error.message));
  await page.setContent(html);

  const headings = await page.locator(".sortable th").allInnerTexts();
  const column = headings.findIndex((heading) => heading.startsWith("VGPRs")) + 1;
  const registers = async () =>
    (await page.locator(`.sortable td:nth-child(${column})`).allInnerTexts()).map((text) => parseInt(text));
  const ascending = (await registers()).sort((left, right) => left - right);
  assert.ok(ascending[0] < ascending.at(-1));
  await page.getByRole("button", { name: /^VGPRs/ }).click();
  assert.deepEqual(await registers(), ascending.toReversed());
  await page.getByRole("button", { name: /^VGPRs/ }).click();
  assert.deepEqual(await registers(), ascending);

  const bars = await page.locator(".chart div").allInnerTexts();
  const charted = bars.reduce((sum, bar) => sum + Number(/^(\d+)\n/.exec(bar)?.[1] ?? 0), 0);
  assert.equal(charted, ascending.length);

  const peak = page.locator("details", { hasText: "post/blur.comp" }).locator(".mark", { hasText: "peak" });
  assert.equal(await peak.first().isVisible(), false);
  await page.getByRole("link", { name: "post/blur.comp" }).press("Enter");
  assert.equal(await peak.first().isVisible(), true);

  await page.getByLabel("Filter by name").fill("BLUR");
  const rows = page.locator(".sortable tbody tr:visible");
  assert.equal(await rows.count(), 1);
  assert.match(await rows.innerText(), /\d+\s+\(budget 72\)/);

  await page.setViewportSize({ width: 390, height: 800 });
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 390);
  for (const cell of await rows.locator("td:visible").all()) {
    const { x, width } = await cell.boundingBox();
    assert.ok(x + width <= 390);
  }
  assert.ok((await page.locator("details[open] .source i").last().boundingBox()).width > 0);
  assert.deepEqual(troubles, []);
});
