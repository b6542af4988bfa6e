// What floats and falls: rain, smoke, leaves, butterflies, fireflies and the haze round a lamp. All are small cards that
// face the camera, drawn in one call.
import { hash } from "../art/noise.js";
import { KEY } from "../art/palette.js";
import { LAMP_HEIGHT } from "./models/props.js";
import { BufferAttribute, DynamicDrawUsage, InstancedBufferGeometry, InstancedInterleavedBuffer, InterleavedBufferAttribute, Mesh, ShaderMaterial } from "./three.js";

const [SQUARE, DISC, HAZE, STREAK] = [0, 1, 2, 3];
const [MOST, STRIDE] = [2048, 10];
const DROPS = 1100;
const RAIN_HEIGHT = 130;

const VERTEX = `
attribute vec3 place, form;
attribute vec4 colour;
uniform float focus;
varying vec3 vCorner;
varying vec4 vColour;
void main() {
  bool streak = form.z == ${STREAK}.0;
  vec4 seen = viewMatrix * vec4(place + (streak ? vec3(-0.25, 1.0, 0.0) * position.y * form.y : vec3(0.0)), 1.0);
  seen.xy += position.xy * vec2(form.x, streak ? 0.0 : form.y);
  // Haze comes forward, or the lamp's own post would cut it.
  if (form.z == ${HAZE}.0) seen.xyz -= normalize(seen.xyz) * 8.0;
  vCorner = vec3(position.xy * 2.0, form.z);
  // What is right before the lens would blot out the picture.
  vColour = vec4(colour.rgb, colour.a * smoothstep(0.45, 0.8, -seen.z / focus));
  gl_Position = projectionMatrix * seen;
}`;
const FRAGMENT = `
varying vec3 vCorner;
varying vec4 vColour;
void main() {
  bool haze = abs(vCorner.z - ${HAZE}.0) < 0.5;
  float alpha = vColour.a;
  if (haze) alpha *= pow(max(0.0, 1.0 - length(vCorner.xy)), 2.0);
  else if (abs(vCorner.z - ${DISC}.0) < 0.5) alpha *= step(length((floor(vCorner.xy * 4.0) + 0.5) / 4.0), 1.0);
  gl_FragColor = vec4(vColour.rgb * alpha, haze ? alpha * 0.3 : alpha);
}`;

/** @param {number} value @param {number} from @param {number} span */
const wrapped = (value, from, span) => from + ((((value - from) % span) + span) % span);

export class Air {
  #buffer = new InstancedInterleavedBuffer(new Float32Array(MOST * STRIDE), STRIDE).setUsage(DynamicDrawUsage);
  #count = 0;

  constructor() {
    const geometry = new InstancedBufferGeometry().setIndex([0, 1, 2, 0, 2, 3]);
    geometry.setAttribute("position", new BufferAttribute(new Float32Array([-0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, 0.5, 0, -0.5, 0.5, 0]), 3));
    for (const [name, size, from] of [["place", 3, 0], ["form", 3, 3], ["colour", 4, 6]]) {
      geometry.setAttribute(name, new InterleavedBufferAttribute(this.#buffer, size, from));
    }
    const uniforms = { focus: { value: 1 } };
    const material = new ShaderMaterial({ vertexShader: VERTEX, fragmentShader: FRAGMENT, uniforms, transparent: true, depthWrite: false, premultipliedAlpha: true });
    this.mesh = Object.assign(new Mesh(geometry, material), { frustumCulled: false });
  }

  /** @param {number} form @param {number[]} place @param {number} width @param {number} height @param {number} colour @param {number} alpha */
  #add(form, [x, y, z], width, height, colour, alpha) {
    if (this.#count === MOST) return;
    const [red, green, blue] = [colour >> 16, (colour >> 8) & 255, colour & 255];
    this.#buffer.array.set([x, y, z, width, height, form, red / 255, green / 255, blue / 255, alpha], this.#count++ * STRIDE);
  }

  /**
   * @param {import("../renderer.js").Scene} scene
   * @param {import("./orbit.js").Orbit} camera
   * @param {import("./blocks.js").Blocks["flues"]} flues
   * @param {number} clock
   */
  update({ sky, scenery, ambience }, camera, flues, clock) {
    this.#count = 0;
    for (const { piece } of ambience.smoking(sky)) {
      if (flues.has(piece) && piece.place.slug !== camera.homes.opened) this.#smoke(flues.get(piece), sky, clock);
    }
    for (const { x, y, rise, open, colour } of ambience.butterflies(sky, clock)) this.#add(SQUARE, [x, rise, y], 1.5 + open * 2, 2, colour, 1);
    for (const { x, y, rise, blink } of ambience.fireflies(sky, clock)) {
      this.#add(HAZE, [x, rise, y], 9, 9, 0xe6ff8c, blink * 0.6);
      this.#add(SQUARE, [x, rise, y], 1, 1, 0xe6ff8c, blink);
    }
    for (const { x, piece } of scenery.lights) {
      if (piece.on && piece.name === "lamp") this.#add(HAZE, [x, LAMP_HEIGHT, piece.base - 2], 34, 34, 0xffc060, sky.dark * 0.75);
    }
    this.#weather(sky, scenery, camera, clock);
    this.mesh.geometry.instanceCount = this.#count;
    this.mesh.material.uniforms.focus.value = camera.distance;
    this.#buffer.needsUpdate = true;
  }

  /** @param {number[]} flue @param {import("../sky.js").Sky} sky @param {number} clock */
  #smoke([x, y, z], { wind, light }, clock) {
    for (let n = 0; n < 5; n++) {
      const age = (clock / 4200 + n / 5 + x * 0.13) % 1,
        size = 4 + age * 8;
      const place = [x + age * age * (9 + wind * 36) + Math.sin(age * 7 + x) * 1.5, y + 2 + age * (32 - wind * 14), z];
      this.#add(DISC, place, size, size, light, Math.min(age * 8, 1 - age) * 0.75);
    }
  }

  /** Only as much of it as the shot can see. @param {import("../sky.js").Sky} sky @param {import("../scenery.js").Scenery} scenery @param {import("./orbit.js").Orbit} camera @param {number} clock */
  #weather({ rain, wind, dark }, { width, height }, camera, clock) {
    const reach = 2 ** Math.round(Math.log2((Math.max(camera.width, camera.height) / camera.scale) * 1.2)),
      [wide, deep] = [Math.min(reach, width), Math.min(reach, height)],
      left = Math.max(0, Math.min(width - wide, camera.x - wide / 2)),
      top = Math.max(0, Math.min(height - deep, camera.y - deep / 2));
    const thickness = Math.max(0.4, (1.1 * camera.ratio) / camera.scale);
    for (let n = 0; n < DROPS * rain - 1; n++) {
      const y = wrapped(hash(n, 3) * RAIN_HEIGHT - clock * (0.2 + hash(n, 4) * 0.08), 0, RAIN_HEIGHT);
      const place = [wrapped(hash(n, 1) * wide - y * 0.25, left, wide), y, wrapped(hash(n, 2) * deep, top, deep)];
      this.#add(STREAK, place, thickness, n % 3 ? 9 : 14, 0xcfe2fa, (n % 3 ? 0.34 : 0.55) * (1 - dark * 0.35));
    }
    for (let n = 0; n < 70 && clock && wind > 0.5; n++) {
      const x = wrapped(hash(n, 1) * wide + clock * (0.07 + hash(n, 2) * 0.06), left, wide);
      const place = [x, 8 + hash(n, 4) * 50 + Math.sin(clock / 260 + n) * 4, wrapped(hash(n, 3) * deep, top, deep)];
      this.#add(SQUARE, place, 2.5, 1.6, [KEY.Y, KEY.o, KEY.P][n % 3], (wind * 2 - 1) * (1 - dark * 0.6));
    }
  }
}
