// Events that carry words, as lines to be read one at a time.
import { _ } from "../i18n.js";
import { quoted, stands } from "./quotes.js";
import { told } from "./told.js";
import { nameOf } from "./vocabulary.js";

/**
 * @typedef {object} Line
 * @property {string} kind the event's type, or "caption" for a plain sentence
 * @property {number} seq
 * @property {number} time
 * @property {string | null} resident who speaks; null for the narrator
 * @property {string[]} cast whom the camera should frame
 * @property {import("../types.js").Quote | null} said
 * @property {import("../types.js").Quote | null} message a viewer's, when `kind` is "heard"
 * @property {import("../types.js").Quote | null} viewer that viewer's name
 * @property {Record<string, any>} data
 * @property {number} rank the higher goes first
 * @property {number} [salience]
 * @property {boolean} [mine] this viewer sent the message
 * @property {number} patience seconds it may wait before it is no longer news
 */

/** Rank and patience by kind. */
const KINDS = { heard: [5, 90], speech: [4, 20], post: [3, 30], narration: [3, 25], reflection: [2, 15], thought: [1, 8], plan: [1, 8] };

/** A deed of this salience is captioned as a move is. Lesser ones are for the ticker. */
const CAPTIONED = 7;

/** A move with no words to show, or a deed that matters. @param {import("../types.js").TownEvent} event @returns {Line | null} */
function captionOf(event) {
  const { type, seq, time, data, salience } = event;
  const said = (type === "move" ? !event.texts?.[data.text] : salience >= CAPTIONED && type !== "handed") && told(event);
  if (!said) return null;
  // Moves come faster than they can be read, so small talk gives way and turning points wait their turn.
  const patience = salience >= CAPTIONED ? 30 : salience >= 5 ? 12 : 3;
  const cast = [data.resident, data.to].filter(Boolean);
  return { kind: "caption", seq, time, data, salience, rank: KINDS.speech[0], patience, cast, resident: null, said, message: null, viewer: null };
}

/** @param {import("../types.js").TownEvent} event @returns {Line | null} */
export function lineOf(event) {
  const { type: kind, seq, time, data, salience } = event;
  if (!Object.hasOwn(KINDS, kind)) return captionOf(event);
  if (data.echo) return null; // A crowd is heard as one voice.
  const [rank, patience] = KINDS[kind];
  const cast = data.residents ?? [data.resident, data.to].filter(Boolean);
  const texts = { said: quoted(event, "text"), message: quoted(event, "message"), viewer: quoted(event, "viewer") };
  const line = { kind, seq, time, data, salience, rank, patience, cast, resident: data.resident ?? null, ...texts };
  return (kind === "heard" ? line.message : line.said) ? line : null;
}

/** A story as part of a newcomer's recap: its question, and where it has got to. @param {import("../types.js").Story} story @returns {Line} */
export function flashback(story) {
  const [rank] = KINDS.speech;
  const latest = story.ending ?? story.turns.at(-1);
  const texts = { said: { id: 0, text: `${story.question} ${latest.plain}` }, message: null, viewer: null };
  return { kind: "previously", seq: 0, time: latest.time, data: story, salience: CAPTIONED, rank, patience: 40, cast: [], resident: null, ...texts };
}

/** The line without whatever was retracted since it was made; null if that leaves nothing. @param {Line} line */
export function stillStanding(line) {
  const [said, message, viewer] = [line.said, line.message, line.viewer].map((quote) => (stands(quote) ? quote : null));
  return (line.kind === "heard" ? message : said) ? { ...line, said, message, viewer } : null;
}

/** How the words came out: "to Liam", "thinks". @param {import("../types.js").Snapshot} town @param {Line} line */
export function manner(town, { kind, data }) {
  if (kind === "speech") return data.to ? _("to %(name)s", { name: nameOf(town, data.to) }) : "";
  return { thought: _("thinks"), post: _("posts"), reflection: _("reflects"), plan: _("plans"), heard: _("answers") }[kind] ?? "";
}

/** @param {import("../types.js").Snapshot} town @param {Line} line */
export const speaker = (town, line) => (line.resident ? nameOf(town, line.resident) : _("Narrator"));

/** @param {Line} line */
export function sender({ viewer, data }) {
  return data.count > 1 ? _("%(count)s people", data) : (viewer?.text ?? _("A viewer"));
}

/** Only a choice that differs from the one made without the message counts as acting on it. @param {import("../types.js").Snapshot | null} town @param {string} slug @param {boolean} changed */
export function verdict(town, slug, changed) {
  const name = nameOf(town, slug);
  return changed ? _("%(name)s is acting on your message", { name }) : _("%(name)s heard your message", { name });
}

/** The verdict for whoever is watching, who is seldom the sender. @param {import("../types.js").Snapshot} town @param {Line} line */
export function onAir(town, { resident, data, mine }) {
  if (mine) return verdict(town, resident, data.changed);
  const about = { name: nameOf(town, resident) };
  if (data.count > 1) return data.changed ? _("%(name)s is acting on what the crowd says", about) : _("%(name)s heard the crowd", about);
  return data.changed ? _("%(name)s is acting on a viewer's message", about) : _("%(name)s heard a viewer's message", about);
}
