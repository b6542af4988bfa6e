// A story in a recap: its question, set-up, turns and ending, and the viewers who had a hand in it.
import { linkTo } from "../api.js";
import { el } from "../dom.js";
import { face } from "../face.js";
import { _, listed } from "../i18n.js";
import { icon } from "../icons.js";
import { person } from "../people.js";
import { RUN_UP } from "./moments.js";
import { words } from "./quotes.js";
import { clock, moment } from "./vocabulary.js";

/** @param {import("../types.js").Beat} beat @param {string} spec */
function beatItem({ seq, time, plain, resident }, spec) {
  const href = linkTo({ seq: Math.max(1, seq - RUN_UP), follow: resident });
  return el(spec, {}, el("a.replay", { href, "aria-label": _("Replay %(when)s", { when: moment(time) }) }, icon("play"), clock(time)), el("p", {}, words(plain)));
}

/**
 * @param {import("../types.js").Snapshot} town
 * @param {import("../types.js").Story} story
 * @param {{whole?: boolean}} [options] `whole` begins with the set-up, and says if it is still open
 */
export function storyItem(town, { question, cast, status, setup, turns, ending, viewers }, { whole = false } = {}) {
  const beats = [...turns.map((beat) => beatItem(beat, "li")), ending && beatItem(ending, "li.ending")];
  const body = el(
    "div",
    {},
    el("h3", {}, words(question), whole && status === "open" && el("span.chip", {}, _("still open"))),
    whole && setup && el("p.stakes", {}, words(setup.plain)),
    el("ol.beats", {}, ...beats),
    viewers.length > 0 && el("p.hands", {}, icon("letter"), _("With a hand from %(names)s", { names: listed(viewers) })),
  );
  return el("li.thread", {}, el("span.faces", {}, ...cast.slice(0, 2).map((slug) => face(person(town, slug)))), body);
}
