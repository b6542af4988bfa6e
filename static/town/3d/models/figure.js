// A resident in the round, carved from the same front, side and back that the flat figure is painted from.
// Columns and rows are those of the flat figure's frame, and depth is the side view's column.
import { ASLEEP, CALM, FACES, FIGURE, HEAD, TORSO, keyOf } from "../../art/figure.js";
import { INK, KEY, mix } from "../../art/palette.js";
import { POSES } from "../../art/poses.js";
import { COSTUMES, FEATURES, GARMENTS, HAIR, TRIMMINGS } from "../../art/wardrobe.js";
import { BED } from "../homes.js";
import { Shape } from "../shape.js";
import { Voxels } from "../voxels.js";

/** @typedef {import("../../art/look.js").Outfit} Outfit @typedef {import("../../art/poses.js").Frame} Frame */

const MIDDLE = FIGURE.width / 2;
/** A layer of the wardrobe is this wide, and starts at this column. */
const [LAYER, LAYER_LEFT] = [14, 5];
const THIN = "......xx......";

/**
 * Add what all the views of a layer agree on, rounded as seen from above.
 * @param {Voxels} voxels @param {import("../../art/wardrobe.js").Views | undefined} views
 * @param {Record<string, number>} key @param {number} drop @param {boolean} [thin] ears, whose side view is only their front again
 */
function wear(voxels, views, key, drop, thin = false) {
  if (!views) return;
  const half = (LAYER - 1) / 2;
  for (let row = 0; row < FIGURE.feet; row++) {
    const [front, side, back] = views.map((layer) => (layer && row >= layer[0] && layer[row - layer[0] + 1]) || "");
    if (!front && !back) continue;
    const flank = thin || !side ? THIN : side,
      reach = Math.max(...[front, flank, back].flatMap((letters) => [...letters].map((letter, i) => (letter === "." ? 0 : Math.abs(i - half))))) + 0.55;
    voxels.fill([LAYER_LEFT, row + drop, LAYER_LEFT], [LAYER, 1, LAYER], (i, _, k) => {
      const [x, z] = [Math.abs(i - half), Math.abs(k - half)],
        colour = k > half || thin ? key[front[i]] : (key[back[LAYER - 1 - i]] ?? key[front[i]]);
      if (colour === undefined || (flank[k] ?? ".") === "." || x ** 4 + z ** 4 > reach ** 4) return undefined;
      return x > z && flank !== THIN ? key[flank[k]] : colour;
    });
  }
  if (views[0]) voxels.stamp(/** @type {string[]} */ (views[0].slice(1)), LAYER_LEFT, views[0][0] + drop, key);
}

/** @param {Voxels} voxels @param {Record<string, number>} key @param {Frame} frame */
function legs(voxels, key, { seated, stride = 0 }) {
  voxels.fill([8, seated ? 27 : 23, 9], [8, 3, 6], key.t);
  for (const [x, lead] of [[8, stride], [13, -stride]]) {
    if (seated) voxels.fill([x, 28, 14], [3, 2, 4], key.t).fill([x, 27, 18], [3, 3, 2], key[2]);
    else voxels.fill([x, 26, 10 + lead], [3, 2, 4], key.t).fill([x, 28, 10 + 2 * lead], [3, 2, 5], key[2]);
  }
}

/** Where the hands are: column, row and depth. @param {Frame} frame */
function handsOf({ front, side = [11], stride }) {
  return [0, 2].map((n) => {
    const [x, row] = front.slice(n, n + 2),
      atRest = n === 0 && x === 6 && row >= 23;
    const z = stride ? (n ? side[0] : 22 - side[0]) : atRest ? 11 : side[0];
    // A hand that crosses the body or the face passes in front of it.
    return [x, row, x > 6 && x < 16 ? Math.max(z, row < 18 ? 17 : 15) : z];
  });
}

/** @param {Voxels} voxels @param {Outfit} outfit @param {number[][]} hands @param {number} drop */
function arms(voxels, { shirt, skin }, hands, drop) {
  hands.forEach((hand, n) => {
    const shoulder = [n ? 16 : 6, 19, 11];
    for (let step = 0; step <= 8; step++) {
      const [x, row, z] = shoulder.map((from, axis) => Math.round(from + ((hand[axis] - from) * step) / 8));
      voxels.fill([x, row + drop, z], [2, 2, 2], step < 8 ? shirt[3] : skin[3]);
    }
  });
}

/** A tool with a handle swings forward; anything else is held up to be seen. @param {Voxels} voxels @param {Frame["tool"]} tool @param {number[]} hand @param {number} drop */
function hold(voxels, [rows, dx, dy], [x, row, z], drop) {
  const width = rows[0].length;
  if (dx >= 0) voxels.fill([x, row + dy + drop, z + dx], [2, rows.length, width], (_, j, k) => KEY[rows[j][k]]);
  else voxels.fill([x + dx, row + dy + drop, z + 2], [width, rows.length, width > 5 ? 1 : 3], (i, j) => KEY[rows[j][i]]);
}

/** @param {Outfit} outfit @param {Frame} frame @param {number} mood */
function carve(outfit, frame, mood) {
  const voxels = new Voxels(FIGURE.width, FIGURE.feet, FIGURE.width + 2),
    key = keyOf(outfit),
    drop = frame.drop ?? 0,
    hands = handsOf(frame);
  legs(voxels, key.body, frame);
  voxels.fill([8, 18 + drop, 9], [8, TORSO.length, 6], (i, j) => (TORSO[j][i] === "." ? undefined : key.body[j < TORSO.length - 1 ? "c" : "u"]));
  wear(voxels, GARMENTS[outfit.accessory], key.worn, drop);
  voxels.fill([7, 8 + drop, 7], [10, HEAD.length, 10], (i, j, k) => (HEAD[j][i] === "." || HEAD[j][k] === "." || (i % 9 === 0 && k % 9 === 0) ? undefined : key.body.s));
  voxels.stamp(frame.shut ? ASLEEP : FACES[mood], 7, 12 + drop, key.face);
  if (frame.open) voxels.stamp(["oo", "oo"], 11, 16 + drop, { o: mix(KEY.r, INK, 0.4) });
  wear(voxels, HAIR[outfit.hairStyle], key.worn, drop);
  wear(voxels, FEATURES[outfit.species], key.worn, drop, outfit.species !== "bird");
  wear(voxels, TRIMMINGS[outfit.accessory] ?? COSTUMES[outfit.accessory], key.worn, drop);
  arms(voxels, outfit, hands, drop);
  if (frame.tool) hold(voxels, frame.tool, hands[1], drop);
  return voxels;
}

/** Standing on the origin and facing south. @param {Outfit} outfit @param {Frame} frame @param {number} mood */
export function figureModel(outfit, frame, mood) {
  const voxels = carve(outfit, frame, mood),
    feet = [MIDDLE, FIGURE.feet + 0.6, MIDDLE];
  return voxels.shape(feet).add(voxels.outline(feet));
}

/** On their back under a blanket, around the middle of a mattress. @param {Outfit} outfit */
export function sleeperModel(outfit) {
  const upright = carve(outfit, { ...POSES.idle.frames[0], shut: true }, CALM),
    [width, rows, depth] = upright.size,
    neck = 18;
  const lying = new Voxels(width, depth, neck).fill([0, 0, 0], [width, depth, neck], (x, j, row) => upright.at(x, row, depth - 1 - j));
  const shape = new Shape().add(lying.shape([MIDDLE, depth - 8, rows / 2 + 3]));
  return shape.box([0, -1, 6.5], [BED.width - 1, 6, 13], outfit.shirt[3]).box([0, -1, 1], [BED.width, 6.6, 3], KEY.w);
}
