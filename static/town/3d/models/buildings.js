// A building is dressed by the flat art's own functions, on a facade that raises walls and roofs where that one paints them.
import { dress } from "../../art/buildings.js";
import { Facade, VANE } from "../../art/facade.js";
import { clamp } from "../../art/noise.js";
import { RED, STONE, WOOD } from "../../art/palette.js";
import { Pix, TILE } from "../../art/pix.js";
import { Shape } from "../shape.js";
import { sculpt } from "../voxels.js";
import { marketModel } from "./market.js";
import { awningModel, chimneyModel, gableRoof, hipRoof } from "./roofs.js";
import { shipModel } from "./ship.js";

/** @typedef {import("../../art/facade.js").Style} Style @typedef {import("../../types.js").Place} Place */

const BAY = 26;
const STEEPEST = 27;

/** One wall, facing south from the origin, and for the front all that the building has above it. */
export class Elevation extends Facade {
  shape = new Shape();
  /** @type {Style | null} */
  style = null;
  /** The top of the chimney. @type {number[] | null} */
  smoke = null;

  /** @param {Place} place @param {boolean} lit */
  constructor(place, lit) {
    super(place, lit);
    this.depth = place.h * TILE;
  }

  /** Where a pixel of the wall is. @param {number} x @param {number} y @param {number} [out] */
  point(x, y, out = 0) {
    return [x - this.left - this.width / 2, this.base - y, out];
  }

  /** @param {Style} style */
  shell(style) {
    const { width, depth, wallHeight, shape, left, eaves } = this,
      { roof, wall: filling } = style,
      middle = [0, wallHeight, -depth / 2],
      rise = Math.min(STEEPEST, (style.shape === "gable" ? width : Math.min(depth, width * 1.2)) * 0.42);
    this.style = style;
    this.wall(style);
    if (style.shape === "gable") shape.add(gableRoof(width / 2, depth, rise, roof, filling), middle);
    else if (style.shape === "hip") shape.add(hipRoof(width, depth, rise, roof), middle);
    else shape.add(gableRoof(depth / 2, width, rise, roof, filling), middle, Math.PI / 2);

    let gable = { x: left + width / 2, y: eaves - Math.round(rise * 0.4) };
    if (style.shape !== "gable") {
      const [half, walled] = style.shape === "hip" ? [8, 7] : [Math.min(Math.round(width / 4) + 1, rise - 3, 22), 2];
      const x = style.shape === "hip" ? gable.x : clamp(this.doorX, left + half + 2, left + width - half - 2),
        [across] = this.point(x, 0),
        length = Math.min(depth / 2, half + walled + 12);
      shape.box([across, wallHeight, -length / 2], [half * 2, walled, length], filling);
      shape.add(gableRoof(half, length, half * (style.shape === "hip" ? 0.7 : 0.95), roof, filling, 3), [across, wallHeight + walled, -length / 2]);
      gable = { x, y: eaves - (style.shape === "hip" ? 6 : 10) };
    }
    if (width > 32) this.#chimney(gable.x > left + width / 2 ? -1 : 1, rise + 7, roof.ramp === RED ? STONE : RED);
    return gable;
  }

  /** @param {number} side @param {number} height @param {import("../../art/palette.js").Ramp} ramp */
  #chimney(side, height, ramp) {
    const foot = [side * (this.width / 2 - 14), this.wallHeight, -this.depth * 0.6];
    this.shape.add(chimneyModel(height, ramp), foot);
    this.smoke = [foot[0], foot[1] + height, foot[2]];
  }

  /** @param {number} gableX */
  forge(gableX) {
    if (this.smoke) this.#chimney(Math.sign(this.smoke[0]), this.smoke[1] - this.wallHeight + 11, RED);
    const [x] = this.point(gableX, 0);
    this.shape.add(sculpt([...VANE, ...Array(8).fill(VANE.at(-1))], 1), [x, this.wallHeight + Math.min(this.width / 4, 20) + 2, -2]);
  }

  /** @param {number} x @param {number} y @param {number} w @param {number} _h @param {import("../../art/palette.js").Ramp} stripe */
  awning(x, y, w, _h, stripe) {
    this.shape.add(awningModel(w, stripe), this.point(x + w / 2, y - 1));
  }

  /** @param {number} cx @param {import("../../art/palette.js").Ramp} paint */
  window(cx, paint, shuttered = true) {
    super.window(cx, paint, shuttered);
    const { y, h } = this.panes.at(-1),
      flowers = crop(this.pix, { x: cx - 5, y: y + h - 1, w: 11, h: 2 });
    this.shape.box(this.point(cx + 0.5, y + h + 3, 1.5), [11, 2, 3], WOOD[3], { top: flowers });
  }

  /** @param {import("../../art/palette.js").Ramp} paint */
  door(paint, w = 12) {
    super.door(paint, w);
    this.shape.box(this.point(this.doorX, this.base, 2), [w + 4, 1.5, 4], STONE[3], { top: STONE[4] });
  }

  /** Hang the painted wall, with its panes alight if they are. */
  finished() {
    const { pix, shape, base, left, width } = this,
      rows = Math.min(base, this.wallHeight + STEEPEST);
    shape.picture(crop(pix, { x: left, y: base - rows, w: width, h: rows }), [0, 0, 0.15]);
    for (const pane of this.lit ? this.panes : []) shape.picture(crop(pix, pane), this.point(pane.x + pane.w / 2, pane.y + pane.h, 0.4), { glow: 1 });
    return shape;
  }
}

/** @param {Pix} pix @param {import("../../art/facade.js").Box} box */
const crop = (pix, { x, y, w, h }) => new Pix(w, h).paste(pix, -x, -y).canvas();

/** A wall with no door. @param {Place} place @param {number} tiles its length @param {Style} style @param {boolean} lit */
export function plainWall(place, tiles, style, lit) {
  const side = new Elevation({ ...place, w: tiles }, lit),
    count = Math.floor(side.width / BAY);
  side.wall(style);
  for (let n = 0; n < count; n++) side.window(side.left + Math.floor(((n + 0.5) * side.width) / count), style.paint);
  return side.finished();
}

/**
 * With the middle of its footprint on the origin.
 * @param {Place} place
 * @param {{lit: boolean, style: number, stock: number}} state
 * @returns {{shape: Shape, style?: Style, flue?: number[] | null}}
 */
export function buildingModel(place, { lit, style, stock }) {
  if (place.look === "ship") return { shape: shipModel(place, lit) };
  if (place.kind === "market" && !place.look) return { shape: marketModel(place, lit, stock) };
  const front = new Elevation(place, lit);
  dress(front, place, style, stock);
  const [x, z] = [front.width / 2, front.depth / 2],
    side = plainWall(place, place.h, front.style, lit);
  const shape = new Shape().add(front.finished(), [0, 0, z]).add(plainWall(place, place.w, front.style, lit), [0, 0, -z], Math.PI);
  shape.add(side, [x, 0, 0], Math.PI / 2).add(side, [-x, 0, 0], -Math.PI / 2);
  const post = front.style.wall.ramp === STONE ? STONE[3] : WOOD[2];
  for (const dx of [1 - x, x - 1]) for (const dz of [1 - z, z - 1]) shape.box([dx, 0, dz], [3.6, front.wallHeight, 3.6], post);
  return { shape, style: front.style, flue: front.smoke && [front.smoke[0], front.smoke[1], front.smoke[2] + z] };
}
