// Draws residents: their bodies and what they carry, and the signs over their heads.
import { CALM, DOWN, FIGURE, LEFT, RIGHT, UP, paintFigure } from "./art/figure.js";
import { KEY, SHADOW, SLATE, WHITE } from "./art/palette.js";
import { Pix, painted } from "./art/pix.js";
import { POSES } from "./art/poses.js";
import { emote, mote, thing } from "./art/things.js";

/** @typedef {CanvasRenderingContext2D} Context @typedef {import("./actor.js").Actor} Actor */

const shadow = painted((/** @type {number} */ half) => new Pix(half * 2, 6).oval(half, 3, half, 2.6, SHADOW).canvas());
const halo = painted((/** @type {number} */ half) =>
  new Pix(half * 2, half)
    .oval(half, half / 2, half, half / 2, (u, v) => (u * u + v * v > 0.8 ? KEY.Y : u * u + v * v > 0.62 ? WHITE : -1))
    .canvas(),
);

/** @type {WeakMap<import("./art/figure.js").Figure, HTMLCanvasElement[]>} */
const badges = new WeakMap();

/** In the rain. @param {import("./types.js").Thing} object */
export const opens = ({ type }) => type.includes("umbrella");
/** @param {Actor} actor @param {import("./types.js").Thing} object */
export const uses = ({ pose, resident }, { id }) => pose === POSES.use && id === Number(resident.target);

/** A round picture of someone indoors, awake or asleep. @param {Actor} actor */
function badge({ figure, resident }) {
  if (!badges.has(figure)) {
    badges.set(
      figure,
      [false, true].map((shut) => {
        const face = paintFigure(figure.outfit, { ...POSES.idle.frames[0], shut }, DOWN, CALM);
        const pix = new Pix(22, 25).oval(11, 11, 10, 10, WHITE).stamp(["wwww", ".ww."], 9, 21);
        return pix
          .oval(11, 11, 9, 9, (_u, _v, x, y) => (face.at(x + 1, y + 2) < 0 ? SLATE[4] : face.at(x + 1, y + 2)))
          .outline()
          .canvas();
      }),
    );
  }
  return /** @type {HTMLCanvasElement[]} */ (badges.get(figure))[resident.verb === "sleep" ? 1 : 0];
}

/** @param {Context} ctx @param {Actor} actor @param {number} x @param {number} middle */
export const drawBadge = (ctx, actor, x, middle) => ctx.drawImage(badge(actor), x - 11, middle - 11);

/** @param {Context} ctx @param {number} x @param {number} y @param {number} half */
export function drawShadow(ctx, x, y, half) {
  ctx.globalAlpha = 0.3;
  ctx.drawImage(shadow(half), x - half + 1, y - 3);
  ctx.globalAlpha = 1;
}

/**
 * @param {Context} ctx
 * @param {Actor} actor
 * @param {number} x
 * @param {number} y
 * @param {number} clock
 * @param {boolean} raining
 */
function drawHeld(ctx, actor, x, y, clock, raining) {
  const { holding, facing } = actor;
  for (let n = 0; n < holding.length; n++) {
    const { type } = holding[n];
    if (raining && opens(holding[n])) {
      ctx.fillStyle = "#453f56";
      ctx.fillRect(x + 6, y - 27, 1, 20);
      ctx.drawImage(thing("parasol"), x - 5, y - 33);
      continue;
    }
    const image = thing(type),
      side = (facing === LEFT) === (n === 0) ? -1 : 1,
      profile = facing === LEFT || facing === RIGHT;
    const inUse = uses(actor, holding[n]),
      bounce = Math.floor(clock / 300) % 2;
    if (inUse && type.includes("kite")) {
      const sway = Math.round(Math.sin(clock / 700) * 4);
      ctx.fillStyle = "#fffaf0";
      for (let i = 0; i < 26; i++) ctx.fillRect(x + 4 + Math.round((i * (14 + sway)) / 26), y - 11 - i, 1, 1);
      ctx.drawImage(image, x + 14 + sway, y - 46);
    } else if (inUse) ctx.drawImage(image, x - (image.width >> 1) + 5, y - 2 - image.height - bounce);
    else ctx.drawImage(image, x + side * (profile ? 5 : 8) - (image.width >> 1), y - image.height);
  }
}

/**
 * @param {Context} ctx
 * @param {Actor} actor
 * @param {number} x
 * @param {number} y
 * @param {number} clock
 * @param {boolean} raining
 */
export function drawBody(ctx, actor, x, y, clock, raining) {
  drawShadow(ctx, x, y, 6);
  ctx.globalAlpha = actor.presence;
  if (actor.facing === UP) drawHeld(ctx, actor, x, y, clock, raining);
  ctx.drawImage(actor.picture(clock), x - FIGURE.width / 2, y - FIGURE.feet);
  if (actor.facing !== UP) drawHeld(ctx, actor, x, y, clock, raining);
  ctx.globalAlpha = 1;
}

/**
 * The ring of light under someone acting on a viewer's message.
 * @param {Context} ctx
 * @param {number} x
 * @param {number} y
 * @param {number} clock
 */
export function drawHalo(ctx, x, y, clock) {
  const half = 12 + (Math.floor(clock / 180) % 3) * 2;
  ctx.drawImage(halo(half), x - half, y - half / 2 - 1);
}

/** @param {Context} ctx @param {string} name @param {number} x @param {number} y @param {number} clock */
function rising(ctx, name, x, y, clock) {
  for (let n = 0; n < 3; n++) {
    const age = (clock / 2700 + n / 3 + 0.1) % 1;
    ctx.globalAlpha = Math.min(1, age * 6, (1 - age) * 3);
    ctx.drawImage(mote(name), Math.round(x + age * 9 + Math.sin(age * 8) * 1.5), Math.round(y - age * 20));
  }
  ctx.globalAlpha = 1;
}

/** @param {import("./types.js").Thing} object */
const musical = ({ type }) => type.includes("fiddle") || type.includes("radio");

/**
 * Signs are drawn after the light map, so they read at any hour.
 * @param {Context} ctx @param {Actor} actor @param {number} x @param {number} middle of the body or the badge
 * @param {number} clock @param {number} now @param {boolean} marked followed or pointed at
 * @param {number} [facing] as the camera sees it
 */
export function drawSigns(ctx, actor, x, middle, clock, now, marked, facing = actor.facing) {
  const { pose, presence } = actor,
    bob = Math.floor((clock + actor.phase) / 450) % 2;
  if (pose === POSES.sleep) rising(ctx, "z", x + 6, middle - 10, clock + actor.phase);
  else if (pose === POSES.wash && presence) rising(ctx, "bubble", x - 8, middle, clock * 2);
  else if (pose === POSES.use && actor.holding.some(musical)) rising(ctx, "note", x + 4, middle - 2, clock * 1.5);
  for (let n = 0; n < 5 && now < actor.haloUntil; n++) {
    const turn = clock / 420 + n * 1.257;
    ctx.drawImage(
      mote("star"),
      Math.round(x - 3 + Math.cos(turn) * 14),
      Math.round(middle - 3 + Math.sin(turn) * 6 + Math.sin(turn * 0.5 + n) * 8),
    );
  }
  const name = presence > 0 || now < actor.flashUntil ? actor.emote(now) : "";
  // Behind the head, where it does not cover whoever is being talked to.
  const left = facing === RIGHT && pose !== POSES.walk;
  if (name) ctx.drawImage(emote(name)[left ? 1 : 0], x + (left ? -19 : 6), middle - 20 - bob);
  if (marked) ctx.drawImage(mote("marker"), x - 3, middle - 21 + bob);
}
