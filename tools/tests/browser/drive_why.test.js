// The Drive tab explains a value beside the source.
import assert from "node:assert/strict";
import test from "node:test";
import { HOSTILE, Target, enter, openCase, shows, stepTo, visitDrive, writeEcu } from "./support.js";

const CODE = `int level, count;
static void Raise(void) {
  level = 3 * in; // ${HOSTILE}
}
${"\n".repeat(100)}void Step(void) {
  if (++count == 50)
    Raise();
  out = level + 1;
}`;

const SELECTED_LINE = "#source [aria-current]";

test("a failure, a click and a key ask why, and an old explanation says that it is old", async (context) => {
  const target = new Target(context);
  writeEcu(target, CODE);
  const steps = [
    { type: "SET", signal: "In", value: 2 },
    { type: "WAIT_TIME", value: 0.1 },
  ];
  target.write("tests/A.json", { case_id: "A", steps, evals: [{ op: "eq", signal: "Out", expected: 5 }] });
  const page = await visitDrive(context, await target.serve());
  await openCase(page, "A");
  const chart = page.locator(".chart").first();
  const asked = [];
  page.on("request", (request) => request.postData()?.includes('"command":"why"') && asked.push(request));

  await context.test("the failure leads to its statements, their lines and their times", async () => {
    await page.getByText("Why did it fail?").click();
    await shows(page, "#why-title", "Why Out = 7 at 0.100 s?");
    await shows(page, "#why-trace", "the same trace");
    await shows(page, ".cause[data-kind=suspect]", "the case passes with");
    await page.locator(".cause", { hasText: "out = 7" }).click();
    await shows(page, SELECTED_LINE, "out = level + 1;");
    const [line, view] = await Promise.all(
      [SELECTED_LINE, "#source"].map((one) => page.locator(one).boundingBox()),
    );
    assert.ok(line.y >= view.y && line.y + line.height <= view.y + view.height);
    // This line has written once, and was skipped in the later ticks.
    const selected = [];
    while (selected.length < 4 && selected.at(-1) !== "level = 6") {
      await page.locator("#source .marked", { hasText: HOSTILE }).click();
      selected.push(await page.textContent(".cause[aria-selected=true] .summary"));
    }
    assert.equal(selected.at(-1), "level = 6");
    await shows(page, "#cursor-time", "0.049 s");
  });

  await context.test("the arrow keys walk the tree, and do not step", async () => {
    await page.click("#why-go");
    await shows(page, "#time", "0.049 s");
    if (await page.getByRole("listbox", { name: "Causes" }).isVisible()) await page.click("#why-all");
    await page.getByRole("tree").press("Home");
    await page.keyboard.press("ArrowLeft");
    assert.equal(await page.getByRole("treeitem").count(), 1);
    for (const key of ["ArrowRight", "ArrowDown"]) await page.keyboard.press(key);
    await shows(page, ".cause[aria-selected=true][aria-level='2']", /level/);
    assert.equal(await page.textContent("#time"), "0.049 s");
    await page.keyboard.press("Escape");
    assert.ok(await page.locator("#why").isHidden());
  });

  await context.test("a click on a plot asks, but a drag and a double click do not", async () => {
    await chart.dragTo(chart, { sourcePosition: { x: 300, y: 30 }, targetPosition: { x: 500, y: 30 } });
    await page.waitForTimeout(400);
    await chart.dblclick();
    await page.waitForTimeout(400);
    await chart.click({ position: { x: 200, y: 30 } });
    await shows(page, "#why-title", /Why Out = 1 at 0\.01\d s/);
    assert.equal(asked.length, 2);
  });

  await context.test("a write and a changed source make the explanation out of date", async () => {
    await stepTo(page, 47);
    await enter(page, "In", 10);
    await shows(page, "#why-stale", "you have changed the run");
    await stepTo(page, 52);
    await page.getByLabel("Why does Out have this value?").press("Enter");
    await shows(page, "#why-title", "Why Out = 31 at");
    assert.equal(await page.textContent("#why-stale"), "");
    target.replace("ecu.c", "3 * in", "4 * in");
    await shows(page, "#why-stale", "ecu.c has changed");
    await page.getByLabel("Why does Out have this value?").click();
    await shows(page, "#why-error", "ecu.c has changed. Change to the new build");
    await page.click("#replay");
    await page.click("#why-again");
    await shows(page, "#why-title", "Why Out = 41 at");
  });
});
