// The flat camera with a side to look from. It aims at a point of the ground, where `scale` holds as it does on the flat picture.
import { footX, footY } from "../actor.js";
import { clamp, seedOf } from "../art/noise.js";
import { TILE } from "../art/pix.js";
import { Camera, GLIDE_MS, RISE } from "../camera.js";
import { Homes } from "./homes.js";
import { PerspectiveCamera, Vector3 } from "./three.js";

/** @typedef {import("../types.js").Spot} Spot @typedef {import("../actor.js").Actor} Actor */

/** For each kind of shot: how far it looks down, in radians, and its focal length in picture widths. */
const SHOTS = {
  whole: { pitch: 0.68, lens: 2.1 },
  scene: { pitch: 0.46, lens: 1.7 },
  room: { pitch: 0.72, lens: 1.7 },
  shoulder: { pitch: 0.32, lens: 0.9 },
};
const WHOLE_YAW = -0.36;
const PITCH = { least: 0.16, clearing: 0.8, most: 1.4 };
/** A usual ridge: how high it is, and how far behind its wall. */
const ROOF = { height: 66, setBack: 20 };
/** The director keeps to the south, where the doors and signs are. */
const SIDES = [-0.4, 0.4, -0.15, 0.15, -0.8, 0.8];
/** How far round from straight behind someone the camera stands. */
const SHOULDER = { walking: 0.3, talking: 1 };
const SWING_MS = 1500;
const RADIANS_A_PIXEL = 0.006;
/** A shot of the whole town overshoots the picture by this much at the corners, which are trees. A phone needs the room. */
const OVERSCAN = { wide: 1.08, narrow: 1.27, narrowBelow: 560 };

/** The shortest turn from one angle to another. @param {number} from @param {number} to */
export const turning = (from, to) => Math.atan2(Math.sin(to - from), Math.cos(to - from));

export class Orbit extends Camera {
  eye = new PerspectiveCamera();
  homes = new Homes();
  crown = 2;
  /** The yaw is 0 from the south, and grows towards the east. `lift` is the height aimed at. */
  now = { yaw: WHOLE_YAW, lift: 0, ...SHOTS.whole };
  to = { ...this.now };
  /** The viewer has chosen the side, and keeps it until they ask for another shot. */
  turned = false;
  shoulder = false;
  /** From the lens to what it aims at. */
  distance = 1;
  /** Who is in shot. @type {Actor[]} */
  subjects = [];
  #point = new Vector3();

  /** The focal length in device pixels. @param {number} lens */
  #focal(lens) {
    return lens * Math.sqrt(this.width * this.height);
  }

  get widest() {
    const { yaw, pitch, lens } = this.to,
      focal = this.#focal(lens),
      overscan = this.width / this.ratio < OVERSCAN.narrowBelow ? OVERSCAN.narrow : OVERSCAN.wide;
    let distance = 1;
    for (const [x, z] of [[1, 1], [1, -1], [-1, 1], [-1, -1]]) {
      const { right, near } = this.#turned((x * this.town.width) / 2, (z * this.town.height) / 2, yaw),
        down = near * Math.sin(pitch) + this.#sunk * Math.cos(pitch);
      const room = Math.max((2 * Math.abs(right)) / this.clearWidth, (2 * Math.abs(down) + 60) / this.clearHeight);
      distance = Math.max(distance, near * Math.cos(pitch) + (room * focal) / overscan);
    }
    return focal / distance;
  }

  /** The near edge of the town looks larger than the far one, so a shot of all of it aims below the ground. */
  get #sunk() {
    return -this.town.height / 11;
  }

  get distant() {
    return this.widest * (this.width > this.height ? 1 : 1.7);
  }

  get close() {
    return Math.max(2.6 * this.ratio, Math.sqrt(this.clearWidth * this.clearHeight) / 185) * (this.shoulder ? 1.3 : 1);
  }

  /** An offset on the ground, as lengths to the camera's right and towards it. @param {number} x @param {number} z @param {number} yaw */
  #turned(x, z, yaw) {
    return { right: x * Math.cos(yaw) - z * Math.sin(yaw), near: x * Math.sin(yaw) + z * Math.cos(yaw) };
  }

  /** @param {number} width @param {number} height */
  fitting(width, height) {
    return Math.max(this.widest, Math.min(this.close, this.clearWidth / width, this.clearHeight / height));
  }

  /** @param {Actor} actor */
  spotOf(actor) {
    return this.homes.spotOf(actor, this.town) ?? { x: actor.x, y: actor.y, rise: RISE.body };
  }

  /** @param {Spot[]} spots @param {number} headroom */
  span(spots, headroom) {
    const { yaw, pitch } = this.to,
      seen = spots.map(({ x, y }) => this.#turned(x, y, yaw));
    const [[left, right], [far, near]] = ["right", "near"].map((axis) => [Math.min, Math.max].map((end) => end(...seen.map((each) => each[axis]))));
    const middle = this.#turned((left + right) / 2, (far + near) / 2, -yaw);
    this.to.lift = RISE.body + headroom;
    return { x: middle.right, y: middle.near, width: right - left, height: (near - far) * Math.sin(pitch) };
  }

  /** @param {Actor[]} subjects @param {{shoulder?: boolean, fresh?: boolean, asked?: boolean, round?: number}} shot */
  angle(subjects, { shoulder = false, fresh = false, asked = false, round = 0 }) {
    const [lead] = subjects,
      indoors = lead?.presence === 0,
      { to } = this;
    Object.assign(this, { subjects, shoulder: shoulder && !indoors, turned: this.turned && !asked });
    const { pitch, lens } = SHOTS[!lead ? "whole" : indoors ? "room" : shoulder ? "shoulder" : "scene"];
    Object.assign(to, { lens }, lead ? {} : { lift: 0 });
    if (this.turned) return;
    if (!lead || indoors) {
      Object.assign(to, { yaw: WHOLE_YAW + round, pitch });
      return;
    }
    if (this.still && !fresh) return;
    const ahead = this.shoulder && aheadOf(lead);
    if (ahead) to.yaw = Math.atan2(lead.x - ahead.x, lead.y - ahead.y) + SHOULDER[lead.path.length ? "walking" : "talking"];
    else if (fresh) to.yaw = this.#clearestSide(subjects);
    to.pitch = clamp(this.#overRoofs(lead, to.yaw), pitch, PITCH.clearing);
  }

  /** The ground between someone and a camera, step by step. @param {Actor} actor @param {number} yaw */
  #sightLine({ x, y }, yaw) {
    const scenery = /** @type {import("../scenery.js").Scenery} */ (this.town);
    return Array.from({ length: 14 }, (_, n) => 12 + n * 8).map((way) => {
      const [i, j] = [x + Math.sin(yaw) * way, y + Math.cos(yaw) * way].map((length) => Math.floor(length / TILE));
      return { way, built: scenery.covered(i, j), wooded: scenery.map[j]?.[i] === "T" };
    });
  }

  /** The pitch that sees someone over any roof in between. @param {Actor} actor @param {number} yaw */
  #overRoofs(actor, yaw) {
    const wall = this.#sightLine(actor, yaw).find(({ built }) => built);
    return wall ? Math.atan2(ROOF.height, wall.way + ROOF.setBack) : 0;
  }

  /** The side from which no wall or tree hides these, nor they each other. @param {Actor[]} subjects */
  #clearestSide(subjects) {
    const [lead, other] = subjects;
    const cost = (/** @type {number} */ yaw, /** @type {number} */ n) => {
      const hidden = subjects.flatMap((actor) => this.#sightLine(actor, yaw)).filter(({ built, wooded }) => built || wooded);
      // Other things being equal, the order decides, and each resident has a better side.
      const sum = hidden.reduce((all, { way }) => all + 25 / way, (n >> 1) * 0.2 + ((seedOf(lead.slug) + n) % 2) * 0.1);
      return sum + (other ? Math.max(0, 1 - Math.abs(this.#turned(other.x - lead.x, other.y - lead.y, yaw).right) / 13) * 3 : 0);
    };
    const costs = SIDES.map(cost);
    return SIDES[costs.indexOf(Math.min(...costs))];
  }

  /** @param {number} dx @param {number} dy CSS pixels that the viewer dragged */
  turn(dx, dy) {
    const { now, to } = this;
    this.turned = true;
    to.yaw = now.yaw -= dx * RADIANS_A_PIXEL;
    to.pitch = now.pitch = clamp(now.pitch + dy * RADIANS_A_PIXEL, PITCH.least, PITCH.most);
  }

  /** The wider the shot, the nearer it keeps to the middle of the town. @param {number} x @param {number} y @param {number} scale */
  aim(x, y, scale) {
    const { width, height } = this.town,
      inset = Math.min(1, this.widest / scale) ** 4 / 2;
    Object.assign(this, { toScale: scale, toX: clamp(x, width * inset, width * (1 - inset)), toY: clamp(y, height * inset, height * (1 - inset)) });
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    const { right, near } = this.#turned(dx, dy / Math.sin(this.now.pitch), -this.now.yaw);
    this.subjects = [];
    super.pan(right, near);
  }

  /** @param {number} factor */
  stepped(factor) {
    return this.limited(this.toScale * factor);
  }

  /** @param {number} scale @param {number} cssX @param {number} cssY */
  zoomAt(scale, cssX, cssY) {
    const { position } = this.eye,
      ray = this.#point.set((2 * cssX * this.ratio) / this.width - 1, 1 - (2 * cssY * this.ratio) / this.height, 0.5).unproject(this.eye).sub(position);
    // Over the sky there is nothing to zoom towards.
    const way = ray.y < 0 ? (this.now.lift - position.y) / ray.y : 0,
      [x, y] = way ? [position.x + ray.x * way, position.z + ray.z * way] : [this.x, this.y],
      kept = this.scale / scale;
    this.aim(x + (this.x - x) * kept, y + (this.y - y) * kept, scale);
  }

  cut() {
    Object.assign(this.now, this.to);
    super.cut();
  }

  /** @param {number} elapsed */
  advance(elapsed) {
    const { now, to } = this,
      share = (/** @type {number} */ ms) => (this.still ? 1 : 1 - Math.exp(-elapsed / ms));
    now.yaw += turning(now.yaw, to.yaw) * share(this.shoulder ? SWING_MS : 2 * GLIDE_MS);
    now.pitch += (to.pitch - now.pitch) * share(this.subjects.length ? SWING_MS / 2 : GLIDE_MS);
    for (const name of ["lens", "lift"]) now[name] += (to[name] - now[name]) * share(GLIDE_MS);
    super.advance(elapsed);
  }

  place() {
    const { eye, width, height, insets, ratio } = this,
      { yaw, pitch, lens, lift } = this.now,
      focal = this.#focal(lens),
      distance = (this.distance = focal / this.scale);
    eye.position.setFromSphericalCoords(distance, Math.PI / 2 - pitch, yaw).add(this.#point.set(this.x, lift + this.#sunk * Math.min(1, this.widest / this.scale) ** 4, this.y));
    eye.lookAt(this.#point);
    eye.fov = (Math.atan(height / 2 / focal) * 360) / Math.PI;
    Object.assign(eye, { near: distance / 8, far: distance + 2 * Math.hypot(this.town.width, this.town.height) });
    eye.setViewOffset(width, height, ((insets.right - insets.left) * ratio) / 2, ((insets.bottom - insets.top) * ratio) / 2, width, height);
    eye.updateMatrixWorld();
    this.homes.open(this);
  }

  /** The scale is 0 for what is behind the camera. @param {Spot} spot */
  project({ x, y, rise }) {
    const point = this.#point.set(x, rise, y).applyMatrix4(this.eye.matrixWorldInverse),
      depth = -point.z;
    if (depth < this.eye.near) return { x: -1, y: -1, scale: 0 };
    point.applyMatrix4(this.eye.projectionMatrix);
    return { x: ((point.x + 1) * this.width) / 2, y: ((1 - point.y) * this.height) / 2, scale: this.#focal(this.now.lens) / depth };
  }
}

/** Where someone is going, or whom they talk to. The last step of a walk says little of its direction. @param {Actor} actor */
function aheadOf({ x, y, path, attending, resident }) {
  if (!path.length) return resident.partner && !resident.walking && attending;
  const goal = { x: footX(path.at(-1)[0]), y: footY(path.at(-1)[1]) };
  return Math.hypot(goal.x - x, goal.y - y) > TILE * 0.7 && goal;
}
