// Reporting a line to the moderators.
import { tryLater } from "../api.js";
import { byId, el, fill } from "../dom.js";
import { announce } from "../frame/notices.js";
import { _ } from "../i18n.js";
import { icon } from "../icons.js";
import { restingOn, words } from "../story/quotes.js";
import { Trouble } from "./trouble.js";
import { asViewer, hasJoined, join } from "./viewer.js";

/** @type {import("../types.js").Quote | null} */
let reported = null;
/** @type {Trouble} */
let trouble;

/** @param {import("../types.js").Quote} quote */
function open(quote) {
  reported = quote;
  byId("report-form").reset();
  fill(byId("report-line"), restingOn(words(quote.text), quote));
  trouble.check();
  askName();
  byId("report").showModal();
}

function askName() {
  byId("report-name").required = !hasJoined();
  byId("report-name").parentElement.hidden = hasJoined();
}

/** @param {import("../types.js").Quote} quote */
export const reportButton = (quote) =>
  el("button.report", { type: "button", "aria-label": _("Report this line"), title: _("Report this line"), click: () => open(quote) }, icon("flag"));

/** @param {import("../signal/broadcast.js").Broadcast} broadcast */
export function startReports(broadcast) {
  const dialog = byId("report");
  trouble = new Trouble(byId("report-form"));
  dialog.addEventListener("close", () => fill(byId("report-line")));
  byId("report-cancel").addEventListener("click", () => dialog.close());
  broadcast.on("status", () => broadcast.offAir && dialog.close());
  byId("report-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (trouble.check()) return;
    try {
      if (!hasJoined()) await join(byId("report-name").value.trim());
      await asViewer(`utterances/${reported.id}/reports/`, { body: { reason: byId("report-reason").value.trim() } });
      dialog.close();
      announce(_("Reported. A moderator will look at it."));
    } catch (error) {
      tryLater(error);
      if (error.status !== 401) trouble.refused(error, byId(hasJoined() ? "report-reason" : "report-name"));
      askName();
    }
  });
}
