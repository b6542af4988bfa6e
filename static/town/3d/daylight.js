// The sun by day and the moon by night: where it stands, its colour, and the stretch of town in which it casts shadows.
import { clamp } from "../art/noise.js";
import { DirectionalLight, Vector3 } from "./three.js";

/** The hours at which the sun rises and sets. The moon has the rest. */
const [SUNRISE, SUNSET] = [5.4, 19.9];
/** It moves by this much of an hour at a time, since shadows that creep would flicker at their edges. */
const STEP = 1 / 12;
const REACH = { least: 192, most: 768, step: 96 };
const DEPTH = 1400;
/** While nothing moves, shadows are drawn again only once in this many frames, to follow poses. */
const RESTING = 10;

/** @param {number} colour */
const channels = (colour) => [colour >> 16, (colour >> 8) & 255, colour & 255].map((channel) => channel / 255);

export class Daylight {
  light = new DirectionalLight();
  #middle = new Vector3();
  #drawn = { state: "", frames: 0 };

  /** @param {import("./materials.js").Materials["shared"]} shared @param {number} side of the shadow map, in texels */
  constructor(shared, side) {
    this.shared = shared;
    this.light.castShadow = true;
    this.light.shadow.autoUpdate = false;
    this.light.shadow.mapSize.set(side, side);
  }

  /** @param {import("../sky.js").Sky} sky @param {import("./orbit.js").Orbit} camera @param {string} casters changes when anything that casts a shadow has moved */
  update(sky, camera, casters) {
    const { ambient, sunlight, sunward } = this.shared,
      sinceRise = (Math.round(sky.hour / STEP) * STEP - SUNRISE + 24) % 24,
      dayLength = SUNSET - SUNRISE,
      day = sinceRise < dayLength,
      way = day ? sinceRise / dayLength : (sinceRise - dayLength) / (24 - dayLength),
      height = Math.sin(way * Math.PI);
    // It keeps south of east and west, so that the fronts of the houses always catch some of it.
    sunward.value.setFromSphericalCoords(1, Math.PI / 2 - 0.3 - height * 0.48, (0.5 - way) * 2.5);
    const strength = clamp(height * 7, 0, 1) * (1 - sky.rain * 0.8) * (1 - Math.max(0, sky.cloud - 0.5) * 0.7),
      low = day ? (1 - height) ** 2 : 0,
      [red, green, blue] = channels(sky.light),
      direct = strength * (day ? 1 : 0.8);
    ambient.value.set(red * (0.92 - direct * 0.3), green * (0.92 - direct * 0.27), blue * (0.94 - direct * 0.14));
    ambient.value.addScalar(sky.dark * 0.07);
    if (day) sunlight.value.set(0.46 + low * 0.3, 0.41 + low * 0.03, 0.2 - low * 0.12).multiplyScalar(strength);
    else sunlight.value.set(0.17, 0.21, 0.22).multiplyScalar(strength);
    this.#cover(camera);
    const state = [casters, this.light.shadow.camera.right, ...this.light.position].join();
    if (state === this.#drawn.state && ++this.#drawn.frames < RESTING) return;
    this.#drawn = { state, frames: 0 };
    this.light.shadow.needsUpdate = true;
  }

  /** Fit the shadow map to what is in shot, moving it by whole texels. @param {import("./orbit.js").Orbit} camera */
  #cover({ town, x, y, width, height, scale, now }) {
    const { light } = this,
      { camera: box, mapSize } = light.shadow,
      whole = Math.hypot(town.width, town.height) / 2 + 24,
      seen = Math.hypot(width, height / Math.sin(now.pitch)) / scale / 1.4,
      reach = Math.min(whole, clamp(Math.ceil(seen / REACH.step) * REACH.step, REACH.least, seen > whole / 2 ? Infinity : REACH.most)),
      texel = (2 * reach) / mapSize.x;
    // Most of what a low camera sees lies beyond what it aims at.
    if (reach === whole) this.#middle.set(town.width / 2, 0, town.height / 2);
    else this.#middle.set(x - Math.sin(now.yaw) * reach * 0.45, 0, y - Math.cos(now.yaw) * reach * 0.45);
    box.position.copy(this.shared.sunward.value);
    box.lookAt(0, 0, 0);
    this.#middle.applyQuaternion(box.quaternion.clone().invert()).divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(box.quaternion);
    light.target.position.copy(this.#middle);
    light.target.updateMatrixWorld();
    light.position.copy(this.#middle).addScaledVector(this.shared.sunward.value, reach + DEPTH / 2);
    Object.assign(box, { left: -reach, right: reach, top: reach, bottom: -reach, near: 1, far: 2 * reach + DEPTH }).updateProjectionMatrix();
    Object.assign(light.shadow, { normalBias: texel * 1.6, bias: -(0.3 + texel) / box.far });
  }
}
