// Objects' pictures, each on an easel. They keep out of the atlas, which never forgets, since one can be taken down.
import { EASEL } from "../art/easel.js";
import { WOOD } from "../art/palette.js";
import { Sheet } from "./materials.js";
import { Shape, upright } from "./shape.js";

/** The rows of the flat sprite that hold the frame, with no legs. */
const FRAME = 28;
const LEDGE = EASEL.height - FRAME;

function stand() {
  const shape = new Shape().box([0, LEDGE - 1.5, 0.5], [22, 1.5, 4], WOOD[4]).beam([0, 0, -11], [0, 24, -2.5], 1.8, WOOD[2]);
  for (const side of [-1, 1]) shape.beam([side * 10, 0, -1.5], [side * 2, 26, -1.5], 2, WOOD[3]);
  return shape;
}

/** Its back is the same sprite darkened, which has the right outline whatever the picture's shape. */
function canvasGeometry() {
  const corners = upright([0, LEDGE, 0], EASEL.width, FRAME),
    shape = new Shape().face(corners, 0xffffff, { glow: 0.5 }).face(corners.toReversed(), WOOD[0]),
    geometry = shape.geometry(),
    texels = corners.map(([x, y]) => [x + EASEL.width / 2, EASEL.height - y]);
  geometry.getAttribute("texel").set([...texels, ...texels.toReversed()].flat());
  return geometry;
}

export class Easels {
  /** By the flat sprite. @type {Map<HTMLCanvasElement, {sheet: Sheet, material: import("./three.js").Material}>} */
  #hung = new Map();

  /** @param {import("./movables.js").Movables} movables */
  constructor(movables) {
    this.movables = movables;
  }

  /** @param {import("../fixtures.js").Fixture[]} pictured */
  update(pictured) {
    const { movables } = this;
    for (const [sprite, { sheet, material }] of this.#hung) {
      if (pictured.some(({ frames }) => frames[0] === sprite)) continue;
      for (const part of [sheet, material]) part.dispose();
      this.#hung.delete(sprite);
    }
    for (const { x, y, frames: [sprite] } of pictured) {
      if (!this.#hung.has(sprite)) {
        const sheet = new Sheet(sprite);
        this.#hung.set(sprite, { sheet, material: movables.materials.lit(sheet, "SCENERY") });
      }
      const { sheet, material } = this.#hung.get(sprite);
      // It is repainted without notice, and is only a thousand pixels.
      sheet.show(sprite);
      movables.put("easel", stand, [x, 0, y], 0, movables.materials.scenery);
      movables.put("easel's canvas", () => ({ geometry: canvasGeometry }), [x, 0, y], 0, material).castShadow = false;
    }
  }
}
