// Puts the scenery on screen. A close shot draws the few pieces in view, with the trees swaying;
// a wide one copies a picture of them all, which is composed again only when one of them changes.
import { clamp } from "./art/noise.js";
import { blankCanvas, contextOf } from "./art/pix.js";
import { WOODS } from "./art/woods.js";
import { VERGE } from "./scenery.js";

/**
 * @typedef {CanvasRenderingContext2D} Context
 * @typedef {import("./scenery.js").Scenery} Scenery
 * @typedef {import("./types.js").View} View
 */

const WASH_STEPS = 12;
const WIDE_PIXELS = 170000;
// The most that a resident and what they hold can take up, from their feet.
const REACH = { side: 26, up: 48, down: 10 };

/**
 * How far dry soil and puddles show, 0 to 1, in steps so that the ground is seldom painted again.
 * @param {import("./sky.js").Sky} sky @param {number} moisture
 */
export function washOf(sky, moisture) {
  const [dry, wet] = [clamp((42 - moisture) / 36, 0, 1), sky.wet * 0.8].map((share) => Math.round(share * WASH_STEPS) / WASH_STEPS);
  return { dry, wet };
}

export class Backdrop {
  /** @param {Scenery} scenery */
  constructor(scenery) {
    this.scenery = scenery;
    this.floor = blankCanvas(scenery.ground.width, scenery.ground.height);
    this.whole = blankCanvas(scenery.ground.width, scenery.ground.height);
    this.dry = this.wet = -1;
    this.stale = true;
  }

  /**
   * @param {Context} ctx
   * @param {View} region
   * @param {import("./sky.js").Sky} sky
   * @param {number} moisture
   * @param {number} clock
   */
  draw(ctx, region, sky, moisture, clock) {
    const { left, top, width, height } = region,
      wide = width * height > WIDE_PIXELS;
    this.weather(washOf(sky, moisture));
    this.dress(sky, wide ? 0 : clock);
    this.woods(ctx, region);
    if (wide && this.stale) this.compose();
    ctx.drawImage(wide ? this.whole : this.floor, -VERGE, -VERGE);
    if (wide) return;
    for (const { x, y, right, bottom, shown } of this.scenery.pieces) {
      if (x < left + width && y < top + height && right > left && bottom > top) ctx.drawImage(shown, x, y);
    }
  }

  /** Lay dry soil and puddles over the ground. @param {ReturnType<typeof washOf>} wash */
  weather({ dry, wet }) {
    if (dry === this.dry && wet === this.wet) return;
    const ctx = contextOf(this.floor, { alpha: false }),
      { ground, drought, puddles } = this.scenery;
    ctx.globalAlpha = 1;
    ctx.drawImage(ground, 0, 0);
    ctx.globalAlpha = dry;
    ctx.drawImage(drought, VERGE, VERGE);
    ctx.globalAlpha = wet;
    ctx.drawImage(puddles, VERGE, VERGE);
    Object.assign(this, { dry, wet, stale: true });
  }

  /** Choose each piece's picture. @param {import("./sky.js").Sky} sky @param {number} clock 0 stills the trees */
  dress({ wind }, clock) {
    for (const piece of this.scenery.pieces) {
      let image = (piece.on && piece.lit) || piece.image;
      if (piece.frames && clock) {
        const gust =
          Math.sin(clock / 900 - piece.x / 70 + piece.y / 190) * 0.5 +
          0.5 +
          Math.sin(clock / 210 + piece.x) * wind * 0.25;
        image = piece.frames[clamp(Math.floor(gust * (1.1 + wind * 1.2) + wind * 0.5), 0, 2)];
      }
      this.stale ||= image !== piece.shown;
      piece.shown = image;
    }
  }

  compose() {
    const ctx = contextOf(this.whole, { alpha: false });
    ctx.drawImage(this.floor, 0, 0);
    for (const { x, y, shown } of this.scenery.pieces) ctx.drawImage(shown, x + VERGE, y + VERGE);
    this.stale = false;
  }

  /** Fill whatever lies beyond the ground. @param {Context} ctx @param {View} region */
  woods(ctx, { left, top, width, height }) {
    const { scenery } = this;
    for (let y = Math.floor(top / WOODS) * WOODS; y < top + height; y += WOODS) {
      for (let x = Math.floor(left / WOODS) * WOODS; x < left + width; x += WOODS) {
        const hidden =
          Math.max(x, left) >= -VERGE &&
          Math.min(x + WOODS, left + width) <= scenery.width + VERGE &&
          Math.max(y, top) >= -VERGE &&
          Math.min(y + WOODS, top + height) <= scenery.height + VERGE;
        if (!hidden) ctx.drawImage(scenery.woods, x, y);
      }
    }
  }
}

/**
 * Draw again, around feet at a point, the scenery that stands in front of them.
 * @param {Context} ctx @param {Scenery} scenery @param {number} x @param {number} y
 * @returns {boolean} whether any of it is big enough to hide someone
 */
export function cover(ctx, scenery, x, y) {
  const column = Math.round(x),
    row = Math.round(y);
  let hidden = false;
  for (const piece of scenery.pieces) {
    if (piece.base <= y) continue;
    const left = Math.max(piece.x, column - REACH.side),
      width = Math.min(piece.right, column + REACH.side) - left;
    const top = Math.max(piece.y, row - REACH.up),
      height = Math.min(piece.bottom, row + REACH.down) - top;
    if (width <= 0 || height <= 0) continue;
    ctx.drawImage(piece.shown, left - piece.x, top - piece.y, width, height, left, top, width, height);
    hidden ||= piece.right - piece.x > 32 && piece.y < y - 6;
  }
  return hidden;
}
