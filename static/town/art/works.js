// What stories put in the town: works in stages, a pedlar's mat, the ballot box and the law.
import { hash, seedOf } from "./noise.js";
import { CREAM, KEY, LEAF, PLUM, RED, SLATE, SOIL, STONE, TEAL, WATER, WOOD, shade } from "./palette.js";
import { Pix, painted } from "./pix.js";

const [WIDTH, HEIGHT] = [34, 34];
/** Stages 0 to 3 are the work in hand. */
export const FINISHED = 4;
export const RUINED = 5;
export const WORK_FRAMES = 3;

const PUMP = [
  ".......55...............",
  "......5876..............",
  "55....bBbb..............",
  "5555..bBbb..............",
  "..5555bBbb..............",
  ".....5bBbb..............",
  "......bBbboYYYYo........",
  "......bBbbooooooo.......",
  "......bBbb.....oo.......",
  "......bBbb..............",
  "......bBbb..............",
  "......bBbb..............",
  "......5665..............",
  "......bBbb..............",
  "......bBbb..............",
  "......bBbb..444444444443",
  ".....bbBbbb.411111111112",
  ".....bbBbbb.411111111112",
  "...88888887.444444444443",
  "..888888877.336333336332",
  "..778778776.336333336332",
  "..666666666.226222226222",
];

/** @typedef {(pix: Pix, frame: number, seed: number) => void} Painter `frame` is -1 while it does not work */

/** @type {Painter} */
function pump(pix, frame) {
  pix.stamp(PUMP, 5, 11);
  if (frame < 0) return;
  pix.fill(18, 27, 10, 2, (i, j) => WATER[(i + j + frame) % 4 ? 3 : 4]);
  pix.fill(20, 20, 2, 8, (i, j) => WATER[(j + i + 2 * frame) % 3 ? 4 : 5]);
}

/** @type {Painter} */
function spring(pix, frame) {
  pix.oval(17, 25, 15, 7.5, (_u, v, x, y) => shade(STONE, 3 - v + hash(x >> 1, y >> 1, 7) * 1.6 - 0.8));
  pix.oval(17, 24, 11, 4.5, (u, v) => (frame < 0 ? SOIL[v < 0 ? 0 : 2] : WATER[Math.floor(Math.hypot(u, v) * 5 + 3 - frame) % 3 ? 3 : 4]));
  if (frame < 0) return;
  pix.fill(16, 15 + frame, 2, 9 - frame, (i, j) => WATER[(i + j + frame) % 2 ? 4 : 5]);
  for (const side of [-1, 1]) pix.dot(16.5 + side * (2 + frame), 15 + frame * 2, WATER[5]);
}

/** @type {Painter} */
function plot(pix, frame) {
  pix.rect(2, 17, 30, 16, WOOD[2]).rect(2, 17, 30, 14, WOOD[4]);
  pix.fill(3, 18, 28, 12, (_i, j) => SOIL[j % 6 > 3 ? 1 : 3]);
  for (let n = 0; n < 10 && frame >= 0; n++) {
    const [x, y] = [6 + (n % 5) * 5.5, 19 + Math.floor(n / 5) * 6];
    pix.oval(x, y, 2.5, 2.5, (u, v) => shade(LEAF, 3.6 - u - v)).dot(x, y, n % 3 ? LEAF[5] : KEY.R);
  }
}

/** @param {number} seed */
export const pavilionRoof = (seed) => [RED, TEAL, SLATE, PLUM][seed % 4];

/** Whatever else a host may have a town build: a pavilion, in colours of its own. @type {Painter} */
function pavilion(pix, frame, seed) {
  const roof = pavilionRoof(seed);
  pix.fill(4, 28, 26, 5, (i, j) => STONE[j < 3 ? 4 : i % 5 ? 2 : 1]);
  pix.fill(8, 16, 18, 13, (i, j) => (i > 5 && i < 12 && j > 3 ? WOOD[0] : CREAM[j < 2 ? 1 : 3]));
  for (const x of [6, 26]) pix.fill(x, 16, 2, 14, (i) => WOOD[3 - i]);
  pix.fill(2, 7, 30, 10, (i, j) => (Math.abs(i - 14.5) > 5.5 + j ? -1 : roof[j === 9 ? 1 : j % 3 === 2 ? 2 : 3]));
  if (frame >= 0) pix.rect(16, 1, 1, 6, WOOD[1]).fill(17, 1, 5, 3, (i, j) => (i > 3 && j === frame ? -1 : KEY.Y));
}

const PAINTERS = { pump, spring, plot, pavilion };
/** By a word in the project's slug or name: what it is, and whether it is dug rather than raised. @type {[RegExp, keyof PAINTERS, boolean][]} */
const KINDS = [
  [/pump|펌프/, "pump", false],
  [/spring|well|pond|cistern|fountain|샘|우물/, "spring", true],
  [/plot|garden|orchard|밭/, "plot", true],
  [/./, "pavilion", false],
];

/** @param {string} words */
export function kindOf(words) {
  const [, name, dug] = KINDS.find(([pattern]) => pattern.test(words.toLowerCase()));
  return { name, dug };
}

/** Pegs and string, a hole that widens, and its spoil. @param {Pix} pix @param {number} stage */
function digging(pix, stage) {
  if (stage) {
    pix.oval(17, 26, 5 + stage * 3, 2 + stage * 1.4, (u, v) => SOIL[u * u + v * v > 0.6 ? 4 : v < 0 ? 0 : 1]);
    pix.oval(27, 21, 2 + stage, 1 + stage, (u, v) => shade(SOIL, 4 - u - v));
    pix.rect(7, 13, 1, 8, WOOD[3]).rect(6, 13, 3, 1, WOOD[3]).rect(6, 21, 3, 3, STONE[3]);
  }
  for (const y of [19, 30]) {
    pix.line(2, y, 31, y, CREAM[5]);
    for (const x of [2, 31]) pix.rect(x, y - 2, 1, 5, WOOD[3]).dot(x, y - 2, KEY.R);
  }
}

/** The work from the ground up, in a scaffold. @param {Pix} pix @param {Pix} whole @param {number} stage */
function raising(pix, whole, stage) {
  const top = [30, 25, 19, 13][stage];
  for (const x of [3, 29]) pix.fill(x, top - 7, 2, 40 - top, (i) => WOOD[4 - i]);
  pix.rect(2, top - 5, 30, 2, WOOD[4]).line(5, top - 3, 28, 31, WOOD[2]);
  pix.fill(0, top, WIDTH, HEIGHT - top, (i, j) => whole.at(i, top + j));
  for (let n = 0; n < 3 - stage; n++) pix.rect(18 + n, 31 - 2 * n, 11, 2, WOOD[3 + (n % 2)]);
}

/** A project's pictures: one for each stage, and a finished one's as frames. The key is its slug and name. */
export const work = painted((/** @type {string} */ words) => {
  const { name, dug } = kindOf(words);
  const whole = (/** @type {number} */ frame) => {
    const pix = new Pix(WIDTH, HEIGHT);
    PAINTERS[name](pix, frame, seedOf(words));
    return pix;
  };
  return painted((/** @type {number} */ stage) => {
    if (stage === FINISHED) return Array.from({ length: WORK_FRAMES }, (_, frame) => whole(frame).outline().canvas());
    if (stage === RUINED) return [whole(-1).tint(0, 0, WIDTH, HEIGHT, SOIL[3], 0.45).outline().canvas()];
    const pix = new Pix(WIDTH, HEIGHT);
    if (dug) digging(pix, stage);
    else raising(pix, whole(-1), stage);
    return [pix.outline(0.5).canvas()];
  });
});

/** @type {Record<string, string[]>} */
export const PIECES = {
  ballot: [
    ".......www........",
    ".......wRw........",
    "...BBBBwwwBBBBB...",
    "...BBBkkkkkkBBB...",
    "...bbbbbbbbbbbb...",
    "...bbwwwwwwwwbb...",
    "...bbwwwwwRwwbb...",
    "...bbwwRwRwwwbb...",
    "...bbwwwRwwwwbb...",
    "...bbbbbbbbbbbb...",
    "wwwwwwwwwwwwwwwwww",
    "RRwwRRwwRRwwRRwwRR",
    "rr..rr..rr..rr..rr",
    ".32............32.",
    ".32............32.",
    ".32............32.",
  ],
  law: [
    ".rrrrrrrrrrrrrrrr.",
    "rRRRRRRRRRRRRRRRrr",
    ".3111111111111112.",
    ".32xwwwwwwwwwwx22.",
    ".322ww555555ww222.",
    ".322wwwwwwwwww222.",
    ".322w77777777w222.",
    ".322w77777wRRw222.",
    ".32xwwwwwwwRrwx22.",
    ".44444444444r4443.",
    ...Array(5).fill("..32..........32.."),
  ],
  mat: [
    "......VVwwVV......",
    "...VVVwwVVwwVVV...",
    ".VVVwwwVVVVwwwVVV.",
    "vvvxxxvvvvvvxxxvvv",
    ...Array(11).fill(".3..............3."),
    "444444444444444443",
    "VVwwVVwwVVwwVVwwVv",
    "vvxxvvxxvvxxvvxxvv",
  ],
};

export const piece = painted((/** @type {string} */ name) => Pix.of(PIECES[name]).canvas());
