// What all buildings share: a shell of walls and roof sized to the footprint, and the doors and windows set into it.
import { awning, chimney, frame, gabledRoof, hippedRoof, wall } from "./masonry.js";
import { clamp, hash } from "./noise.js";
import { AMBER, CREAM, KEY, LEAF, RED, SHADOW, SLATE, STONE, WATER, WOOD, shade } from "./palette.js";
import { Pix, TILE } from "./pix.js";

/**
 * @typedef {import("./palette.js").Ramp} Ramp
 * @typedef {import("./masonry.js").Material} Material
 * @typedef {{x: number, y: number, w: number, h: number}} Box
 * @typedef {object} Style
 * @property {Material} roof
 * @property {Material} wall
 * @property {Ramp} paint for the door and shutters
 * @property {"hip" | "gable" | "cross"} shape
 * @property {boolean} [beams]
 * @property {boolean} [ivy]
 */

/** Room around the footprint for eaves, ridges and chimneys. */
export const OVERHANG = { side: 4, top: 24 };

export const VANE = ["...y...", "Y..y.Y.", "YYYYYYY", "Y..y.Y.", "...5...", "...5...", "...5..."];

/** A building being painted: its pixels, its measurements, and where its light and smoke come from. */
export class Facade {
  /** @param {import("../types.js").Place} place @param {boolean} lit */
  constructor(place, lit) {
    this.lit = lit;
    this.left = OVERHANG.side;
    this.width = place.w * TILE;
    this.base = OVERHANG.top + place.h * TILE;
    this.wallHeight = clamp(place.h * 8 + (place.kind === "home" ? 2 : 6), 18, 38);
    this.eaves = this.base - this.wallHeight;
    this.top = Math.min(OVERHANG.top - 8, this.eaves - 14);
    this.doorX = this.left + clamp(place.door[0] - place.x, 0, place.w - 1) * TILE + 8;
    this.pix = new Pix(this.width + OVERHANG.side * 2, this.base + 2);
    /** @type {Box[]} */
    this.panes = [];
    /** @type {{x: number, y: number} | null} */
    this.flue = null;
  }

  /** @param {number} x @param {number} y @param {number} w @param {number} h */
  glaze(x, y, w, h) {
    this.pix.rect(x - 1, y - 1, w + 2, h + 2, WOOD[1]).fill(x, y, w, h, (i, j) => {
      if ((w > 5 && i % 5 === 4 && i < w - 1) || (h > 6 && j === h >> 1)) return this.lit ? AMBER[2] : CREAM[4];
      if (this.lit) return AMBER[j < h / 3 ? 4 : 5];
      return (i + j) % 9 === 3 || (i + j) % 9 === 4 ? WATER[4] : SLATE[j < 2 ? 2 : 4];
    });
    this.panes.push({ x, y, w, h });
  }

  /** A window with shutters and a box of flowers. @param {number} cx @param {Ramp} paint */
  window(cx, paint, shuttered = true) {
    const y = this.base - Math.min(20, this.wallHeight - 4);
    this.glaze(cx - 4, y, 9, 9);
    if (shuttered)
      for (const x of [cx - 8, cx + 6]) this.pix.fill(x, y - 1, 3, 11, (i, j) => paint[i === 2 || j % 3 === 2 ? 2 : 3]);
    const f = [KEY.R, KEY.P, KEY.Y, KEY.w][(cx + this.width) % 4];
    this.pix.stamp([".f.g.f..gf.", "gGfgGgfgGgg", "33333333332", ".222222221."], cx - 5, y + 8, { ...KEY, f });
  }

  /**
   * The middle of each stretch of wall, about `pitch` wide, that the door leaves free.
   * @param {number} pitch
   * @param {number} doorHalf
   */
  bays(pitch, doorHalf) {
    return [
      [this.left + 2, this.doorX - doorHalf],
      [this.doorX + doorHalf, this.left + this.width - 2],
    ].flatMap(([from, to]) => {
      const count = to - from < 12 ? 0 : Math.max(1, Math.floor((to - from) / pitch));
      return Array.from({ length: count }, (_, i) => ({
        x: Math.floor(from + ((i + 0.5) * (to - from)) / count),
        room: (to - from) / count,
      }));
    });
  }

  /** @param {Ramp} paint */
  door(paint, w = 12) {
    const h = Math.min(21, this.wallHeight - 3),
      x = this.doorX - w / 2,
      y = this.base - h - 1;
    this.pix.fill(x - 1, y - 1, w + 2, h + 1, (i, j) => (j === 0 && i % (w + 1) === 0 ? -1 : WOOD[0]));
    this.pix.fill(x, y, w, h, (i, j) => paint[j === 0 || i % 4 === 3 ? 2 : i % 4 === 0 ? 4 : 3]);
    this.glaze(this.doorX - 2, y + 4, 4, 4);
    this.pix
      .stamp(["Y", "1"], x + w - 3, y + h - 9)
      .rect(x - 1, this.base - 2, w + 2, 2, STONE[4])
      .rect(x - 1, this.base, w + 2, 1, STONE[2]);
  }

  /**
   * A round board with a trade's emblem.
   * @param {number} cx
   * @param {number} cy
   * @param {string[]} emblem
   * @param {number} board
   */
  sign(cx, cy, emblem, board) {
    this.pix
      .oval(cx, cy, 9, 8, WOOD[1])
      .oval(cx, cy, 8, 7, board)
      .stamp(emblem, cx - 4, cy - 4);
  }

  /** @param {number} x @param {number} y @param {number} w @param {number} h @param {Ramp} stripe */
  awning(x, y, w, h, stripe) {
    awning(this.pix, x, y, w, h, stripe, CREAM);
  }

  /** A forge's tall chimney, and a weather vane over the gable. @param {number} gableX */
  forge(gableX) {
    if (this.flue) {
      this.flue.y -= 8;
      chimney(this.pix, this.flue.x - 4, this.flue.y, 22, RED);
    }
    this.pix.stamp(VANE, gableX - 3, this.top - 7);
  }

  /** The front wall, up to the eaves. @param {Style} style */
  wall(style) {
    const { pix, left, width, eaves, wallHeight } = this;
    wall(pix, left, eaves, width, wallHeight, style.wall);
    frame(pix, left, eaves, width, wallHeight, style.wall.ramp === STONE ? STONE : WOOD);
    if (style.ivy) {
      pix.fill(left, eaves, 12, wallHeight, (i, j) =>
        hash(i >> 1, j >> 1, width) * 13 > i + 3 ? shade(LEAF, 2 + hash(i, j >> 1) * 2.4) : -1,
      );
    }
  }

  /**
   * Walls, roof and chimney. Returns the middle of the gable, where a sign or an attic window goes.
   * @param {Style} style
   */
  shell(style) {
    const { pix, left, width, eaves, top } = this;
    const depth = eaves - top,
      middle = left + width / 2;
    this.wall(style);
    let gable = { x: middle, y: eaves - 8 };
    if (style.shape === "gable") {
      const rise = Math.min(Math.round(width / 3), depth - 8);
      gabledRoof(pix, middle, eaves + 2, width / 2 + 3, rise, depth - rise + 6, style.roof, style.wall);
      gable.y = eaves + 6 - Math.round(rise / 2);
    } else {
      hippedRoof(
        pix,
        left - 3,
        top,
        width + 6,
        depth + 1,
        style.roof,
        Math.min(width / 5, style.shape === "hip" ? 11 : 4),
      );
    }
    const half = Math.min(Math.round(width / 4) + 1, depth - 6, 24);
    if (style.shape === "cross") {
      gable = { x: clamp(this.doorX, left + half, left + width - half), y: eaves + 4 - Math.round(half / 2) };
      pix.tint(gable.x + 6, eaves - half - 2, half - 2, half + 2, SHADOW, 0.22);
      gabledRoof(pix, gable.x, eaves + 3, half, half, Math.min(12, depth - half), style.roof, style.wall);
    } else if (style.shape === "hip" && depth > 26 && width > 32) {
      gable.y = eaves - 11;
      gabledRoof(pix, middle, eaves - 13, 10, 5, 8, style.roof, style.wall);
      wall(pix, middle - 7, eaves - 12, 14, 6, style.wall);
      pix.tint(middle - 6, eaves - 6, 15, 2, SHADOW, 0.35);
    }
    if (style.beams) pix.fill(left + 3, eaves + 4, width - 6, 2, (_, j) => WOOD[2 - j]);
    if (width > 32) {
      this.flue = {
        x: gable.x > middle ? left + 16 : left + width - 15,
        y: style.shape === "gable" ? top + 2 : top - 6,
      };
      chimney(pix, this.flue.x - 4, this.flue.y, 15, style.roof.ramp === RED ? STONE : RED);
    }
    return gable;
  }
}
