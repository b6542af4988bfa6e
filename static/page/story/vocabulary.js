// The town's fixed terms, in the viewer's language.
import { _, language, listed, speaks } from "../i18n.js";
import { person } from "../people.js";

/** @typedef {import("../types.js").Snapshot} Snapshot */

export const DAY = 86_400;

export const NEEDS = {
  thirst: _("Water"), hunger: _("Food"), energy: _("Energy"), company: _("Company"), fun: _("Fun"), hygiene: _("Hygiene"),
};

export const FEELINGS = {
  joy: _("joyful"), contentment: _("content"), gratitude: _("grateful"), pride: _("proud"), hope: _("hopeful"),
  curiosity: _("curious"), sadness: _("sad"), loneliness: _("lonely"), anxiety: _("anxious"), anger: _("angry"),
  shame: _("ashamed"), boredom: _("bored"),
};

export const WEATHER = { clear: _("Clear"), cloudy: _("Cloudy"), rainy: _("Rain"), windy: _("Windy") };

const PLACES = {
  plaza: _("the plaza"), well: _("the well"), fields: _("the fields"), grove: _("the grove"),
  workshop: _("the workshop"), cafe: _("the cafe"), market: _("the market"),
};

/** @param {number} time */
export const dayOf = (time) => Math.floor(time / DAY) + 1;

/** @param {number} time */
export const hourOf = (time) => Math.floor((time % DAY) / 3600);

/** Messages are not delivered at night. @param {Snapshot | null} town */
export const isNight = (town) => Boolean(town) && (hourOf(town.time) >= 22 || hourOf(town.time) < 6);

/** "07:05". @param {number} time */
export const clock = (time) => [hourOf(time), Math.floor((time % 3600) / 60)].map((n) => String(n).padStart(2, "0")).join(":");

/** @param {number} day */
export const dayName = (day) => _("Day %(day)s", { day });

const WEEKDAY = { long: new Intl.DateTimeFormat(language, { weekday: "long" }), short: new Intl.DateTimeFormat(language, { weekday: "short" }) };

/** Day 1 is a Monday, as 1 January 2024 was. @param {number} time @param {"long" | "short"} [length] */
export const weekday = (time, length = "long") => WEEKDAY[length].format(new Date(2024, 0, dayOf(time)));

/** @param {Snapshot} town @param {number} deadline */
export const isSoon = (town, deadline) => dayOf(deadline) <= dayOf(town.time);

/** "Today 18:00", "Friday 18:00", "Day 12". @param {Snapshot} town @param {number} deadline */
export function due(town, deadline) {
  const days = dayOf(deadline) - dayOf(town.time);
  if (days > 6) return dayName(dayOf(deadline));
  return `${days < 1 ? _("Today") : days < 2 ? _("Tomorrow") : weekday(deadline)} ${clock(deadline)}`;
}

/** "Day 2, 07:05". @param {number} time */
export const moment = (time) => `${dayName(dayOf(time))}, ${clock(time)}`;

/** @param {Snapshot | null} town @param {string} slug */
export const nameOf = (town, slug) => person(town, slug)?.name ?? slug;

/** @param {Snapshot | null} town @param {string[]} slugs */
export const namesOf = (town, slugs) => listed(slugs.map((slug) => nameOf(town, slug)));

/** The town's own name for a place, or its kind where the viewer reads another language. @param {Snapshot} town @param {string | null} slug */
export function placeName(town, slug) {
  const place = town.places.find((candidate) => candidate.slug === slug);
  if (!place) return "";
  if (speaks(town.language)) return place.name;
  const owner = town.residents.find((resident) => resident.home === slug);
  return PLACES[place.kind] ?? (owner ? _("%(name)s's home", { name: owner.name }) : place.name);
}

/** What a resident is doing, in a few words. @param {Snapshot} town @param {import("../types.js").Resident} resident */
export function activity(town, { home, verb, target, walking, partner }) {
  const name = nameOf(town, partner ?? target);
  const place = placeName(town, target);
  const thing = town.objects.find((object) => String(object.id) === target)?.name;
  if (walking) {
    if (verb === "talk" || verb === "give") return _("looking for %(name)s", { name });
    if (verb === "draw") return _("going for water");
    if (verb === "fetch") return _("going home for water");
    if (verb === "search") return _("going to search %(place)s", { place });
    if (verb === "hide") return _("sneaking off to %(place)s", { place });
    if (verb === "sleep") return _("going to bed");
    return place ? _("walking to %(place)s", { place }) : _("out walking");
  }
  if (partner || verb === "talk") return _("talking with %(name)s", { name });
  if (thing) return _("busy with %(thing)s", { thing });
  const project = town.projects?.find((each) => each.place === target && ["planned", "begun"].includes(each.status))?.name;
  const doing = {
    build: project ? _("working on %(project)s", { project }) : _("working"), search: _("searching %(place)s", { place }),
    store: target === home ? _("putting water by") : _("hiding water"), hide: _("hiding something"),
    fetch: _("fetching water"), take: _("taking something"),
    draw: _("drawing water"), drink: _("drinking"), give: _("giving water to %(name)s", { name }), eat: _("eating"),
    wash: _("washing"), work: _("working"), rest: _("resting"), sleep: _("asleep"), post: _("writing a post"),
  };
  return doing[verb] ?? _("looking around");
}

/** @param {import("../types.js").Resident | undefined} resident */
export const isAsleep = (resident) => resident?.verb === "sleep" && !resident.walking;

/** @param {{level: number, capacity: number}} well @returns {"dry" | "low" | "fine"} */
export function wellState({ level, capacity }) {
  if (level < 1) return "dry";
  return level / capacity < 0.2 ? "low" : "fine";
}
