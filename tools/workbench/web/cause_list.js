// The causes of an explanation: those of the first screen as a list, or all of them as a tree.
/** @import {Cause, Explanation} from "./why_commands" */
import { formatTime } from "./bench.js";
import { element, make } from "./dom.js";

const view = element("causes");

/** @param {Cause} cause */
const placeOf = ({ file, line, component }) => (file ? `${file.split("/").at(-1)}:${line}` : component);

/** @param {Cause} cause */
const contentOf = (cause) => [
  make("span", { className: "summary" }, cause.summary),
  make("span", { className: "place" }, placeOf(cause)),
  // A suspect is a line of the code, and did not happen at one time.
  cause.kind === "suspect"
    ? make("span", { className: "badge bad" }, "suspect")
    : make("time", {}, formatTime(cause.time)),
];

/** @param {Cause} cause */
const codeOf = ({ code, condition }) => [
  code && make("code", {}, code),
  condition
    ? make("span", { className: "condition" }, `because at ${placeOf(condition)}: ${condition.summary}`)
    : "",
];

export class CauseList {
  /**
   * @param {Explanation} explanation
   * @param {(cause: Cause) => unknown} onSelect
   */
  constructor({ first, suspects, writes, decisions, skipped, sources, others }, onSelect) {
    const all = [...suspects, ...writes, ...decisions, ...skipped, ...sources, ...others];
    all.sort((one, other) => one.id - other.id);
    this.byId = new Map(all.map((cause) => [cause.id, cause]));
    this.first = first.flatMap((id) => this.byId.get(id) ?? []);
    /** Those of the first screen come first, and then the nearest. */
    this.all = [...new Set([...this.first, ...all])];
    /** @type {Map<Cause | undefined, Cause[]>} */
    this.children = new Map([undefined, ...all].map((cause) => [cause, []]));
    for (const cause of all) this.causesOf(this.effectOf(cause)).push(cause);
    /** @type {Set<Cause>} */
    this.unfolded = new Set();
    for (const cause of this.first) this.unfoldTo(cause);
    this.isTree = this.first.length === 0;
    /** @type {Cause | undefined} */
    this.selected = this.all[0];
    /** @type {Map<Cause, HTMLElement>} */
    this.rows = new Map();
    this.onSelect = onSelect;
    view.onkeydown = (event) => this.onKey(event);
  }

  /** @param {Cause} cause */
  effectOf = (cause) => this.byId.get(cause.effect ?? -1);

  /** @param {Cause | undefined} effect Without one, the result has the roots of the tree. */
  causesOf = (effect) => this.children.get(effect) ?? [];

  /** @param {Cause} cause */
  unfoldTo(cause) {
    for (let effect = this.effectOf(cause); effect; effect = this.effectOf(effect)) this.unfolded.add(effect);
  }

  /** @param {boolean} isTree */
  show(isTree) {
    this.isTree = isTree;
    this.render();
    const isShown = this.selected && (isTree || this.rows.has(this.selected));
    this.select(isShown ? this.selected : this.all[0]);
  }

  /** @param {Cause | undefined} cause */
  select(cause) {
    if (!cause) return;
    if (!this.rows.has(cause)) {
      this.isTree = true;
      this.unfoldTo(cause);
      this.render();
    }
    this.selected = cause;
    for (const [other, row] of this.rows) row.ariaSelected = String(other === cause);
    view.setAttribute("aria-activedescendant", `cause-${cause.id}`);
    this.onSelect(cause);
    this.rows.get(cause)?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Cause} cause */
  toggleFold(cause) {
    if (!this.unfolded.delete(cause)) this.unfolded.add(cause);
    this.render();
    this.select(cause);
  }

  render() {
    this.rows.clear();
    const roots = this.isTree ? this.causesOf(undefined) : this.first;
    const waiting = roots.map((cause) => ({ cause, depth: 0 })).reverse();
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const { cause, depth } = next;
      this.rows.set(cause, this.rowOf(cause, depth));
      const inner = this.isTree && this.unfolded.has(cause) ? this.causesOf(cause) : [];
      waiting.push(...inner.map((child) => ({ cause: child, depth: depth + 1 })).reverse());
    }
    view.role = this.isTree ? "tree" : "listbox";
    view.replaceChildren(...this.rows.values());
  }

  /**
   * @param {Cause} cause
   * @param {number} depth
   */
  rowOf(cause, depth) {
    const properties = { id: `cause-${cause.id}`, className: "cause", title: cause.code };
    const row = make("div", { ...properties, onclick: () => this.select(cause) }, ...contentOf(cause));
    row.dataset.kind = cause.kind;
    row.role = this.isTree ? "treeitem" : "option";
    if (!this.isTree) {
      row.append(...codeOf(cause));
      return row;
    }
    const fold = make("span", { className: "fold" });
    if (this.causesOf(cause).length > 0) {
      row.ariaExpanded = String(this.unfolded.has(cause));
      fold.onclick = () => this.toggleFold(cause);
    }
    row.ariaLevel = String(depth + 1);
    row.classList.toggle("main", this.first.includes(cause));
    row.style.setProperty("--depth", String(depth));
    row.prepend(fold);
    return row;
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { selected } = this;
    if (!selected || event.altKey || event.ctrlKey || event.metaKey) return;
    const causes = [...this.rows.keys()];
    const [inner, isOpen] = [this.causesOf(selected).at(0), this.unfolded.has(selected)];
    /** @type {Record<string, (() => unknown) | false>} */
    const actions = {
      ArrowDown: () => this.select(causes[causes.indexOf(selected) + 1]),
      ArrowUp: () => this.select(causes[causes.indexOf(selected) - 1]),
      Home: () => this.select(causes[0]),
      End: () => this.select(causes.at(-1)),
      ArrowRight: this.isTree && (() => (inner && !isOpen ? this.toggleFold(selected) : this.select(inner))),
      ArrowLeft:
        this.isTree && (() => (isOpen ? this.toggleFold(selected) : this.select(this.effectOf(selected)))),
    };
    const action = actions[event.key];
    if (!action) return;
    // Elsewhere on the page, the left and right arrows step.
    event.stopPropagation();
    event.preventDefault();
    action();
  }
}
