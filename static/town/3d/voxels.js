// Gives sprites a body: a grid of coloured cubes, and the fewest rectangles that cover its surface.
import { INK, KEY } from "../art/palette.js";
import { Shape } from "./shape.js";

const EMPTY = -1;
const OUTLINE = 0.45;

/** @param {number[][]} corners @param {number[]} origin */
const placed = (corners, origin) => corners.map(([x, row, z]) => [x - origin[0], origin[1] - row, z - origin[2]]);

export class Voxels {
  /** Rows count downward, as a sprite's do. @param {number} width @param {number} rows @param {number} depth */
  constructor(width, rows, depth) {
    this.size = [width, rows, depth];
    this.cells = new Int32Array(width * rows * depth).fill(EMPTY);
  }

  /** @param {number} x @param {number} row @param {number} z */
  #index(x, row, z) {
    const [width, rows, depth] = this.size;
    return x < 0 || row < 0 || z < 0 || x >= width || row >= rows || z >= depth ? -1 : (z * rows + row) * width + x;
  }

  /** The colour of a cube, or -1. @param {number} x @param {number} row @param {number} z */
  at(x, row, z) {
    return this.cells[this.#index(x, row, z)] ?? EMPTY;
  }

  /**
   * @param {number[]} corner @param {number[]} size
   * @param {number | ((i: number, j: number, k: number) => number | undefined)} colour by each cube's offset; none leaves it alone
   */
  fill([x, row, z], [w, h, d], colour) {
    for (let k = 0; k < d; k++) {
      for (let j = 0; j < h; j++) {
        for (let i = 0; i < w; i++) {
          const [value, index] = [typeof colour === "number" ? colour : colour(i, j, k), this.#index(x + i, row + j, z + k)];
          if (value >= 0 && index >= 0) this.cells[index] = value;
        }
      }
    }
    return this;
  }

  /** Colour the foremost cube under each letter, or add one in the middle. @param {readonly string[]} rows @param {number} x @param {number} row @param {Record<string, number>} key */
  stamp(rows, x, row, key) {
    const depth = this.size[2];
    rows.forEach((letters, j) =>
      [...letters].forEach((letter, i) => {
        let z = depth - 1;
        while (z >= 0 && this.at(x + i, row + j, z) === EMPTY) z--;
        if (letter in key) this.fill([x + i, row + j, z < 0 ? depth >> 1 : z], [1, 1, 1], key[letter]);
      }),
    );
    return this;
  }

  /** @param {number[]} origin the column, row and depth that come to lie at the origin @param {(colour: number) => number} [glow] */
  shape(origin = [this.size[0] / 2, this.size[1], this.size[2] / 2], glow = () => 0) {
    const shape = new Shape();
    // The camera is always above, so undersides are left out.
    for (const { corners, colour } of this.#rectangles(this.cells, -1, 0)) shape.face(placed(corners, origin), colour, { glow: glow(colour) });
    return shape;
  }

  /** A slightly larger copy turned inside out, which shows only as a line round the edge. @param {number[]} origin */
  outline(origin) {
    const shape = new Shape(),
      inked = this.cells.map((colour) => (colour === EMPTY ? EMPTY : INK));
    for (const { corners } of this.#rectangles(inked, 1, OUTLINE)) shape.face(placed(corners, origin).reverse(), INK, { glow: 1, outline: 1 });
    return shape;
  }

  /** @param {Int32Array} cells @param {number} level which level faces to give: -1 the tops, 1 the undersides @param {number} swell */
  *#rectangles(cells, level, swell) {
    const { size } = this,
      steps = [1, size[0], size[0] * size[1]];
    for (let axis = 0; axis < 3; axis++) {
      const [u, v] = [(axis + 1) % 3, (axis + 2) % 3],
        [wide, tall] = [size[u], size[v]],
        bare = new Int32Array(wide * tall);
      for (const side of axis === 1 ? [level] : [-1, 1]) {
        for (let layer = 0; layer < size[axis]; layer++) {
          const outermost = layer + side < 0 || layer + side === size[axis];
          for (let j = 0; j < tall; j++) {
            for (let i = 0, at = layer * steps[axis] + j * steps[v]; i < wide; i++, at += steps[u])
              bare[j * wide + i] = outermost || cells[at + side * steps[axis]] === EMPTY ? cells[at] : EMPTY;
          }
          for (const { i, j, w, h, colour } of patches(bare, wide, tall)) {
            const [left, top, right, bottom] = [i - swell, j - swell, i + w + swell, j + h + swell],
              plane = layer + Math.max(side, 0) + side * swell;
            const corners = [[left, top], [right, top], [right, bottom], [left, bottom]].map(([a, b]) => Object.assign([], { [axis]: plane, [u]: a, [v]: b }));
            yield { corners: side > 0 ? corners.reverse() : corners, colour };
          }
        }
      }
    }
  }
}

/** Cover a grid with rectangles of one colour, emptying it. @param {Int32Array} grid @param {number} wide @param {number} tall */
function* patches(grid, wide, tall) {
  for (let at = 0; at < grid.length; at++) {
    const colour = grid[at];
    if (colour === EMPTY) continue;
    const [i, j] = [at % wide, Math.floor(at / wide)];
    let [w, h] = [1, 1];
    while (i + w < wide && grid[at + w] === colour) w++;
    while (j + h < tall && grid.subarray(at + h * wide, at + h * wide + w).every((cell) => cell === colour)) h++;
    for (let n = 0; n < h; n++) grid.fill(EMPTY, at + n * wide, at + n * wide + w);
    yield { i, j, w, h, colour };
  }
}

/**
 * A sprite with depth, standing on the origin.
 * @param {readonly string[]} rows
 * @param {number | "round"} depth "round" makes each run of pixels a disc
 * @param {Record<string, number>} [key]
 * @param {(colour: number) => number} [glow]
 */
export function sculpt(rows, depth, key = KEY, glow = undefined) {
  const width = Math.max(...rows.map((row) => row.length)),
    deep = depth === "round" ? width : depth,
    voxels = new Voxels(width, rows.length, deep);
  rows.forEach((row, j) => {
    for (const { index, 0: run } of row.matchAll(/[^.]+/g)) {
      const radius = run.length / 2;
      voxels.fill([index, j, 0], [run.length, 1, deep], (i, _, k) =>
        depth !== "round" || Math.hypot(i + 0.5 - radius, k + 0.5 - deep / 2) <= radius + 0.15 ? key[run[i]] : EMPTY,
      );
    }
  });
  return voxels.shape(undefined, glow);
}
