// Chooses what the camera shows when nobody is steering. It draws nothing and keeps no clock of its own.

/**
 * @typedef {import("./types.js").Resident} Resident
 * @typedef {{subjects: string[], since: number}} Shot with no subjects, the whole town
 */

/** Long enough to find the subject and read a line. */
export const SHORTEST_MS = 6000;
/** After this a shot has to beat the others on merit, and the one just seen is marked down. */
export const LONGEST_MS = 16000;
const OPENING_MS = 3500;
const WIDE_EVERY_MS = 120000;
const NEWS_HALF_LIFE_MS = 7000;
const TOGETHER_TILES = 8;
/** @type {Record<string, number | undefined>} */
const WATCHABLE = {
  hide: 5,
  take: 5,
  search: 4.5,
  give: 4,
  build: 3.5,
  store: 3,
  draw: 3.5,
  talk: 3,
  use: 2.5,
  work: 2,
  wash: 2,
  eat: 2,
  drink: 2,
  read: 2,
  post: 2,
  pick_up: 2,
  put_down: 2,
  rest: 1,
};

/** How much a resident is worth watching, news aside. @param {Resident} resident */
function interest({ indoors, partner, walking, verb, parched }) {
  if (indoors) return 0;
  return (partner ? 5 : walking ? 2 : (WATCHABLE[verb] ?? 0.5)) + (parched ? 1.5 : 0);
}

/** @param {Resident} a @param {Resident} b */
const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

export class Director {
  constructor() {
    /** @type {Shot} */
    this.shot = { subjects: [], since: 0 };
    this.holdUntil = this.lastWide = 0;
    /** @type {Map<string, {salience: number, at: number, other: string}>} */
    this.news = new Map();
    /** @type {Map<string, number>} */
    this.lastSeen = new Map();
    /** The weight of each resident's weightiest open thread. @type {Map<string, number>} */
    this.favourites = new Map();
  }

  /** The broadcast opens on the whole town. @param {number} now */
  open(now) {
    this.shot.since = now;
    this.holdUntil = now + OPENING_MS;
  }

  /** @param {import("./types.js").StoryEvent} event @param {number} now */
  notice({ type, salience, data }, now) {
    const slug = data.resident ?? data.residents?.[0];
    const weight = type === "heard" && data.changed ? 12 : salience;
    if (slug && weight > this.newsOf(slug, now))
      this.news.set(slug, { salience: weight, at: now, other: data.to ?? data.residents?.[1] ?? "" });
  }

  /** @param {string} slug @param {number} now */
  newsOf(slug, now) {
    const item = this.news.get(slug);
    return item ? item.salience * 0.5 ** ((now - item.at) / NEWS_HALF_LIFE_MS) : 0;
  }

  /**
   * Hold on these residents while the page shows their line.
   * @param {string[]} slugs
   * @param {number} seconds
   * @param {Resident[]} residents
   * @param {number} now
   */
  feature(slugs, seconds, residents, now) {
    const lead = residents.find(({ slug }) => slug === slugs[0]);
    if (!lead) return;
    this.take(this.company(lead, slugs, residents), now);
    this.holdUntil = now + Math.max(seconds * 1000, SHORTEST_MS / 2);
  }

  /** Choose afresh, as after a seek. */
  release() {
    this.holdUntil = 0;
    this.shot.since = -Infinity;
    this.news.clear();
  }

  /**
   * The lead, and those of the others who stand near enough to share a shot.
   * @param {Resident} lead
   * @param {string[]} others
   * @param {Resident[]} residents
   */
  company(lead, others, residents) {
    const near = residents.filter(
      (other) =>
        other !== lead &&
        (other.slug === lead.partner || others.includes(other.slug)) &&
        apart(other, lead) <= TOGETHER_TILES,
    );
    return [lead.slug, ...near.map(({ slug }) => slug)];
  }

  /** @param {string[]} subjects @param {number} now */
  take(subjects, now) {
    const { shot } = this;
    for (const slug of shot.subjects) this.lastSeen.set(slug, now);
    if (!shot.subjects.length) this.lastWide = now;
    // Two people taking turns to speak are one shot.
    if (subjects.length === shot.subjects.length && subjects.every((slug) => shot.subjects.includes(slug))) return;
    this.shot = { subjects, since: now };
    this.holdUntil = now + SHORTEST_MS;
  }

  /** The shot to show now. @param {Resident[]} residents @param {number} now */
  choose(residents, now) {
    const { subjects, since } = this.shot;
    const gone = subjects.length > 0 && !residents.some(({ slug }) => slug === subjects[0]);
    if (now < this.holdUntil && !gone) return this.shot;

    const stale = now - since > LONGEST_MS;
    let lead = null,
      best = 0;
    for (const resident of residents) {
      let score = interest(resident) + this.newsOf(resident.slug, now);
      if (score < 1) continue;
      score += (this.favourites.get(resident.slug) ?? 0) / 4;
      score +=
        Math.min(
          3,
          residents.filter((other) => !other.indoors && apart(other, resident) <= TOGETHER_TILES).length - 1,
        ) * 0.3;
      if (subjects.includes(resident.slug)) score += stale ? -0.9 : 2.6;
      else score += Math.min(2, (now - (this.lastSeen.get(resident.slug) ?? -Infinity)) / 30000);
      if (score > best) [lead, best] = [resident, score];
    }
    const wideDue = stale && subjects.length > 0 && best < 5 && now - this.lastWide > WIDE_EVERY_MS;
    if (!lead || wideDue) this.take([], now);
    else this.take(this.company(lead, [this.news.get(lead.slug)?.other ?? ""], residents), now);
    return this.shot;
  }
}
