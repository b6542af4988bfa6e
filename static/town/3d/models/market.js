// An open hall whose crates empty as the town's food runs out.
import { PRODUCE, SCALES, of } from "../../art/buildings.js";
import { Facade } from "../../art/facade.js";
import { AMBER, KEY, SLATE, STRAW, TEAL, WOOD } from "../../art/palette.js";
import { Pix, TILE } from "../../art/pix.js";
import { Shape } from "../shape.js";
import { awningModel, hipRoof } from "./roofs.js";

/** Where each fruit of a heap lies, in the order in which they are put back. */
const HEAP = [[0, 0, 2], [-4, 0, 2], [4, 0, -2], [4, 0, 2], [-4, 0, -2], [0, 0, -2], [-2, 3, 0], [2, 3, 0]];

/** @param {import("../../types.js").Place} place @param {boolean} lit @param {number} stock 0 to 1 */
export function marketModel(place, lit, stock) {
  const { width, wallHeight: height } = new Facade(place, lit),
    depth = place.h * TILE,
    front = depth / 2,
    porch = Math.min(16, depth / 2),
    planks = of("planks", WOOD);
  const shape = new Shape().box([0, 0, 0], [width, 1, depth], WOOD[2]).box([0, 0, -porch / 2], [width, height, depth - porch], planks);
  shape.box([0, 17, front - porch + 1.5], [width - 6, 1, 3], WOOD[4]);
  for (let x = 7 - width / 2, n = 0; x < width / 2 - 6; x += 7, n++) shape.box([x, 18, front - porch + 1.5], [3, 4, 2.5], [KEY.B, KEY.o, KEY.x, KEY.g][n % 4]);
  for (const side of [-1, 1]) {
    for (const z of [front - 1, front - porch, 1 - front]) shape.box([side * (width / 2 - 1), 0, z], [3.4, height, 3.4], WOOD[2]);
    shape.box([side * (width / 2 - 9), height - 18, front + 7], [3, 4, 3], lit ? AMBER[5] : SLATE[4], { glow: Number(lit), top: WOOD[0] });
    shape.box([side * (width / 2 - 9), height - 14, front + 7], [0.6, 6, 0.6], WOOD[0]);
  }
  const crates = Math.max(1, Math.floor((width - 6) / 15));
  for (let n = 0; n < crates; n++) {
    const x = (n - (crates - 1) / 2) * 15,
      [ripe, shaded] = PRODUCE[n % PRODUCE.length];
    shape.box([x, 1, front - 4], [14, 7, 10], planks, { top: WOOD[1] }).box([x, 3, front + 1], [3, 2, 0.6], KEY.w);
    for (const [dx, dy, dz] of HEAP.slice(0, Math.round(stock * HEAP.length))) shape.box([x + dx, 8 + dy, front - 4 + dz], [3.5, 3, 3.5], dy ? ripe : shaded, { top: ripe });
  }
  shape.add(hipRoof(width, depth, Math.min(22, Math.min(width, depth) * 0.36), of("shingle", WOOD), 3), [0, height + 1, 0]);
  shape.add(awningModel(width + 6, TEAL, 11, 6), [0, height - 1, front + 1]);
  const sign = new Pix(18, 16).oval(9, 8, 9, 8, WOOD[1]).oval(9, 8, 8, 7, STRAW[5]).stamp(SCALES, 5, 4).canvas();
  return shape.picture(sign, [0, height, front + 3.5]).add(new Shape().picture(sign, [0, 0, 0]), [0, height, front + 3.3], Math.PI);
}
