// Predicting how stories end, and the table of who does it best. Nothing is read while the section is folded.
import { reportButton } from "../audience/report.js";
import { onProfile } from "../audience/viewer.js";
import { byId, el, fill, refill, setText } from "../dom.js";
import { _, ngettext } from "../i18n.js";
import { DAY } from "../story/vocabulary.js";
import { ballot, keepingFocus, read, send } from "./ballot.js";

const RETRY_MS = 10_000;
const SPREAD_MS = 2000;

/** @param {number} seconds simulated */
function countdown(seconds) {
  const [days, hours, minutes] = [Math.floor(seconds / DAY), Math.floor((seconds % DAY) / 3600), Math.ceil((seconds % 3600) / 60)];
  if (days) return _("Closes in %(days)s d %(hours)s h, town time", { days, hours });
  return hours ? _("Closes in %(hours)s h, town time", { hours }) : _("Closes in %(minutes)s min, town time", { minutes });
}

/** @param {any} call @param {number} left simulated seconds */
function standing(call, left) {
  if (call.status !== "decided") return call.mine ? _("Your call is in.") : left > 0 ? countdown(left) : _("Calls have closed.");
  if (call.points > 0) return ngettext("You called it: %(count)s point.", "You called it: %(count)s points.", call.points);
  return call.points < 0 ? _("Not this time: one point lost.") : _("It ended another way, and counts for nothing.");
}

/** @param {any} row */
function place({ rank, name, utterance, points, right, made, me }) {
  const caller = el("td.caller", {}, el("bdi", {}, name ?? _("A viewer")), name && !me && reportButton({ id: utterance, text: name }));
  return el(me ? "tr.me" : "tr", {}, el("td", {}, rank), caller, el("td.faint", {}, `${right}/${made}`), el("td.figure", {}, points));
}

/** @param {import("../signal/broadcast.js").Broadcast} broadcast */
export function startPredictions(broadcast) {
  const [section, list] = [byId("predictions"), byId("calls")];
  /** @type {Map<number, {call: any, node: HTMLElement}>} */
  let rows = new Map();
  let asked = 0;
  let timer = 0;

  /** @param {number} wait */
  function loadIn(wait) {
    clearTimeout(timer);
    timer = setTimeout(load, wait);
  }

  async function load() {
    const mine = ++asked;
    if (!section.open || broadcast.offAir) return clear();
    const [calls, table] = await Promise.all([read("predictions/"), read("standings/")]);
    if (mine !== asked) return;
    setText(byId("calls-trouble"), calls && table ? "" : _("The town cannot be reached. Try again in a moment."));
    if (!calls || !table) return loadIn(RETRY_MS);
    take(calls.results);
    byId("no-calls").hidden = rows.size > 0;
    showTable(table.results);
  }

  function clear() {
    take([]);
    showTable([]);
  }

  function showTable(places) {
    byId("standings").hidden = !places.length;
    refill(byId("standings-rows"), places, () => places.map(place));
  }

  function take(calls) {
    const row = () => el("li", {}, el("h3"), el("p.faint"), el("div"), el("p.trouble", { role: "alert" }));
    rows = new Map(calls.map((call) => [call.thread, { call, node: rows.get(call.thread)?.node ?? row() }]));
    const nodes = [...rows.values()].map(({ node }) => node);
    if (nodes.length !== list.children.length || nodes.some((node, index) => node !== list.children[index])) fill(list, ...nodes);
    draw();
  }

  function draw() {
    for (const { call, node } of rows.values()) {
      const [question, note, choices, error] = node.children;
      const left = call.status === "open" ? call.locks - (broadcast.live?.time ?? 0) : 0;
      const state = { open: left > 0, mine: call.mine, won: call.ending, label: call.question };
      const predict = async (choice) => {
        setText(error, await send("predictions/", { thread: call.thread, choice }));
        load();
      };
      setText(question, call.question);
      setText(note, standing(call, left));
      note.classList.toggle("right", call.points > 0);
      keepingFocus(node, () => refill(choices, [call.choices, state], () => [ballot(call.choices, state, predict)]));
    }
  }

  section.addEventListener("toggle", load);
  broadcast.on("picture", draw);
  broadcast.on("cut", () => broadcast.replay || load());
  broadcast.on("live", ({ type, data }) => {
    if (type === "stands" || (type === "thread" && data.status !== "advanced")) loadIn(Math.random() * SPREAD_MS);
  });
  broadcast.on("retracted", () => {
    showTable([]);
    load();
  });
  onProfile(load);
}
