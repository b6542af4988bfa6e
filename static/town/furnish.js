// Dresses any map with lamps, seats and clutter. The world knows nothing of these, so they keep to walls,
// verges and the corners of tiles, where they are least in a walker's way.
import { hash, pick, seedOf } from "./art/noise.js";
import { TILE } from "./art/pix.js";
import { bunting, prop } from "./art/props.js";

/** @typedef {import("./scenery.js").Scenery} Scenery @typedef {import("./types.js").Place} Place */

const LAMP_SPACING = 8;
const YARDS = [
  ["barrel", "logs"],
  ["bush0", "mailbox"],
  ["logs", "hay"],
  ["pot", "bush1"],
  ["bush2", "pot"],
  ["crate", "cat"],
  ["mailbox", "bush3"],
];
/** @type {Record<string, string[]>} */
const SHOPFRONTS = { cafe: ["pot", "menu"], market: ["sacks", "barrel"], workshop: ["crate", "anvil"] };
const UNDERGROWTH = ["bush0", "bush1", "bush2", "bush3", "bush3", "rock", "stump", "mushrooms"];

/** @param {Scenery} scenery @param {number} x @param {number} y @param {string} tiles */
const is = (scenery, x, y, tiles) => tiles.includes(scenery.tile(x, y)) && !scenery.covered(x, y);

/** @param {Scenery} scenery @param {number} x @param {number} y @param {string} tiles */
const beside = (scenery, x, y, tiles) =>
  [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ].some(([dx, dy]) => tiles.includes(scenery.tile(x + dx, y + dy)));

/**
 * Stand a prop at a point in tiles, if the ground there suits it.
 * @param {Scenery} scenery
 * @param {string} name
 * @param {number} x
 * @param {number} y
 */
function put(scenery, name, x, y, tiles = ".*#") {
  if (!is(scenery, Math.floor(x), Math.floor(y), tiles)) return null;
  return scenery.stand(
    name,
    prop(name),
    Math.round(x * TILE),
    Math.round(y * TILE),
    name === "washing" || tiles === "~" ? 0 : undefined,
  );
}

/** @param {Scenery} scenery @param {number} x @param {number} y */
function lamp(scenery, x, y) {
  const piece = put(scenery, "lamp", x, y);
  if (!piece) return null;
  piece.lit = prop("lampLit");
  scenery.lights.push({
    x: piece.x + 4,
    y: piece.base - 9,
    radius: 48,
    piece,
    pane: { x: piece.x + 3, y: piece.y + 5, w: 3, h: 4 },
  });
  return piece;
}

/** @param {Scenery} scenery @param {Place} plaza */
function square(scenery, { x, y, w, h }) {
  if (w < 5 || h < 4) return;
  const inset = Math.max(1, Math.floor(w / 6));
  for (const left of [x + inset, x + w - inset]) lamp(scenery, left, y + h - 0.1);
  for (const left of [x - 0.9, x + w + 0.9]) lamp(scenery, left, y + h * 0.75 - 0.1);
  if (w < 9) return;
  for (const left of [x + inset + 1.4, x + w - inset - 1.4]) put(scenery, "bench", left, y + h - 0.15);
  put(scenery, "cart", x + w - 0.6, y + 2.1);
  const posts = [-2, 2].map((dx) => lamp(scenery, x + w / 2 + dx, y + 0.1));
  if (posts[0] && posts[1]) {
    const flags = bunting(posts[1].x - posts[0].x).canvas();
    // It hangs from the tops of the posts, but stands where their feet do.
    scenery.stand("bunting", flags, (x + w / 2) * TILE, posts[0].y + 1 + flags.height, 0).base = posts[0].base;
  }
}

/** @param {Scenery} scenery @param {Place} place */
function frontage(scenery, place) {
  const { x, y, w, h, door, kind, slug } = place,
    seed = seedOf(slug);
  const [first, second] = SHOPFRONTS[kind] ?? YARDS[seed % YARDS.length];
  if (door[0] !== x) put(scenery, first, x + 0.2, y + h + 0.25);
  if (door[0] !== x + w - 1) put(scenery, second, x + w - (kind === "cafe" ? 1.3 : 0.2), y + h + 0.3);
  if (kind === "cafe" && w > 3) put(scenery, "table", x + 1, y + h + 2, "#.");
  put(scenery, kind === "home" ? `bush${seed % 4}` : kind === "cafe" ? "bush0" : "logs", x - 0.45, y + h - 0.3, ".*");
  if (kind !== "home") put(scenery, kind === "market" ? "crate" : "barrel", x + w + 0.35, y + h - 0.2, ".*");
  else if (seed % 3 === 0 && [0, 1, 2].every((dx) => is(scenery, x + w + dx, y + h - 2, ".*")))
    put(scenery, "washing", x + w + 1.3, y + h - 1.1);
}

/** @param {Scenery} scenery */
function wayside(scenery) {
  let moored = false;
  for (let y = 0; y < scenery.map.length; y++) {
    for (let x = 0; x < scenery.map[0].length; x++) {
      const roll = hash(x, y, 50),
        kind = hash(x, y, 51);
      if (is(scenery, x, y, "~") && beside(scenery, x, y, ".*")) {
        if (!moored && is(scenery, x + 1, y, "~") && is(scenery, x, y - 1, "~") && is(scenery, x - 1, y, ".*")) {
          moored = Boolean(put(scenery, "boat", x + 0.95, y + 0.7, "~"));
        } else if (roll < 0.4) put(scenery, kind < 0.75 ? "reeds" : "rock", x + 0.2 + kind * 0.6, y + 0.8, "~");
      } else if (
        is(scenery, x, y, ".") &&
        !beside(scenery, x, y, "=#") &&
        roll < (beside(scenery, x, y, "T") ? 0.24 : 0.02)
      ) {
        put(scenery, pick(UNDERGROWTH, kind), x + 0.2 + roll * 2, y + 0.3);
      } else if (is(scenery, x, y, ".*") && is(scenery, x, y + 1, "=") && !scenery.covered(x, y - 1)) {
        const dark = scenery.lights.every(
          (light) => light.radius < 48 || Math.hypot(light.x / TILE - x, light.y / TILE - y) > LAMP_SPACING,
        );
        if (dark && !scenery.covered(x - 1, y) && !scenery.covered(x + 1, y)) lamp(scenery, x + 0.5, y + 0.9);
      }
    }
  }
}

/** @param {Scenery} scenery */
export function furnish(scenery) {
  for (const place of scenery.places) {
    const { kind, x, y, w, h } = place;
    if (kind === "plaza") square(scenery, place);
    else if (kind === "fields") {
      put(scenery, "scarecrow", x + Math.floor(w / 3), y + Math.floor(h / 2) + 0.1, ",");
      put(scenery, "hay", x + w - 0.8, y - 1.1, ".*");
    } else if (kind === "grove") put(scenery, "bench", x + w / 2, y + h / 2 + 0.1, ".*");
    else if (place.look === "ship") put(scenery, "crate", x + w - 0.6, y + h + 0.8, ".#=");
    else if (kind !== "well") frontage(scenery, place);
  }
  wayside(scenery);
}
