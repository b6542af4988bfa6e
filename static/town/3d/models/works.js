// What residents build, at each stage: pegged out or in a scaffold, then finished and in motion, or worn out.
import { of } from "../../art/buildings.js";
import { seedOf } from "../../art/noise.js";
import { CREAM, KEY, SOIL, STONE, WATER, WOOD } from "../../art/palette.js";
import { plantRows } from "../../art/props.js";
import { FINISHED, RUINED, kindOf, pavilionRoof } from "../../art/works.js";
import { bare } from "../atlas.js";
import { Shape } from "../shape.js";
import { hipRoof } from "./roofs.js";
import { thingModel } from "./things.js";

/** @typedef {(frame: number, seed: number) => Shape[]} Builder its parts from the ground up; `frame` is -1 while it does not work */

const WET = { glow: 0.4 };

/** @type {Builder} */
function pump(frame) {
  const trough = new Shape().box([6, 0, 0], [14, 6, 10], of("planks", WOOD), { top: WOOD[4] }).box([6, 6, 0], [11, 0.2, 7], frame < 0 ? WOOD[0] : WATER[3], frame < 0 ? {} : WET);
  const head = new Shape().box([-6, 13, 0], [4, 9, 4], KEY.b).box([-6, 22, 0], [5.5, 2, 5.5], STONE[1]).beam([-5, 17, 0], [5, 17, 0], 2.2, KEY.o).box([4.5, 14, 0], [2.2, 3, 2.2], KEY.o);
  head.beam([-6, 23, 0], [-16, 21 + Math.max(0, frame) * 2, 0], 1.5, STONE[0]);
  if (frame >= 0) for (let y = 6; y < 14; y += 2) head.box([4.5, y, 0], [1.6, 2, 1.6], WATER[(y / 2 + frame) % 3 ? 4 : 5], WET);
  return [new Shape().box([-6, 0, 0], [10, 3, 10], of("stone", STONE)), new Shape().box([-6, 3, 0], [4, 9, 4], KEY.b).box([-6, 12, 0], [5, 1, 5], STONE[1]), trough, head];
}

/** @type {Builder} */
function spring(frame) {
  const shape = new Shape().turned([[15, 0], [14, 4], [11, 4], [11, 0]], 10, (side, step) => STONE[(step === 1 ? 3 : 2) + (side % 2)]);
  if (frame < 0) return [shape.turned([[11, 0.4], [0, 0.4]], 10, SOIL[1])];
  shape.turned([11, 8, 5, 2, 0].map((radius) => [radius, 2.6]), 10, (_, step) => WATER[(step + frame) % 3 ? 3 : 4], WET).box([0, 2, 0], [2, 10 - frame, 2], WATER[4], WET);
  for (let n = 0; n < 5; n++) shape.box([Math.sin(n * 1.26) * (2.5 + frame * 1.6), 11 - frame * 3, Math.cos(n * 1.26) * (2.5 + frame * 1.6)], [1.2, 1.2, 1.2], WATER[5], WET);
  return [shape];
}

/** @type {Builder} */
function plot(frame) {
  const shape = new Shape().box([0, 0, 0], [30, 4, 20], WOOD[3], { top: WOOD[4] }).box([0, 4, 0], [27, 0.4, 17], of("logs", SOIL));
  // Ripe cabbages and tomatoes.
  const plants = [14, 22].map((code) => bare(plantRows(code)));
  for (let n = 0; n < 6 && frame >= 0; n++) shape.sprig(plants[n < 3 ? 1 : 0], [((n % 3) - 1) * 9, 3.5, n < 3 ? -4 : 4], n);
  return [shape];
}

/** @type {Builder} */
function pavilion(frame, seed) {
  const posts = (/** @type {number} */ y, /** @type {number} */ height) =>
    [[-10, -7], [10, -7], [-10, 7], [10, 7]].reduce((shape, [x, z]) => shape.box([x, y, z], [2.4, height, 2.4], WOOD[3]), new Shape());
  const roof = new Shape().add(hipRoof(22, 16, 9, of("scallop", pavilionRoof(seed))), [0, 28, 0]);
  if (frame >= 0) roof.box([0, 37, 0], [1, 9, 1], WOOD[1]).sheet([[0, 41, 0], [7, 43, frame - 1], [0, 46, 0]], KEY.Y);
  return [new Shape().box([0, 0, 0], [27, 3, 21], of("stone", STONE)), posts(3, 9).box([0, 3, -7], [20, 8, 1], CREAM[4]), posts(12, 14), roof];
}

const BUILDERS = { pump, spring, plot, pavilion };

/** Pegs and string, a hole that widens, and its spoil. @param {number} stage */
function digging(stage) {
  const shape = new Shape(),
    corners = [[-15, -10], [15, -10], [15, 10], [-15, 10]];
  corners.forEach(([x, z], n) => shape.box([x, 0, z], [1.4, 6, 1.4], WOOD[3], { top: KEY.R }).beam([x, 4, z], [corners.at(n - 1)[0], 4, corners.at(n - 1)[1]], 0.5, CREAM[5]));
  if (!stage) return shape;
  const radius = 3.5 + stage * 2;
  shape.turned([[radius + 2, 0], [radius, 1.6], [radius - 1.5, 0.3], [0, 0.3]], 9, (_, step) => SOIL[[4, 2, 0][step]]);
  return shape.add(new Shape().turned([[3 + stage, 0], [0, 3 + stage * 1.6]], 6, SOIL[4]), [11, 0, -6]).add(thingModel("spade"), [-10, 0, -5], 0.5, 1.4);
}

/** As much of the work as is done, in a scaffold, beside the timber that is left. @param {Shape[]} parts @param {number} stage */
function raising(parts, stage) {
  const height = 10 + stage * 6,
    shape = parts.slice(0, stage).reduce((all, part) => all.add(part), new Shape());
  for (const x of [-15, 15]) {
    for (const z of [-11, 11]) shape.box([x, 0, z], [1.6, height + 3, 1.6], WOOD[4]);
    shape.beam([x, height, -13], [x, height, 13], 1.4, WOOD[3]);
  }
  shape.box([0, height + 0.7, -9], [34, 1, 5], WOOD[5]).beam([-15, 1, -11], [15, height - 1, -11], 1.2, WOOD[2]);
  for (let n = 0; n < 3 - stage; n++) shape.box([5 + n, n * 1.6, 9], [14, 1.5, 4], WOOD[3 + (n % 2)]);
  return shape;
}

/** @param {string} words the project's slug and name @param {number} stage @param {number} frame */
export function workModel(words, stage, frame) {
  const { name, dug } = kindOf(words),
    parts = BUILDERS[name](stage === FINISHED ? frame : -1, seedOf(words));
  if (stage < FINISHED) return dug ? digging(stage) : raising(parts, stage);
  const whole = parts.reduce((all, part) => all.add(part), new Shape());
  return stage === RUINED ? whole.tinted(() => [0.8, 0.68, 0.55]) : whole;
}
