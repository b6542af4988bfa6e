// Where lamps, windows and lanterns light the town, as a small map seen from above. One lookup serves for any number of them.
import { footX, footY } from "../actor.js";
import { Pix, TILE, blankCanvas, contextOf, painted } from "../art/pix.js";
import { shines } from "../lighting.js";
import { centreOf } from "./homes.js";
import { CanvasTexture, LinearFilter } from "./three.js";

/** Art pixels to a texel. */
const COARSE = 4;

const pool = painted(() => new Pix(32, 32).oval(16, 16, 16, 16, (u, v) => Math.round(255 * (1 - Math.hypot(u, v)) ** 1.4) << 16).canvas());

export class Lamplight {
  /** @param {import("../scenery.js").Scenery} scenery */
  constructor({ width, height }) {
    this.ctx = contextOf(blankCanvas(width / COARSE, height / COARSE), { alpha: false });
    this.texture = Object.assign(new CanvasTexture(this.ctx.canvas), { flipY: false, generateMipmaps: false, minFilter: LinearFilter });
  }

  /** @param {import("../renderer.js").Scene} scene @param {string} opened the home that stands open @param {number} now */
  paint({ scenery, troupe }, opened, now) {
    const { ctx } = this;
    ctx.setTransform(1 / COARSE, 0, 0, 1 / COARSE, 0, 0);
    ctx.clearRect(0, 0, scenery.width, scenery.height);
    ctx.globalCompositeOperation = "lighter";
    for (const { x, radius, piece } of scenery.lights) {
      if (!piece.on) continue;
      if (piece.name === "building") this.#pool(x, piece.base + 8, radius + 6, 0.55);
      else this.#pool(x, piece.name === "well" ? centreOf(piece.place).y + 12 : piece.base, radius + 14, 1);
    }
    for (const place of scenery.solid) {
      const { x, y } = centreOf(place);
      if (place.slug === opened) this.#pool(x, y, Math.max(place.w, place.h) * TILE * 0.8, scenery.homes.get(opened)?.on ? 1 : 0.6);
    }
    for (const object of troupe.loose) if (shines(object)) this.#pool(footX(object.x), footY(object.y), 44, 1);
    for (const actor of troupe.actors) {
      const bright = actor.holding.some(shines) || now < actor.haloUntil;
      if (actor.presence > 0) this.#pool(actor.x, actor.y, bright ? 44 : 26, bright ? 1 : 0.4);
    }
    this.texture.needsUpdate = true;
  }

  /** @param {number} x @param {number} y @param {number} radius @param {number} strength */
  #pool(x, y, radius, strength) {
    this.ctx.globalAlpha = strength;
    this.ctx.drawImage(pool(0), x - radius, y - radius, radius * 2, radius * 2);
  }

  dispose() {
    this.texture.dispose();
  }
}
