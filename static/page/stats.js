// The town page: the well over time, who drew how much, and who thinks what of whom.
import { drawnChart } from "./charts/drawn.js";
import { driftChart } from "./charts/drift.js";
import { regardRing, regardTable } from "./charts/regard.js";
import { wellChart } from "./charts/well.js";
import { byId, fill } from "./dom.js";
import { _ } from "./i18n.js";
import { placeIcons } from "./icons.js";
import { keepCurrent } from "./signal/current.js";
import { moment } from "./story/vocabulary.js";

let drawWell = () => {};

/** @param {any} stats @param {import("./types.js").Snapshot} town */
function show(stats, town) {
  fill(byId("trouble"));
  fill(byId("as-of"), _("As of %(when)s", { when: moment(stats.well.at(-1).time) }));
  byId("charts").hidden = false;
  // Drawn at its real width, so that its labels stay the size of the page's.
  drawWell = () => fill(byId("well-chart"), ...wellChart(stats.well, town, byId("well-chart").clientWidth));
  drawWell();
  fill(byId("drawn-chart"), drawnChart(stats.drawn, town));
  fill(byId("drift-chart"), ...driftChart(stats.drift));
  fill(byId("regard-ring"), regardRing(stats.relationships, town));
  fill(byId("regard-table"), regardTable(stats.relationships, town));
}

/** @param {string} trouble */
function clear(trouble) {
  byId("charts").hidden = true;
  fill(byId("as-of"));
  fill(byId("trouble"), trouble);
}

placeIcons();
addEventListener("resize", () => drawWell());
keepCurrent("stats/", show, clear, { follow: true });
