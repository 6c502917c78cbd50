// This module has the state that the panels share, and the functions that change it.
/** @import {Opened, Pulse, State} from "./commands" */
import { showNotice, showTrouble } from "./dom.js";
import { remember, remembered } from "./memory.js";
import { ask, askAtOnce, useSession } from "./server.js";

export const bench = {
  /** @type {Opened} The number is 0 until a session is open. */
  opened: {
    session: 0,
    build: "",
    subject: "",
    rig: "",
    calibrated: [],
    step: 1,
    has_bus: false,
    signals: [],
    case: null,
  },
  /** @type {State} */
  state: {
    time: 0,
    is_sampled: false,
    end: 0,
    values: [],
    is_changed: false,
    can_undo_reset: false,
    discarded_runs: 0,
    revision: 0,
    edits: 0,
    trouble: "",
    printed: "",
  },
  /** @type {Pulse | null} It is null until a session is open. */
  pulse: null,
  isOpening: false,
  /** @type {string[]} */
  plotted: [],
  /** @type {[number, number] | null} The seconds that the plots are zoomed to. */
  zoom: null,
  /** @type {Question | null} */
  question: null,
};

/** @typedef {{name?: string, time?: number}} Question Without a name, it is about the failure of the case. */

/** @typedef {"opening" | "opened" | "state" | "plots" | "pulse" | "stopping" | "question"} Change */
/** @type {Record<Change, (() => unknown)[]>} */
const listeners = { opening: [], opened: [], state: [], plots: [], pulse: [], stopping: [], question: [] };

/**
 * @param {Change} change
 * @param {() => unknown} listener
 */
export const onChange = (change, listener) => listeners[change].push(listener);

/** @param {Change} change */
export const announce = (change) => Promise.all(listeners[change].map((listener) => listener()));

/**
 * Sends a command that moves or writes, and waits until the panels show its result.
 * @param {"state" | "set" | "force" | "release" | "step" | "play" | "goto" | "reset" | "undo_reset"} command
 * @param {object} fields
 */
export async function drive(command, fields = {}) {
  const { opened } = bench;
  if (opened.session === 0) throw new Error("No rig is open. Click Start rig.");
  let state = bench.state;
  try {
    state = await ask(command, fields);
    if (state.trouble || !["play", "state"].includes(command)) showTrouble(state.trouble);
  } catch (error) {
    // A command that was stopped has moved, and no control may show a value that the server rejected.
    state = { ...(await ask("state").catch(() => state)), trouble: String(error) };
    throw error;
  } finally {
    if (bench.opened === opened) {
      bench.state = state;
      await announce("state");
    }
  }
}

/** @param {Opened} opened A rig has the same plots with any parameters. */
const plotsKey = (opened) => `plots of ${opened.case ? opened.subject : `rig ${opened.rig}`}`;

/** @param {Opened} opened */
function usualPlots(opened) {
  const outputs = opened.signals.filter((signal) => signal.is_output).map((signal) => signal.name);
  const failing = opened.case?.checks.filter((check) => check.status !== "success") ?? [];
  const named = [...failing.flatMap((check) => check.signals), ...(opened.case?.signals ?? outputs)];
  return [...new Set(named)].slice(0, 6);
}

/**
 * A variable that cannot be recorded is rejected here, before it is added to the plots.
 * @param {string} name
 * @param {number} session
 */
const record = (name, session = bench.opened.session) => ask("sample", { session, names: [name], time: 0 });

/**
 * Shows a session, with the plots that the user last chose for its rig or case.
 * @param {Opened} opened
 * @returns {Promise<string[]>} The sentences say which plots are gone.
 */
export async function adopt(opened) {
  const { session } = opened;
  remember("session", session);
  const plotted = [];
  const notes = [];
  for (const name of remembered(plotsKey(opened), usualPlots(opened))) {
    try {
      await record(name, session);
      plotted.push(name);
    } catch (error) {
      notes.push(`Could not plot ${name}: ${/** @type {Error} */ (error).message}`);
    }
  }
  const state = await ask("state", { session });
  const pulse = await askAtOnce("pulse", { session });
  const zoom = remembered(`zoom of ${session}`, null);
  // Until now, the panels have shown the old session, and their names belong to its build.
  useSession(session);
  Object.assign(bench, { opened, state, pulse, plotted, zoom });
  await announce("opened");
  await announce("state");
  return notes;
}

/**
 * Changes to another session.
 * @param {() => Promise<Opened>} find
 * @param {string[]} done These sentences tell the user what has happened.
 */
async function changeSession(find, done = []) {
  await announce("opening");
  bench.isOpening = true;
  try {
    const opened = await find();
    showTrouble("");
    const notes = [...done, ...(opened.notes ?? []), ...(await adopt(opened))];
    showNotice(notes.join("\n"));
  } finally {
    bench.isOpening = false;
  }
}

/** @param {{case: string} | {rig: string, parameters: string[]}} what */
export const open = (what) => changeSession(() => ask("open", what));

/** Opens the same rig or case with the present files, and repeats the user's writes. */
export const reopen = () =>
  changeSession(
    async () => {
      const opened = await ask("reopen");
      if (bench.state.is_changed || opened.case === null) remember(`zoom of ${opened.session}`, bench.zoom);
      return opened;
    },
    bench.state.is_changed ? ["Your session was replayed on the new build."] : [],
  );

/** @param {number} from The server has closed this session, and has kept its writes. */
export const replayClosed = (from) =>
  changeSession(() => ask("reopen", { from }), [`Session ${from} was replayed on the present build.`]);

/** @param {number} session */
export const show = (session) =>
  changeSession(async () => {
    const { opened } = await askAtOnce("target", { session });
    if (opened?.session !== session) throw new Error("That session is closed.");
    return opened;
  });

/** @param {string} name */
export async function togglePlot(name) {
  const isPlotted = bench.plotted.includes(name);
  if (!isPlotted) await record(name).catch((error) => drive("state").then(() => Promise.reject(error)));
  bench.plotted = bench.plotted.filter((other) => other !== name).concat(isPlotted ? [] : [name]);
  remember(plotsKey(bench.opened), bench.plotted);
  await announce("plots");
}

/** @param {[number, number] | null} seconds */
export function zoomTo(seconds) {
  bench.zoom = seconds;
  remember(`zoom of ${bench.opened.session}`, seconds);
  return announce("plots");
}

/** @param {Question} question */
export function askWhy(question) {
  bench.question = question;
  return Promise.all([announce("plots"), announce("question")]);
}

/** @param {number} seconds */
export function formatTime(seconds) {
  const digits = bench.opened.step.toFixed(9).replace(/0+$/, "").split(".")[1].length;
  return `${seconds.toFixed(digits)} s`;
}
