// Asks why a signal had its value, and shows the explanation for as long as the user keeps it.
/** @import {Opened} from "./commands" */
/** @import {Cause, Explanation, WhyAnswer} from "./why_commands" */
import { announce, askWhy, bench, formatTime, onChange } from "./bench.js";
import { CauseList } from "./cause_list.js";
import { element, make } from "./dom.js";
import { showSample } from "./plots.js";
import { ask, coalesced } from "./server.js";
import { showSource } from "./source_view.js";
import { move } from "./transport.js";

const panel = element("why");

/** @type {(WhyAnswer & {opened: Opened, list: CauseList}) | null} */
let shown = null;
/** The question was about this rig or case. */
let subject = "";
/** @type {Element | null} The focus returns to this element. */
let opener = null;

/**
 * @param {string} id
 * @param {...string} lines
 */
function setLines(id, ...lines) {
  element(id).replaceChildren(...lines.filter(Boolean).map((line) => make("p", {}, line)));
}

/** @param {Explanation} explanation */
function titleOf({ signals, time, case_id: id }) {
  const values = signals.map(({ name, text }) => `${name} = ${text}`).join(", ");
  return `Why ${values || `did ${id} fail`} at ${formatTime(time)}?`;
}

function whyOutOfDate() {
  if (shown === null) return "";
  if (bench.pulse?.out_of_date) return bench.pulse.out_of_date;
  if (shown.opened.build !== bench.opened.build) return `it belongs to build ${shown.opened.build}`;
  if (shown.opened.session !== bench.opened.session) return "it belongs to another session";
  return bench.state.edits > shown.edits ? "you have changed the run" : "";
}

function showStanding() {
  const why = whyOutOfDate();
  const text = why && `This explanation is out of date: ${why}.`;
  // An alert is read out each time that its text is set.
  if (element("why-stale").textContent !== text) setLines("why-stale", text);
  panel.classList.toggle("outdated", why !== "");
  const hasFailed = element("why-error").textContent !== "";
  // After a write, the run is no longer the run that failed.
  const canAsk = !bench.pulse?.out_of_date && (bench.question?.name !== undefined || !bench.state.is_changed);
  element("why-again").hidden = !(why || hasFailed) || !canAsk;
}

/** @param {Cause} cause */
function showCause(cause) {
  if (shown === null) return;
  const { list, files } = shown;
  element("why-all").textContent = list.isTree
    ? "Show the main causes"
    : `Show all ${list.all.length} causes`;
  element("why-all").hidden = [0, list.all.length].includes(list.first.length);
  panel.classList.toggle("unfolded", list.isTree);
  const place = [cause.file && `${cause.file}:${cause.line}`, cause.function && `in ${cause.function}`];
  setLines("source-name", place.filter(Boolean).join(" ") || cause.component);
  element("why-go").textContent = `Go to ${formatTime(cause.time)}`;
  element("why-go").onclick = () => move("goto", { time: cause.time });
  showSource(cause, files, list.all, (other) => list.select(other));
  if (whyOutOfDate() === "") void showSample(cause.time);
}

/** @param {string} title */
function clear(title) {
  shown = null;
  setLines("why-title", title);
  for (const id of ["why-warnings", "why-error"]) setLines(id);
  for (const id of ["why-body", "why-all", "why-trace"]) element(id).hidden = true;
  showStanding();
}

/**
 * @param {WhyAnswer} answer
 * @param {Opened} opened
 */
function showAnswer(answer, opened) {
  const { explanation } = answer;
  const list = new CauseList(explanation, showCause);
  clear(titleOf(explanation));
  shown = { ...answer, opened, list };
  setLines("why-warnings", ...explanation.warnings);
  Object.assign(element("why-trace"), {
    hidden: false,
    className: explanation.same_trace ? "dim" : "badge bad",
    textContent: `The observed run gave ${explanation.same_trace ? "the same" : "another"} trace`,
  });
  element("why-body").hidden = list.all.length === 0;
  list.show(list.isTree);
  if (document.activeElement === panel) element("causes").focus();
}

const findAnswer = coalesced(async () => {
  const { question, opened } = bench;
  if (question === null) return;
  const answer = await ask("why", question).catch((/** @type {Error} */ error) => error);
  if (question !== bench.question) return;
  panel.ariaBusy = "false";
  if (answer instanceof Error) setLines("why-error", answer.message);
  else showAnswer(answer, opened);
  showStanding();
});

function close() {
  if (panel.contains(document.activeElement) && opener instanceof HTMLElement) opener.focus();
  bench.question = null;
  panel.hidden = true;
  clear("");
  return Promise.all([showSample(null), announce("plots")]);
}

onChange("question", () => {
  const { name, time = 0 } = bench.question ?? {};
  if (!panel.contains(document.activeElement)) opener = document.activeElement;
  subject = bench.opened.subject;
  clear(name ? `Why did ${name} have its value at ${formatTime(time)}?` : `Why did ${subject} fail?`);
  panel.hidden = false;
  panel.ariaBusy = "true";
  panel.focus();
  return findAnswer();
});
onChange("opened", () => (panel.hidden || bench.opened.subject === subject ? showStanding() : close()));
onChange("state", showStanding);
onChange("pulse", showStanding);
element("why-again").onclick = () => askWhy({ ...bench.question });
element("why-all").onclick = () => {
  shown?.list.show(!shown.list.isTree);
  element("causes").focus();
};
element("close-why").onclick = close;
panel.addEventListener("keydown", ({ key }) => key === "Escape" && close());
