// What stands in the town but can come and go: loose objects, works, goods, the ballot box and the law.
import { footX, footY } from "./actor.js";
import { easel } from "./art/easel.js";
import { TILE, blankCanvas, contextOf, painted } from "./art/pix.js";
import { looseThing, thing } from "./art/things.js";
import { FINISHED, RUINED, piece, work } from "./art/works.js";

/**
 * @typedef {import("./types.js").Snapshot} Snapshot
 * @typedef {object} Fixture
 * @property {string} key
 * @property {"object" | "project" | "good" | "ballot" | "law"} kind
 * @property {any} about its part of the snapshot
 * @property {number} x
 * @property {number} y where it meets the ground
 * @property {HTMLCanvasElement[]} frames
 */

const DAY = 86400;
const SEARCH_TILES = 7;
/** Half the width that a fixture needs, in art pixels. A doorway, where residents gather, counts as a small one. */
const REACH = { large: 17, small: 9 };
/** The ballot box stays this long after the count, in simulated seconds. */
const AFTER_COUNT = 3600;

const onStall = painted((/** @type {string} */ words) => {
  const [stall, ware] = [piece("mat"), thing(words)];
  const canvas = blankCanvas(stall.width, stall.height);
  contextOf(canvas).drawImage(stall, 0, 0);
  contextOf(canvas).drawImage(ware, (stall.width - ware.width) >> 1, stall.height - 3 - ware.height);
  return canvas;
});

/** The words that choose a sprite. @param {{slug: string, name: string}} named */
export const wordsOf = ({ slug, name }) => `${slug} ${name}`.toLowerCase();

/** @param {import("./types.js").Project} project */
export function stageOf({ status, percent, repair }) {
  if (status === "finished") return FINISHED;
  if (status === "worn" || status === "abandoned") return RUINED;
  return Math.min(3, repair ? 2 + Math.floor(percent / 50) : Math.ceil(percent / 30));
}

export class Fixtures {
  /** @param {import("./scenery.js").Scenery} scenery */
  constructor(scenery) {
    this.scenery = scenery;
    /** Back to front. @type {Fixture[]} */
    this.all = [];
    /** Those that a story put there. @type {Fixture[]} */
    this.storied = [];
    this.countedAt = -Infinity;
    this.spots = painted((/** @type {number} */ reach) => painted((/** @type {string} */ slug) => this.survey(slug, reach)));
  }

  /** Clear ground near a place's door, the nearest first. The same for every viewer. @param {string} slug @param {number} reach */
  survey(slug, reach) {
    const { scenery } = this;
    const door = scenery.places.find((place) => place.slug === slug)?.door;
    if (!door) return [];
    const found = [];
    for (let y = door[1] - SEARCH_TILES; y <= door[1] + SEARCH_TILES; y++) {
      for (let x = door[0] - SEARCH_TILES; x <= door[0] + SEARCH_TILES; x++) {
        const spot = { x: footX(x), y: footY(y) };
        const ground = (reach > TILE ? [-1, 0, 1] : [0]).every((dx) => (dx ? ".*#=" : ".*#").includes(scenery.tile(x + dx, y)) && !scenery.covered(x + dx, y));
        const clear = ground && scenery.open(spot.x, spot.y - 5, reach - 5);
        const doorway = scenery.places.some((place) => Math.hypot(place.door[0] - x, place.door[1] - y) * TILE < reach + REACH.small + 4);
        if (clear && !doorway) found.push({ ...spot, far: Math.hypot(x - door[0], (y - door[1]) * 1.3) });
      }
    }
    // A place with no room around it gets them in a row before its door.
    const row = [2, -2, 4, -4].map((dx) => ({ x: footX(door[0] + dx), y: footY(door[1]) }));
    return [...found.sort((a, b) => a.far - b.far), ...row];
  }

  /** @param {Snapshot} snapshot @param {import("./types.js").Thing[]} loose */
  update({ time, office, projects = [], goods = [] }, loose) {
    /** @type {Fixture[]} */
    const all = loose.map((about) => ({ key: `object:${about.id}`, kind: "object", about, x: footX(about.x) + 3, y: footY(about.y), frames: [about.picture ? easel(about.picture) : looseThing(about.type)] }));
    const storied = [];
    const stand = (/** @type {Fixture["kind"]} */ kind, /** @type {any} */ about, /** @type {string} */ place, /** @type {HTMLCanvasElement[]} */ frames) => {
      const reachOf = (/** @type {Fixture["kind"]} */ sort) => (sort === "good" ? REACH.small : REACH.large);
      const spots = this.spots(reachOf(kind))(place);
      const spot = spots.find(({ x, y }) => storied.every((other) => Math.hypot(other.x - x, other.y - y) >= reachOf(kind) + reachOf(other.kind))) ?? spots[0];
      if (spot) storied.push({ key: `${kind}:${about.slug ?? ""}`, kind, about, x: spot.x, y: spot.y, frames });
    };
    // The longest lasting choose their ground first, so that nothing shifts when a good comes or goes.
    for (const project of projects) if (project.lead) stand("project", project, project.place, work(wordsOf(project))(stageOf(project)));
    const counting = office?.election && Math.floor(office.election.count / DAY) === Math.floor(time / DAY);
    if (counting || (office && time >= this.countedAt && time < this.countedAt + AFTER_COUNT)) stand("ballot", office, office.place, [piece("ballot")]);
    const board = office?.law && all.find(({ about }) => about.type.includes("notice") && !about.picture);
    if (board) storied.push(Object.assign(board, { key: "law:", kind: "law", about: office, frames: [piece("law")] }));
    else if (office?.law) stand("law", office, office.place, [piece("law")]);
    for (const good of goods) {
      if (good.hidden || !good.holder) stand("good", good, good.at, [(good.for_sale ? onStall : thing)(wordsOf(good))]);
    }
    this.storied = storied;
    this.all = [...new Set([...all, ...storied])].sort((a, b) => a.y - b.y);
  }
}
