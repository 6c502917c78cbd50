// The source file of the selected cause, with the lines of all causes marked.
/** @import {Cause, SourceFile} from "./why_commands" */
import { element, make } from "./dom.js";

const view = element("source");

/** @type {SourceFile | undefined} */
let shown;
let selectedId = 0;
/** This element repeats the summary of the selected cause below its line. */
const note = make("span", { className: "note" });

/**
 * @param {SourceFile} source
 * @param {Cause[]} causes
 * @param {(cause: Cause) => unknown} select
 */
function linesOf({ file, lines: texts }, causes, select) {
  const lines = texts.map((text, index) =>
    make("div", {}, make("span", {}, String(index + 1)), make("code", {}, text.trimEnd())),
  );
  /** @type {Map<number, Cause[]>} */
  const byLine = new Map();
  for (const cause of causes)
    if (cause.file === file && cause.line) byLine.set(cause.line, [...(byLine.get(cause.line) ?? []), cause]);
  for (const [number, own] of byLine) {
    const line = lines[number - 1];
    if (!line) continue;
    line.className = "marked";
    line.dataset.kind = own[0].kind;
    line.title = own.map((cause) => cause.summary).join("\n");
    // A drag over the code selects text to copy.
    line.onclick = () =>
      getSelection()?.isCollapsed && select(own[own.findIndex(({ id }) => id === selectedId) + 1] ?? own[0]);
  }
  return lines;
}

/** @param {HTMLElement} line A line that is well in sight stays where it is. */
function scrollTo(line) {
  const MARGIN = 40;
  const top = line.offsetTop - view.scrollTop;
  if (top < MARGIN || top + line.offsetHeight > view.clientHeight - MARGIN)
    view.scrollTop = line.offsetTop - (view.clientHeight - line.offsetHeight) / 2;
}

/**
 * @param {Cause} cause
 * @param {SourceFile[]} files
 * @param {Cause[]} causes If a line has several of these, clicks select them in this order.
 * @param {(cause: Cause) => unknown} select
 */
export function showSource(cause, files, causes, select) {
  const source = files.find(({ file }) => file === cause.file);
  if (!source) {
    view.replaceChildren(make("p", { className: "dim" }, "This cause is not a statement of the code."));
  } else if (source !== shown) {
    const lines = document.createDocumentFragment();
    for (const line of linesOf(source, causes, select)) lines.append(line);
    view.replaceChildren(lines);
    view.scrollTo(0, 0);
  }
  shown = source;
  selectedId = cause.id;
  view.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const line = view.children[(cause.line ?? 0) - 1];
  if (!source || !(line instanceof HTMLElement)) return;
  line.ariaCurrent = "true";
  note.replaceChildren(make("span", {}, cause.summary));
  line.append(note);
  scrollTo(line);
}
