// Trees and bushes, grown from shaded clumps of leaves.
import { hash } from "./noise.js";
import { AMBER, BLOSSOM, KEY, LEAF, PINE, WOOD, shade } from "./palette.js";
import { Pix, painted } from "./pix.js";

/** @typedef {"oak" | "pine" | "apple" | "cherry" | "maple"} Species */

const TRUNK = ["..23321..", "..23221..", "..23221..", "..33211..", "..32321..", "..32321..", ".2332221.", "232.221.1"];
// Centre and radius of each clump, back to front.
const CROWN = [
  [12, 29, 7],
  [28, 29, 7],
  [20, 30, 7],
  [9, 22, 7],
  [31, 22, 7],
  [26, 23, 7],
  [15, 23, 8],
  [28, 14, 7],
  [12, 14, 7],
  [21, 16, 7],
  [20, 9, 7],
];

/**
 * @param {Pix} pix @param {number} cx @param {number} cy @param {number} radius
 * @param {import("./palette.js").Ramp} ramp
 * @param {number} light the ramp's step at the clump's middle
 * @param {number} seed
 */
function clump(pix, cx, cy, radius, ramp, light, seed) {
  pix.oval(cx, cy, radius + 1, radius, (u, v, x, y) => {
    const leaf = hash(((x + ((y >> 1) & 1) * 2) / 3) | 0, y >> 1, seed);
    if (u * u + v * v > 0.72 && leaf < 0.4) return -1;
    return shade(ramp, light - v * 1.15 - u * 0.45 + (leaf - 0.5) * 0.95);
  });
}

/** @param {import("./palette.js").Ramp} ramp @param {number} seed @param {boolean} fruit */
function broadleaf(ramp, seed, fruit) {
  const pix = new Pix(42, 48).rect(18, 32, 5, 7, WOOD[1]).stamp(TRUNK, 16, 39);
  CROWN.forEach(([x, y, radius], i) => {
    const nudge = (/** @type {number} */ axis) => Math.round(hash(i, axis, seed) * 2.4 - 1.2);
    clump(pix, x + nudge(0), y + nudge(1) + 1, radius, ramp, 4.5 - y / 13 - (x - 20) / 26, seed + i);
  });
  if (fruit)
    for (const [x, y] of [
      [10, 21],
      [17, 12],
      [27, 17],
      [21, 26],
      [31, 26],
      [13, 30],
    ])
      pix.stamp(["PR", "Rr"], x, y);
  return pix.outline(0.8, ramp[0]);
}

/** @param {number} seed */
function pine(seed) {
  const pix = new Pix(42, 54).stamp(TRUNK.slice(2), 16, 47);
  for (let tier = 0; tier < 5; tier++) {
    const half = 15 - tier * 2.5,
      top = 32 - tier * 7.5 + (seed % 2),
      tall = 16 - tier;
    pix.fill(5, top | 0, 31, tall + 2, (i, j) => {
      const dx = i - 15,
        hem = tall - Math.abs(dx) * 0.22 + [0, 1.6, 0.8, -0.6][(i + tier + seed) & 3];
      if (Math.abs(dx) > (half * (j + 1)) / (tall - 2) || Math.abs(dx) > half || j > hem) return -1;
      return shade(
        PINE,
        0.7 + tier * 0.2 + (j / tall) * 2.3 - dx / 9 + (hash(i, j >> 1, seed) - 0.5) - (j > hem - 1 ? 1.6 : 0),
      );
    });
  }
  return pix.outline(0.8, PINE[0]);
}

export const FOLIAGE = { oak: LEAF, apple: LEAF, cherry: BLOSSOM, maple: AMBER };

/** Frames (upright, stirred, bent) for a name such as "oak:2". */
export const treeFrames = painted((/** @type {string} */ name) => {
  const [species, variant] = /** @type {[Species, string]} */ (name.split(":"));
  const pix = species === "pine" ? pine(+variant) : broadleaf(FOLIAGE[species], +variant * 17, species === "apple");
  return [pix.canvas(), pix.leaning(1, 40).canvas(), pix.leaning(2.4, 40).canvas()];
});

/** @param {number} seed */
export function bush(seed) {
  const pix = new Pix(20, 15);
  for (const [x, y, light] of [
    [6, 9, 2.8],
    [13, 9, 2.3],
    [10, 6, 3.4],
  ])
    clump(pix, x, y, 4, LEAF, light, seed + x);
  const berry = [KEY.P, KEY.w, KEY.R, -1][seed % 4];
  if (berry >= 0)
    for (const [x, y] of [
      [5, 7],
      [9, 4],
      [13, 7],
      [9, 9],
    ])
      pix.rect(x, y, 2, 1, berry);
  return pix.outline(0.85, LEAF[0]);
}
