// What the Drive tab shows of a run.
import assert from "node:assert/strict";
import test from "node:test";
import { Target, enter, openCase, readout, shows, stepTo, visitDrive, writeEcu } from "./support.js";

const COUNTER = `struct { int level; struct { int PeakSpeed, rest; } wheels[2]; } car;
void Step(void) { out++; if (out % 5 == 0) printf("count %d with %d\\n", out, in); }`;

const printed = (page, text) =>
  page.waitForFunction((wanted) => document.getElementById("output").textContent === wanted, text);

test("values, output, variables and keys", async (context) => {
  const target = new Target(context);
  writeEcu(target, COUNTER);
  const page = await visitDrive(context, await target.serve());

  await context.test("the readout and the plot's header show one value for one time", async () => {
    await stepTo(page, 12);
    await stepTo(page, 7);
    await readout(page, "Out", "7");
    await shows(page, ".plot header", /^Out7Why\?×$/);
    await shows(page, "#phase", "before the tick");
    await page.locator("#timeline").fill("3");
    await readout(page, "Out", "4");
    await shows(page, ".plot header", /^Out4Why\?×$/);
    await shows(page, "#phase", "after the tick");
    await page
      .locator(".chart")
      .first()
      .hover({ position: { x: 160, y: 30 } });
    await shows(page, ".plot header", /at 0\.\d+ s/);
  });

  await context.test("the ECU's output goes back with the time", async () => {
    await printed(page, "");
    await stepTo(page, 11);
    await printed(page, "count 5 with 0\ncount 10 with 0\n");
    await stepTo(page, 6);
    await enter(page, "In", 1);
    // A write after the tick moves on to the next tick.
    await shows(page, "#time", "0.007 s");
    await stepTo(page, 12);
    await printed(page, "count 5 with 0\ncount 10 with 1\n");
  });

  await context.test("the filter finds a member in any letter case", async () => {
    await page.fill("#variable-filter", "peakspeed");
    await page.getByLabel("ecu.car.wheels[0].PeakSpeed").waitFor();
    assert.deepEqual(await page.locator("#tree .name").allTextContents(), ["PeakSpeed"]);
    await page.fill("#variable-filter", "nothing");
    await shows(page, "#tree", "No name contains this text");
  });

  await context.test("Space plays after a click on a switch", async () => {
    const box = page.getByLabel("Switch", { exact: true });
    await box.click();
    await page.keyboard.press("Space");
    await shows(page, "#play", "Pause");
    await shows(page, "#output", "count 30");
    await page.keyboard.press("Space");
    await shows(page, "#play", "Play");
    assert.ok(await box.isChecked());
  });
});

/** Returns where the shade or the bar of a plot starts and ends, as shares of its time axis. */
function marks(page, name, isGreen) {
  const find = ([title, green]) => {
    const plot = [...document.querySelectorAll(".plot")].find(
      (one) => one.querySelector("strong").textContent === title,
    );
    const canvas = plot?.querySelector("canvas");
    if (!canvas?.width) return false;
    const row = canvas.getContext("2d").getImageData(0, green ? canvas.height - 2 : 1, canvas.width, 1).data;
    const isMarked = (x) => {
      const [red, middle, blue] = row.subarray(4 * x, 4 * x + 3);
      return green ? middle > 2 * red && middle > blue + 20 : red > 2 * middle;
    };
    const LEFT = 104;
    const ends = [...Array(canvas.width).keys()].filter((x) => x > 0 && isMarked(x) !== isMarked(x - 1));
    return (
      ends.length > 0 &&
      [ends[0], ends.at(-1)].map((x) => Math.round((10 * (x - LEFT)) / (canvas.width - LEFT)) / 10)
    );
  };
  return page.waitForFunction(find, [name, isGreen]).then((handle) => handle.jsonValue());
}

test("a response is marked up to its deadline, and a while where it held", async (context) => {
  const target = new Target(context);
  writeEcu(target, "void Step(void) { other = on; }");
  target.write("requirements.md", "## REQ-1 Following\n\n| In | Out |\n|---|---|\n| 1 | one |\n");
  target.replace("target.json", "{", '{"requirements": "requirements.md", ');
  const wait = (value) => ({ type: "WAIT_TIME", value });
  const set = (signal, value) => ({ type: "SET", signal, value });
  target.write("tests/A.json", {
    case_id: "A",
    req_id: "REQ-1",
    steps: [
      wait(0.2),
      set("In", 1),
      wait(0.4),
      set("Switch", true),
      wait(0.2),
      set("Switch", false),
      wait(0.2),
    ],
    evals: [
      { op: "response", when: "In == 1", then: "Out == 1", within: 0.1 },
      { op: "always", that: "Other == 1", while: "Switch" },
    ],
  });
  const page = await visitDrive(context, await target.serve());
  await openCase(page, "A");
  await shows(page, "#time", "0.300 s");
  await shows(page, "#case td", /^one$/);
  assert.deepEqual(await marks(page, "Out", false), [0.2, 0.3]);
  assert.deepEqual(await marks(page, "Other", true), [0.6, 0.8]);

  target.sils(1, "run", "--html", "report.html");
  const report = target.read("report.html");
  const band = (kind) =>
    report
      .match(new RegExp(`class="${kind}" x="(.*?)" width="(.*?)"`))
      .slice(1)
      .map(Number);
  // The report's axis starts at 110, and has 860 units for this second.
  assert.deepEqual(band("unmet"), [280.5, 89]);
  assert.deepEqual(band("met"), [624.5, 174.1]);
});

test("the CAN log names the services and the response codes of UDS", async (context) => {
  const target = new Target(context, "wiper");
  const steps = [
    { type: "WAIT_TIME", value: 0.05 },
    { type: "UDS", data: "22 F1 87" },
    { type: "UDS", data: "27 01", label: "seed" },
  ];
  const evals = [{ op: "answer", to: "seed", expected: "67 01 ..." }];
  target.write("tests/DIAG-1.json", { case_id: "DIAG-1", req_id: "WIP-019", steps, evals });
  const page = await visitDrive(context, await target.serve());
  await openCase(page, "DIAG-1");
  await shows(page, "#case", "negative response to SecurityAccess: serviceNotSupportedInActiveSession");
  await page.fill("#frame-filter", "readdata");
  await shows(
    page,
    "#frames tr:first-child",
    "positive response to ReadDataByIdentifier, first frame of 15 bytes",
  );
  assert.deepEqual(await page.locator("#frames td:nth-child(2)").allTextContents(), ["0x7E8", "0x7E0"]);
});

test("the time axis and the CAN log fit a small screen", async (context) => {
  const target = new Target(context, "window");
  const page = await visitDrive(context, await target.serve());
  await page.locator("#signals .name", { hasText: "WarningLamp" }).click();
  await page.locator("#signals .name", { hasText: "Ignition" }).click();
  await stepTo(page, 3000);
  await shows(page, "#time-axis", "3 s");
  const isOnTop = (node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  assert.ok(await page.locator("#time-axis .dygraph-axis-label", { hasText: /^2 s$/ }).evaluate(isOnTop));
  assert.ok(await page.locator("#plots").evaluate((node) => node.scrollHeight > node.clientHeight));

  assert.deepEqual(await page.locator("#can th").allTextContents(), [
    "Time (s)",
    "ID",
    "Message",
    "Data",
    "Signals",
  ]);
  await shows(page, "#frames tr", /^2\.9.*Position 200 mm.*MotorFault/);
  assert.ok(await page.locator("#can .scroller").evaluate((node) => node.scrollWidth <= node.clientWidth));
  await page.click("#older-frames");
  await shows(page, "#frames tr:last-child", /^0\.00/);
  assert.ok((await page.locator("#frames tr").count()) > 200);
  await page.fill("#frame-filter", "motorfault");
  await shows(page, "#frames tr:first-child td:last-child", /^MotorFault 0$/);
  assert.deepEqual(
    [...new Set(await page.locator("#frames td:nth-child(3)").allTextContents())],
    ["body.DOOR_STATUS"],
  );
});
