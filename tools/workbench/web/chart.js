// The plot of one signal, or of its difference from a reference.
/** @import {Outline, Plot, Signal} from "./commands" */
/** @import {Box} from "./overlay.js" */
import { askWhy, bench, togglePlot, zoomTo } from "./bench.js";
import { make } from "./dom.js";
import { differenceBoxes, drawBoxes, referenceBoxes } from "./overlay.js";

const COLOURS = {
  asked: "#52b8ff",
  baseline: "#7d8896",
  grid: "#1d242e",
  met: "#2a8f62",
  unmet: "#ff6b6b24",
  violation: "#ff6b6b",
};

const LABEL_WIDTH = 94;

// The headers show the values, and this plugin sets styles in a way that the page forbids.
Dygraph.PLUGINS = Dygraph.PLUGINS.filter((plugin) => plugin !== Dygraph.Plugins.Legend);

/**
 * The library writes its labels as markup.
 * @param {string} text
 */
const escaped = (text) => make("span", {}, text).innerHTML;

/**
 * Returns rows of time, baseline and run. Each curve keeps its value until its next point.
 * @param {Outline} run
 * @param {Outline | null} baseline
 */
function rowsOf(run, baseline) {
  const rows = [
    ...(baseline?.points ?? []).map(([time, value]) => [time, value, null]),
    ...run.points.map(([time, value]) => [time, null, value]),
  ].sort((one, other) => Number(one[0]) - Number(other[0]));
  return rows.length > 0 ? rows : [[0, null, null]];
}

/**
 * @param {Plot} plot
 * @param {Box[]} boxes
 * @returns {[number, number]}
 */
function valueRange({ run, baseline, signal }, boxes) {
  const values = [...run.points, ...(baseline?.points ?? [])].map(([, value]) => value);
  values.push(...boxes.flatMap((box) => box.values ?? []));
  if (signal.type === "bool" || values.length === 0) values.push(0, 1);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const room = (high - low) * 0.14 || Math.max(Math.abs(high) * 0.01, 1);
  return [low - room, high + room];
}

/**
 * Returns the axis labels: an enum's names, integers, or a few round numbers.
 * @param {Signal} signal
 * @param {[number, number]} range
 */
function valueLabels(signal, [low, high]) {
  const levels = signal.levels.filter(([, number]) => number >= low && number <= high);
  if (levels.length > 0 && high - low < 16) return levels.map(([name, v]) => ({ v, label: escaped(name) }));
  const decade = 10 ** Math.floor(Math.log10((high - low) / 2.2));
  const round = decade * ([5, 2].find((factor) => factor * decade <= (high - low) / 2.2) ?? 1);
  const spacing = signal.type.startsWith("f") ? round : Math.max(round, 1);
  const ticks = Array.from({ length: 6 }, (_, index) => (Math.ceil(low / spacing) + index) * spacing);
  return ticks
    .filter((v) => v <= high)
    .map((v) => ({ v, label: Math.abs(v) < 1e10 ? String(Number(v.toPrecision(12))) : v.toExponential(5) }));
}

/**
 * Leaves out the labels that would overlap. Those of values that the run takes come first.
 * @param {{v: number, label: string}[]} labels
 * @param {Outline} run
 * @param {number} pixelsPerUnit
 */
function thinned(labels, run, pixelsPerUnit) {
  const LINE_PIXELS = 15;
  const taken = new Set(run.points.map(([, value]) => value));
  /** @type {typeof labels} */
  const kept = [];
  for (const label of [...labels.filter(({ v }) => taken.has(v)), ...labels])
    if (kept.every(({ v }) => Math.abs(v - label.v) * pixelsPerUnit >= LINE_PIXELS)) kept.push(label);
  return kept.sort((one, other) => one.v - other.v);
}

/**
 * A difference has no names for its values, and need not be a whole number.
 * @param {Plot} plot
 * @returns {Plot}
 */
const withoutCurves = ({ signal, reference }) => ({
  signal: { ...signal, type: "f64", levels: [] },
  run: { points: [], not_finite: [] },
  baseline: null,
  reference,
});

/** The axis of all plots stays in sight while they scroll. It is a chart, so that its marks match their grid. */
export class TimeAxis {
  /** @param {HTMLElement} parent */
  constructor(parent) {
    const surface = make("div");
    this.node = make("div", { id: "time-axis" }, surface);
    parent.append(this.node);
    this.graph = new Dygraph(surface, [[0, null]], {
      labels: ["time", "nothing"],
      drawGrid: false,
      axisLineColor: COLOURS.grid,
      interactionModel: {},
      axes: {
        y: { axisLabelWidth: LABEL_WIDTH, ticker: () => [] },
        x: { axisLabelFormatter: (time) => `${Number(Number(time).toPrecision(12))} s` },
      },
    });
  }

  /**
   * @param {[number, number]} seconds
   * @param {number} width
   */
  show(seconds, width) {
    this.graph.resize(width, 32);
    this.graph.updateOptions({ dateWindow: seconds });
  }
}

export class Chart {
  /**
   * @param {HTMLElement} parent
   * @param {{name: string, colour: string, isDifference: boolean}} lane
   */
  constructor(parent, { name, colour, isDifference }) {
    this.name = name;
    this.colour = colour;
    this.isDifference = isDifference;
    /** @type {Box[]} */
    this.boxes = [];
    this.size = "";
    /** @type {number[]} */
    this.notFinite = [];
    this.value = make("output");
    this.otherValues = make("span", { className: "dim" });
    const title = make("strong", {}, isDifference ? `${name} − reference` : name);
    title.style.color = colour;
    const close = make(
      "button",
      { className: "plain", ariaLabel: `Hide ${name}`, onclick: () => togglePlot(name) },
      "×",
    );
    const why = make(
      "button",
      { className: "plain ask", ariaLabel: `Why does ${name} have this value?` },
      "Why?",
    );
    why.title = "Explain the present value. For another time, click the plot";
    why.onclick = () => askWhy({ name, time: bench.state.time });
    this.surface = make("div", { className: "chart" });
    const header = make(
      "header",
      {},
      title,
      this.value,
      this.otherValues,
      ...(isDifference ? [] : [why, close]),
    );
    parent.append(
      make("div", { className: "plot" }, header, make("div", { className: "frame" }, this.surface)),
    );
    this.graph = new Dygraph(this.surface, [[0, null, null]], {
      labels: ["time", "baseline", "run"],
      series: {
        baseline: { color: COLOURS.baseline, strokeWidth: 3.5 },
        run: { color: colour, strokeWidth: 1.5 },
      },
      stepPlot: true,
      connectSeparatedPoints: true,

      highlightCircleSize: 0,
      axisLabelFontSize: 10,
      gridLineColor: COLOURS.grid,
      gridLineWidth: 1,
      axisLineColor: COLOURS.grid,
      axes: { y: { axisLabelWidth: LABEL_WIDTH }, x: { drawAxis: false } },
      zoomCallback: (from, to) => zoomTo([from, to]),
      underlayCallback: (canvas, area, graph) => this.drawMarks(canvas, area, graph),
    });
  }

  /**
   * @param {Plot} ofSignal
   * @param {[number, number]} seconds
   */
  show(ofSignal, seconds) {
    const plot = this.isDifference ? withoutCurves(ofSignal) : ofSignal;
    this.boxes = this.isDifference
      ? differenceBoxes(plot.reference, this.colour)
      : referenceBoxes(plot.reference);
    const range = valueRange(plot, this.boxes);
    this.notFinite = plot.run.not_finite;
    const { clientWidth, clientHeight } = /** @type {HTMLElement} */ (this.surface.parentElement);
    if (this.size !== `${clientWidth} ${clientHeight}`) {
      this.size = `${clientWidth} ${clientHeight}`;
      this.graph.resize(clientWidth, clientHeight);
    }
    const labels = thinned(valueLabels(plot.signal, range), plot.run, clientHeight / (range[1] - range[0]));
    // The library would draw the grid over the boxes.
    const y = {
      drawGrid: this.boxes.length === 0,
      valueRange: range,
      ticker: () => labels,
    };
    this.graph.updateOptions({ file: rowsOf(plot.run, plot.baseline), dateWindow: seconds, axes: { y } });
  }

  /**
   * Draws the checks' windows, references and violations, the samples that are not finite, the time of
   * the question, and the current time.
   * @param {CanvasRenderingContext2D} canvas
   * @param {{y: number, h: number}} area
   * @param {Readonly<Dygraph>} graph
   */
  drawMarks(canvas, area, graph) {
    /** @type {(colour: string, from: number, to: number, width: number, height?: number) => void} */
    const fill = (colour, from, to, width, height = area.h) => {
      const [left, right] = [from, to].map((time) => Number(graph.toDomXCoord(time)));
      canvas.fillStyle = colour;
      canvas.fillRect(left - width / 2, area.y + area.h - height, right - left + width, height);
    };
    const checks = bench.state.is_changed ? [] : (bench.opened.case?.checks ?? []);
    const own = checks.filter((check) =>
      this.isDifference ? check.compared === this.name : check.signals.includes(this.name),
    );
    for (const { status, spans, compared, violation } of own) {
      for (const [from, to] of spans) {
        if (status === "success") fill(COLOURS.met, from, to, 4, 3);
        // The band of a reference already shows where the check applies.
        else if (compared === null || violation === null) fill(COLOURS.unmet, from, to, 6);
      }
    }
    drawBoxes(this.boxes, canvas, graph);
    for (const time of this.notFinite) fill("#d67bff", time, time, 2);
    const { name, time: asked } = bench.question ?? {};
    if (name === this.name && asked !== undefined) fill(COLOURS.asked, asked, asked, 3);
    fill("#d9dfe7", bench.state.time, bench.state.time, 1);
    for (const { violation } of own) if (violation !== null) fill(COLOURS.violation, violation, violation, 2);
  }
}
