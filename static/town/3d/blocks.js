// Everything that stands still, merged into one mesh for each block of the town. A block is merged again only when
// something in it changes, and is skipped when it is out of shot.
import { BLOOMS, PETALS } from "../art/ground.js";
import { hash, pick } from "../art/noise.js";
import { KEY } from "../art/palette.js";
import { TILE, painted } from "../art/pix.js";
import { plantRows } from "../art/props.js";
import { bare } from "./atlas.js";
import { bedsOf, centreOf } from "./homes.js";
import { buildingModel } from "./models/buildings.js";
import { buntingModel, fenceModel, propModel } from "./models/props.js";
import { roomModel, wallsBehind } from "./models/room.js";
import { treeModel } from "./models/trees.js";
import { wellModel } from "./models/well.js";
import { Shape } from "./shape.js";
import { WATER_LEVEL } from "./terrain.js";
import { Group } from "./three.js";

/**
 * @typedef {import("../scenery.js").Piece} Piece
 * @typedef {object} Item
 * @property {number[]} at
 * @property {(state: any) => Shape} model
 * @property {(camera: import("./orbit.js").Orbit) => string | number} [state] if it can change
 * @property {number} [turn]
 * @property {number} [scale]
 */

const BLOCK = 12 * TILE;

const plant = painted((/** @type {number} */ code) => {
  const sprig = new Shape().sprig(bare(plantRows(code)), [0, 0, 0], 0);
  return new Shape().add(sprig, [-4, 0, -3], 0.5, 1.3).add(sprig, [4, 0, 2], 0.2, 1.3);
});
const bloom = painted((/** @type {number} */ code) => {
  const image = bare(BLOOMS[code % BLOOMS.length], { ...KEY, f: PETALS[Math.floor(code / BLOOMS.length)] });
  return new Shape().sprig(image, [0, 0, 0], 0);
});

/** A building is lit or dark, stocked or bare; a home may also stand open. @param {Piece} piece @returns {Pick<Item, "state" | "model">} */
function building(piece) {
  const { place, style } = piece,
    closed = painted((/** @type {number} */ code) => buildingModel(place, { style, lit: code % 2 === 1, stock: (code >> 1) / 4 }));
  return {
    state: ({ homes, now }) =>
      homes.opened === place.slug ? [homes.households.get(place.slug).length, wallsBehind(now.yaw), Number(piece.on)].join(" ") : piece.level * 2 + Number(piece.on),
    model(state) {
      if (typeof state === "number") return closed(state).shape;
      const [count, walls, lit] = state.split(" ").map(Number);
      return roomModel(place, closed(0).style, bedsOf(place, count), walls, lit === 1);
    },
    flue: closed(0).flue,
  };
}

/** @param {Piece} piece @param {import("../scenery.js").Scenery} scenery @returns {Item} */
function itemFor(piece, scenery) {
  const { name, place, base } = piece,
    x = (piece.x + piece.right) / 2,
    roll = hash(piece.x, base, 70);
  if (place) {
    const centre = centreOf(place),
      at = [centre.x, 0, centre.y];
    return name === "well" ? { at, state: () => piece.level, model: (step) => wellModel(place, step) } : { at, piece, ...building(piece) };
  }
  if (piece.frames) {
    const at = [Math.max(6, Math.min(scenery.width - 6, x)), 0, Math.max(6, Math.min(scenery.height - 6, base - 5))];
    // Those along the front edge are young, as on any model that is meant to be looked into.
    const low = base > scenery.height - 2 * TILE ? 0.66 : 1;
    return { at, model: () => treeModel(name), turn: roll * 6.3, scale: (0.85 + hash(piece.x, base, 71) * 0.3) * low };
  }
  if (name === "fence") return { at: [x, 0, base - 6], model: () => fenceModel(piece.style) };
  if (name === "crop") return { at: [x - 1, 0, base - 2], state: () => piece.style, model: plant };
  if (name === "bunting") return { at: [x, 0, base - 2], model: () => buntingModel(piece.right - piece.x) };
  const at = [x, scenery.tile(Math.floor(x / TILE), Math.floor(base / TILE)) === "~" ? WATER_LEVEL : 0, base];
  if (name === "lamp") return { at: [x, 0, base - 2], state: () => (piece.on ? "lampLit" : "lamp"), model: propModel };
  return { at, model: () => propModel(name) };
}

/** @param {import("../scenery.js").Scenery} scenery @returns {Generator<Item>} */
function* flowers(scenery) {
  for (const [y, row] of scenery.map.entries()) {
    for (const { index: x } of row.matchAll(/\*/g)) {
      for (let n = 0; n < 4 && !scenery.covered(x, y); n++) {
        const code = PETALS.indexOf(pick(PETALS, hash(x >> 1, y >> 1, n ? 1 : 0))) * BLOOMS.length + Math.floor(hash(x, y, 20 + n) * BLOOMS.length);
        yield { at: [x * TILE + 2 + hash(x, y, 30 + n) * 12, 0, y * TILE + 2 + n * 4], model: () => bloom(code), turn: hash(x, y, n) * 3 };
      }
    }
  }
}

export class Blocks {
  group = new Group();
  /** The top of each building's chimney. @type {Map<Piece, number[]>} */
  flues = new Map();
  /** @type {{items: Item[], changing: Item[], state: string | null, mesh: import("./three.js").Mesh}[]} */
  #blocks = [];

  /** @param {import("../scenery.js").Scenery} scenery @param {import("./materials.js").Materials} materials */
  constructor(scenery, materials) {
    const blockAt = painted(() => this.#blocks[this.#blocks.push({ items: [], changing: [], state: null, mesh: materials.mesh() }) - 1]);
    // From the south, where the camera mostly is, so that little is painted only to be covered.
    for (const item of [...scenery.pieces.toReversed().map((piece) => itemFor(piece, scenery)), ...flowers(scenery)]) {
      const block = blockAt(`${Math.floor(item.at[0] / BLOCK)} ${Math.floor(item.at[2] / BLOCK)}`);
      block.items.push(item);
      if (item.state) block.changing.push(item);
      if (item.flue) this.flues.set(item.piece, item.flue.map((length, n) => length + item.at[n]));
    }
    for (const { mesh } of this.#blocks) this.group.add(mesh);
  }

  /** @param {import("./orbit.js").Orbit} camera */
  update(camera) {
    for (const block of this.#blocks) {
      const state = block.changing.map((item) => item.state(camera)).join();
      if (state === block.state) continue;
      const shape = new Shape();
      for (const item of block.items) shape.add(item.model(item.state?.(camera)), item.at, item.turn, item.scale);
      block.mesh.geometry.dispose();
      Object.assign(block, { state }).mesh.geometry = shape.geometry();
    }
  }

  dispose() {
    for (const { mesh } of this.#blocks) mesh.geometry.dispose();
  }
}
