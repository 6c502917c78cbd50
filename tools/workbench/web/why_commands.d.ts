// What the server answers to the command "why".

export interface NamedValue {
  name: string | null;
  text: string;
}

export interface Cause {
  /** A lower id is a nearer cause. */
  id: number;
  kind: string;
  time: number;
  component: string;
  /** The file and the line are null if the cause has no place in the code. */
  file: string | null;
  line: number | null;
  function: string;
  code: string;
  summary: string;
  /** This is the id of the cause that this one led to. */
  effect: number | null;
  /** This decision kept a skipped assignment from running. */
  condition?: Cause | null;
}

export interface Explanation {
  case_id: string;
  signals: NamedValue[];
  time: number;
  same_trace: boolean;
  warnings: string[];
  /** These are the ids of the causes of the first screen, in their order. */
  first: number[];
  suspects: Cause[];
  writes: Cause[];
  decisions: Cause[];
  skipped: Cause[];
  sources: Cause[];
  others: Cause[];
}

export interface SourceFile {
  file: string;
  lines: string[];
}

export interface WhyAnswer {
  explanation: Explanation;
  files: SourceFile[];
  /** The state had this count when the value was explained. */
  edits: number;
}
