/** @import {Answers} from "./commands" */

/** These commands use a session. The server executes them on one thread, and the others on other threads. */
const OF_SESSION = new Set(
  `open reopen state set force release step play goto reset undo_reset
   plot sample members frames draft table dcm why`.split(/\s+/),
);

const sessionQueue = { latest: Promise.resolve(), length: 0 };
const otherQueue = { latest: Promise.resolve(), length: 0 };

/** @type {{session?: number}} */
let named = {};

/** @param {number} session Later commands act on this session. */
export function useSession(session) {
  named = { session };
}

export const isSessionBusy = () => sessionQueue.length > 0;

/**
 * Sends one command once the earlier ones of its kind are answered, so that they act in the order they were
 * given.
 * @template {keyof Answers} Name
 * @param {Name} command
 * @param {object} fields
 * @returns {Promise<Answers[Name]>}
 */
export function ask(command, fields = {}) {
  const queue = OF_SESSION.has(command) ? sessionQueue : otherQueue;
  const whole = { command, ...(queue === sessionQueue ? named : {}), ...fields };
  const answer = queue.latest.then(() => post(whole));
  const leave = () => void (queue.length -= 1);
  queue.length += 1;
  queue.latest = answer.then(leave, leave);
  return answer;
}

/**
 * Sends a command without waiting for earlier ones.
 * @template {keyof Answers} Name
 * @param {Name} command
 * @param {object} fields
 * @returns {Promise<Answers[Name]>}
 */
export const askAtOnce = (command, fields = {}) => post({ command, ...fields });

/** The server has stopped, or another server has taken its port. */
export class NoAnswer extends Error {}

/** @param {object} command */
async function post(command) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(command),
  };
  const response = await fetch(new URL("api", import.meta.url), request).catch(() => {
    throw new NoAnswer("sils serve does not answer. Start it again, and open the address that it prints.");
  });
  if (response.ok) return response.json();
  const isJson = response.headers.get("Content-Type") === "application/json";
  throw isJson ? new Error((await response.json()).error) : new NoAnswer(await response.text());
}

/**
 * Wraps a job so that its runs never overlap. All calls during a run are merged into one more run.
 * A run that another run or another session has overtaken may fail, because its names may be gone.
 * @param {() => Promise<unknown>} job
 * @returns {() => Promise<void>}
 */
export function coalesced(job) {
  let isWanted = false;
  /** @type {Promise<void> | null} */
  let running = null;
  const work = async () => {
    while (isWanted) {
      isWanted = false;
      const session = named;
      await job().catch((error) => {
        if (named === session && !isWanted) throw error;
      });
    }
  };
  return () => {
    isWanted = true;
    running ??= work().finally(() => (running = null));
    return running;
  };
}
