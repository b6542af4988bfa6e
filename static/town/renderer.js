// Draws a frame at the art's own size, lights it, and enlarges it onto the page's canvas in one copy.
import { FIGURE } from "./art/figure.js";
import { blankCanvas, contextOf } from "./art/pix.js";
import { emote } from "./art/things.js";
import { cover } from "./backdrop.js";
import { Lighting } from "./lighting.js";
import { drawBadge, drawBody, drawHalo, drawShadow, drawSigns } from "./players.js";

/**
 * @typedef {object} Scene
 * @property {import("./scenery.js").Scenery} scenery
 * @property {import("./backdrop.js").Backdrop} backdrop
 * @property {import("./ambience.js").Ambience} ambience
 * @property {import("./troupe.js").Troupe} troupe
 * @property {import("./fixtures.js").Fixtures} fixtures
 * @property {import("./sky.js").Sky} sky
 * @property {import("./effects.js").Effects} effects
 * @property {number} moisture
 * @property {string} followed
 * @property {string} hovered
 */

export class Renderer {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.screen = contextOf(canvas, { alpha: false });
    this.buffer = blankCanvas(1, 1);
    this.ctx = contextOf(this.buffer, { alpha: false });
    this.lighting = new Lighting();
    /** The view, widened to whole art pixels. @type {import("./types.js").View} */
    this.region = { left: 0, top: 0, width: 1, height: 1 };
    /**
     * Buffer pixels to an art pixel. Close up it is 2, so that walkers move in half pixels and do not judder against
     * the camera.
     */
    this.grain = 1;
  }

  /** @param {Scene} scene @param {import("./camera.js").Camera} camera @param {number} clock @param {number} now */
  draw(scene, camera, clock, now) {
    const { ctx, region, screen } = this,
      { view, scale } = camera,
      { sky, ambience, troupe } = scene;
    this.begin(camera);
    scene.backdrop.draw(ctx, region, sky, scene.moisture, clock);
    ambience.below(ctx, sky, region, clock);
    this.figures(scene, clock, now);
    ambience.above(ctx, sky, region, clock);
    this.grade(scene, now);
    ambience.shining(ctx, sky, region, clock);
    for (const actor of troupe.actors) {
      const x = this.snap(actor.x),
        middle = this.snap(actor.y) - camera.spotOf(actor).rise;
      if (actor.presence === 0) drawBadge(ctx, actor, x, middle);
      drawSigns(ctx, actor, x, middle, clock, now, actor.slug === scene.followed || actor.slug === scene.hovered);
    }
    scene.effects.draw(ctx, now);

    // Shrunk below its own size, art loses whole lines unless it is filtered.
    screen.imageSmoothingEnabled = scale < 1;
    screen.drawImage(
      this.buffer,
      0,
      0,
      region.width * this.grain,
      region.height * this.grain,
      Math.round((region.left - view.left) * scale),
      Math.round((region.top - view.top) * scale),
      region.width * scale,
      region.height * scale,
    );
  }

  /** @param {number} position */
  snap(position) {
    return Math.round(position * this.grain) / this.grain;
  }

  /** Size the buffer, and undo whatever a frame that threw left set. @param {import("./camera.js").Camera} camera */
  begin({ view, scale }) {
    const { ctx, region, buffer } = this,
      grain = (this.grain = scale >= 4 && view.width * view.height < 120000 ? 2 : 1);
    region.left = Math.floor(view.left);
    region.top = Math.floor(view.top);
    region.width = Math.ceil(view.width) + 1;
    region.height = Math.ceil(view.height) + 1;
    const width = region.width * grain,
      height = region.height * grain;
    if (buffer.width < width || buffer.height < height || buffer.width > width * 1.5 + 32)
      Object.assign(buffer, { width: width + 32, height: height + 32 });
    ctx.setTransform(grain, 0, 0, grain, -region.left * grain, -region.top * grain);
    ctx.imageSmoothingEnabled = false;
    ctx.globalAlpha = 1;
    ctx.globalCompositeOperation = "source-over";
  }

  /**
   * Fixtures and residents, back to front, each then covered by whatever scenery stands before it.
   * @param {Scene} scene
   * @param {number} clock
   * @param {number} now
   */
  figures({ scenery, troupe, fixtures, sky }, clock, now) {
    const { ctx } = this,
      { actors } = troupe,
      standing = fixtures.all;
    for (let a = 0, o = 0; a < actors.length || o < standing.length;) {
      if (o < standing.length && (a === actors.length || standing[o].y <= actors[a].y)) {
        const { x, y, frames, kind, about } = standing[o++],
          image = frames[Math.floor(clock / 220) % frames.length];
        if (kind !== "project") drawShadow(ctx, x, y, image.width >> 1);
        // Only viewers see what is hidden, so it is drawn as a ghost.
        ctx.globalAlpha = about.hidden ? 0.7 : 1;
        ctx.drawImage(image, x - (image.width >> 1), y - image.height + 1);
        ctx.globalAlpha = 1;
        if (about.hidden) ctx.drawImage(emote("hide")[0], x + 2, y - image.height - 13);
        cover(ctx, scenery, x, y);
        continue;
      }
      const actor = actors[a++],
        x = this.snap(actor.x),
        y = this.snap(actor.y);
      if (actor.presence === 0) continue;
      if (now < actor.haloUntil) drawHalo(ctx, x, y, clock);
      drawBody(ctx, actor, x, y, clock, sky.rain > 0.5);
      if (!cover(ctx, scenery, x, y)) continue;
      // Whoever is behind a roof or a tree shows faintly through it.
      ctx.globalAlpha = 0.45 * actor.presence;
      ctx.drawImage(actor.picture(clock), x - FIGURE.width / 2, y - FIGURE.feet);
      ctx.globalAlpha = 1;
    }
  }

  /** @param {Scene} scene @param {number} now */
  grade(scene, now) {
    const { ctx, region, lighting } = this,
      { left, top, width, height } = region;
    lighting.paint(scene, region, now);
    ctx.globalCompositeOperation = "multiply";
    ctx.drawImage(lighting.canvas, 0, 0, width, height, left, top, width, height);
    ctx.globalCompositeOperation = "source-over";
  }
}
