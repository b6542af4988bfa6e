// One message as a slip of paper: where it stands, and in the end what it changed.
import { linkTo } from "../api.js";
import { el, meter } from "../dom.js";
import { face } from "../face.js";
import { _, percent, speaks } from "../i18n.js";
import { icon } from "../icons.js";
import { verdict } from "../story/lines.js";
import { words } from "../story/quotes.js";
import { person } from "../people.js";
import { isNight, nameOf } from "../story/vocabulary.js";
import { becauseOfYou } from "./because.js";

/** @param {import("../types.js").Reply} reply */
export const isPending = ({ status }) => status === "held" || status === "queued";

/** Where a message stands, in a sentence. @param {import("../types.js").Snapshot | null} town @param {import("../types.js").Reply} reply */
export function progress(town, { status, resident, position, asleep, wakes, paused, influence }) {
  const name = nameOf(town, resident);
  if (influence?.outcome === "later") return _("%(name)s will act on your message later", { name });
  if (status === "heard" || influence) return verdict(town, resident, Boolean(influence?.changed));
  if (status === "queued") {
    if (paused) return _("The town is paused. %(name)s will hear it once the town goes on.", { name });
    if (wakes) return _("%(name)s has turned in, and will hear it at about %(time)s, town time.", { name, time: wakes });
    if (asleep || isNight(town)) return asleep ? _("%(name)s is asleep and will hear it on waking.", { name }) : _("It is late. %(name)s will hear it in the morning.", { name });
    if (position > 1) return _("Number %(position)s in line for %(name)s.", { name, position });
    return _("Next in line. %(name)s is about to hear it.", { name });
  }
  return {
    held: _("Held until a moderator has read it."),
    rejected: _("This message was not let through."),
    failed: _("This message could not be delivered."),
    retracted: _("This message was taken down."),
  }[status];
}

/** @param {import("../types.js").Snapshot} town @param {import("../types.js").Reply} reply @param {number} seen */
function outcome(town, reply, seen) {
  const { influence, answer, resident, seq } = reply;
  const { chosen, without, changed, by, count } = influence;
  const row = (kind, label, choice) => el(`div.${kind}`, {}, el("dt", {}, label), el("dd", {}, words(choice, town.language)));
  const odds = (label, p, kind) => el("li", {}, el("span", {}, label), meter(p, label, kind), el("span.figure", {}, percent(p)));
  return [
    answer && el("p.answer", {}, el("bdi", {}, nameOf(town, resident)), " ", words(answer, town.language)),
    count > 1 && el("p.faint", {}, _("%(count)s people said much the same, and share this receipt.", { count })),
    ...becauseOfYou(reply, seen),
    el(
      "dl.choices",
      {},
      changed && row("without", _("Would have"), without),
      row("chosen", changed ? _("Chose instead") : _("Carried on"), chosen),
    ),
    el("p.faint", {}, _("Chance of that choice"), by === "instinct" && el("span.chip", {}, _("instinct"))),
    el("ul.gauges.odds", {}, odds(_("without you"), influence.p_without, "plain"), odds(_("with you"), influence.p_with, "gold")),
    seq && el("a.replay", { href: linkTo({ seq: seq - 1, follow: resident }) }, icon("play"), _("Watch it again")),
  ];
}

/** @param {import("../types.js").Snapshot} town @param {import("../types.js").Reply} reply @param {number} [seen] later consequences are marked as new */
export function receipt(town, reply, seen = Infinity) {
  const { status, influence, reason } = reply;
  const resident = person(town, reply.resident);
  return el(
    influence?.changed ? "article.receipt.changed" : "article.receipt",
    { "data-status": status },
    el("header", {}, face(resident), el("h3", {}, progress(town, reply))),
    reply.text && el("p.sent", {}, words(reply.text)),
    reason && !isPending(reply) && speaks("en") && el("p.faint", {}, reason),
    isPending(reply) && el("span.waiting"),
    ...(influence ? outcome(town, reply, seen) : []),
  );
}
