// Homes, the cafe, the tavern, the market and the workshop, each painted to fit whatever footprint the map gives it.
import { Facade } from "./facade.js";
import { TEXTURES, hippedRoof } from "./masonry.js";
import {
  AMBER,
  BLOSSOM,
  CREAM,
  INK,
  KEY,
  LEAF,
  PINE,
  PLUM,
  RED,
  SLATE,
  STONE,
  STRAW,
  TEAL,
  WATER,
  WOOD,
  shade,
} from "./palette.js";
import { ship } from "./ship.js";

/** @typedef {import("./palette.js").Ramp} Ramp @typedef {import("./facade.js").Style} Style */

export const of = (/** @type {keyof TEXTURES} */ name, /** @type {Ramp} */ ramp) => ({ texture: TEXTURES[name], ramp });

/** @type {Style[]} */
export const HOME_STYLES = [
  { roof: of("shingle", RED), wall: of("planks", WOOD), paint: TEAL, shape: "gable" },
  { roof: of("shingle", SLATE), wall: of("boards", CREAM), paint: WATER, shape: "cross" },
  { roof: of("thatch", STRAW), wall: of("logs", WOOD), paint: LEAF, shape: "hip" },
  { roof: of("scallop", AMBER), wall: of("plaster", BLOSSOM), paint: TEAL, shape: "gable", ivy: true },
  { roof: of("scallop", PLUM), wall: of("stone", STONE), paint: PLUM, shape: "hip", ivy: true },
  { roof: of("tin", TEAL), wall: of("boards", STRAW), paint: RED, shape: "hip" },
  { roof: of("scallop", PINE), wall: of("brick", CREAM), paint: RED, shape: "cross", ivy: true },
  { roof: of("shingle", TEAL), wall: of("plaster", CREAM), paint: SLATE, shape: "gable", beams: true },
];
/** @type {Style} */
const CAFE = { roof: of("scallop", RED), wall: of("plaster", CREAM), paint: TEAL, shape: "cross", beams: true };
/** @type {Style} */
const WORKSHOP = { roof: of("tin", SLATE), wall: of("brick", RED), paint: WOOD, shape: "cross" };
/** @type {Style} */
const TAVERN = { roof: of("shingle", PLUM), wall: of("planks", WOOD), paint: RED, shape: "cross", beams: true };

const TANKARD = [".wwwww...", "wwwwwww..", ".YwYYo888", ".YYYYo..8", ".YYYYo..8", ".YYYYo888", ".YYYoo...", ".88877..."];
const KEG = [".33332.", "3444332", "6777665", "3444332", "3444332", "6777665", "3444332", ".33322."];
const CUP = ["..7..7...", "...7..7..", ".........", "rrrrrrr..", "rRRRRrrrr", "rRRRRrr.r", ".rRRrrrr.", "222222222"];
const GEAR = ["...yy...", ".yYYYyy.", ".Yy11yy.", "yY1..1y3", "yY1..1y3", ".yy11y3.", ".yyyy33.", "...33..."];
export const SCALES = ["....1....", "111111111", ".1..1..1.", ".1..1..1.", "ooo.1.ooo", "....1....", "..11111.."];
const HEAP = [
  [5, 9],
  [1, 9],
  [9, 9],
  [3, 12],
  [7, 12],
  [5, 14],
];
export const PRODUCE = [
  [KEY.R, KEY.r],
  [KEY.G, KEY.g],
  [KEY.o, AMBER[2]],
  [KEY.V, KEY.v],
  [KEY.Y, KEY.y],
];

/** @param {Facade} facade @param {Style} style */
function home(facade, style) {
  const gable = facade.shell(style);
  if (facade.width > 32) facade.glaze(gable.x - 2, gable.y - 2, 5, 5);
  for (const bay of facade.bays(22, 7)) facade.window(bay.x, style.paint, bay.room >= 19);
  facade.door(style.paint);
}

/** @param {Facade} facade */
function cafe(facade) {
  const { pix, base, left, width } = facade;
  const gable = facade.shell(CAFE);
  const tall = Math.min(14, facade.wallHeight - 10);
  for (const { x, room } of facade.bays(30, 8)) {
    const w = Math.floor((room - 4) / 5) * 5 - 1;
    facade.glaze(x - (w >> 1), base - 8 - tall, w, tall);
    pix.fill(x - (w >> 1) - 1, base - 8, w + 2, 4, (i, j) => TEAL[j === 0 ? 5 : i % 4 ? 3 : 2]);
    pix.stamp([".ww....44.", ".www..3443"], x - 5, base - 10);
  }
  facade.door(CAFE.paint);
  if (facade.wallHeight > 28) facade.awning(left - 2, base - 33, width + 4, 12, RED);
  facade.sign(gable.x, gable.y + 1, CUP, CREAM[5]);
}

/** @param {Facade} facade */
function tavern(facade) {
  const { pix, base, doorX, left, width, wallHeight } = facade;
  const gable = facade.shell(TAVERN);
  for (const { x } of facade.bays(24, 13)) facade.window(x, TAVERN.paint);
  facade.door(TAVERN.paint, 14);
  for (const x of [doorX - 13, doorX + 10]) facade.glaze(x, base - Math.min(20, wallHeight - 4), 3, 4);
  for (const x of [left - 2, left + width - 5]) pix.stamp(KEG, x, base - 7);
  facade.sign(gable.x, gable.y + 1, TANKARD, PINE[1]);
}

/** @param {Facade} facade */
function workshop(facade) {
  const { pix, base, doorX } = facade;
  const gable = facade.shell(WORKSHOP);
  const w = facade.width >= 64 && doorX > 20 && doorX < facade.width - 8 ? 24 : 12;
  for (const { x } of facade.bays(20, w / 2 + 2))
    facade.glaze(x - 4, base - Math.min(23, facade.wallHeight - 4), 9, 11);
  facade.door(WOOD, w);
  if (w > 12) {
    pix
      .line(doorX - 12, base - 3, doorX - 2, base - 13, WOOD[5])
      .line(doorX + 11, base - 3, doorX + 1, base - 13, WOOD[5]);
    pix.rect(doorX - 1, base - 13, 1, 11, WOOD[0]).rect(doorX - 15, base - 25, 30, 2, STONE[0]);
  }
  facade.sign(gable.x, gable.y + 1, GEAR, WOOD[0]);
  facade.forge(gable.x);
}

/** An open hall whose crates empty as the town's food runs out. @param {Facade} facade @param {number} stock 0 to 1 */
function market(facade, stock) {
  const { pix, base, left, width, eaves, top, wallHeight } = facade;
  pix.fill(left, eaves, width, wallHeight, (i, j) => shade(WOOD, TEXTURES.planks(i, j) - (facade.lit ? 0.6 : 2.2)));
  pix.rect(left, base - 17, width, 1, WOOD[3]);
  for (let x = left + 5; x < left + width - 7; x += 7) {
    pix.stamp([".4.", "fff", "fwf", "fff"], x, base - 21, { ...KEY, f: [KEY.B, KEY.o, KEY.x, KEY.g][x % 4] });
  }
  for (const x of [left, left + width - 3]) pix.fill(x, eaves, 3, wallHeight, (i) => WOOD[4 - i]);
  const crates = Math.max(1, Math.floor((width - 6) / 15)),
    start = left + ((width - crates * 15) >> 1);
  for (let n = 0; n < crates; n++) {
    const x = start + n * 15,
      [f, d] = PRODUCE[n % PRODUCE.length];
    pix.rect(x, base - 13, 14, 13, WOOD[4]).rect(x + 1, base - 12, 12, 6, WOOD[0]);
    pix
      .fill(x, base - 5, 14, 5, (i, j) => WOOD[i % 13 === 0 || j === 2 ? 2 : 3])
      .stamp(["www", "w5w"], x + 5, base - 4);
    for (let i = Math.round(stock * HEAP.length) - 1; i >= 0; i--) {
      const [dx, dy] = HEAP[i];
      pix.stamp([".ff.", "fWff", "fffd", "dddd"], x + dx, base - dy, { ...KEY, f, d });
    }
  }
  const canopy = Math.min(20, wallHeight - 10),
    hem = base - Math.min(23, wallHeight - 6);
  hippedRoof(
    pix,
    left - 2,
    top + 4,
    width + 4,
    Math.max(8, hem - canopy - top - 3),
    of("shingle", WOOD),
    Math.min(9, width / 5),
  );
  facade.awning(left - 3, hem - canopy, width + 6, canopy, TEAL);
  facade.sign(left + width / 2, hem - canopy - 6, SCALES, STRAW[5]);
  for (const x of [left + 8, left + width - 12]) {
    pix.rect(x + 1, hem, 2, 1, INK);
    facade.glaze(x, hem + 2, 3, 4);
  }
}

/**
 * @param {Facade} facade
 * @param {import("../types.js").Place} place
 * @param {number} style indexes HOME_STYLES
 * @param {number} stock 0 to 1
 */
export function dress(facade, place, style, stock) {
  if (place.look === "ship") ship(facade);
  else if (place.look === "tavern") tavern(facade);
  else if (place.kind === "cafe") cafe(facade);
  else if (place.kind === "market") market(facade, stock);
  else if (place.kind === "workshop") workshop(facade);
  else home(facade, HOME_STYLES[style % HOME_STYLES.length]);
}

/** @param {import("../types.js").Place} place @param {{lit: boolean, style: number, stock: number}} state */
export function paintBuilding(place, { lit, style, stock }) {
  const facade = new Facade(place, lit);
  dress(facade, place, style, stock);
  return { canvas: facade.pix.outline().canvas(), panes: facade.panes, flue: facade.flue };
}
