// Life that tells no story: ripples, smoke, animals, rain and wind. Each is a function of the clock, so none keeps
// state.
import { hash } from "./art/noise.js";
import { KEY, css } from "./art/palette.js";
import { Pix, TILE, blankCanvas, contextOf, painted } from "./art/pix.js";
import { prop } from "./art/props.js";
import { mote } from "./art/things.js";

/**
 * @typedef {CanvasRenderingContext2D} Context
 * @typedef {import("./sky.js").Sky} Sky
 * @typedef {import("./types.js").View} View
 */

const RAIN_SHEET = 192;
const WINGS = [KEY.w, KEY.Y, KEY.P];

const puff = painted((/** @type {number} */ radius) =>
  new Pix(radius * 2, radius * 2)
    .oval(radius, radius, radius, radius, (u, v) => (u + v > 0.55 ? 0xcfc8d6 : 0xf6f0ec))
    .canvas(),
);

/** A sheet of streaks that tiles, so rain costs a few copies however hard it falls. `force` is 1 to 4. */
const rainSheet = painted((/** @type {number} */ force) => {
  const canvas = blankCanvas(RAIN_SHEET, RAIN_SHEET),
    ctx = contextOf(canvas);
  for (let n = 0; n < force * 34; n++) {
    const x = Math.floor(hash(n, 1) * RAIN_SHEET),
      y = Math.floor(hash(n, 2) * RAIN_SHEET),
      length = n % 3 ? 6 : 9;
    ctx.fillStyle = n % 3 ? "#b4ccf04c" : "#dcecff80";
    for (let j = 0; j < length; j++) ctx.fillRect((x + Math.floor(j / 3)) % RAIN_SHEET, (y + j) % RAIN_SHEET, 1, 1);
  }
  return canvas;
});

const splash = painted((/** @type {number} */ age) =>
  new Pix(7, 4)
    .stamp(
      [
        ["", "", "...w..."],
        ["", "..w.w..", "...w..."],
        [".w...w.", "", "w.....w", "..www.."],
      ][age],
      0,
      0,
    )
    .canvas(),
);

/** @param {number} value @param {number} from @param {number} span */
const wrapped = (value, from, span) => from + ((((value - from) % span) + span) % span);

export class Ambience {
  /** @param {import("./scenery.js").Scenery} scenery */
  constructor(scenery) {
    const where = (/** @type {(x: number, y: number) => boolean} */ test) =>
      scenery.map
        .flatMap((row, y) =>
          [...row].flatMap((_, x) => (test(x, y) ? [{ x: x * TILE + 8, y: y * TILE + 8, roll: hash(x, y, 60) }] : [])),
        )
        .sort((a, b) => a.roll - b.roll);
    const amid = (/** @type {string} */ tiles) => (/** @type {number} */ x, /** @type {number} */ y) =>
      [-1, 0, 1].every(
        (d) =>
          tiles.includes(scenery.tile(x + d, y)) &&
          tiles.includes(scenery.tile(x, y + d)) &&
          !scenery.covered(x + d, y + d),
      );
    const open = (/** @type {{x: number, y: number}} */ spot) => scenery.open(spot.x, spot.y, 17);
    const fields = scenery.places.find((place) => place.kind === "fields");
    this.flues = scenery.flues;
    this.water = where(amid("~")).filter(open).slice(0, 120);
    this.flowers = where((x, y) => scenery.tile(x, y) === "*").slice(0, 36);
    this.hens = where((x, y) => !!fields && amid(".*")(x, y) && Math.hypot(x - fields.door[0], y - fields.door[1]) < 7)
      .filter(open)
      .filter((spot, n, all) => all.findIndex(({ y }) => y === spot.y) === n)
      .slice(0, 3);
  }

  /**
   * What moves on open ground and water, under the residents.
   * @param {Context} ctx
   * @param {Sky} sky
   * @param {View} view
   * @param {number} clock
   */
  below(ctx, sky, view, clock) {
    ctx.fillStyle = "#a8e2ea";
    for (const { x, y, roll } of this.water) {
      const half = Math.round(Math.sin(clock / 700 + roll * 60) * 3);
      if (half > 0)
        ctx.fillRect(x - half + Math.floor((roll * 997) % 12) - 6, y + Math.floor((roll * 331) % 14) - 7, half * 2, 1);
    }
    for (const { name, east, x, y } of this.birds(sky, clock)) {
      const [at, row, afloat] = [Math.round(x), Math.round(y), name === "duck"];
      if (afloat) ctx.fillRect(at - 6, row + 2, 12, 2);
      ctx.drawImage(prop(east ? name : `${name}<`), at - (afloat ? 5 : 4), row - (afloat ? 5 : 6));
    }
    if (sky.rain < 0.3 || clock === 0) return;
    ctx.globalAlpha = sky.rain * 0.55;
    for (let n = 0; n < 46; n++) {
      const life = clock / 380 + n * 0.37,
        round = Math.floor(life);
      const x = wrapped(Math.floor(hash(n, round, 1) * 4096), view.left, view.width),
        y = wrapped(Math.floor(hash(n, round, 2) * 4096), view.top, view.height);
      ctx.drawImage(splash(Math.floor((life % 1) * 3)), x, y);
    }
    ctx.globalAlpha = 1;
  }

  /** The ducks, and by day the hens, each by its prop's name. @param {Sky} sky @param {number} clock */
  birds(sky, clock) {
    const ducks = this.water.slice(0, 2).map(({ x, y }, n) => {
      const turn = clock / 5000 + n * 2.5;
      return { name: "duck", east: Math.cos(turn) > 0, x: x + Math.sin(turn) * 13, y: y + Math.sin(turn * 0.6) * 5 };
    });
    const hens = (sky.dark < 0.6 ? this.hens : []).map(({ x, y, roll }) => {
      const turn = clock / 2600 + roll * 400,
        reach = Math.sin(turn) * 1.5;
      const pecking = Math.abs(reach) > 1 && Math.floor(clock / 260) % 2 === 0;
      return { name: pecking ? "henPecking" : "hen", east: Math.cos(turn) > 0, x: x + Math.max(-1, Math.min(1, reach)) * 9, y };
    });
    return [...ducks, ...hens];
  }

  /** The chimneys that have a fire under them. @param {Sky} sky */
  smoking(sky) {
    return this.flues.filter(({ x, piece, kind }) => !(kind === "home" && !piece.on && sky.hour > 9 && x % 3));
  }

  /** Where each is, `rise` above the ground, and whether its wings are open. @param {Sky} sky @param {number} clock */
  butterflies(sky, clock) {
    return this.flowers.slice(0, clock && sky.dark < 0.2 && sky.wind < 0.3 ? 9 : 0).map(({ x, y }, n) => {
      const t = clock / 1500 + n * 9;
      const open = Math.floor(clock / 130 + n) % 2;
      return { x: x + Math.sin(t) * 12 + Math.sin(t * 2.7) * 4, y: y + Math.cos(t * 1.3) * 7, rise: 10, open, colour: WINGS[n % 3] };
    });
  }

  /** @param {Sky} sky @param {number} clock */
  fireflies(sky, clock) {
    return (sky.dark > 0.7 && sky.rain < 0.2 ? this.flowers : []).map(({ x, y }, n) => {
      const t = clock / 2400 + n * 5;
      return { x: x + Math.sin(t) * 16, y: y + Math.cos(t * 0.7) * 11, rise: 8, blink: Math.max(0, Math.sin(t * 2.3)) };
    });
  }

  /**
   * What floats over the roofs and takes the light of the hour.
   * @param {Context} ctx
   * @param {Sky} sky
   * @param {View} view
   * @param {number} clock
   */
  above(ctx, sky, view, clock) {
    for (const { x, y } of this.smoking(sky)) {
      for (let n = 0; n < 5; n++) {
        const age = (clock / 4200 + n / 5 + x * 0.13) % 1,
          radius = 2 + Math.floor(age * 3.6);
        ctx.globalAlpha = Math.min(age * 8, 1 - age) * 0.75;
        const blown = age * age * (9 + sky.wind * 36) + Math.sin(age * 7 + x) * 1.5;
        ctx.drawImage(
          puff(radius),
          Math.round(x + blown) - radius,
          Math.round(y - age * (30 - sky.wind * 14)) - radius,
        );
      }
    }
    ctx.globalAlpha = 1;
    if (clock === 0) return;
    for (const { open, colour, rise, ...at } of this.butterflies(sky, clock)) {
      const [x, y] = [Math.round(at.x), Math.round(at.y - rise)];
      ctx.fillStyle = css(colour);
      ctx.fillRect(x - 1 - open, y - 1 + open, 1 + open, 2);
      ctx.fillRect(x + 1, y - 1 + open, 1 + open, 2);
    }
    if (sky.wind > 0.5) this.gusts(ctx, sky, view, clock);
  }

  /** @param {Context} ctx @param {Sky} sky @param {View} view @param {number} clock */
  gusts(ctx, sky, view, clock) {
    ctx.fillStyle = "#fffaf0";
    for (let n = 0; n < 150; n++) {
      const x = Math.round(wrapped(hash(n, 1) * 1024 + clock * (0.07 + hash(n, 2) * 0.06), view.left - 48, 1024));
      const y = Math.round(wrapped(hash(n, 3) * 640 + clock * 0.012, view.top - 16, 640));
      if (x > view.left + view.width || y > view.top + view.height) continue;
      ctx.globalAlpha = (sky.wind * 2 - 1) * (n % 3 ? 1 : Math.max(0, Math.sin(clock / 600 + n)) * 0.55);
      if (n % 3) ctx.drawImage(mote(n % 3 === 1 ? "leaf" : "petal"), x, y + Math.round(Math.sin(clock / 260 + n) * 4));
      else for (let i = 0; i < 4; i++) ctx.fillRect(x + i * 9, y + Math.round(Math.sin((x + i * 9) / 22) * 2), 9, 1);
    }
    ctx.globalAlpha = 1;
  }

  /**
   * What shines by itself, drawn after the light map.
   * @param {Context} ctx
   * @param {Sky} sky
   * @param {View} view
   * @param {number} clock
   */
  shining(ctx, sky, view, clock) {
    ctx.fillStyle = "#e6ff8c";
    for (const { blink, rise, ...at } of this.fireflies(sky, clock)) {
      const [x, y] = [Math.round(at.x), Math.round(at.y - rise)];
      ctx.globalAlpha = blink * 0.3;
      ctx.fillRect(x - 1, y, 3, 1);
      ctx.fillRect(x, y - 1, 1, 3);
      ctx.globalAlpha = blink;
      ctx.fillRect(x, y, 1, 1);
    }
    ctx.globalAlpha = 1;
    const force = Math.round(sky.rain * 4),
      fallen = Math.floor(clock * 0.21);
    for (
      let y = wrapped(fallen, view.top - RAIN_SHEET, RAIN_SHEET);
      force && y < view.top + view.height;
      y += RAIN_SHEET
    ) {
      for (
        let x = wrapped(Math.floor(fallen / 3), view.left - RAIN_SHEET, RAIN_SHEET);
        x < view.left + view.width;
        x += RAIN_SHEET
      ) {
        ctx.drawImage(rainSheet(force), x, y);
      }
    }
  }
}
