// Roofs, awnings and chimneys. A roof's eaves are at height 0, with its middle over the origin.
import { of } from "../../art/buildings.js";
import { CREAM, INK, STONE, WOOD } from "../../art/palette.js";
import { Pix } from "../../art/pix.js";
import { Shape, level, upright } from "../shape.js";

/** @typedef {import("../shape.js").Paint} Paint */

const THICK = 2;

/** @param {Paint} roof @param {number} step */
const trimOf = (roof, step) => (typeof roof === "number" ? roof : roof.ramp[step]);

/**
 * With its ridge running north and south.
 * @param {number} half from the ridge to a wall @param {number} length @param {number} rise
 * @param {Paint} roof @param {Paint} filling of the gables @param {number} overhang
 */
export function gableRoof(half, length, rise, roof, filling, overhang = 4) {
  const [x, y, z] = [half + overhang, THICK - (overhang * rise) / half, length / 2 + overhang],
    top = rise + THICK;
  const side = new Shape()
    .face([[x, y, z], [x, y, -z], [0, top, -z], [0, top, z]], roof)
    .face([[x, y - THICK, z], [x, y - THICK, -z], [x, y, -z], [x, y, z]], trimOf(roof, 1))
    .face([[0, rise, z], [0, rise, -z], [x, y - THICK, -z], [x, y - THICK, z]], WOOD[1])
    .face([[-half, -1, length / 2], [half, -1, length / 2], [half, 0, length / 2], [0, rise, length / 2], [-half, 0, length / 2]], filling);
  for (const end of [z, -z]) side.beam([x, y - 0.8, end], [0, top - 0.8, end], Math.min(2.4, half / 2), WOOD[4]);
  return new Shape().add(side).add(side, [0, 0, 0], Math.PI).beam([0, top, -z - 1.4], [0, top, z + 1.4], Math.min(2.6, half / 2), trimOf(roof, 4));
}

/** Sloping on all four sides. @param {number} width @param {number} depth @param {number} rise @param {Paint} roof */
export function hipRoof(width, depth, rise, roof, overhang = 4) {
  const [w, d] = [width + 2 * overhang, depth + 2 * overhang],
    inset = Math.min(w * 0.85, d),
    [under, eaves, ridge] = [level([0, -THICK - 1, 0], w, d), level([0, -1, 0], w, d), level([0, rise, 0], w - inset * 0.8, d - inset)];
  const shape = new Shape().band(eaves, ridge, roof).band(under, eaves, trimOf(roof, 1)).face(under.toReversed(), WOOD[1]);
  if (d > inset) shape.face(ridge, roof);
  eaves.forEach((corner, n) => shape.beam(corner, ridge[n], 1.8, trimOf(roof, 4)));
  return shape.beam(ridge[0], ridge[1], 2.6, trimOf(roof, 4));
}

/** Striped, hanging south from a wall through the origin. @param {number} width @param {import("../../art/palette.js").Ramp} stripe */
export function awningModel(width, stripe, out = 10, fall = 5) {
  const colour = (/** @type {number} */ i) => (Math.floor(i / 6) % 2 ? CREAM[5] : stripe[3]);
  const cloth = new Pix(width, 1).fill(0, 0, width, 1, colour).canvas(),
    hem = new Pix(width, 4).fill(0, 0, width, 4, (i, j) => (j === 3 && (i % 6) % 5 === 0 ? -1 : colour(i))).canvas(),
    x = width / 2;
  const shape = new Shape().sheet([[-x, -fall, out], [x, -fall, out], [x, 0, 0], [-x, 0, 0]], cloth).sheet(upright([0, -fall - 4, out], width, 4), hem);
  for (const end of [-x, x]) shape.sheet([[end, -fall, 0], [end, -fall, out], [end, 0, 0]], stripe[2]);
  return shape;
}

/** @param {number} height @param {import("../../art/palette.js").Ramp} ramp */
export const chimneyModel = (height, ramp) =>
  new Shape().box([0, 0, 0], [8, height - 3, 8], of("brick", ramp)).box([0, height - 3, 0], [10, 3, 10], STONE[3], { top: STONE[4] }).face(level([0, height + 0.2, 0], 5, 5), INK);
