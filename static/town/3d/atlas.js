// One sheet that holds every texture of the models, so that they can all be drawn together.
import { shade } from "../art/palette.js";
import { Pix, blankCanvas, contextOf, painted } from "../art/pix.js";

/** @typedef {{x: number, y: number, w: number, h: number}} Region */

const SIDE = 1024;
/** Each picture's edge is smeared this far out, so that filtering does not mix neighbours. */
const GUTTER = 2;
const SWATCH_STEP = 32;

class Atlas {
  canvas = blankCanvas(SIDE, SIDE / 2);
  /** Counts the pictures, so that a texture knows when it is out of date. */
  version = 0;
  #shelf = { x: 0, y: 0, height: 0 };

  /** Where a picture is, adding it the first time. @type {(image: HTMLCanvasElement) => Region} */
  region = painted((image) => {
    const shelf = this.#shelf,
      [w, h] = [image.width + 2 * GUTTER, image.height + 2 * GUTTER];
    if (shelf.x + w > this.canvas.width) Object.assign(shelf, { x: 0, y: shelf.y + shelf.height, height: 0 });
    if (w > this.canvas.width || shelf.y + h > this.canvas.height) this.#grow(w, shelf.y + h);
    const region = { x: shelf.x + GUTTER, y: shelf.y + GUTTER, w: image.width, h: image.height };
    const ctx = Object.assign(contextOf(this.canvas), { imageSmoothingEnabled: false });
    ctx.drawImage(image, shelf.x, shelf.y, w, h);
    ctx.clearRect(region.x, region.y, region.w, region.h);
    ctx.drawImage(image, region.x, region.y);
    Object.assign(shelf, { x: shelf.x + w, height: Math.max(shelf.height, h) });
    this.version++;
    return region;
  });

  /** A point of plain white, for faces that have only a colour. */
  white = this.region(new Pix(4, 4).rect(0, 0, 4, 4, 0xffffff).canvas());

  #swatches = painted((texture) =>
    painted((ramp) =>
      painted((/** @type {string} */ size) => {
        const [w, h] = size.split(" ").map(Number);
        return this.region(new Pix(w, h).fill(0, 0, w, h, (x, y) => shade(ramp, texture(x, y))).canvas());
      }),
    ),
  );

  /** A piece of a material, at least this large. @param {import("../art/masonry.js").Material} material @param {number} w @param {number} h @returns {Region} */
  swatch({ texture, ramp }, w, h) {
    return this.#swatches(texture)(ramp)([w, h].map((side) => Math.max(1, Math.ceil(side / SWATCH_STEP - 0.001)) * SWATCH_STEP).join(" "));
  }

  /** @param {number} width @param {number} height */
  #grow(width, height) {
    const old = this.canvas;
    this.canvas = blankCanvas(Math.max(old.width, width), Math.ceil(Math.max(old.height, height) / (SIDE / 2)) * (SIDE / 2));
    contextOf(this.canvas).drawImage(old, 0, 0);
  }
}

export const atlas = new Atlas();

/** A picture from pixel strings, with no outline. @param {readonly string[]} rows @param {Record<string, number>} [key] */
export const bare = (rows, key) => new Pix(Math.max(...rows.map((row) => row.length)), rows.length).stamp(rows, 0, 0, key).canvas();
