// Street furniture, clutter, fences and small animals. Most are their sprites given depth; the rest are joinery.
import { of } from "../../art/buildings.js";
import { CREAM, KEY, STONE, STRAW, WOOD } from "../../art/palette.js";
import { TILE, painted } from "../../art/pix.js";
import { PROPS, bunting } from "../../art/props.js";
import { bare } from "../atlas.js";
import { Shape, upright } from "../shape.js";
import { sculpt } from "../voxels.js";
import { bushModel } from "./trees.js";

/** To the middle of its glass. */
export const LAMP_HEIGHT = 29;
const DEPTHS = { anvil: 5, mailbox: 3, menu: 2, scarecrow: 2, washing: 1, duck: 4, hen: 3, henPecking: 3, cat: 4, logs: 9, sacks: 5, mushrooms: 3, pot: "round", stump: "round" };

/** @param {boolean} lit */
const lamp = (lit) =>
  new Shape()
    .turned([[3, 0], [2.6, 3], [1.1, 5], [1.1, 24], [3, 26]], 4, STONE[1])
    .turned([[2.8, 26], [3.8, 32]], 4, lit ? 0xffeeaa : CREAM[3], { glow: Number(lit) })
    .turned([[5, 32], [1.2, 35], [0, 38]], 4, STONE[0]);

/** Standing on its end. @param {number} radius @param {number} height */
export function barrelModel(radius, height, sides = 8) {
  const profile = [[0.82, 0], [0.95, 0.2], [0.98, 0.3], [0.98, 0.7], [0.95, 0.8], [0.82, 1], [0, 1]].map(([r, y]) => [r * radius, y * height]);
  return new Shape().turned(profile, sides, (side, step) => (step === 1 || step === 3 ? STONE[2] : step === 5 ? WOOD[4] : WOOD[3 - (side % 2) * (sides > 8 ? 1 : 0)]));
}

/** A striped cone. @param {number} radius @param {number} colour */
export const canopyModel = (radius, colour) =>
  new Shape().turned([[radius, -2], [radius, 0], [radius * 0.55, radius * 0.3], [0, radius * 0.42]], 10, (side) => (side % 2 ? colour : KEY.w));

function bench() {
  const shape = new Shape().box([0, 4, 0], [20, 1.5, 6], WOOD[4]);
  for (const y of [7, 10]) shape.box([0, y, -3], [20, 2, 1], WOOD[4]);
  for (const x of [-8, 8]) shape.box([x, 0, -3.8], [1.2, 12, 1], STONE[0]).box([x, 0, 2], [1.2, 4, 1.2], STONE[0]);
  return shape;
}

function table() {
  const shape = new Shape().turned([[3, 0], [1, 1], [1, 7], [6.5, 7], [6.5, 8], [0, 8]], 8, (_, step) => (step < 2 ? STONE[0] : KEY.w));
  shape.box([0, 8, 0], [1, 20, 1], WOOD[3]).add(canopyModel(13, KEY.R), [0, 27, 0]).box([3, 8, 2], [2, 2, 2], KEY.B);
  for (const x of [-10, 10]) shape.box([x, 0, 0], [4, 4, 4], WOOD[2], { top: WOOD[4] }).box([x * 1.2, 0, 0], [1, 9, 4], WOOD[3]);
  return shape;
}

function cart() {
  const shape = new Shape().box([0, 3, 0], [19, 5, 11], of("planks", WOOD), { top: KEY.e }).box([7, 0, 0], [1, 3, 8], WOOD[2]),
    flowers = bare(PROPS.cart.slice(0, 5));
  for (const z of [-6, 6]) {
    shape.add(new Shape().turned([[0, -0.7], [4, -0.7], [4, 0.7], [0, 0.7]], 8, WOOD[1]).tipped(), [-4, 4, z]).beam([9, 7, z * 0.8], [16, 8, z * 0.8], 1, WOOD[4]);
  }
  for (const z of [-4, 0, 4]) shape.sheet(upright([0, 7, z], 20, 7), flowers, { normal: [0, 1, 0] });
  return shape;
}

function boat() {
  const ring = (/** @type {number} */ y, /** @type {number} */ share) => [[-13, 0], [-6, 5], [10, 4.5], [10, -4.5], [-6, -5]].map(([x, z]) => [x * share, y, z * share]);
  const shape = new Shape().band(ring(0, 0.8), ring(5, 1), WOOD[3]).band(ring(5, 1), ring(5, 0.85), WOOD[5]).band(ring(5, 0.85), ring(1, 0.7), WOOD[2]);
  return shape.face(ring(1, 0.7), WOOD[1]).box([-3, 3, 0], [2.5, 1, 8], WOOD[4]).box([5, 3, 0], [2.5, 1, 8], WOOD[4]);
}

/** @type {Record<string, () => Shape>} */
const JOINED = {
  lamp: () => lamp(false),
  lampLit: () => lamp(true),
  barrel: () => barrelModel(5, 11),
  crate: () => new Shape().box([0, 0, 0], [9, 8, 9], bare(PROPS.crate.slice(2)), { top: of("planks", WOOD) }),
  hay: () => new Shape().box([0, 0, 0], [13, 7, 8], of("thatch", STRAW)).box([-3, 0, 0], [1, 7.2, 8.4], WOOD[2]).box([3, 0, 0], [1, 7.2, 8.4], WOOD[2]),
  rock: () => new Shape().turned([[5.5, 0], [4.6, 4], [2.4, 6], [0, 6.4]], 5, (_, step) => STONE[2 + Math.min(step, 1)]),
  reeds: () => new Shape().sprig(bare(PROPS.reeds), [0, 0, 0], 0.4),
  bench,
  table,
  cart,
  boat,
};

export const propModel = painted((/** @type {string} */ name) => {
  if (name.startsWith("bush")) return bushModel(Number(name.slice(4)));
  return JOINED[name]?.() ?? sculpt(PROPS[name], DEPTHS[name] ?? 3);
});

/** A post with rails to the west (1) and the north (4). Its neighbours bring the others. */
export const fenceModel = painted((/** @type {number} */ joins) => {
  const shape = new Shape().box([0, 0, 0], [3, 12, 3], WOOD[3], { top: WOOD[5] });
  for (const y of [3.5, 8]) {
    if (joins & 1) shape.box([-TILE / 2, y, 0], [TILE, 1.6, 1], WOOD[4]);
    if (joins & 4) shape.box([0, y, -TILE / 2], [1, 1.6, TILE], WOOD[4]);
  }
  return shape;
});

/** @param {number} span */
export const buntingModel = (span) =>
  new Shape().sheet(upright([0, 19, 0], span, 16), bunting(span).canvas(), { normal: [0, 1, 0] }).swaying((_, y) => (35 - y) / 30);
