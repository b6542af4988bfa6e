// The well. Its level shows three ways: the water sinks in the shaft, a glass gauge empties, and its float turns amber,
// then red.
import { TEXTURES, hippedRoof } from "./masonry.js";
import { hash } from "./noise.js";
import { AMBER, KEY, LEAF, SHADOW, SLATE, SOIL, STONE, WATER, WHITE, WOOD, shade } from "./palette.js";
import { Pix, TILE } from "./pix.js";

/** The gauge is this many pixels tall, so the well has one picture more than that. */
export const WELL_STEPS = 28;
export const CLEAR_DRINK = [0x7fd8f5, 0xc4f2ff, 0x3fb4f0, 0x3fb4f0, 0x3fb4f0, 0x2a8ad8];
export const AMBER_DRINK = [4, 5, 3, 3, 3, 2].map((step) => AMBER[step]);

/** Only an empty well looks empty. @param {{level: number, capacity: number}} well */
export function wellStep({ level, capacity }) {
  return level > 0 && capacity > 0 ? Math.min(WELL_STEPS, Math.max(1, Math.round((level / capacity) * WELL_STEPS))) : 0;
}

/** The colour of the gauge's float. @param {number} step */
export const floatAt = (step) => (step / WELL_STEPS < 0.15 ? KEY.R : step / WELL_STEPS < 0.4 ? KEY.Y : WHITE);

/** @param {Pix} pix @param {number} x @param {number} base @param {number} step */
function gauge(pix, x, base, step, drink = CLEAR_DRINK) {
  const top = base - WELL_STEPS - 5;
  pix.rect(x, top - 1, 8, WELL_STEPS + 3, WOOD[1]).fill(x + 1, top, 6, WELL_STEPS, (i, j) => {
    if (WELL_STEPS - j <= step) return drink[i];
    return j % 7 === 0 && j && i > 2 ? STONE[3] : SLATE[i === 1 ? 1 : 0];
  });
  pix.rect(x - 1, top + WELL_STEPS - step - 1, 10, 2, floatAt(step));
  pix
    .stamp(["...cc...", "..cBBb..", "..BBbb..", "yYYYyyy3"], x, top - 5, drink === CLEAR_DRINK ? KEY : { ...KEY, c: drink[1], B: drink[2], b: drink[5] })
    .stamp(["yYYYyyy3", "88888876", "77777766"], x, base - 4);
}

/** A great cask on its side, with a tap. @param {import("../types.js").Place} place @param {number} step */
function paintBarrel(place, step) {
  const width = Math.max(place.w * TILE, 28),
    r = Math.min(19, width / 2 - 5),
    pix = new Pix(width + 12, 56),
    base = pix.height - 2,
    cx = pix.width / 2 - 4,
    cy = base - r - 3;
  for (let back = 12; back >= 0; back--) {
    const hoop = back === 2 || back === 3 || back === 9 || back === 10;
    pix.oval(cx, cy - back, r, r, (u, v) => shade(hoop ? STONE : WOOD, (hoop ? 1.5 : 3) - u - Number((Math.asin(u) * 3 + 9) % 1 < 0.14 && v < 0)));
  }
  pix.oval(cx, cy, r - 1, r - 1, WOOD[1]).oval(cx, cy + 0.5, r - 3, r - 3, (u, _, x) => shade(WOOD, x % 6 ? 3.7 - u * 0.8 : 2));
  pix.stamp(["1...1.1...1", ".1.1...1.1.", "..1.....1..", ".1.1...1.1.", "1...1.1...1"], cx - 5, cy - 8);
  pix.stamp(["YYYy", ".Yy.", "YYYy", "Yyy3", ".y3.", step ? ".o.." : ""], cx - 2, cy + 3);
  for (const x of [cx - r + 1, cx + r - 9]) pix.fill(x, base - 7, 8, 7, (_, j) => WOOD[j ? 2 : 4]);
  gauge(pix, cx + r + 1, base, step, AMBER_DRINK);
  return pix.outline().canvas();
}

/** @param {import("../types.js").Place} place @param {number} step 0 to WELL_STEPS */
export function paintWell(place, step) {
  if (place.look === "barrel") return paintBarrel(place, step);
  const width = Math.max(place.w * TILE, 28),
    rx = width / 2 - 4,
    ry = Math.max(6, Math.min(place.h * 8 - 5, rx * 0.7)) | 0;
  const pix = new Pix(width + 12, ry * 2 + 48),
    base = pix.height - 2,
    cx = pix.width / 2 - 2,
    cy = base - ry - 10;
  const share = step / WELL_STEPS;
  for (let drop = 10; drop > 0; drop--) {
    pix.oval(cx, cy + drop, rx, ry, (u, _, x, y) => {
      if (drop > 6 && hash(x >> 1, y >> 1, 2) < 0.16) return LEAF[3];
      return shade(STONE, TEXTURES.stone(x, drop + 4) - 0.5 - u * 0.9);
    });
  }
  pix.oval(cx, cy, rx, ry, (u, v) => STONE[((Math.atan2(v, u) + 4) * 2.6) % 1 < 0.12 ? 3 : u + v < 0.5 ? 5 : 4]);
  const sunk = 0.15 + (1 - share) * 1.15;
  pix.oval(cx, cy, rx - 4, ry - 3, (u, v, x, y) => {
    const inside = u * u + (v - sunk) ** 2;
    if (inside > 1) return shade(STONE, TEXTURES.brick(x, y) - 2.2 - (v + 1) * 0.4);
    if (step === 0) return SOIL[hash(x, y) < 0.25 ? 1 : 4];
    return WATER[inside > 0.8 ? 4 : y % 2 === 0 && hash(x >> 2, y, 3) < 0.25 ? 4 : share > 0.4 ? 3 : 2];
  });
  const beam = cy - ry - 11;
  for (const x of [cx - rx + 1, cx + rx - 4]) pix.fill(x, beam, 3, ry + 13, (i) => WOOD[3 - i]);
  pix.fill(cx - rx + 4, beam + 5, rx * 2 - 8, 3, (i, j) =>
    Math.abs(i - rx + 4) < 4 ? KEY[i & 1 ? "x" : "W"] : WOOD[4 - j],
  );
  pix.stamp(
    ["..x..", "..x..", ".5.5.", "4bBB2", "43332", "77766", ".332."],
    cx - 2,
    beam + 8,
    step ? KEY : { ...KEY, b: KEY[1], B: KEY[1] },
  );
  pix.stamp(["666", "6..", "6..", "33."], cx - rx - 2, beam + 6);
  hippedRoof(pix, cx - rx - 3, beam - 11, rx * 2 + 6, 13, { texture: TEXTURES.scallop, ramp: SLATE }, 5);
  pix.tint(cx + rx - 4, base - 28, 4, 28, SHADOW, 0.2);
  gauge(pix, cx + rx - 2, base, step);
  return pix.outline().canvas();
}
