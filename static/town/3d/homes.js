// Who is where indoors. A home is a doll's house: it opens when the camera comes close and someone is in.
import { TILE } from "../art/pix.js";
import { RISE } from "../camera.js";

/** @typedef {import("../types.js").Place} Place @typedef {import("../actor.js").Actor} Actor */

export const BED = { width: 14, length: 27, height: 6 };
const WALL = 4;
const BADGE = { rise: 72, pitch: 22 };
/** It opens in a shot at least this share of a close one. */
const NEAR = 0.55;

/** The middle of a place, in art pixels. @param {Place} place */
export const centreOf = ({ x, y, w, h }) => ({ x: (x + w / 2) * TILE, y: (y + h / 2) * TILE });

/** The middle of each bed, from the middle of the home. In a crowded one they touch. @param {Place} place @param {number} count */
export function bedsOf({ w, h }, count) {
  const [left, back] = [WALL + BED.width / 2 - (w * TILE) / 2, WALL + BED.length / 2 - (h * TILE) / 2];
  const pitch = Math.min(BED.width + 4, Math.max(0, -2 * left) / (count - 1 || 1));
  return Array.from({ length: count }, (_, n) => ({ x: Math.min(0, left) + n * pitch, y: Math.min(0, back) }));
}

export class Homes {
  /** The slug of the home that stands open, if one does. */
  opened = "";
  /** Who lives in each home, in the order of their beds. @type {Map<string, Actor[]>} */
  households = new Map();
  /** @type {import("../troupe.js").Troupe | null} */
  troupe = null;

  /** @param {import("./orbit.js").Orbit} camera */
  open({ town, toX, toY, toScale, close }) {
    this.households = new Map();
    for (const actor of this.troupe?.bySlug.values() ?? []) {
      this.households.set(actor.resident.home, [...(this.households.get(actor.resident.home) ?? []), actor]);
    }
    const [x, y] = [toX / TILE, toY / TILE];
    const home = toScale >= close * NEAR && town.solid?.find((place) => x >= place.x && x <= place.x + place.w && y >= place.y && y <= place.y + place.h);
    this.opened = home && this.households.get(home.slug)?.some(({ presence }) => presence === 0) ? home.slug : "";
  }

  /** Whether a badge stands for a resident, who is under a closed roof. @param {Actor} actor */
  hides({ presence, resident }) {
    return presence === 0 && resident.home !== this.opened;
  }

  /** In bed, beside it, or over the roof. Null for someone outdoors. @param {Actor} actor @param {import("../scenery.js").Scenery} scenery */
  spotOf(actor, scenery) {
    const { home, verb } = actor.resident,
      place = actor.presence === 0 && scenery.solid.find(({ slug }) => slug === home);
    if (!place) return null;
    const household = this.households.get(home) ?? [actor],
      centre = centreOf(place);
    if (this.hides(actor)) {
      const inside = household.filter(({ presence }) => presence === 0),
        pitch = Math.min(BADGE.pitch, (place.w * TILE) / inside.length);
      return { x: centre.x + (Math.max(0, inside.indexOf(actor)) - (inside.length - 1) / 2) * pitch, y: centre.y, rise: BADGE.rise };
    }
    const bed = bedsOf(place, household.length)[Math.max(0, household.indexOf(actor))];
    const [x, y] = [centre.x + bed.x, centre.y + bed.y];
    if (verb === "sleep") return { x, y, rise: RISE.body };
    return { x: x + 4, y: Math.min(y + BED.length / 2 + 8, (place.y + place.h) * TILE - WALL - 2), rise: RISE.body };
  }
}
