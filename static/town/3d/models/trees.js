// Trees and bushes: the flat art's clumps of leaves, as rough balls and cones.
import { hash } from "../../art/noise.js";
import { KEY, LEAF, PINE, WOOD } from "../../art/palette.js";
import { painted } from "../../art/pix.js";
import { FOLIAGE } from "../../art/trees.js";
import { Shape } from "../shape.js";

/** @type {import("../../art/masonry.js").Texture} */
const leaves = (x, y) => 3.65 + (hash(((x + ((y >> 1) & 1) * 2) / 3) | 0, y >> 1, 5) - 0.5) * 1.9;
/** @type {import("../../art/masonry.js").Texture} */
const needles = (x, y) => 3.5 + (hash(x, (y + (x & 1) * 2) >> 2, 6) - 0.5) * 1.8;
const BARK = { texture: (/** @type {number} */ x, /** @type {number} */ y) => 2 + hash(x, y >> 2, 7) * 1.2, ramp: WOOD };

/** Cooler and darker towards the foot. @param {number} from @param {number} to heights */
const shadedBelow = (from, to) => (/** @type {number} */ _, /** @type {number} */ y) => {
  const up = Math.max(0, Math.min(1, (y - from) / (to - from)));
  return [0.6 + up * 0.4, 0.7 + up * 0.3, 0.8 + up * 0.2];
};

/** @param {import("../../art/palette.js").Ramp} ramp @param {number} radius @param {number} seed */
function clump(ramp, radius, seed) {
  const profile = [[0.55, -0.72], [1, -0.15], [0.78, 0.55], [0, 0.9]].map((point) => point.map((share) => share * radius));
  return new Shape().turned(profile, 6, { texture: leaves, ramp }, { shift: Math.floor(hash(seed, 9) * 12) }).rounded([0, 0, 0], 0.6);
}

/** @param {Shape} shape @param {number} count @param {number[]} reach radius and height of the ring that they hang in @param {number} colour @param {number} size */
function fruit(shape, count, [radius, y], colour, size) {
  for (let n = 0; n < count; n++) {
    const angle = n * 2.4,
      up = hash(n, count) * 0.45;
    shape.box([Math.sin(angle) * radius * (1 - up * 0.5), y * (1 + up), Math.cos(angle) * radius * (1 - up * 0.5)], [size, size, size], colour);
  }
}

/** @param {import("../../art/palette.js").Ramp} ramp @param {number} seed @param {boolean} apples */
function broadleaf(ramp, seed, apples) {
  const crown = new Shape().add(clump(ramp, 12, seed), [0, 36, 0], seed);
  for (let n = 0; n < 4; n++) {
    const angle = n * 1.57 + hash(n, seed) * 0.7;
    crown.add(clump(ramp, 9.5 + hash(n, seed, 1) * 2, seed + n), [Math.sin(angle) * 9, 22 + hash(n, seed, 2) * 7, Math.cos(angle) * 9], n);
  }
  crown.tinted(shadedBelow(14, 38));
  if (apples) fruit(crown, 9, [17.5, 22], KEY.R, 2.4);
  return crown.turned([[4.5, 0], [2.8, 3], [2.4, 22]], 5, BARK).swaying((_, y) => (y - 12) / 30);
}

/** @param {number} seed */
function pine(seed) {
  const shape = new Shape();
  for (let tier = 0; tier < 4; tier++) {
    const [radius, y] = [16 - tier * 3.1, 8 + tier * (9.5 + seed * 0.6)];
    const cone = new Shape().turned([[radius, 0], [tier < 3 ? radius * 0.3 : 0, 15]], 7, { texture: needles, ramp: PINE }, { shift: tier * 3 });
    shape.add(cone.rounded([0, -4, 0], 0.4).tinted(shadedBelow(15 + tier * 4, 2)), [0, y, 0], tier + seed);
  }
  return shape.turned([[3.2, 0], [2.4, 14]], 4, BARK).swaying((_, y) => (y - 12) / 55);
}

/** For a name such as "oak:2". */
export const treeModel = painted((/** @type {string} */ name) => {
  const [species, variant] = name.split(":");
  return species === "pine" ? pine(+variant) : broadleaf(FOLIAGE[species], +variant * 17, species === "apple");
});

/** @param {number} seed */
export function bushModel(seed) {
  const shape = new Shape().add(clump(LEAF, 6.5, seed), [-2, 4, 0], seed).add(clump(LEAF, 5, seed + 1), [4, 3, 1]).tinted(shadedBelow(-2, 8));
  if (seed % 4 < 3) fruit(shape, 4, [5.5, 5], [KEY.P, KEY.w, KEY.R][seed % 4], 1.6);
  return shape;
}
