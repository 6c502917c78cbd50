// What the server answers to each command.
import type { Block, SuiteAnswers } from "./suite_commands";
import type { WhyAnswer } from "./why_commands";

/** A name and its number. */
export type Level = [string, number];

export interface Signal {
  name: string;
  type: string;
  unit: string;
  description: string;
  min: number | null;
  max: number | null;
  levels: Level[];
}

export interface RigSignal extends Signal {
  is_input: boolean;
  is_output: boolean;
  can_be_forced: boolean;
}

export interface Check {
  sentence: string;
  title: string;
  status: string;
  message: string;
  signals: string[];
  from: number;
  to: number;
  /** The check applied from the first to the second time of each pair. */
  spans: [number, number][];
  violation: number | null;
  /** The check compares this signal with a reference. */
  compared: string | null;
}

export interface OpenedCase {
  case_id: string;
  title: string;
  /** For a row of a table or a draw, this text has its values. */
  row: string;
  outcome: string;
  reason: string;
  requirement_texts: [heading: string, Block[]][];
  steps: string[];
  checks: Check[];
  signals: string[];
}

export interface Opened {
  session: number;
  /** Suite shows the same id for the same build. */
  build: string;
  /** This is a text such as "rig road with ecu.gain=2" or "case IT-023". */
  subject: string;
  /** These sentences say what a replay could not repeat. */
  notes?: string[];
  rig: string;
  /** These ECUs have a calibration to save. */
  calibrated: string[];
  step: number;
  has_bus: boolean;
  signals: RigSignal[];
  case: OpenedCase | null;
}

export interface Reading {
  value: number | null;
  /** This text is exact, even if the value does not fit in a JavaScript number. */
  text: string;
  is_forced: boolean;
}

export interface State {
  time: number;
  /** The tick at that time has run. */
  is_sampled: boolean;
  end: number;
  /** These are in the order of the signals. */
  values: Reading[];
  is_changed: boolean;
  can_undo_reset: boolean;
  /** "Undo reset" can bring back this many runs. */
  discarded_runs: number;
  /** This counts the session's moves and writes. */
  revision: number;
  /** This counts the session's writes and resets. */
  edits: number;
  trouble: string;
  /** The ECU has printed this text from the start of the run. */
  printed: string;
}

export interface KeptSession {
  session: number;
  subject: string;
  build: string;
  writes: number;
  /** Reset has discarded this many runs with writes. */
  discarded_runs: number;
  is_open: boolean;
}

export interface Pulse {
  /** The user has written something in these sessions. The latest comes first. */
  sessions: KeptSession[];
  is_open: boolean;
  revision: number;
  /** This text says which file has changed since the session's build. */
  out_of_date: string;
  latest: { session: number; subject: string } | null;
  busy: { command: string; seconds: number; progress: string } | null;
}

export interface Outline {
  points: [number, number][];
  not_finite: number[];
}

/** The lowest and the highest value, or null if no value is finite. */
export type Range = [number, number] | null;

/** The points of a reference from one time to another. */
export interface ReferenceColumn {
  from: number;
  to: number;
  time_tolerance: number;
  reference: Range;
  band: Range;
  difference: Range;
  allowed: number;
  departs: boolean;
}

export interface Plot {
  signal: Signal;
  run: Outline;
  baseline: Outline | null;
  reference: ReferenceColumn[];
}

export interface Member {
  name: string;
  label: string;
  type: string;
  text: string;
  value: string;
  is_number: boolean;
  can_be_set: boolean;
  is_table: boolean;
  has_members: boolean;
}

export interface Cell {
  text: string;
  /** The name is empty if the cell cannot be written. */
  name: string;
}

export interface Answers extends SuiteAnswers {
  target: { name: string; overrides: string; rigs: string[]; default_rig: string; opened: Opened | null };
  open: Opened;
  reopen: Opened;
  pulse: Pulse;
  check_build: { errors: string; failed: "build" | "case" | "target" };
  stop: object;
  state: State;
  set: State;
  force: State;
  release: State;
  step: State;
  play: State;
  goto: State;
  reset: State;
  undo_reset: State;
  plot: Plot[];
  sample: { run: string; baseline: string; reference: string; difference: string }[];
  members: { members: Member[]; more: number };
  frames: {
    time: number;
    id: string;
    message: string;
    data: string;
    signals: string;
    is_disturbed: boolean;
  }[];
  draft: { text: string; case_id: string; notes: string[]; problem: string };
  /** The first row and the first cell of each row are the axes. */
  table: { caption: string; rows: Cell[][] };
  dcm: { text: string; notes: string[] };
  why: WhyAnswer;
}
