// The ground. There is no tile set: each surface is a smooth field over the map, cut at a noisy threshold,
// so any arrangement of tiles gets rounded, organic edges.
import { hash, noise, pick } from "./noise.js";
import { DIRT, GRASS, KEY, LEAF, PAVING, RED, SOIL, STONE, WATER, mix, shade } from "./palette.js";
import { Pix, TILE } from "./pix.js";

/** @typedef {(x: number, y: number) => number} Field */

/** How much of a surface lies at a pixel, 0 to 1. @param {string[]} map @param {string} tiles @returns {Field} */
function fieldOf(map, tiles, blur = 0) {
  const stride = map[0].length + 4;
  const has = (/** @type {number} */ x, /** @type {number} */ y) => (tiles.includes(map[y]?.[x] ?? "T") ? 1 : 0);
  const cells = Float32Array.from({ length: stride * (map.length + 4) }, (_, i) => {
    const x = (i % stride) - 2,
      y = Math.floor(i / stride) - 2;
    return has(x, y) * (1 - blur) + ((has(x - 1, y) + has(x + 1, y) + has(x, y - 1) + has(x, y + 1)) * blur) / 4;
  });
  return (x, y) => {
    const gx = (x + 24.5) / TILE,
      gy = (y + 24.5) / TILE,
      u = gx % 1,
      v = gy % 1,
      i = (gy | 0) * stride + (gx | 0);
    return (
      (cells[i] * (1 - u) + cells[i + 1] * u) * (1 - v) + (cells[i + stride] * (1 - u) + cells[i + stride + 1] * u) * v
    );
  };
}

/** @param {number} x @param {number} y */
function grass(x, y) {
  // The jitter is taller than wide, so patches meet in blades.
  const lush =
    noise(x / 58, y / 40, 1) * 0.7 + noise(x / 15, y / 11, 2) * 0.3 + (hash(x, (y + (x & 1)) >> 1, 3) - 0.5) * 0.07;
  return GRASS[lush < 0.36 ? 2 : lush < 0.64 ? 3 : 4];
}

/** @param {number} x @param {number} y @param {number} depth how far inside the road's edge */
function road(x, y, depth) {
  if (depth < 0.09) return DIRT[2];
  const speck = hash(x >> 1, y, 4);
  if (speck < 0.025) return DIRT[2];
  if (speck > 0.985) return DIRT[5];
  return DIRT[depth + noise(x / 7, y / 5, 5) * 0.5 > 0.62 ? 4 : 3];
}

/**
 * Cobbles in courses, and in rings around a well.
 * @param {number} x
 * @param {number} y
 * @param {Field} paved
 * @param {number[][]} wells each one's centre, the reach of its paving, and how much its rings are flattened
 */
function cobble(x, y, paved, wells) {
  for (const [cx, cy, reach, flattened] of wells) {
    const dx = x + 0.5 - cx,
      dy = (y + 0.5 - cy) * flattened;
    if (Math.abs(dx) > reach || paved(x, y) < 0.6) continue;
    const inward = reach - Math.hypot(dx, dy);
    if (inward < 0) continue;
    const ring = Math.floor(inward / 7),
      radius = reach - ring * 7;
    const along = (Math.atan2(dy, dx) / Math.PI + 1) * Math.round(radius / 3) + ring / 2;
    const roll = hash(Math.floor(along), ring, 6);
    if (inward % 7 < 1.15 || along % 1 < 0.12) return PAVING[1];
    if (ring === 0 || ring === 3) return mix(RED[roll < 0.5 ? 3 : 4], PAVING[3], 0.52);
    return PAVING[roll < 0.5 ? 4 : 5];
  }
  const row = Math.floor(y / 6),
    shifted = x + Math.floor(hash(0, row, 7) * 9);
  const i = shifted % 9,
    j = y % 6,
    roll = hash(Math.floor(shifted / 9), row, 8);
  if (paved(x - i + 4, y - j + 3) < 0.36 + roll * 0.28) return -1;
  if (i === 8 || j === 5 || (i % 7 === 0 && j === 4)) {
    return noise(x / 13, y / 13, 9) + hash(x, y, 9) * 0.25 > 0.7 + paved(x, y) * 0.27
      ? mix(GRASS[3], PAVING[1], 0.4)
      : mix(PAVING[1], PAVING[2], 0.35);
  }
  if (roll > 0.95) return mix(STONE[3], PAVING[3], j ? 0.2 : 0.7);
  return shade(PAVING, 2 + roll * 2 + (j === 0 && i < 6 ? 1 : 0));
}

/** @param {number} x @param {number} y @param {boolean} dry */
function furrow(x, y, dry) {
  const step = [1, 2, 3, 3, 2, 2, 2, 1][(y + Math.round(noise(x / 9, y >> 3, 10) * 1.6)) & 7];
  const damp = shade(SOIL, step + (hash(x >> 1, y, 12) < 0.07 ? 1 : 0));
  if (!dry) return damp;
  return Math.abs(noise(x / 7, y / 6, 11) - 0.5) < 0.022 ? SOIL[4] : mix(damp, DIRT[5], 0.6);
}

const TUFTS = [
  ["d.d", ".d."],
  ["l...l", "d.l.d", ".ddd."],
  [".l.", "ld.", ".dd"],
  ["d..", "d.d"],
  ["l.l", "d.d"],
];
const TUFT_KEY = { d: GRASS[1], l: GRASS[5] };
export const BLOOMS = [
  ["..ff..", ".fYYf.", ".fYof.", "G.ff.G", "egeege", ".eeee."],
  [".f.f.", ".fff.", ".fff.", "G.e.G", "egege"],
  ["..f..", ".fwf.", "gefeg", ".eee."],
];
export const PETALS = [KEY.w, KEY.P, KEY.Y, KEY.V, KEY.R, KEY.w];
const LILY = [".GGg.g", "GGgggg", ".geee."];

/** Tufts, flowers, pebbles and lily pads. @param {Pix} pix @param {string[]} map @param {Field} wet @param {boolean} plan */
function scatter(pix, map, wet, plan) {
  map.forEach((row, ty) =>
    [...row].forEach((tile, tx) => {
      for (let n = 0; n < 6; n++) {
        const roll = hash(tx, ty, 20 + n);
        const x = tx * TILE + Math.floor(hash(tx, ty, 30 + n) * 13),
          y = ty * TILE + Math.floor(n * 2.4);
        const onGrass = GRASS.includes(pix.at(x, y + 3)) && GRASS.includes(pix.at(x + 3, y));
        const petal = pick(PETALS, hash(tx >> 1, ty >> 1, n ? 1 : 0));
        if (tile === "*" && !plan && onGrass && n % 3 < 2) pix.stamp(pick(BLOOMS, roll), x, y, { ...KEY, f: petal });
        else if (onGrass && roll < 0.2) pix.stamp(pick(TUFTS, roll * 5), x, y, TUFT_KEY);
        else if (onGrass && roll > 0.985) pix.stamp(["f", "e"], x, y, { f: petal, e: GRASS[1] });
        else if (tile === "=" && !onGrass && roll < 0.05) pix.stamp(["88.", "776"], x, y);
        else if (roll < 0.13 && wet(x, y - 4) > 0.65 && wet(x + 6, y + 3) > 0.65 && wet(x, y) < 0.97) {
          pix.stamp(LILY, x, y);
          if (roll < 0.05) pix.stamp(["PwP", ".p."], x + 1, y - 1);
        }
      }
    }),
  );
}

/**
 * @param {string[]} map rows of equal length
 * @param {import("../types.js").Place[]} places
 * @param {boolean} [plan] as seen from straight above, with nothing in it that should stand up: no bank and no flower
 * @returns {{ground: Pix, drought: Pix, puddles: Pix, water: Pix}} `drought` and `puddles` are laid over the ground when
 * the weather calls for them, and `water` marks which of its pixels are water
 */
export function paintGround(map, places, plan = false) {
  const wells = places
    .filter(({ kind }) => kind === "well")
    .map(({ x, y, w, h }) => [(x + w / 2) * TILE, (y + h / 2) * TILE + (plan ? 0 : 4), w * 8 + (plan ? 32 : 39), plan ? 1 : 1.3]);
  const width = map[0].length * TILE,
    height = map.length * TILE;
  const ground = new Pix(width, height),
    drought = new Pix(width, height),
    puddles = new Pix(width, height),
    water = new Pix(width, height);
  const trodden = fieldOf(map, "=#"),
    paved = fieldOf(map, "#"),
    tilled = fieldOf(map, ",");
  const wet = fieldOf(map, "~", 0.45),
    deep = fieldOf(map, "~", 1),
    wooded = fieldOf(map, "T", 0.6);
  ground.fill(0, 0, width, height, (x, y) => {
    const wobble = (noise(x / 6, y / 6, 13) - 0.5) * 0.24;
    const bay = wet(x, y) > 0.1 ? (noise(x / 13, y / 11, 18) - 0.5) * 0.3 + wobble * 0.25 : 0,
      shore = wet(x, y) + bay;
    if (shore > 0.46) {
      water.dot(x, y, WATER[2]);
      if (!plan && wet(x, y - 4) + bay < 0.46) return SOIL[hash(x >> 1, y >> 1, 14) < 0.3 ? 2 : 3];
      if (!plan && wet(x, y - 7) + bay < 0.46) return WATER[1];
      if (shore < 0.5) return WATER[4];
      const depth = deep(x, y - 4) + (noise(x / 14, y / 3, 15) - 0.5) * 0.22;
      return depth > 0.97 ? mix(WATER[1], WATER[2], 0.5) : WATER[depth > 0.68 ? 2 : 3];
    }
    if (shore > 0.34 + wobble * 0.4) return DIRT[shore > 0.43 ? 2 : 4];
    const blades = wobble + (hash(x, y >> 1, 16) - 0.5) * 0.12;
    const way = trodden(x, y) + blades - 0.42;
    if (way > 0) {
      const pool = noise(x / 15, y / 8, 17) * 0.92 + noise(x / 6, y / 4, 19) * 0.08 + Math.min(way, 0.35);
      if (pool > 1.12)
        puddles.dot(x, y, pool < 1.145 ? STONE[2] : y % 4 === 0 && hash(x >> 2, y) < 0.3 ? WATER[5] : 0xb0cad8);
      const stone = paved(x, y) > 0.1 ? cobble(x, y, paved, wells) : -1;
      return stone >= 0 ? stone : road(x, y, way);
    }
    if (tilled(x, y) + blades * 0.6 > 0.46) {
      drought.dot(x, y, furrow(x, y, true));
      return furrow(x, y, false);
    }
    if (way > -0.07) return GRASS[2];
    const gloom = wooded(x, y) + blades;
    return gloom > 0.62 ? LEAF[2] : gloom > 0.42 ? GRASS[1] : gloom > 0.3 ? GRASS[2] : grass(x, y);
  });
  scatter(ground, map, wet, plan);
  return { ground, drought, puddles, water };
}
