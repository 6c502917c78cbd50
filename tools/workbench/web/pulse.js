// Asks the server what it is doing and what has changed, and shows long commands and other pages' sessions.
import { announce, bench, drive, onChange, show } from "./bench.js";
import { element } from "./dom.js";
import { remember, remembered } from "./memory.js";
import { askAtOnce, isSessionBusy } from "./server.js";

const INTERVAL_MS = 400;
/** A shorter command needs no sign. */
const LONG_SECONDS = 0.3;

/** @type {Record<string, string>} */
const ACTIVITIES = {
  open: "Opening",
  reopen: "Building and replaying",
  play: "Running",
  step: "Stepping",
  draft: "Trying the draft",
  why: "Finding the causes",
};

/** The user knows of the sessions up to this number. */
let known = remembered("known session", 0);

/** @param {number} session */
function acknowledge(session) {
  known = Math.max(known, session);
  remember("known session", known);
  element("other-page").hidden = true;
}

/** @param {import("./commands").Pulse} pulse */
function showPulse({ busy, latest }) {
  element("busy").hidden = busy === null || busy.seconds < LONG_SECONDS;
  if (busy !== null) {
    const parts = [ACTIVITIES[busy.command] ?? "Replaying", busy.progress];
    element("busy-text").textContent =
      `${parts.filter(Boolean).join(": ")}. Waiting for ${Math.floor(busy.seconds)} s`;
  }
  if (latest === null || latest.session <= known || bench.isOpening || bench.opened.session === 0) return;
  element("other-page").hidden = false;
  element("other-page-text").textContent =
    `Another page has opened ${latest.subject}. This page keeps its own session, with ${bench.opened.subject}.`;
  element("show-other").onclick = () => show(latest.session);
  element("ignore-other").onclick = () => acknowledge(latest.session);
}

async function takePulse() {
  const { session } = bench.opened;
  const fields = session === 0 ? {} : { session, is_leaving: bench.isOpening };
  const pulse = await askAtOnce("pulse", fields).catch(() => null);
  setTimeout(takePulse, INTERVAL_MS);
  element("offline").hidden = pulse !== null;
  if (pulse === null || session !== bench.opened.session) return;
  showPulse(pulse);
  if (session === 0) return;
  bench.pulse = pulse;
  // Another page that shows the same session may have moved it.
  const isFree = element("busy").hidden && !isSessionBusy() && !bench.isOpening;
  if (pulse.revision > bench.state.revision && isFree) await drive("state");
  await announce("pulse");
}

element("stop").onclick = async () => {
  await announce("stopping");
  await askAtOnce("stop", { thread: "session" });
};
onChange("opened", () => acknowledge(bench.opened.session));
void takePulse();
