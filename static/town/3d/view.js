// The town as a model on a table. The page and the episodes reach it through open.js.
import { contextOf } from "../art/pix.js";
import { Air } from "./air.js";
import { Blocks } from "./blocks.js";
import { Cast } from "./cast.js";
import { Daylight } from "./daylight.js";
import { Easels } from "./easels.js";
import { putFixtures } from "./fixtures.js";
import { paintHeavens } from "./heavens.js";
import { Lamplight } from "./lamplight.js";
import { Materials } from "./materials.js";
import { haloModel } from "./models/things.js";
import { Movables } from "./movables.js";
import { Orbit } from "./orbit.js";
import { Resolution } from "./resolution.js";
import { drawOverhead } from "./signs.js";
import { Terrain } from "./terrain.js";
import { Scene, WebGLRenderer } from "./three.js";

/** The radius that is kept clear before a subject. */
const PEEPHOLE = 21;

class Renderer {
  world = new Scene();
  materials = new Materials();
  movables = new Movables(this.materials);
  cast = new Cast(this.movables);
  easels = new Easels(this.movables);
  air = new Air();
  /** What is built for one map. @type {{scenery: object, terrain: Terrain, blocks: Blocks, lamplight: Lamplight} | null} */
  built = null;
  resolution = new Resolution();
  #last = -Infinity;

  /** @param {HTMLCanvasElement} canvas @param {WebGL2RenderingContext} context @param {boolean} live */
  constructor(canvas, context, live) {
    this.live = live;
    this.screen = contextOf(canvas, { alpha: false });
    this.gl = new WebGLRenderer({ canvas: context.canvas, context });
    this.gl.setClearColor(0, 0);
    this.gl.shadowMap.enabled = true;
    // Otherwise the town would just be missing, with nothing said.
    this.gl.debug.onShaderError = (gl, program, ...shaders) => {
      throw new Error([gl.getProgramInfoLog(program), ...shaders.map((shader) => gl.getShaderInfoLog(shader))].join(" "));
    };
    this.daylight = new Daylight(this.materials.shared, live ? 2048 : 1024);
    this.world.add(this.daylight.light, this.movables.group, this.air.mesh);
  }

  /** @param {import("../renderer.js").Scene} scene @param {Orbit} camera @param {number} clock @param {number} now */
  draw(scene, camera, clock, now) {
    const { gl, screen, movables } = this,
      { sky } = scene,
      elapsed = now - this.#last;
    this.#last = now;
    if (this.live) this.resolution.pace(elapsed);
    const [width, height] = this.resolution.of(camera);
    if (gl.domElement.width !== width || gl.domElement.height !== height) gl.setSize(width, height, false);
    const { terrain, blocks, lamplight } = this.#build(scene.scenery);
    terrain.update(scene);
    blocks.update(camera);
    this.cast.update(scene, camera, clock, elapsed);
    putFixtures(movables, scene, clock);
    this.easels.update(scene.fixtures.all.filter(({ about }) => about.picture));
    for (const { x, y, haloUntil, presence } of scene.troupe.actors) {
      if (presence && now < haloUntil) movables.put("halo", haloModel, [x, 0.4, y]).scale.setScalar(1 + (Math.floor(clock / 180) % 3) * 0.16);
    }
    movables.finish();
    this.air.update(scene, camera, blocks.flues, clock);
    this.daylight.update(sky, camera, scene.troupe.actors.map(({ x, y, presence }) => [x, y, presence]) + camera.homes.opened);
    if (sky.dark > 0.05) lamplight.paint(scene, camera.homes.opened, now);
    this.#share(sky, camera, clock);
    gl.render(this.world, camera.eye);

    // The page keeps one canvas, so that gestures, clips and episodes need not know which view is on.
    screen.imageSmoothingEnabled = false;
    paintHeavens(screen, sky, camera, clock);
    screen.imageSmoothingEnabled = width !== camera.width;
    screen.drawImage(gl.domElement, 0, 0, camera.width, camera.height);
    screen.imageSmoothingEnabled = false;
    drawOverhead(screen, scene, camera, this.cast.headings, clock, now);
  }

  /** @param {import("../scenery.js").Scenery} scenery */
  #build(scenery) {
    if (this.built?.scenery === scenery) return this.built;
    const { materials, world, built: old } = this;
    if (old) {
      world.remove(old.terrain.group, old.blocks.group);
      for (const part of [old.terrain, old.blocks, old.lamplight]) part.dispose();
    }
    const built = { scenery, terrain: new Terrain(scenery, materials), blocks: new Blocks(scenery, materials), lamplight: new Lamplight(scenery) };
    world.add(built.terrain.group, built.blocks.group);
    materials.shared.lamps.value = built.lamplight.texture;
    materials.shared.townSize.value.set(scenery.width, scenery.height);
    return (this.built = built);
  }

  /** Tell the shaders. @param {import("../sky.js").Sky} sky @param {Orbit} camera @param {number} clock */
  #share(sky, camera, clock) {
    const { shared } = this.materials,
      outdoors = camera.subjects.filter(({ presence }) => presence > 0);
    // A shader's numbers are short, so its clock starts again every hour.
    shared.seconds.value = (clock / 1000) % 3600;
    for (const name of ["wind", "rain", "cloud", "drift", "dark"]) shared[name].value = sky[name];
    shared.peepholes.value.forEach((hole, n) => hole.set(outdoors[n]?.x ?? 0, 14, outdoors[n]?.y ?? 0, outdoors[n] ? PEEPHOLE : 0));
    this.materials.refresh();
  }
}

/**
 * @param {HTMLCanvasElement} canvas where the picture goes
 * @param {WebGL2RenderingContext} context of a canvas that is on no page
 * @param {import("../troupe.js").Troupe} troupe
 * @param {{still: boolean, live: boolean}} how reduced motion; and whether frames are due in real time
 */
export function createView(canvas, context, troupe, { still, live }) {
  const camera = new Orbit(still);
  camera.homes.troupe = troupe;
  return { camera, renderer: new Renderer(canvas, context, live) };
}
