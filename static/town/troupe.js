// The residents and loose objects on stage, kept in step with the snapshot.
import { Actor, footX, footY } from "./actor.js";
import { TILE } from "./art/pix.js";

export class Troupe {
  constructor() {
    /** Back to front. @type {Actor[]} */
    this.actors = [];
    /** @type {Map<string, Actor>} */
    this.bySlug = new Map();
    /** @type {import("./types.js").Thing[]} */
    this.loose = [];
  }

  /** @param {import("./types.js").Snapshot} snapshot @param {boolean} jump @param {number} rate @param {number} now */
  update(snapshot, jump, rate, now) {
    this.actors = snapshot.residents.map((resident) => {
      const actor = this.bySlug.get(resident.slug) ?? new Actor(resident);
      actor.update(resident, jump, rate, now);
      return actor;
    });
    this.bySlug = new Map(this.actors.map((actor) => [actor.slug, actor]));
    this.loose = snapshot.objects.filter((object) => !object.holder).sort((a, b) => a.y - b.y);
    for (const actor of this.actors) {
      const { slug, x, y } = actor.resident;
      actor.holding = snapshot.objects.filter((object) => object.holder === slug);
      actor.onSoil = snapshot.map[y]?.[x] === ",";
      actor.attending = this.focusOf(actor.resident, snapshot);
    }
    this.sort();
  }

  /** @param {import("./types.js").Resident} resident @param {import("./types.js").Snapshot} snapshot */
  focusOf({ partner, verb, target }, snapshot) {
    const other = this.bySlug.get(partner ?? (verb === "give" || verb === "talk" ? target : ""));
    if (other) return other;
    const well = verb === "draw" && snapshot.places.find((place) => place.kind === "well");
    if (well) return { x: (well.x + well.w / 2) * TILE, y: (well.y + well.h) * TILE };
    const object = verb === "pick_up" && this.loose.find(({ id }) => String(id) === target);
    return object ? { x: footX(object.x), y: footY(object.y) } : null;
  }

  /** @param {number} elapsed @param {number} now */
  advance(elapsed, now) {
    for (const actor of this.actors) actor.advance(elapsed, now);
    this.sort();
  }

  /** An insertion sort: the order hardly changes between frames, and it allocates nothing. */
  sort() {
    const { actors } = this;
    for (let i = 1; i < actors.length; i++) {
      const actor = actors[i];
      let j = i;
      for (; j > 0 && actors[j - 1].y > actor.y; j--) actors[j] = actors[j - 1];
      actors[j] = actor;
    }
  }
}
