// Play, pause, step, and the timeline.
import { bench, drive, formatTime, onChange, zoomTo } from "./bench.js";
import { download, element, field, showNotice, showTrouble } from "./dom.js";
import { rememberField } from "./memory.js";
import { showSample } from "./plots.js";
import { ask, coalesced } from "./server.js";

const MOST_TICKS = 1e9;
const timeline = field("timeline");

/** Counts presses of play and pause, so that a loop knows when it is out of date. */
let presses = 0;
const isPlaying = () => presses % 2 === 1;

function pause() {
  if (isPlaying()) presses += 1;
  element("play").textContent = "Play";
}

async function play() {
  const press = ++presses;
  element("play").textContent = "Pause";
  let owedTicks = 0;
  try {
    for (let then = performance.now(); press === presses; await new Promise(requestAnimationFrame)) {
      // The simulation does not catch up on time that the page spent in the background.
      const elapsed = Math.min(performance.now() - then + 1e-3, 250) / 1000;
      then = performance.now();
      owedTicks = Math.min(
        owedTicks + (elapsed * Number(field("speed").value)) / bench.opened.step,
        MOST_TICKS,
      );
      const ticks = Math.floor(owedTicks);
      owedTicks -= ticks;
      await drive("play", { ticks });
      if (bench.state.trouble) break;
    }
  } finally {
    if (press === presses) pause();
  }
}

/**
 * @param {"step" | "goto" | "reset" | "undo_reset"} command
 * @param {object} fields
 */
export function move(command, fields = {}) {
  pause();
  return drive(command, fields);
}

async function saveDraft() {
  pause();
  const { text, case_id: id, notes, problem } = await ask("draft", { names: bench.plotted });
  download(`${id}.json`, text);
  const trial = problem ? "" : `It passed a trial run with build ${bench.opened.build}.`;
  showNotice([`Saved ${id}.json.`, trial, ...notes.filter((note) => note !== problem)].join(" "));
  showTrouble(problem);
  // The draft runs the present tick, so the recording may have grown.
  await drive("state");
}

let owedSteps = 0;
const takeSteps = coalesced(() => {
  const ticks = owedSteps;
  owedSteps = 0;
  return ticks === 0 ? Promise.resolve() : move("step", { ticks });
});

/**
 * Each step back is a replay, so the steps requested during a replay are merged.
 * @param {number} ticks
 */
function step(ticks) {
  owedSteps += ticks;
  return takeSteps();
}

const toggle = () => (isPlaying() ? pause() : play());
const timelineSeconds = () => timeline.valueAsNumber * bench.opened.step;

element("play").onclick = toggle;
element("step").onclick = () => step(1);
element("step-back").onclick = () => step(-1);
element("reset").onclick = () => move("reset").then(() => zoomTo(null));
element("undo-reset").onclick = () => move("undo_reset");
element("whole").onclick = () => zoomTo(null);
element("save").onclick = saveDraft;
timeline.onpointerdown = pause;
// While the slider is dragged, the plots show the recording. The replay starts when the slider is released.
timeline.oninput = () => showSample(timelineSeconds());
timeline.onchange = () => move("goto", { time: timelineSeconds() }).then(() => showSample(null));

/**
 * Returns the button for which the key stands, unless the control with the focus needs that key.
 * @param {KeyboardEvent} event
 */
function buttonFor({ key, target, altKey, ctrlKey, metaKey }) {
  const id = { " ": "play", ArrowLeft: "step-back", ArrowRight: "step" }[key];
  const users = key === " " ? "input:not(.switch, [type=range])" : "input:not(.switch), select";
  const isTaken = /** @type {Element} */ (target).matches(`${users}, textarea, dialog *`);
  return id && !isTaken && !altKey && !ctrlKey && !metaKey && !element("drive").hidden ? element(id) : null;
}

// Space would otherwise press the button or the switch that was clicked last. Some browsers do that on release.
document.addEventListener("keyup", (event) => buttonFor(event) && event.preventDefault());
document.addEventListener("keydown", (event) => {
  const button = buttonFor(event);
  if (!button) return;
  event.preventDefault();
  if (!event.repeat || event.key !== " ") button.click();
});

rememberField("speed");
onChange("stopping", () => {
  owedSteps = 0;
  pause();
});
onChange("opening", pause);
onChange("question", pause);
onChange("state", () => {
  const { time, end } = bench.state;
  element("time").textContent = formatTime(time);
  element("phase").textContent = bench.state.is_sampled ? "after the tick" : "before the tick";
  element("undo-reset").hidden = !bench.state.can_undo_reset;
  const runs = bench.state.discarded_runs;
  element("undo-reset").textContent = runs > 1 ? `Undo reset (${runs})` : "Undo reset";
  element("end").textContent = formatTime(end);
  timeline.max = String(Math.round(end / bench.opened.step));
  if (!timeline.matches(":active")) timeline.value = String(Math.round(time / bench.opened.step));
});
