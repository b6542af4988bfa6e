// Models that come, go and move. Each frame says where all of them are, and those left unused for a while are freed.
import { Group } from "./three.js";

/** In frames. Long enough to keep a resident's poses from one round of them to the next. */
const KEPT = 1800;

export class Movables {
  group = Object.assign(new Group(), { renderOrder: -1 });
  #frame = 0;
  #used = 0;
  /** @type {Map<string, {geometry: import("./three.js").BufferGeometry, last: number}>} */
  #models = new Map();

  /** @param {import("./materials.js").Materials} materials */
  constructor(materials) {
    this.materials = materials;
  }

  /**
   * Show a model in this frame.
   * @param {string} key the same for models that are alike
   * @param {() => Pick<import("./shape.js").Shape, "geometry">} build
   * @param {number[]} at
   * @param {number} [turn]
   */
  put(key, build, [x, y, z], turn = 0, material = this.materials.resident) {
    if (!this.#models.has(key)) this.#models.set(key, { geometry: build().geometry(), last: 0 });
    const { geometry } = Object.assign(this.#models.get(key), { last: this.#frame });
    if (this.#used === this.group.children.length) this.group.add(this.materials.mesh());
    const mesh = Object.assign(this.group.children[this.#used++], { geometry, material, visible: true, castShadow: true });
    mesh.position.set(x, y, z);
    mesh.rotation.set(0, turn, 0);
    mesh.scale.setScalar(1);
    return mesh;
  }

  /** Hide whatever was not put in this frame. */
  finish() {
    for (const mesh of this.group.children.slice(this.#used)) mesh.visible = false;
    this.#used = 0;
    if (++this.#frame % KEPT) return;
    for (const [key, { geometry, last }] of this.#models) {
      if (this.#frame - last < KEPT) continue;
      geometry.dispose();
      this.#models.delete(key);
    }
  }
}
