// Starts the page. Each panel connects itself when it is imported.
import "./build_bar.js";
import "./case_panel.js";
import "./logs.js";
import "./pulse.js";
import "./session_list.js";
import "./signal_panel.js";
import "./status.js";
import "./variable_tree.js";
import "./why_panel.js";
import { adopt, bench, onChange, open } from "./bench.js";
import { element, field, showNotice, showTrouble, showView } from "./dom.js";
import { remembered, rememberField } from "./memory.js";
import { askAtOnce } from "./server.js";

// Every error from the server is handled here.
window.addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  showTrouble(event.reason.message);
});
element("dismiss").onclick = () => showTrouble("");
element("dismiss-notice").onclick = () => showNotice("");
rememberField("parameters");

for (const view of ["drive", "suite", "ledger"]) element(`show-${view}`).onclick = () => showView(view);

const startRig = () =>
  open({ rig: field("rig").value, parameters: field("parameters").value.match(/\S+/g) ?? [] });
element("rig-form").onsubmit = (event) => {
  event.preventDefault();
  showView("drive");
  return startRig();
};
onChange("opened", () => (field("rig").value = bench.opened.rig));

async function start() {
  element(`show-${remembered("view", "drive")}`).click();
  const session = remembered("session", 0);
  const target = await askAtOnce("target", session === 0 ? {} : { session });
  document.title = `${target.name} · sils`;
  element("target-name").textContent = target.name;
  element("overrides").textContent = target.overrides;
  element("overrides").hidden = target.overrides === "";
  element("rig").replaceChildren(
    ...target.rigs.map((name) => new Option(name, name, false, name === target.default_rig)),
  );
  // After a reload, the page continues its session. A new page shows the latest session.
  if (target.opened === null) return startRig();
  const isOther = session !== 0 && session !== target.opened.session;
  const notes = await adopt(target.opened);
  showNotice([...(isOther ? ["Your session was closed. This is the latest one."] : []), ...notes].join("\n"));
}

void start();
