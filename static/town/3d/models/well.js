// The well. As on the flat picture the water sinks in the shaft and in a gauge, whose float turns yellow and then red.
import { of } from "../../art/buildings.js";
import { KEY, SLATE, SOIL, STONE, WATER, WOOD } from "../../art/palette.js";
import { TILE } from "../../art/pix.js";
import { AMBER_DRINK, CLEAR_DRINK, WELL_STEPS, floatAt } from "../../art/well.js";
import { hash } from "../../art/noise.js";
import { Shape } from "../shape.js";
import { barrelModel } from "./props.js";
import { gableRoof } from "./roofs.js";
import { thingModel } from "./things.js";

const [RIM, BEAM, EAVES] = [11, 30, 37];
const RIPPLES = { texture: (/** @type {number} */ x, /** @type {number} */ y) => (y % 2 === 0 && hash(x >> 2, y, 3) < 0.25 ? 4 : 3), ramp: WATER };

/** @param {number} step @param {number[]} drink */
function gauge(step, drink) {
  const shape = new Shape().box([0, 0, 0], [9, 3, 9], STONE[3]).box([0, 3 + WELL_STEPS, 0], [7, 2, 7], KEY.y, { top: KEY.Y });
  if (step) shape.box([0, 3, 0], [5, step, 5], drink[2], { glow: 0.6 });
  if (step < WELL_STEPS) shape.box([0, 3 + step, 0], [4.6, WELL_STEPS - step, 4.6], SLATE[1]);
  for (const x of [-2.7, 2.7]) for (const z of [-2.7, 2.7]) shape.box([x, 3, z], [0.9, WELL_STEPS, 0.9], WOOD[1]);
  return shape.box([0, 2.2 + step, 0], [8, 1.8, 8], floatAt(step), { glow: 0.7 });
}

/** A great cask on its side, with a tap. @param {number} radius @param {number} length @param {number} step */
function cask(radius, length, step) {
  const shape = new Shape().add(barrelModel(radius, length, 14).turned([[0, 0], [radius * 0.82, 0]], 14, WOOD[4]).tipped(), [0, radius + 3, -length / 2]);
  for (const z of [-length / 3, length / 3]) shape.box([0, 0, z], [radius * 1.7, 8, 4], WOOD[1]);
  shape.box([0, radius * 0.6, length / 2 + 2], [2.4, 2.4, 5], KEY.Y).box([0, radius * 0.6 - 3, length / 2 + 4], [2, 7, 2], KEY.y);
  return shape.add(gauge(step, AMBER_DRINK), [radius + 5, 0, length / 2 - 4]);
}

/** @param {import("../../types.js").Place} place @param {number} step 0 to WELL_STEPS */
export function wellModel({ w, h, look }, step) {
  const radius = Math.max(9, Math.min(w * TILE - 12, h * TILE + 2, 56) / 2);
  if (look === "barrel") return cask(radius - 2, Math.max(14, h * TILE - 4), step);
  const inner = radius - 3.5,
    stone = of("stone", STONE);
  const shape = new Shape().turned([[radius - 0.8, 0], [radius - 0.8, RIM - 2], [radius, RIM - 2], [radius, RIM], [inner, RIM], [inner, 0]], 12, (side, part) =>
    part === 0 || part === 4 ? stone : STONE[part === 3 ? 4 + (side % 2) : 3],
  );
  const surface = step ? 1 + ((RIM - 2) * step) / WELL_STEPS : 0.3;
  const ring = Array.from({ length: 12 }, (_, n) => ((n + 0.5) / 6) * Math.PI).map((angle) => [Math.sin(angle) * inner, surface, Math.cos(angle) * inner]);
  shape.face(ring, step ? RIPPLES : SOIL[4], { glow: step ? 0.45 : 0 });
  for (const side of [-1, 1]) shape.box([side * (radius - 1.5), 0, 0], [3, EAVES + 1, 3.4], WOOD[3]);
  shape.beam([-radius - 4, BEAM, 0], [radius, BEAM, 0], 2.4, WOOD[4]).beam([-4, BEAM, 0], [4, BEAM, 0], 3.8, KEY.W);
  shape.beam([-radius - 4, BEAM, 0], [-radius - 4, BEAM - 5, 2], 1.2, STONE[1]).box([0, BEAM - 6, 0], [0.8, 6, 0.8], KEY.x).add(thingModel("bucket"), [0, BEAM - 13, 0]);
  shape.add(gableRoof(8, radius * 2, 7, of("scallop", SLATE), WOOD[2], 3), [0, EAVES, 0], Math.PI / 2);
  return shape.add(gauge(step, CLEAR_DRINK), [radius + 4, 0, 7]);
}
