// The slab that the town stands on: its ground, its ponds sunk into it, the soil at its cut edges, and a plinth.
import { paintGround } from "../art/ground.js";
import { TEXTURES } from "../art/masonry.js";
import { hash, noise } from "../art/noise.js";
import { GRASS, SHADOW, SOIL, STONE, WATER, WOOD, css, mix } from "../art/palette.js";
import { Pix, TILE, blankCanvas, contextOf, painted } from "../art/pix.js";
import { washOf } from "../backdrop.js";
import { Sheet } from "./materials.js";
import { Shape, level, upright } from "./shape.js";
import { BufferAttribute, Group, PlaneGeometry } from "./three.js";

export const WATER_LEVEL = -4;
const [SLAB, PLINTH, STRATA] = [40, 12, 8 * TILE];
/** The shadows of clouds are reckoned at points of the ground this far apart. */
const MESH = 2 * TILE;

/** Earth in layers, with stones in it. @param {number} width */
const strata = painted((/** @type {number} */ width) =>
  new Pix(width, SLAB + WATER_LEVEL)
    .fill(0, 0, width, SLAB, (x, y) => {
      // The wave comes round once in each length, so that lengths join.
      const depth = y + Math.sin((x / STRATA) * 2 * Math.PI) * 2 + noise(x / 7, y / 9, 1) * 4;
      if (y < hash(x >> 1, 0, 2) * 3.4) return GRASS[1];
      if (depth > 25) return mix(STONE[TEXTURES.stone(x, y) - 2], SOIL[2], 0.25);
      if (noise(x / 4, y / 3, 3) > 0.88) return STONE[y % 3 ? 2 : 3];
      return SOIL[(depth < 6 ? 2 : depth < 15 ? 3 : depth < 18 ? 5 : 4) - (hash(x >> 1, y, 4) < 0.12 ? 1 : 0)];
    })
    .canvas(),
);

/** Each stretch in which `kind` stays the same and is not 0. @param {number} length @param {(at: number) => number} kind */
function* runs(length, kind) {
  for (let from = 0, at = 1, now = kind(0); at <= length; at++) {
    const next = at < length ? kind(at) : NaN;
    if (next === now) continue;
    if (now) yield { from, to: at, kind: now };
    [from, now] = [at, next];
  }
}

/** The little cliff between the ground and the water, pixel by pixel. @param {Shape} shape @param {Pix} water @param {number[]} box */
function banks(shape, water, [left, top, right, bottom]) {
  const wet = (/** @type {number} */ x, /** @type {number} */ y) => Number(water.at(x, y) >= 0);
  const cliff = (/** @type {number[][]} */ ends, /** @type {number} */ kind) => {
    const [[x0, z0], [x1, z1]] = kind > 0 ? ends : ends.toReversed();
    shape.face([[x0, WATER_LEVEL, z0], [x1, WATER_LEVEL, z1], [x1, 0, z1], [x0, 0, z0]], SOIL[4]);
  };
  for (let y = Math.max(1, top); y <= Math.min(bottom, water.height - 1); y++) {
    for (const { from, to, kind } of runs(right - left, (i) => wet(left + i, y) - wet(left + i, y - 1))) cliff([[left + from, y], [left + to, y]], kind);
  }
  for (let x = Math.max(1, left); x <= Math.min(right, water.width - 1); x++) {
    for (const { from, to, kind } of runs(bottom - top, (j) => wet(x - 1, top + j) - wet(x, top + j))) cliff([[x, top + from], [x, top + to]], kind);
  }
}

/** One cut edge, facing south from the origin. @param {number} length @param {(along: number) => boolean} wet */
function edge(length, wet) {
  const shape = new Shape();
  for (let from = 0; from < length; from += STRATA) {
    const image = strata(Math.min(STRATA, length - from));
    shape.picture(image, [from + image.width / 2, -SLAB, 0]);
  }
  for (const { from, to, kind } of runs(length, (along) => (wet(along) ? -1 : 1))) {
    if (kind > 0) shape.face(upright([(from + to) / 2, WATER_LEVEL, 0], to - from, -WATER_LEVEL), GRASS[1]);
    else shape.face(upright([(from + to) / 2, 4 * WATER_LEVEL, 0.3], to - from, -3 * WATER_LEVEL), WATER[1]);
  }
  return shape;
}

/** The pixels that hold any water, as left, top, right and bottom; or null. @param {string[]} map */
function boundsOfWater(map) {
  const rows = map.flatMap((row, y) => (row.includes("~") ? [[row.indexOf("~"), y, row.lastIndexOf("~")]] : []));
  if (!rows.length) return null;
  const [left, right] = [Math.min(...rows.map((row) => row[0])), Math.max(...rows.map((row) => row[2]))];
  return [Math.max(0, left - 1), Math.max(0, rows[0][1] - 1), Math.min(map[0].length, right + 2), Math.min(map.length, rows.at(-1)[1] + 2)].map((tiles) => tiles * TILE);
}

export class Terrain {
  group = new Group();
  #wash = "";

  /** @param {import("../scenery.js").Scenery} scenery @param {import("./materials.js").Materials} materials */
  constructor(scenery, materials) {
    const { width, height, map, places } = scenery,
      { ground, drought, puddles, water } = paintGround(map, places, true);
    this.scenery = scenery;
    this.layers = { ground: ground.canvas(), drought: drought.canvas(), puddles: puddles.canvas(), water: water.canvas() };
    this.floor = blankCanvas(width, height);
    this.sheets = [new Sheet(this.floor), new Sheet(this.layers.ground)];

    const slab = new Shape(),
      wet = (/** @type {number} */ x, /** @type {number} */ y) => water.at(x, y) >= 0;
    slab.add(edge(width, (x) => wet(x, height - 1)), [0, 0, height]);
    slab.add(edge(height, (y) => wet(width - 1, height - 1 - y)), [width, 0, height], Math.PI / 2);
    slab.add(edge(width, (x) => wet(width - 1 - x, 0)), [width, 0, 0], Math.PI);
    slab.add(edge(height, (y) => wet(0, y)), [0, 0, 0], -Math.PI / 2);
    const ring = (/** @type {number} */ y, /** @type {number} */ out) => level([width / 2, -SLAB - y, height / 2], width + 2 * out, height + 2 * out);
    [[PLINTH, 11, WOOD[1]], [4, 11, WOOD[3]], [4, 7, WOOD[2]], [0, 7, WOOD[3]], [0, 0]].reduce((low, high) => {
      slab.band(ring(low[0], low[1]), ring(high[0], high[1]), low[2]);
      return high;
    });
    const pond = boundsOfWater(map);
    if (pond) banks(slab, water, pond);
    this.group.add(Object.assign(materials.mesh(slab.geometry()), { castShadow: false }));
    this.#lay([0, 0, width, height], 0, materials, materials.lit(this.sheets[0], "SPLASHED"));
    if (pond) this.#lay(pond, WATER_LEVEL, materials, materials.lit(this.sheets[1], "SPLASHED", "WATER"));
  }

  /** A level sheet whose texels are the town's own pixels. @param {number[]} box @param {number} y @param {import("./materials.js").Materials} materials */
  #lay([left, top, right, bottom], y, materials, material) {
    const geometry = new PlaneGeometry(right - left, bottom - top, Math.ceil((right - left) / MESH), Math.ceil((bottom - top) / MESH));
    const { array, count } = geometry.rotateX(-Math.PI / 2).translate((left + right) / 2, y, (top + bottom) / 2).getAttribute("position");
    geometry.setAttribute("texel", new BufferAttribute(array.filter((_, n) => n % 3 !== 1), 2));
    geometry.setAttribute("tint", new BufferAttribute(new Float32Array(count * 3).fill(1), 3));
    geometry.setAttribute("traits", new BufferAttribute(new Float32Array(count * 3), 3));
    // Last, so that no time is spent on ground that something stands before.
    this.group.add(Object.assign(materials.mesh(geometry, material), { castShadow: false, renderOrder: 1 - y }));
  }

  /** @param {import("../renderer.js").Scene} scene */
  update({ sky, moisture }) {
    const { dry, wet } = washOf(sky, moisture),
      { ground, drought, puddles, water } = this.layers,
      ctx = contextOf(this.floor);
    if (this.#wash === `${dry} ${wet}`) return;
    this.#wash = `${dry} ${wet}`;
    ctx.globalCompositeOperation = "source-over";
    for (const [layer, globalAlpha] of [[ground, 1], [drought, dry], [puddles, wet]]) Object.assign(ctx, { globalAlpha }).drawImage(layer, 0, 0);
    // The ground darkens at the foot of a wall, which is what makes a house stand on it.
    Object.assign(ctx, { globalAlpha: 0.09, fillStyle: css(SHADOW) });
    for (const { x, y, w, h, kind, look } of this.scenery.solid) {
      if (kind !== "well" && look !== "ship") for (const out of [2, 4, 6]) ctx.fillRect(x * TILE - out, y * TILE - out, w * TILE + 2 * out, h * TILE + 2 * out);
    }
    Object.assign(ctx, { globalAlpha: 1, globalCompositeOperation: "destination-out" }).drawImage(water, 0, 0);
    this.sheets[0].show(this.floor);
  }

  dispose() {
    for (const sheet of this.sheets) sheet.dispose();
    for (const { geometry } of this.group.children) geometry.dispose();
    for (const { material } of this.group.children.slice(1)) material.dispose();
  }
}
