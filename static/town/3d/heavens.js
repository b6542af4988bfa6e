// The sky behind the town, painted flat: its colour by the hour, stars, and clouds that pass as the camera goes round.
import { clamp, hash, noise } from "../art/noise.js";
import { css, mix } from "../art/palette.js";
import { Pix, painted } from "../art/pix.js";

/** At the top of the picture and at the bottom. */
const DAY = [0x62aee6, 0xd6eef0];
const DUSK = [0x5c5aa4, 0xffb888];
const NIGHT = [0x0e1030, 0x2c3268];
const STORM = [0x56648a, 0x98a6bc];
const [CLOUDS, STARS] = [22, 150];
/** The sky is this many picture widths round. */
const ROUND = 4;

const cloud = painted((/** @type {number} */ seed) => {
  const pix = new Pix(76, 30);
  for (let n = 0; n < 7; n++) {
    const radius = 4 + Math.sin(((n + 0.5) / 7) * Math.PI) * (2 + hash(n, seed) * 7);
    pix.oval(10 + n * 8.5, 28 - radius * 0.7, radius * 1.2, radius, (_u, v, x, y) => (y > 27 ? -1 : y + noise(x / 6, seed) * 5 > 26 ? 0xd4def0 : v < -0.3 ? 0xffffff : 0xf2f5fb));
  }
  return pix.canvas();
});

/** @param {CanvasRenderingContext2D} ctx @param {import("../sky.js").Sky} sky @param {import("./orbit.js").Orbit} camera @param {number} clock */
export function paintHeavens(ctx, sky, { width, height, now: { yaw, pitch } }, clock) {
  const night = clamp((sky.dusk - 0.45) / 0.5, 0, 1),
    dusk = clamp(sky.dusk / 0.35, 0, 1),
    gloom = Math.max(sky.rain, (sky.cloud - 0.5) * 0.9) * (1 - night * 0.8),
    gradient = ctx.createLinearGradient(0, 0, 0, height * clamp(pitch * 1.3, 0.35, 1));
  for (const end of [0, 1]) gradient.addColorStop(end, css(mix(mix(mix(DAY[end], DUSK[end], dusk), NIGHT[end], night), STORM[end], Math.max(0, gloom))));
  ctx.fillStyle = gradient;
  ctx.fillRect(0, 0, width, height);

  const pixel = Math.max(1, Math.round(Math.sqrt(width * height) / 420)),
    round = Math.max(width, height) * ROUND;
  const across = (/** @type {number} */ share) => Math.round((((share + yaw / (2 * Math.PI)) % 1) + 1) % 1 * round - 150 * pixel),
    down = (/** @type {number} */ share) => Math.round((share * 1.5 - pitch * 0.5) * height);
  ctx.fillStyle = "#f4f0ff";
  for (let n = 0; n < STARS * ROUND && night > 0 && sky.rain < 0.5; n++) {
    ctx.globalAlpha = night * (1 - 2 * sky.rain) * (0.2 + hash(n, 3) * 0.5 + Math.sin(clock / 700 + n) * 0.15);
    const size = n % 9 ? Math.ceil(pixel / 2) : pixel;
    ctx.fillRect(across(hash(n, 1)), down(hash(n, 2)), size, size);
  }
  for (let n = 0; n < CLOUDS * (1 + sky.cloud + sky.rain); n++) {
    const image = cloud(n % 5),
      size = pixel * (n % 3 ? 1 : 2),
      top = down(hash(n, 5)),
      // The flat underside alone would look like a bar across the top of the picture.
      showing = clamp(1 + (2 * top) / (image.height * size), 0, 1);
    ctx.globalAlpha = showing * (n % 3 ? 0.55 : 0.85) * (1 - night * 0.9) * (1 - Math.max(sky.rain, dusk * 0.7) * 0.6);
    ctx.drawImage(image, across(n * 0.618 + (sky.drift * size) / round / 2), top, image.width * size, image.height * size);
  }
  ctx.globalAlpha = 1;
}
