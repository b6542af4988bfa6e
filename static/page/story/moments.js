import { linkTo } from "../api.js";
import { el } from "../dom.js";
import { face } from "../face.js";
import { _ } from "../i18n.js";
import { icon } from "../icons.js";
import { person } from "../people.js";
import { words } from "./quotes.js";
import { moment } from "./vocabulary.js";

/** A replay starts this many events early, so that the moment is seen to happen. */
export const RUN_UP = 8;

/**
 * A resident's memory of something that mattered, with a link that replays it.
 * @param {import("../types.js").Snapshot} town
 * @param {{resident: string, name: string, time: number, text: string, seq: number | null}} memory
 */
export function momentItem(town, { resident, name, time, text, seq }) {
  const when = moment(time);
  const href = seq && linkTo({ seq: Math.max(1, seq - RUN_UP), follow: resident });
  const replay = href && el("a.replay", { href, "aria-label": _("Replay %(when)s", { when }) }, icon("play"), when);
  const byline = el("p.byline", {}, el("bdi", {}, name), replay || el("time", {}, when));
  return el("li.moment", {}, face(person(town, resident)), el("div", {}, byline, el("p", {}, words(text, town.language))));
}
