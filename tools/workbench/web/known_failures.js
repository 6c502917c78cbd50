// The cases that a person has allowed to fail.
/** @import {KnownFailure} from "./commands" */
import { badge, element, make } from "./dom.js";

/** @type {KnownFailure[]} */
let failures = [];

/** @param {KnownFailure[]} all */
export function showKnownFailures(all) {
  failures = all;
  const ids = all.map((failure) => failure.case_id).join(", ");
  element("known-failures").textContent = ids && `Known failures: ${ids}`;
}

/**
 * Returns a note for each known failure of the case, with who decided it and why.
 * @param {string} id
 */
export const knownFailureNotes = (id) =>
  failures
    .filter((failure) => failure.case_id === id)
    .map(({ by, reason }) => make("p", { className: "dim" }, badge("known failure"), ` ${by}: ${reason}`));
