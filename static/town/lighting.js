// The light map: daylight, less the shadows of clouds, plus lamps and windows. It is multiplied over the picture.
import { footX, footY } from "./actor.js";
import { noise } from "./art/noise.js";
import { css, mix } from "./art/palette.js";
import { Pix, blankCanvas, contextOf, painted } from "./art/pix.js";

const LAMPLIGHT = 0xe89a38;
const CLOUD_PERIOD = 640;
const DITHER = [0, 0.5, 0.75, 0.25];

/** A pool of light in dithered bands. */
const glow = painted((/** @type {number} */ radius) => {
  const pix = new Pix(radius * 2, radius * 2).oval(radius, radius, radius, radius * 0.82, (u, v, x, y) => {
    const strength = Math.floor((1 - Math.hypot(u, v)) ** 1.25 * 9 + DITHER[(x & 1) + (y & 1) * 2] * 0.7) / 9;
    return mix(0, LAMPLIGHT, Math.min(1, strength) * (radius < 40 ? 0.6 : 1));
  });
  return pix.canvas();
});

const cloud = painted((/** @type {number} */ seed) =>
  new Pix(260, 150)
    .oval(130, 75, 130, 75, (u, v, x, y) => {
      const body = 1 - Math.hypot(u, v) - noise(x / 34, y / 24, seed) * 0.55;
      return body > DITHER[(x & 1) + (y & 1) * 2] * 0.09 ? 0x48588c : -1;
    })
    .canvas(),
);
const CLOUDS = [
  [0, 40],
  [330, 190],
  [120, 330],
  [450, 480],
];

/** @param {import("./types.js").Thing} object */
export const shines = (object) => object.type.includes("lantern");

export class Lighting {
  constructor() {
    this.canvas = blankCanvas(1, 1);
    this.ctx = contextOf(this.canvas, { alpha: false });
    this.colour = -1;
    this.style = "";
  }

  /**
   * Paint the light for a region of the town at the top left of `canvas`.
   * @param {import("./renderer.js").Scene} scene @param {import("./types.js").View} region @param {number} now
   */
  paint({ sky, scenery, troupe }, region, now) {
    const { ctx, canvas } = this,
      { left, top, width, height } = region;
    if (canvas.width < width || canvas.height < height || canvas.width > width * 2)
      Object.assign(canvas, { width: width + 32, height: height + 32 });
    if (sky.light !== this.colour) this.style = css((this.colour = sky.light));
    ctx.setTransform(1, 0, 0, 1, -left, -top);
    ctx.globalCompositeOperation = "source-over";
    ctx.globalAlpha = 1;
    ctx.fillStyle = this.style;
    ctx.fillRect(left, top, width, height);

    ctx.globalAlpha = (0.07 + sky.cloud * 0.2) * (1 - sky.dark) * (1 - sky.rain);
    for (let n = 0; n < CLOUDS.length && ctx.globalAlpha > 0.02; n++) {
      const x0 = CLOUDS[n][0] + Math.round(sky.drift),
        y0 = CLOUDS[n][1];
      for (
        let y = y0 + Math.ceil((top - 150 - y0) / CLOUD_PERIOD) * CLOUD_PERIOD;
        y < top + height;
        y += CLOUD_PERIOD
      ) {
        for (
          let x = x0 + Math.ceil((left - 260 - x0) / CLOUD_PERIOD) * CLOUD_PERIOD;
          x < left + width;
          x += CLOUD_PERIOD
        )
          ctx.drawImage(cloud(n), x, y);
      }
    }
    if (sky.dark < 0.05) return;

    ctx.globalCompositeOperation = "lighter";
    ctx.fillStyle = "#ffe9b0";
    ctx.globalAlpha = sky.dark * sky.dark * 0.95;
    for (const { x, y, radius, piece } of scenery.lights) if (piece.on) this.pool(x, y, radius);
    for (const object of troupe.loose) if (shines(object)) this.pool(footX(object.x), footY(object.y) - 4, 40);
    for (const actor of troupe.actors) {
      // A faint light goes with everyone, so that nobody is lost in the dark.
      const bright = actor.holding.some(shines) || now < actor.haloUntil;
      if (actor.presence > 0) this.pool(actor.x, actor.y - 11, bright ? 40 : 24);
    }
    ctx.globalAlpha = 1;
    for (const { piece, pane } of scenery.lights) if (piece.on && pane) ctx.fillRect(pane.x, pane.y, pane.w, pane.h);
  }

  /** @param {number} x @param {number} y @param {number} radius */
  pool(x, y, radius) {
    this.ctx.drawImage(glow(radius), Math.round(x) - radius, Math.round(y) - radius);
  }
}
