// A ship at her mooring, with her bow to the east and a gangplank for a door.
import { of } from "../../art/buildings.js";
import { clamp } from "../../art/noise.js";
import { AMBER, CREAM, KEY, RED, SLATE, STRAW, WOOD } from "../../art/palette.js";
import { TILE } from "../../art/pix.js";
import { Shape } from "../shape.js";

const [KEEL, DECK, RAIL] = [-5, 14, 18];
const MAST_PITCH = 34;

/** Bellied towards the east, and braced round so that it shows from the quay. @param {number} width @param {number} height */
function sail(width, height) {
  const shape = new Shape().beam([0, height, -width / 2 - 2], [0, height, width / 2 + 2], 1.4, WOOD[1]);
  const row = (/** @type {number} */ n, /** @type {number} */ side) => [1 + Math.sin((n / 3.4) * Math.PI) * 5, height * (1 - n / 3), (side * width) / 2];
  for (let n = 0; n < 3; n++) shape.sheet([row(n + 1, 1), row(n + 1, -1), row(n, -1), row(n, 1)], CREAM[5 - (n % 2)]);
  return shape;
}

/** @param {import("../../types.js").Place} place @param {boolean} lit */
export function shipModel({ x, w, h, door }, lit) {
  const [length, beam, front] = [w * TILE, Math.min(h * TILE - 6, 40), (h * TILE) / 2],
    [stern, bow, amidships] = [-length / 2, length / 2, front - 6 - beam / 2];
  const ring = (/** @type {number} */ y, /** @type {number} */ share) =>
    [[stern, 0.8], [stern * 0.4, 1], [bow * 0.45, 1], [bow * 0.8, 0.6], [bow, 0], [bow * 0.8, -0.6], [bow * 0.45, -1], [stern * 0.4, -1], [stern, -0.8]].map(
      ([along, out]) => [along * (0.6 + share * 0.4), y, (out * share * beam) / 2],
    );
  const hull = new Shape().band(ring(KEEL, 0.6), ring(DECK - 4, 1), of("logs", WOOD)).band(ring(DECK - 4, 1), ring(DECK - 2, 1), RED[2]);
  hull.band(ring(DECK - 2, 1), ring(DECK - 1, 1), STRAW[4]).band(ring(DECK - 1, 1), ring(RAIL, 1), WOOD[3]).band(ring(RAIL, 1), ring(RAIL, 0.9), WOOD[5]);
  hull.band(ring(RAIL, 0.9), ring(DECK, 0.9), WOOD[2]).face(ring(DECK, 0.9), of("boards", WOOD)).beam([bow - 6, RAIL - 1, 0], [bow + 10, RAIL + 6, 0], 2, WOOD[4]);

  const castle = length / 4;
  hull.box([stern + castle / 2, DECK, 0], [castle, 13, beam * 0.8], of("planks", WOOD)).box([stern + castle / 2, DECK + 13, 0], [castle + 3, 2, beam * 0.8 + 3], RED[2], { top: WOOD[4] });
  for (let along = stern + 5; along < stern + castle - 3; along += 7) hull.box([along, DECK + 6, 0], [4, 4, beam * 0.8 + 0.6], lit ? AMBER[5] : SLATE[4], { glow: Number(lit) });
  const masts = Math.max(1, Math.floor((length - 16) / MAST_PITCH));
  for (let n = 0; n < masts; n++) {
    const along = stern + castle + ((n + 0.4) * (length - castle - 8)) / masts,
      top = 78 - (n % 2) * 9;
    hull.box([along, DECK, 0], [2.4, top - DECK, 2.4], WOOD[2]).sheet([[along, top - 5, 0], [along + 12, top - 2, 0], [along, top, 0]], KEY.R);
    hull.add(sail(beam + 2, 24), [along, top - 52, 0], -0.7).add(sail(beam - 8, 17), [along, top - 25, 0], -0.7);
    if (n === masts - 1) hull.beam([along, top - 6, 0], [bow + 9, RAIL + 6, 0], 0.6, WOOD[1]);
  }
  const gangway = stern + clamp(door[0] - x, 0, w - 1) * TILE + 8,
    [low, high] = [[0.5, front + 6], [RAIL, front - 7]];
  const plank = [[gangway - 5, ...low], [gangway + 5, ...low], [gangway + 5, ...high], [gangway - 5, ...high]];
  return new Shape().add(hull, [0, 0, amidships]).sheet(plank, of("boards", WOOD));
}
