// The part of a resident's card that says what sleep has changed.
import { trend } from "../charts/trend.js";
import { el } from "../dom.js";
import { _, ngettext, percent } from "../i18n.js";

const decimal = (value) => value.toFixed(2);

/** @param {any} night */
function changes({ training, examples, rethought, compressed }) {
  return [
    training === "learned" && ngettext("Went back over %(count)s choice, and learned from it.", "Went back over %(count)s choices, and learned from them.", examples),
    training === "training" && _("Still learning from the day."),
    training === "unchanged" && _("Tried to learn something new, but kept the old ways."),
    rethought.length > 0 && _("Thought again about %(names)s.", { names: rethought.join(", ") }),
    compressed > 0 && ngettext("%(count)s old memory faded into a summary.", "%(count)s old memories faded into a summary.", compressed),
  ].filter(Boolean);
}

/** A chance before the night and after it, on one bar. @param {{plain: string, was: number, now: number}} change */
function changed({ plain, was, now }) {
  const bar = el(now > was ? "span.shift.up" : "span.shift", { "aria-hidden": "true", "--low": Math.min(was, now), "--high": Math.max(was, now) });
  return el("li", {}, el("p", {}, plain), bar);
}

/** The ways that one moment might have gone. @param {{day: number, dream: {plain: string, gain: number, chosen: boolean}[]}} lesson */
function dream({ day, dream: ways }) {
  const way = ({ plain, gain, chosen }) => el(gain > 0 ? "li.well" : "li", {}, `…${plain}. `, chosen && el("span.chip", {}, _("as on the day")));
  return el("figure.dream", {}, el("figcaption", {}, _("In a dream on night %(day)s", { day })), el("ul", {}, ...ways.map(way)));
}

/** @param {{adapter: {version: number, drift: number} | null, lesson: any, nights: any[]} | undefined} growth */
export function overnight(growth) {
  const last = growth?.nights.at(-1);
  if (!last) return [el("p.faint", {}, _("Has not slept a night yet."))];
  const { adapter, lesson, nights } = growth;
  const baseline = (name) => trend(name.replace("_", " "), nights.map((night) => night.baselines[name]), decimal, 0.1);
  return [
    el("p", {}, changes(last).join(" ") || _("Slept, and woke much the same.")),
    lesson && dream(lesson),
    lesson?.changes.length > 0 && el("ul.learned", {}, ...lesson.changes.map(changed)),
    adapter && el("p.faint", {}, _("Thinks with its own weights, version %(version)s. They change %(share)s of its choices.", { version: adapter.version, share: percent(adapter.drift) })),
    last.reason && el("p.faint", {}, last.reason),
    el(
      "ul.trends",
      {},
      trend(_("How days went"), nights.map((night) => night.reward), decimal, 0.3),
      trend(_("Speech rate"), nights.map((night) => night.speech_rate), percent, 0.2),
      ...Object.keys(last.baselines ?? {}).map(baseline),
    ),
  ];
}
