// Puts the residents in the town, with what they carry.
import { DOWN, LEFT, RIGHT, UP } from "../art/figure.js";
import { POSES } from "../art/poses.js";
import { opens, uses } from "../players.js";
import { BED } from "./homes.js";
import { figureModel, sleeperModel } from "./models/figure.js";
import { thingModel } from "./models/things.js";
import { turning } from "./orbit.js";
import { Shape } from "./shape.js";

/** @typedef {import("../actor.js").Actor} Actor */

const HEADINGS = { [DOWN]: 0, [RIGHT]: Math.PI / 2, [UP]: Math.PI, [LEFT]: -Math.PI / 2 };
const TURN_MS = 110;
/** As on a stage, someone who stands side-on turns this far towards the audience. */
const CHEAT = 0.6;
/** How far someone goes in through a door before they are gone. */
const THRESHOLD = 18;

export class Cast {
  /** Which way each resident has turned so far. @type {WeakMap<Actor, number>} */
  headings = new WeakMap();

  /** @param {import("./movables.js").Movables} movables */
  constructor(movables) {
    this.movables = movables;
  }

  /** @param {import("../renderer.js").Scene} scene @param {import("./orbit.js").Orbit} camera @param {number} clock @param {number} elapsed */
  update({ troupe, sky }, camera, clock, elapsed) {
    for (const actor of troupe.actors) {
      if (camera.homes.hides(actor)) continue;
      const { x, y } = camera.spotOf(actor),
        { figure, mood, presence } = actor,
        look = `${actor.slug} ${actor.lookKey}`;
      if (presence === 0 && actor.resident.verb === "sleep") {
        this.movables.put(`${look} in bed`, () => sleeperModel(figure.outfit), [x, BED.height, y]);
        continue;
      }
      const frame = actor.frame(clock),
        heading = this.#turn(actor, camera, elapsed),
        at = [x, presence ? 0 : 1, y - (presence && (1 - presence) * THRESHOLD)];
      this.movables.put(`${look} ${mood} ${JSON.stringify(frame)}`, () => figureModel(figure.outfit, frame, mood), at, heading);
      if (presence) actor.holding.forEach((object, n) => this.#carry(actor, object, n, at, heading, sky.rain > 0.5, clock));
    }
  }

  /** @param {Actor} actor @param {import("./orbit.js").Orbit} camera @param {number} elapsed */
  #turn(actor, camera, elapsed) {
    const { attending, path, presence, pose } = actor;
    let wanted = presence ? HEADINGS[actor.facing] : camera.now.yaw;
    if (presence === 1 && !path.length) {
      if (attending && pose !== POSES.cheer && !actor.resident.walking) wanted = Math.atan2(attending.x - actor.x, attending.y - actor.y);
      const away = turning(wanted, camera.now.yaw);
      if (!camera.shoulder) wanted += Math.sin(away) * CHEAT;
    }
    const from = this.headings.get(actor) ?? wanted,
      heading = from + turning(from, wanted) * (camera.still ? 1 : 1 - Math.exp(-elapsed / TURN_MS));
    this.headings.set(actor, heading);
    return heading;
  }

  /**
   * @param {Actor} actor @param {import("../types.js").Thing} object @param {number} n which of their things it is
   * @param {number[]} at @param {number} heading @param {boolean} raining @param {number} clock
   */
  #carry(actor, object, n, at, heading, raining, clock) {
    const { type } = object,
      put = (/** @type {string} */ how, /** @type {() => Shape} */ build, rise = 0, turn = 0) =>
        this.movables.put(`${type} ${how}`, build, [at[0], at[1] + rise, at[2]], heading + turn);
    const held = (/** @type {number[]} */ where, turn = 0) => new Shape().add(thingModel(type), where, turn);
    if (raining && opens(object)) put("open", () => new Shape().add(thingModel("parasol"), [5, 28, 1], 0, 1.4).beam([5, 7, 1], [5, 30, 1], 1, 0x453f56));
    else if (!uses(actor, object)) put(`carried ${n % 2}`, () => held([n % 2 ? -9 : 9, 1, 1], Math.PI / 2));
    else if (type.includes("kite")) put("flown", () => held([14, 44, 16]).beam([4, 10, 4], [14, 46, 16], 0.4, 0xfffaf0), 0, Math.sin(clock / 700) * 0.2);
    else put("in use", () => held([1, 5, 8]), Math.floor(clock / 300) % 2);
  }
}
