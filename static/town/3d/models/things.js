// Objects and goods, and the furniture of a story: a stall, the notice board and the ballot box.
import { KEY, RED, WHITE, WOOD } from "../../art/palette.js";
import { Pix, painted } from "../../art/pix.js";
import { BOARD, designOf } from "../../art/things.js";
import { PIECES } from "../../art/works.js";
import { Shape } from "../shape.js";
import { sculpt } from "../voxels.js";
import { canopyModel } from "./props.js";
import { gableRoof } from "./roofs.js";

/** How thick each is, where it is not round. */
const DEPTHS = { notice: 1, fiddle: 2, book: 3, kite: 1, radio: 4, pipe: 2, spade: 1, " ring": 1, telescope: 2, shawl: 2, parcel: 6 };
const FLAME = [KEY.Y, KEY.w, KEY.o];

/** By its type's slug, or a good's words. */
export const thingModel = painted((/** @type {string} */ type) => {
  const { name, rows, key } = designOf(type);
  if (name === "lantern") return sculpt(rows, 4, key, (colour) => Number(FLAME.includes(colour)));
  return sculpt(rows, DEPTHS[name] ?? "round", key);
});

/** @param {number} width @param {number} depth @param {number} cloth */
function trestle(width, depth, cloth) {
  const skirt = new Pix(width, 3).fill(0, 0, width, 3, (i, j) => (i % 4 < 2 ? cloth : j < 2 ? WHITE : -1)).canvas();
  const shape = new Shape().box([0, 4, 0], [width, 3, depth], skirt, { top: WHITE });
  for (const x of [-1, 1]) for (const z of [-1, 1]) shape.box([x * (width / 2 - 2), 0, z * (depth / 2 - 2)], [1.5, 5, 1.5], WOOD[2]);
  return shape;
}

/** @param {string} words the ware's */
export const stallModel = (words) =>
  trestle(18, 12, KEY.V).add(thingModel(words), [0, 7, 2]).box([0, 7, -4], [1, 19, 1], WOOD[3]).add(canopyModel(11, KEY.V), [0, 25, -4]);

export function ballotModel() {
  const front = new Pix(12, 7).stamp(PIECES.ballot.slice(4, 10).concat("...bbbbbbbbbbbb..."), -3, 0).canvas();
  const shape = trestle(20, 14, KEY.R).box([0, 7, 0], [12, 8, 10], front, { top: KEY.B }).box([0, 15, 0], [7, 0.3, 1.6], KEY.k);
  return shape.add(sculpt(["www", "wRw", "www"], 1), [0, 15, 0]);
}

/** @param {boolean} law whether the law is what is pinned to it */
export function boardModel(law) {
  const face = new Pix(16, 8).stamp((law ? PIECES.law : BOARD).slice(2, 10), -1, 0).canvas();
  const shape = new Shape().box([0, 7, 0], [19, 10, 1.6], WOOD[2]).add(new Shape().picture(face, [0, 0, 0]), [0, 7, 1], 0, 1.2);
  for (const x of [-9.5, 9.5]) shape.box([x, 0, 0], [2, 18, 2.4], WOOD[3]);
  return shape.add(gableRoof(3.5, 23, 3, RED[3], WOOD[2], 1), [0, 18, 0], Math.PI / 2);
}

/** The ring of light under someone who acts on a viewer's message. */
export const haloModel = () => new Shape().turned([[13, 0], [11.5, 0], [10.3, 0]], 20, (_, step) => (step ? WHITE : KEY.Y), { glow: 1 });
