// "Because of you": what a message led to, and which of that this browser has yet to show.
import { linkTo, townSlug } from "../api.js";
import { el } from "../dom.js";
import { _ } from "../i18n.js";
import { recall, remember } from "../storage.js";
import { words } from "../story/quotes.js";
import { moment } from "../story/vocabulary.js";

const SEEN = `seen.${townSlug}`;

/** The newest consequence that the viewer has been shown. */
export const lastSeen = () => Number(recall(SEEN) ?? 0);

/** @param {import("../types.js").Reply} reply */
export const latest = (reply) => reply.consequences?.at(-1)?.seq ?? 0;

/** @param {import("../types.js").Reply[]} replies */
export const markSeen = (replies) => remember(SEEN, String(Math.max(lastSeen(), ...replies.map(latest))));

/** Whether an event rests on the reply, or on something that came of it. @param {import("../types.js").Reply} reply @param {number[]} causes */
export const ledTo = (reply, causes) => causes.includes(reply.cause) || Boolean(reply.consequences?.some(({ seq }) => causes.includes(seq)));

/** @param {import("../types.js").Reply} reply @param {number} seen what was old when the page opened */
export function becauseOfYou({ intention, consequences = [] }, seen) {
  const states = { open: _("Under way"), done: _("Done"), dropped: _("Dropped"), refused: _("Refused") };
  const step = ({ seq, time, plain }) =>
    el(seq > seen ? "li.fresh" : "li", {}, el("a", { href: linkTo({ seq: seq - 1 }) }, moment(time)), " ", words(plain));
  return [
    intention && el("p.intention", { "data-state": intention.status }, el("b", {}, states[intention.status]), " ", words(intention.plain)),
    consequences.length > 0 && el("section.because", {}, el("h4", {}, _("Because of you")), el("ol", {}, ...consequences.map(step))),
  ];
}
