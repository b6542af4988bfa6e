// The town as it stands and moves, with no camera and no clock of its own. The page and the episodes both film it.
import { Ambience } from "./ambience.js";
import { Backdrop } from "./backdrop.js";
import { Effects } from "./effects.js";
import { Fixtures } from "./fixtures.js";
import { Scenery, layoutOf } from "./scenery.js";
import { Sky } from "./sky.js";
import { Troupe } from "./troupe.js";

export class Diorama {
  #layout = "";

  /** @param {boolean} still reduced motion */
  constructor(still) {
    this.still = still;
    this.troupe = new Troupe();
    this.sky = new Sky();
    this.effects = new Effects(still);
    /** Null, like `shown`, until the first snapshot. @type {import("./renderer.js").Scene | null} */
    this.scene = null;
    /** @type {import("./types.js").Snapshot | null} */
    this.shown = null;
  }

  /** @param {import("./types.js").Snapshot} snapshot @param {boolean} jump @param {number} rate @param {number} now */
  show(snapshot, jump, rate, now) {
    const { troupe, sky, effects } = this,
      abrupt = jump || !this.scene,
      layout = layoutOf(snapshot);
    if (!this.scene || layout !== this.#layout) {
      const scenery = new Scenery(snapshot);
      const painted = { backdrop: new Backdrop(scenery), ambience: new Ambience(scenery), fixtures: new Fixtures(scenery) };
      this.scene = { scenery, ...painted, troupe, sky, effects, moisture: 0, followed: "", hovered: "" };
      this.#layout = layout;
    }
    const { scene } = this;
    this.shown = snapshot;
    scene.moisture = snapshot.farm.moisture;
    scene.scenery.update(snapshot);
    troupe.update(snapshot, abrupt, rate > 0 ? rate : 1, now);
    scene.fixtures.update(snapshot, troupe.loose);
    sky.update(snapshot, abrupt);
    return scene;
  }

  /** @param {import("./types.js").StoryEvent} event @param {number} now */
  notice(event, now) {
    const { scene, troupe, effects } = this;
    effects.notice(event, troupe, now);
    if (!scene) return;
    if (event.type === "ballot") {
      scene.fixtures.countedAt = event.time;
      scene.fixtures.update(this.shown, troupe.loose);
    }
    effects.dramatise(event, troupe, scene.fixtures.storied, now);
  }

  /** @param {number} elapsed @param {number} now */
  advance(elapsed, now) {
    this.troupe.advance(elapsed, now);
    this.sky.advance(elapsed, this.still);
    this.scene?.scenery.light(this.sky.dark);
  }
}
