// The parts of a card that drive the stories: wants, promises and goods, and beliefs with where they came from.
import { el, meter } from "../dom.js";
import { _ } from "../i18n.js";
import { words } from "./quotes.js";
import { nameOf, placeName } from "./vocabulary.js";

/** @typedef {import("../types.js").Snapshot} Snapshot */

/** @param {HTMLElement[]} items @param {string} otherwise */
const listOr = (items, otherwise) => [items.length ? el("ul.motives", {}, ...items) : el("p.faint", {}, otherwise)];

/** @param {Snapshot} town @param {{how: string, by: string | null}} source */
function origin(town, { how, by }) {
  const name = by ? nameOf(town, by) : _("someone");
  const origins = {
    did: _("knows at first hand"), saw: _("saw it"), suspects: _("suspects it"), told: _("told by %(name)s", { name }),
    overheard: _("overheard %(name)s", { name }), heard: _("common knowledge"), read: _("read it"),
    denied: _("%(name)s denies it", { name }), searched: _("looked, and found nothing"), viewer: _("told by a viewer"),
  };
  return origins[how];
}

/** @type {Record<string, (value: any, town: Snapshot) => import("../dom.js").Child[]>} */
export const MOTIVES = {
  wants: (wants) =>
    listOr(
      wants.map(({ plain, reason }) => el("li", {}, el("p.want", {}, words(plain)), reason && el("p.faint", {}, _("Why: %(reason)s", { reason })))),
      _("Wants nothing in particular."),
    ),
  debts: (debts) => listOr(debts.map((plain) => el("li", {}, words(plain))), _("Owes nothing, and is owed nothing.")),
  goods: (goods, town) =>
    goods.map(({ name, hidden, at }) =>
      el("p.faint", {}, hidden ? _("Has %(good)s, hidden at %(place)s.", { good: name, place: placeName(town, at) }) : _("Has %(good)s.", { good: name })),
    ),
  beliefs: (beliefs, town) =>
    listOr(
      beliefs.map(({ plain, sure, mistaken, sources }) =>
        el(
          "li.belief",
          {},
          el("p", {}, words(plain), mistaken && el("span.chip.alarm", {}, _("not so now"))),
          meter(sure, _("How sure"), "gold"),
          el("p.faint", {}, [...new Set(sources.map((source) => origin(town, source)))].filter(Boolean).join(" · ")),
        ),
      ),
      _("Has heard nothing yet."),
    ),
};
