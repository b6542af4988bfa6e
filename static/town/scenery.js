// Everything that stands still, painted once for a map and its places.
import { HOME_STYLES, paintBuilding } from "./art/buildings.js";
import { OVERHANG } from "./art/facade.js";
import { paintGround } from "./art/ground.js";
import { clamp, hash, noise, seedOf } from "./art/noise.js";
import { GRASS, LEAF, SHADOW, mix } from "./art/palette.js";
import { Pix, TILE, painted } from "./art/pix.js";
import { CROP_KINDS, crop, fence } from "./art/props.js";
import { treeFrames } from "./art/trees.js";
import { paintWell, wellStep } from "./art/well.js";
import { WOODS, paintWoods } from "./art/woods.js";
import { furnish } from "./furnish.js";

/**
 * @typedef {import("./types.js").Place} Place
 * @typedef {import("./types.js").Snapshot} Snapshot
 * @typedef {object} Piece a sprite that stands on the ground
 * @property {string} name what it is: a prop's name, a tree's, "building", "well", "fence", "crop" or "bunting"
 * @property {Place | null} place
 * @property {number} style a home's, a fence's joins or a crop's code
 * @property {number} level a well's step, or a market's stock in quarters
 * @property {number} x
 * @property {number} y
 * @property {number} right
 * @property {number} bottom
 * @property {number} base the row where it meets the ground, which decides what is in front
 * @property {HTMLCanvasElement} image
 * @property {HTMLCanvasElement[] | null} frames for trees, by how hard the wind blows
 * @property {HTMLCanvasElement | null} lit how it looks with its light on
 * @property {HTMLCanvasElement} shown whichever of those was last drawn
 * @property {boolean} on
 * @property {boolean} asleep a home whose lights have gone out
 * @typedef {{x: number, y: number, radius: number, piece: Piece, pane: import("./art/facade.js").Box | null}} Light
 */

const OPEN_GROUND = ["plaza", "fields", "grove"];
/** How far beyond the map the ground layer reaches, to join the woods. */
export const VERGE = 48;
const MEALS_EACH_WHEN_FULL = 2;
const LAMPS_ON = 0.32;

export class Scenery {
  /** @param {Snapshot} snapshot */
  constructor(snapshot) {
    this.map = snapshot.map;
    this.places = snapshot.places;
    this.width = this.map[0].length * TILE;
    this.height = this.map.length * TILE;
    this.solid = this.places.filter((place) => !OPEN_GROUND.includes(place.kind));
    /** @type {Piece[]} */
    this.pieces = [];
    /** @type {Light[]} */
    this.lights = [];
    /** @type {{x: number, y: number, piece: Piece, kind: string}[]} */
    this.flues = [];
    /** @type {Map<string, Piece>} */
    this.homes = new Map();
    /** What has to be repainted when the town's stores change. @type {((snapshot: Snapshot) => void)[]} */
    this.gauges = [];
    this.shadows = new Pix(this.width, this.height);

    const layers = paintGround(this.map, this.places);
    this.raiseBuildings();
    this.plant();
    furnish(this);
    this.pieces.sort((a, b) => a.base - b.base);

    for (const layer of [layers.ground, layers.drought, layers.puddles]) {
      layer.fill(0, 0, this.width, this.height, (x, y) =>
        this.shadows.at(x, y) < 0 || layer.at(x, y) < 0 ? -1 : shaded(layer.at(x, y)),
      );
    }
    this.drought = layers.drought.canvas();
    this.puddles = layers.puddles.canvas();
    this.woods = paintWoods(
      0,
      0,
      WOODS,
      WOODS,
      () => {},
      () => true,
    );
    this.ground = paintWoods(
      -VERGE,
      -VERGE,
      this.width + VERGE * 2,
      this.height + VERGE * 2,
      (ctx) => ctx.drawImage(layers.ground.canvas(), 0, 0),
      (x, y) => x < 0 || y < 6 || x > this.width || y > this.height + 10,
    );
  }

  /** @param {number} x @param {number} y */
  tile(x, y) {
    return this.map[y]?.[x] ?? "T";
  }

  /**
   * Stand a picture with the middle of its foot at a point.
   * @param {string} name
   * @param {HTMLCanvasElement} image
   * @param {number} x
   * @param {number} base
   * @param {number} [shadow] its shadow's half width
   */
  stand(name, image, x, base, shadow = image.width / 2) {
    const left = Math.round(x - image.width / 2);
    /** @type {Piece} */
    const piece = {
      name,
      place: null,
      style: 0,
      level: 0,
      x: left,
      y: base - image.height,
      right: left + image.width,
      bottom: base,
      base,
      image,
      shown: image,
      frames: null,
      lit: null,
      on: false,
      asleep: false,
    };
    this.pieces.push(piece);
    if (shadow) this.shadows.oval(x + shadow / 5, base - 2, shadow, Math.max(2.5, shadow * 0.42), SHADOW);
    return piece;
  }

  raiseBuildings() {
    const homes = this.solid.filter((place) => place.kind === "home");
    for (const place of this.solid) {
      const left = place.x * TILE,
        width = place.w * TILE,
        base = (place.y + place.h) * TILE;
      if (place.kind === "well") {
        const picture = painted((/** @type {number} */ step) => paintWell(place, step));
        const piece = Object.assign(this.stand("well", picture(0), left + width / 2 + 2, base + 1, 0), { place });
        this.shadows.oval(left + width / 2 + 4, base - 9, width / 2, 13, SHADOW);
        this.gauges.push((snapshot) => (piece.image = picture((piece.level = wellStep(snapshot.well)))));
        this.lights.push({ x: left + width / 2 + 8, y: base - 18, radius: 48, piece, pane: null });
        continue;
      }
      // Neighbours in the list never share a style until there are more homes than styles.
      const style = Math.max(0, homes.indexOf(place)) % HOME_STYLES.length;
      const picture = painted((/** @type {number} */ code) =>
        paintBuilding(place, { lit: code % 2 === 1, style, stock: (code >> 1) / 4 }),
      );
      const { canvas, panes, flue } = picture(0);
      const piece = Object.assign(this.stand("building", canvas, left + width / 2, base + 2, 0), {
        place,
        style,
        base: base - 1,
        lit: picture(1).canvas,
      });
      const depth = place.look === "ship" ? 0 : place.h * TILE - OVERHANG.top / 2;
      if (depth) this.shadows.fill(left, base - depth, width + 9, depth + 4, (i, j) =>
        i - width < j && i > j - depth ? SHADOW : -1,
      );
      for (const pane of panes) {
        const box = { ...pane, x: piece.x + pane.x, y: piece.y + pane.y };
        this.lights.push({
          x: box.x + (box.w >> 1),
          y: box.y + box.h + 3,
          radius: box.w > 5 ? 30 : 18,
          piece,
          pane: box,
        });
      }
      if (flue) this.flues.push({ x: piece.x + flue.x, y: piece.y + flue.y, piece, kind: place.kind });
      if (place.kind === "home") this.homes.set(place.slug, piece);
      if (place.kind === "market") {
        this.gauges.push(({ farm, residents }) => {
          const level = Math.ceil(clamp(farm.food / (MEALS_EACH_WHEN_FULL * residents.length || 1), 0, 1) * 4);
          Object.assign(piece, { level, image: picture(level * 2).canvas, lit: picture(level * 2 + 1).canvas });
        });
      }
    }
  }

  plant() {
    const groves = this.places.filter((place) => place.kind === "grove");
    this.map.forEach((row, y) =>
      [...row].forEach((tile, x) => {
        const roll = hash(x, y, 40),
          centre = x * TILE + 8,
          base = y * TILE + 14;
        if (tile === "T") {
          const edge = Math.min(x, y, row.length - 1 - x, this.map.length - 1 - y);
          const inGrove = groves.some((g) => x >= g.x - 1 && x <= g.x + g.w && y >= g.y - 1 && y <= g.y + g.h);
          let species = noise(x / 3, y / 3, 41) * 0.6 + hash(x, y, 44) * 0.4 > 0.46 + edge * 0.05 ? "pine" : "oak";
          if (inGrove) species = roll < 0.55 ? "cherry" : "apple";
          else if (edge > 1 && roll > 0.62) species = roll > 0.8 ? "maple" : "apple";
          const name = `${species}:${seedOf(`${x} ${y}`) % 3}`,
            frames = treeFrames(name),
            loose = edge < 2 ? 9 : 3;
          // The last row stands back, or its crowns would hide two rows of the town; the border is thinned so its crowns
          // read.
          const sunk = y === this.map.length - 1 ? 12 : 0;
          if (edge === 0 && (x + y) % 3 === 0) return;
          const piece = this.stand(
            name,
            frames[0],
            centre + Math.round((hash(x, y, 42) - 0.5) * loose),
            base + sunk + Math.round((roll - 0.5) * loose),
            16,
          );
          piece.frames = frames;
        } else if (tile === "f") {
          const joins =
            (this.tile(x - 1, y) === "f" ? 1 : 0) +
            (this.tile(x + 1, y) === "f" ? 2 : 0) +
            (this.tile(x, y - 1) === "f" ? 4 : 0);
          this.stand("fence", fence(joins), centre, base, joins & 3 ? 8 : 4).style = joins;
        } else if (tile === "," && !this.covered(x, y)) {
          const kind = y % CROP_KINDS,
            piece = this.stand("crop", crop(0), centre + 1, base - 2, 0);
          piece.base -= 2;
          this.gauges.push(({ farm }) => {
            const stage = clamp(Math.floor(farm.growth / 30 + roll * 0.7), 0, 3);
            piece.style = kind * 8 + stage * 2 + (farm.moisture < 4 + hash(x, y, 43) * 18 ? 1 : 0);
            piece.image = crop(piece.style);
          });
        }
      }),
    );
  }

  /** Show the state of the well, the farm and the homes. @param {Snapshot} snapshot */
  update(snapshot) {
    for (const gauge of this.gauges) gauge(snapshot);
    const sinceNoon = (snapshot.time / 3600 + 12) % 24;
    for (const [slug, piece] of this.homes) {
      const late = sinceNoon > 12 + (seedOf(slug) % 4) * 0.7 && sinceNoon < 17;
      piece.asleep =
        late && snapshot.residents.every(({ home, verb, indoors }) => home !== slug || (indoors && verb === "sleep"));
    }
  }

  /** Turn lamps and windows on or off. @param {number} dark */
  light(dark) {
    for (const { piece } of this.lights) piece.on = dark > LAMPS_ON && !piece.asleep;
  }

  /** Whether nothing is drawn within reach of a point. @param {number} x @param {number} y @param {number} reach */
  open(x, y, reach) {
    return !this.pieces.some(
      (piece) => x + reach > piece.x && x - reach < piece.right && y + 6 > piece.y && y - 6 < piece.bottom,
    );
  }

  /** Whether a building stands on a tile. @param {number} x @param {number} y */
  covered(x, y) {
    return this.solid.some((place) => x >= place.x && x < place.x + place.w && y >= place.y && y < place.y + place.h);
  }
}

/** @param {number} colour */
function shaded(colour) {
  return GRASS.includes(colour) ? mix(colour, LEAF[0], 0.36) : mix(colour, SHADOW, 0.26);
}

/** Changes only when the scenery has to be painted again. @param {Snapshot} snapshot */
export function layoutOf({ map, places }) {
  return JSON.stringify([map, places.map(({ slug, kind, x, y, w, h, door }) => [slug, kind, x, y, w, h, door])]);
}
