// Builds models out of flat faces. Lengths are art pixels: x runs east, y up and z south, and a texel is a pixel.
import { atlas } from "./atlas.js";
import { BufferAttribute, BufferGeometry } from "./three.js";

/**
 * @typedef {number[]} Point
 * @typedef {number | import("../art/masonry.js").Material | HTMLCanvasElement} Paint a colour, a material, or a picture that is stretched to fit
 * @typedef {object} Finish
 * @property {number} [glow] 1 shines by itself
 * @property {number} [outline] 1 is drawn a little further off than it is, and so shows only against what is well behind it
 * @property {Point} [normal] lit as if it faced this way
 * @property {number} [shift] how far into its material a face begins, so that neighbours differ
 */

/** Position, normal, texel, tint, and three traits: how much it sways, how much it glows, and whether it is an outline. */
const [X, NORMAL, TEXEL, TINT, SWAY, STRIDE] = [0, 3, 6, 8, 11, 14];
const UP = [0, 1, 0];

/** @param {Point} a @param {Point} b */
const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
/** @param {Point} a @param {Point} b */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @param {Point} a @param {Point} b */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @param {Point} a */
export const unit = (a, length = Math.hypot(...a) || 1) => a.map((part) => part / length);
/** Level, and to the right as seen from in front. @param {Point} normal */
const across = (normal) => (Math.abs(normal[1]) > 0.999 ? [1, 0, 0] : unit(cross(UP, normal)));

/** Where each corner of a face lies in the atlas. @param {Point[]} points @param {Point} normal @param {Paint} paint @param {number} shift */
function texels(points, normal, paint, shift) {
  if (typeof paint === "number") return points.map(() => [atlas.white.x + 2, atlas.white.y + 2]);
  const right = across(normal),
    down = cross(right, normal);
  const [us, vs] = [right, down].map((axis) => {
    const along = points.map((point) => dot(point, axis)),
      least = Math.min(...along);
    return along.map((length) => length - least + shift);
  });
  const [w, h] = [Math.max(...us), Math.max(...vs)];
  const region = "ramp" in paint ? { ...atlas.swatch(paint, w, h), w, h } : atlas.region(paint);
  return points.map((_, n) => [region.x + (us[n] * region.w) / w, region.y + (vs[n] * region.h) / h]);
}

export class Shape {
  /** @type {number[]} */
  vertices = [];
  /** @type {number[]} */
  indices = [];

  /** A convex face, its corners anticlockwise as seen from outside. @param {Point[]} points @param {Paint} paint @param {Finish} [finish] */
  face(points, paint, { glow = 0, outline = 0, normal, shift = 0 } = {}) {
    const facing = unit(cross(minus(points[2], points[0]), minus(points.at(-1), points[1]))),
      first = this.vertices.length / STRIDE,
      tint = typeof paint === "number" ? [paint >> 16, (paint >> 8) & 255, paint & 255] : [255, 255, 255];
    texels(points, facing, paint, shift).forEach((texel, n) => this.vertices.push(...points[n], ...(normal ?? facing), ...texel, ...tint, 0, glow, outline));
    for (let n = 2; n < points.length; n++) this.indices.push(first, first + n - 1, first + n);
    return this;
  }

  /** Seen from both sides. @param {Point[]} points @param {Paint} paint @param {Finish} [finish] */
  sheet(points, paint, finish) {
    return this.face(points, paint, finish).face(points.toReversed(), paint, finish);
  }

  /** A picture that faces south, the middle of its foot at a point. @param {HTMLCanvasElement} image @param {Point} foot @param {Finish} [finish] */
  picture(image, foot, finish) {
    return this.face(upright(foot, image.width, image.height), image, finish);
  }

  /** Two crossed pictures, which pass for a plant from any side. @param {HTMLCanvasElement} image @param {Point} foot @param {number} turn */
  sprig(image, foot, turn) {
    const card = new Shape().sheet(upright([0, 0, 0], image.width, image.height), image, { normal: UP }).swaying((_, y) => y / 24);
    return this.add(card, foot, turn).add(card, foot, turn + Math.PI / 2);
  }

  /** @param {Point} foot the middle of its underside @param {Point} size @param {Paint} paint @param {Finish & {top?: Paint}} [finish] */
  box([x, y, z], [w, h, d], paint, finish = {}) {
    const ring = (/** @type {number} */ level) => [[-w, d], [w, d], [w, -d], [-w, -d]].map(([dx, dz]) => [x + dx / 2, level, z + dz / 2]);
    return this.band(ring(y), ring(y + h), paint, finish).face(ring(y + h), finish.top ?? paint, finish);
  }

  /** The faces between two rings of as many corners. @param {Point[]} low @param {Point[]} high @param {Paint | ((n: number) => Paint)} paint @param {Finish} [finish] */
  band(low, high, paint, finish) {
    low.forEach((_, n) => {
      const next = (n + 1) % low.length;
      const corners = [low[n], low[next], high[next], high[n]].filter((point, i, all) => Math.hypot(...minus(point, all.at(i - 1))) > 1e-6);
      if (corners.length > 2) this.face(corners, typeof paint === "function" ? paint(n) : paint, finish);
    });
    return this;
  }

  /**
   * As on a lathe, around the upright through the origin.
   * @param {number[][]} profile radius and height, up the outside and then inward
   * @param {number} sides
   * @param {Paint | ((side: number, step: number) => Paint)} paint
   * @param {Finish} [finish]
   */
  turned(profile, sides, paint, finish) {
    const rings = profile.map(([radius, y]) =>
      Array.from({ length: sides }, (_, n) => ((n + 0.5) / sides) * 2 * Math.PI).map((angle) => [Math.sin(angle) * radius, y, Math.cos(angle) * radius]),
    );
    rings.slice(1).forEach((ring, step) => this.band(rings[step], ring, typeof paint === "function" ? (side) => paint(side, step) : paint, finish));
    return this;
  }

  /** A square bar between two points. @param {Point} from @param {Point} to @param {number} thickness @param {Paint} paint */
  beam(from, to, thickness, paint) {
    const along = unit(minus(to, from)),
      u = across(along),
      v = cross(along, u);
    const ring = (/** @type {Point} */ end) =>
      [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([a, b]) => end.map((part, n) => part + ((u[n] * a + v[n] * b) * thickness) / 2));
    return this.band(ring(from), ring(to), paint).face(ring(to), paint).face(ring(from).reverse(), paint);
  }

  /** A copy of another shape. @param {Shape} other @param {Point} [at] @param {number} [turn] anticlockwise from above @param {number} [scale] */
  add({ vertices, indices }, [x, y, z] = [0, 0, 0], turn = 0, scale = 1) {
    const [sin, cos, first] = [Math.sin(turn), Math.cos(turn), this.vertices.length / STRIDE],
      v = vertices;
    for (let i = 0; i < v.length; i += STRIDE) {
      this.vertices.push(x + (v[i] * cos + v[i + 2] * sin) * scale, y + v[i + 1] * scale, z + (v[i + 2] * cos - v[i] * sin) * scale);
      this.vertices.push(v[i + 3] * cos + v[i + 5] * sin, v[i + 4], v[i + 5] * cos - v[i + 3] * sin);
      for (let n = TEXEL; n < STRIDE; n++) this.vertices.push(v[i + n]);
    }
    for (const index of indices) this.indices.push(first + index);
    return this;
  }

  /** Laid on its side, so that its top points south. */
  tipped() {
    return this.#each((v, i) => {
      for (const at of [i + X, i + NORMAL]) [v[at + 1], v[at + 2]] = [-v[at + 2], v[at + 1]];
    });
  }

  /** @param {(x: number, y: number, z: number) => number} share how much each point moves in the wind, 0 to 1 */
  swaying(share) {
    return this.#each((v, i) => (v[i + SWAY] = Math.max(0, Math.min(1, share(v[i], v[i + 1], v[i + 2])))));
  }

  /** Multiply each point's colour. @param {(x: number, y: number, z: number) => number[]} factors red, green and blue, up to 1 */
  tinted(factors) {
    return this.#each((v, i) => factors(v[i], v[i + 1], v[i + 2]).forEach((factor, n) => (v[i + TINT + n] *= Math.min(1, factor))));
  }

  /** Light it partly as if it were a ball around a point, which softens its facets. @param {Point} centre @param {number} share */
  rounded(centre, share) {
    return this.#each((v, i) => {
      const outward = unit(minus(v.slice(i, i + 3), centre));
      v.splice(i + NORMAL, 3, ...unit(outward.map((part, n) => part * share + v[i + NORMAL + n] * (1 - share))));
    });
  }

  /** @param {(vertices: number[], at: number) => void} change */
  #each(change) {
    for (let at = 0; at < this.vertices.length; at += STRIDE) change(this.vertices, at);
    return this;
  }

  geometry() {
    const { vertices, indices } = this,
      count = vertices.length / STRIDE,
      geometry = new BufferGeometry().setIndex(indices);
    for (const [name, from, size, Numbers, factor] of [
      ["position", X, 3, Float32Array, 1],
      ["normal", NORMAL, 3, Int8Array, 127],
      ["texel", TEXEL, 2, Float32Array, 1],
      ["tint", TINT, 3, Uint8Array, 1],
      ["traits", SWAY, 3, Uint8Array, 255],
    ]) {
      const numbers = new Numbers(count * size);
      for (let i = 0; i < count; i++) for (let n = 0; n < size; n++) numbers[i * size + n] = vertices[i * STRIDE + from + n] * factor;
      geometry.setAttribute(name, new BufferAttribute(numbers, size, Numbers !== Float32Array));
    }
    return geometry;
  }
}

/** The corners of a rectangle that faces south. @param {Point} foot the middle of its lower edge @param {number} w @param {number} h */
export const upright = ([x, y, z], w, h) => [[x - w / 2, y, z], [x + w / 2, y, z], [x + w / 2, y + h, z], [x - w / 2, y + h, z]];

/** The corners of a rectangle that faces up. @param {Point} middle @param {number} w @param {number} d */
export const level = ([x, y, z], w, d) => [[x - w / 2, y, z + d / 2], [x + w / 2, y, z + d / 2], [x + w / 2, y, z - d / 2], [x - w / 2, y, z - d / 2]];
