import { open } from "./bench.js";
import { make } from "./dom.js";

/**
 * A case's id, which opens it with its plots.
 * @param {string} id
 */
export const caseLink = (id) =>
  make("button", { className: "plain", onclick: () => open({ case: id }) }, make("code", {}, id));
