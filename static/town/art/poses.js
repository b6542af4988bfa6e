// What a body does for each verb. Points are pixels in a figure's 24 by 32 frame.

/**
 * @typedef {object} Frame
 * @property {number[]} front the hands seen from the front or back: left x, y, right x, y
 * @property {number[]} [side] the near hand seen from the side
 * @property {number} [drop] how far the head and body sink
 * @property {number} [stride] which foot leads: -1 or 1
 * @property {boolean} [seated]
 * @property {boolean} [shut] eyes closed
 * @property {boolean} [open] mouth open
 * @property {[string[], number, number]} [tool] pixel strings, and their offset from the right or near hand
 * @typedef {{beat: number, frames: Frame[]}} Pose `beat` is the milliseconds each frame lasts
 */

const DOWN = [6, 23, 16, 23];
const LAP = [8, 23, 14, 23];
const CUP = ["cBc", "887", "877"];
const BREAD = [".444.", "4W4W3", "33332"];
const PAGES = ["wwww2wwww", "w77w2w77w", "wwww2wwww", "rrrrrrrrr"];
const PAD = ["wwwww", "w777w", "wwwww", "33333"];
const PAIL = [".666.", "6...6", "8cBB7", "88776", ".876."];
const HOE_UP = ["..8887", "..3.77", "..3..7", "..3...", ".3....", ".3....", ".3....", ".3....", "3....."];
const HOE_DOWN = ["3......", ".3.....", "..3....", "...3...", "....38.", "....887", "....87."];
const MALLET_UP = ["8877", "7766", ".3..", ".3..", ".3.."];
const MALLET_DOWN = ["....87", "333377", "....76"];
const LENS = [".66..", "6cc6.", "6cw6.", ".663.", "....3"];
const SACK = ["..2.2..", "...3...", ".44443.", "4444433", "4444332", ".33322."];

/** @type {Frame} */
const STILL = { front: DOWN };

/** @satisfies {Record<string, Pose>} */
export const POSES = {
  idle: {
    beat: 420,
    frames: [
      STILL,
      STILL,
      { ...STILL, drop: 1 },
      { ...STILL, drop: 1 },
      STILL,
      STILL,
      { ...STILL, drop: 1, shut: true },
      { ...STILL, drop: 1 },
    ],
  },
  walk: {
    beat: 140,
    frames: [
      { front: [6, 21, 16, 23], side: [8, 22], stride: 1, drop: 1 },
      STILL,
      { front: [6, 23, 16, 21], side: [14, 22], stride: -1, drop: 1 },
      STILL,
    ],
  },
  slump: {
    beat: 520,
    frames: [
      { front: [6, 24, 16, 24], drop: 2, open: true },
      { front: [6, 24, 16, 24], drop: 1 },
    ],
  },
  talk: {
    beat: 230,
    frames: [
      { front: [6, 23, 18, 20], side: [15, 21], open: true },
      { front: [6, 23, 18, 19], side: [16, 20] },
      { ...STILL, open: true },
      STILL,
    ],
  },
  draw: {
    beat: 330,
    frames: [
      { front: [5, 16, 17, 21], side: [16, 17], tool: [PAIL, -1, 2] },
      { front: [6, 21, 17, 17], side: [16, 21], drop: 1, tool: [PAIL, -1, 2] },
    ],
  },
  drink: {
    beat: 650,
    frames: [
      { front: [6, 23, 14, 21], side: [15, 21], tool: [CUP, -2, -1] },
      { front: [6, 23, 13, 17], side: [15, 17], shut: true, tool: [CUP, -2, -2] },
    ],
  },
  eat: {
    beat: 380,
    frames: [
      { front: [8, 21, 14, 21], side: [15, 21], open: true, tool: [BREAD, -4, -1] },
      { front: [8, 18, 14, 18], side: [16, 18], shut: true, tool: [BREAD, -4, -2] },
    ],
  },
  wash: {
    beat: 240,
    frames: [
      { front: [7, 15, 15, 17], side: [15, 15], shut: true },
      { front: [7, 17, 15, 15], side: [15, 17], shut: true, drop: 1 },
    ],
  },
  hoe: {
    beat: 430,
    frames: [
      { front: [13, 21, 16, 19], side: [16, 19], tool: [HOE_UP, 0, -7] },
      { front: [12, 22, 15, 22], side: [15, 22], drop: 2, tool: [HOE_DOWN, 0, -1] },
    ],
  },
  work: {
    beat: 300,
    frames: [
      { front: [7, 22, 18, 18], side: [17, 18], tool: [MALLET_UP, 0, -5] },
      { front: [7, 22, 16, 22], side: [15, 22], drop: 1, tool: [MALLET_DOWN, 1, -1] },
    ],
  },
  rest: {
    beat: 1500,
    frames: [
      { front: LAP, seated: true, drop: 4 },
      { front: LAP, seated: true, drop: 4, shut: true },
    ],
  },
  sleep: {
    beat: 1100,
    frames: [
      { front: LAP, seated: true, drop: 4, shut: true },
      { front: LAP, seated: true, drop: 5, shut: true, open: true },
    ],
  },
  give: {
    beat: 500,
    frames: [
      { front: [9, 22, 13, 22], side: [16, 21], tool: [PAIL, -1, 0] },
      { front: [9, 21, 13, 21], side: [17, 20], tool: [PAIL, -1, 0] },
    ],
  },
  stoop: {
    beat: 480,
    frames: [
      { front: [8, 25, 14, 25], side: [16, 25], drop: 3 },
      { front: LAP, side: [14, 22], drop: 1 },
    ],
  },
  search: {
    beat: 520,
    frames: [
      { front: [7, 23, 17, 21], side: [17, 21], drop: 2, tool: [LENS, -1, -4] },
      { front: [7, 24, 15, 24], side: [16, 24], drop: 3, tool: [LENS, -1, -4] },
    ],
  },
  hide: {
    beat: 450,
    frames: [
      { front: [8, 22, 14, 22], side: [15, 22], drop: 1, tool: [SACK, -4, -1] },
      { front: [8, 25, 14, 25], side: [16, 25], drop: 3, shut: true, tool: [SACK, -4, -1] },
    ],
  },
  store: {
    beat: 480,
    frames: [
      { front: [9, 21, 13, 21], side: [16, 21], tool: [PAIL, -1, 0] },
      { front: [9, 24, 13, 24], side: [17, 24], drop: 3, tool: [PAIL, -1, 0] },
    ],
  },
  use: {
    beat: 300,
    frames: [
      { front: [8, 21, 15, 20], side: [15, 20] },
      { front: [8, 20, 15, 21], side: [15, 21], drop: 1 },
    ],
  },
  read: {
    beat: 1300,
    frames: [
      { front: [6, 21, 16, 21], side: [16, 21], tool: [PAGES, -8, -2] },
      { front: [6, 21, 16, 21], side: [16, 21], drop: 1, tool: [PAGES, -8, -2] },
    ],
  },
  post: {
    beat: 220,
    frames: [
      { front: [7, 22, 14, 21], side: [15, 21], tool: [PAD, -5, -1] },
      { front: [7, 22, 13, 20], side: [15, 20], tool: [PAD, -4, 0] },
    ],
  },
  cheer: {
    beat: 200,
    frames: [
      { front: [4, 15, 18, 15], side: [16, 15], open: true, drop: -1 },
      { front: [4, 17, 18, 17], side: [16, 17], open: true },
    ],
  },
};

/** @type {Map<string, Pose>} */
const BY_VERB = new Map([
  ...Object.entries(POSES),
  ["pick_up", POSES.stoop],
  ["put_down", POSES.stoop],
  ["build", POSES.work],
  ["fetch", POSES.store],
  ["take", POSES.stoop],
  ["talk", POSES.idle],
]);

/**
 * The pose of someone who has arrived. Talkers stand and listen until they speak.
 * @param {string} verb
 * @param {boolean} onSoil
 * @param {boolean} parched
 */
export function poseFor(verb, onSoil, parched) {
  const pose = verb === "work" && onSoil ? POSES.hoe : (BY_VERB.get(verb) ?? POSES.idle);
  return pose === POSES.idle && parched ? POSES.slump : pose;
}
