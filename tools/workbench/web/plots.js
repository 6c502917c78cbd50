// The stack of plots, with their common time range and cursor.
import { askWhy, bench, formatTime, onChange, zoomTo } from "./bench.js";
import { Chart, TimeAxis } from "./chart.js";
import { element } from "./dom.js";
import { ask, coalesced } from "./server.js";

const COLOURS = ["#52b8ff", "#ffbe55", "#45d394", "#c49bff", "#5fe0e0", "#ff9e7a"];
const stack = element("plots");

/** @type {Chart[]} */
let charts = [];
/** @type {TimeAxis | null} */
let axis = null;
/** @type {number | null} */
let cursorSeconds = null;
/** The button of the mouse went down at this position. */
let pressedX = 0;
let clickTimer = 0;

/** @returns {[number, number]} */
const visibleSeconds = () => bench.zoom ?? [0, Math.max(bench.state.end * 1.02, 100 * bench.opened.step)];

const showValues = coalesced(async () => {
  const shown = charts;
  const time = cursorSeconds ?? bench.state.time;
  // The header says so when it shows another time than the clock.
  const when = Math.abs(time - bench.state.time) < bench.opened.step / 2 ? "" : `at ${formatTime(time)}`;
  const samples = await ask("sample", { names: namesOf(shown), time });
  samples.forEach(({ run, baseline, reference, difference }, index) => {
    const { isDifference, value, otherValues } = shown[index];
    const others = [when, baseline && `baseline ${baseline}`, reference && `reference ${reference}`];
    value.textContent = isDifference ? difference : run;
    otherValues.textContent = isDifference ? when : others.filter(Boolean).join(", ");
  });
});

/** A signal that a check compares with a reference has a second plot for the difference. */
function lanes() {
  const checks = bench.state.is_changed ? [] : (bench.opened.case?.checks ?? []);
  return bench.plotted.flatMap((name, index) => {
    const lane = { name, colour: COLOURS[index % COLOURS.length], isDifference: false };
    return checks.some((check) => check.compared === name) ? [lane, { ...lane, isDifference: true }] : [lane];
  });
}

/** @param {{name: string}[]} list */
const namesOf = (list) => list.map(({ name }) => name);

const redraw = coalesced(async () => {
  if (element("drive").hidden) return;
  const wanted = lanes();
  if (namesOf(charts).join("\n") !== namesOf(wanted).join("\n")) {
    const isAdded = charts.length > 0 && namesOf(charts).every((name, index) => name === wanted[index]?.name);
    const scrolled = stack.scrollTop;
    charts.forEach((chart) => chart.graph.destroy());
    axis?.graph.destroy();
    stack.replaceChildren();
    charts = wanted.map((lane) => new Chart(stack, lane));
    axis = charts.length > 0 ? new TimeAxis(stack) : null;
    // A new plot comes last, and must be in sight.
    stack.scrollTop = isAdded ? stack.scrollHeight : scrolled;
  }
  const [from, to] = visibleSeconds();
  const { step } = bench.opened;
  const columns = Math.min(Math.max(Math.round(stack.clientWidth / 2), 1), 2048);
  const plots = await ask("plot", { names: namesOf(charts), from: from - step, to: to + step, columns });
  plots.forEach((plot, index) => charts[index].show(plot, [from, to]));
  axis?.show([from, to], charts[0].surface.clientWidth);
  await showSample(cursorSeconds);
});

/**
 * Puts the cursor at that time in every plot, or hides the cursor for null.
 * @param {number | null} seconds
 */
export function showSample(seconds) {
  const [from, to] = visibleSeconds();
  cursorSeconds = seconds;
  element("cursor").hidden = seconds === null || seconds < from || seconds > to || charts.length === 0;
  if (seconds !== null && charts.length > 0) {
    element("cursor").style.left = `${charts[0].graph.toDomXCoord(seconds)}px`;
    element("cursor-time").textContent = formatTime(seconds);
  }
  return showValues();
}

/** @param {MouseEvent} event */
function secondsUnder(event) {
  const seconds = charts[0]?.graph.toDataXCoord(event.clientX - stack.getBoundingClientRect().left) ?? -1;
  return seconds < visibleSeconds()[0] ? null : Math.round(seconds / bench.opened.step) * bench.opened.step;
}

/**
 * The wheel zooms. Over the axis labels, the wheel scrolls the list of plots instead.
 * @param {WheelEvent} event
 */
function zoomByWheel(event) {
  const centre = secondsUnder(event);
  if (centre === null) return;
  event.preventDefault();
  const [from, to] = visibleSeconds();
  const delta = event.deltaY || event.deltaX;
  const pans = event.shiftKey || event.deltaY === 0;
  const width = Math.max((to - from) * (pans ? 1 : 1.003 ** delta), 4 * bench.opened.step);
  const start = Math.max(
    pans ? from + (width * delta) / 800 : centre - (width * (centre - from)) / (to - from),
    0,
  );
  void zoomTo(width > bench.state.end * 1.02 ? null : [start, start + width]);
}

/**
 * A click asks why. A drag and a double click change the zoom, so they ask nothing.
 * @param {MouseEvent} event
 */
function askByClick(event) {
  const DRAG_PIXELS = 2;
  const DOUBLE_CLICK_MS = 300;
  const chart = charts.find(({ surface }) => surface.contains(/** @type {Node} */ (event.target)));
  const seconds = secondsUnder(event);
  if (!chart || seconds === null || event.detail > 1 || Math.abs(event.clientX - pressedX) > DRAG_PIXELS)
    return;
  const question = { name: chart.name, time: Math.min(seconds, bench.state.end) };
  clickTimer = window.setTimeout(() => askWhy(question), DOUBLE_CLICK_MS);
}

/** A zoomed plot scrolls to follow the current time. */
function follow() {
  const { time } = bench.state;
  const [from, to] = bench.zoom ?? [0, Infinity];
  // The cursor of a selected cause must not keep the headers from showing the new time.
  if (!stack.matches(":hover") && !element("timeline").matches(":active")) cursorSeconds = null;
  if (time > to) bench.zoom = [time - (to - from), time];
  if (time < from) bench.zoom = [time, time + (to - from)];
  return redraw();
}

stack.addEventListener("mousemove", (event) => showSample(secondsUnder(event)));
stack.onmouseleave = () => showSample(null);
stack.addEventListener("pointerdown", (event) => {
  pressedX = event.clientX;
  clearTimeout(clickTimer);
});
stack.onclick = askByClick;
stack.ondblclick = () => zoomTo(null);
stack.addEventListener("wheel", zoomByWheel, { passive: false });
new ResizeObserver(() => bench.plotted.length > 0 && redraw()).observe(stack);
onChange("state", follow);
onChange("plots", redraw);
// The explanation takes room from the plots, and the plot in question must stay in sight.
onChange("question", () => {
  const plot = charts.find(({ name }) => name === bench.question?.name)?.surface.closest(".plot");
  requestAnimationFrame(() => plot?.scrollIntoView({ block: "nearest" }));
});
