// The open case: its requirement, its checks and its steps.
/** @import {Check} from "./commands" */
/** @import {Block} from "./suite_commands" */
import { askWhy, bench, onChange, open, togglePlot, zoomTo } from "./bench.js";
import { badge, element, make } from "./dom.js";
import { rememberFold } from "./memory.js";
import { textBlocks } from "./table.js";
import { move } from "./transport.js";

const panel = element("case");
/** With these outcomes, the code has done something that can be explained. */
const FAILURES = ["FAIL", "EXCEPTION", "COMPONENT_ERROR"];

/**
 * Plots the check's signals, zooms to its window, and goes to its violation.
 * @param {Check} check
 */
async function focusOn({ signals, from, to, violation }) {
  for (const name of signals) if (!bench.plotted.includes(name)) await togglePlot(name);
  await move("goto", { time: violation ?? from });
  const end = Math.max(to, violation ?? to);
  const room = Math.max((end - from) * 0.15, 50 * bench.opened.step);
  await zoomTo([Math.max(from - room, 0), end + room]);
}

/** @param {Check} check */
function checkRow(check) {
  const sentence = make("button", { className: "plain", onclick: () => focusOn(check) }, check.sentence);
  const message = make("pre", { className: "failure" }, check.message);
  return make(
    "div",
    { className: "check" },
    badge(check.status),
    make("div", {}, make("strong", {}, check.title && `${check.title} `), sentence, message),
  );
}

/** @param {[string, Block[]]} requirement */
function requirementFold([heading, blocks]) {
  const fold = make(
    "details",
    { className: "dim", open: true },
    make("summary", {}, heading),
    ...textBlocks(blocks),
  );
  return rememberFold(`requirement ${heading}`, fold);
}

onChange("opened", () => {
  const test = bench.opened.case;
  panel.hidden = test === null;
  if (test === null) return;
  const again = make("button", { onclick: () => open({ case: test.case_id }) }, "Build and run again");
  const why = make("button", { className: "primary ask", onclick: () => askWhy({}) }, "Why did it fail?");
  why.hidden = !FAILURES.includes(test.outcome);
  const title = make("span", { className: "title" }, test.title);
  const unmet = test.checks.filter((check) => check.status !== "success");
  const met = test.checks.filter((check) => check.status === "success");
  const steps = make("ol", {}, ...test.steps.map((step) => make("li", {}, step)));
  const summary = make("summary", {}, `Checks that succeeded (${met.length}), and steps`);
  panel.replaceChildren(
    make("h3", {}, badge(test.outcome), make("code", {}, test.case_id), title, why, again),
    make(
      "p",
      { className: "changed-note failure" },
      "You have changed this run. The results below are those of the unchanged test case.",
    ),
    make("pre", { className: "failure" }, test.outcome === "FAIL" ? "" : test.reason),
    make("p", {}, test.outcome === "PASS" || test.outcome === "FAIL" ? test.row : ""),
    ...unmet.map(checkRow),
    ...test.requirement_texts.map(requirementFold),
    rememberFold("met checks", make("details", {}, summary, ...met.map(checkRow), steps)),
  );
});
onChange("state", () => panel.classList.toggle("changed", bench.state.is_changed));
