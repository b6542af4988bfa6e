// Plays a reel on the page's own diorama, one frame at a time, by the video's clock.
import { reduce } from "../page/signal/reducer.js";
import { blankCanvas, contextOf } from "../town/art/pix.js";
import { POSES } from "../town/art/poses.js";
import { Camera } from "../town/camera.js";
import { Diorama } from "../town/diorama.js";
import { Renderer } from "../town/renderer.js";
import { drawCaption } from "./captions.js";
import { drawCard } from "./cards.js";
import { frameUp } from "./framing.js";
import { INK } from "./lettering.js";

/** The diorama's timers start at 0, and read as running at that time. */
const EPOCH_MS = 60_000;
const SEPIA = "#a8845a";
const FADE = { shot: 0.2, end: 0.8 };

export class Projector {
  /** @param {import("./types.js").Reel} reel @param {import("../town/stage.js").ViewMaker} [makeView] unless it is flat */
  constructor(reel, makeView) {
    const [width, height] = [reel.width, reel.height].map((side) => side * reel.grain);
    const canvas = blankCanvas(width, height);
    this.reel = reel;
    this.ctx = contextOf(canvas, { alpha: false, willReadFrequently: true });
    /** Words are written at the reel's own size, however fine the picture under them is. */
    this.words = contextOf(blankCanvas(reel.width, reel.height), { willReadFrequently: true });
    this.diorama = new Diorama(false);
    const { camera, renderer } = makeView?.(canvas, this.diorama.troupe) ?? { camera: new Camera(false), renderer: new Renderer(canvas) };
    this.renderer = renderer;
    this.camera = Object.assign(camera, { width, height, ratio: reel.grain });
    /** @type {import("./types.js").Shot | null} */
    this.shot = null;
    /** @type {import("./types.js").Line | null} */
    this.line = null;
    this.cued = 0;
  }

  /** The pixels at a time. Call it for every frame, in order. @param {number} time */
  frame(time) {
    this.advance(time);
    this.draw(time);
    this.#overwrite(this.shot, this.line, time);
    return this.pixels();
  }

  /** Moves the town and the camera on by one frame. @param {number} time */
  advance(time) {
    const { reel, camera, diorama } = this;
    const now = EPOCH_MS + time * 1000;
    const shot = reel.shots.findLast(({ start }) => start <= time);
    const line = shot.lines.findLast(({ start }) => start <= time) ?? null;
    const cut = shot !== this.shot;
    if (cut) this.#begin(shot, now);
    this.#play(time, now);
    if (line && line !== this.line) this.#speak(line, now);
    for (const actor of diorama.troupe.actors) actor.extra = reel.stills || !shot.lines.some(({ seq, cast }) => seq && cast.includes(actor.slug));
    diorama.advance(1000 / reel.rate, now);
    frameUp(camera, diorama, shot, line, time, { cut, turn: line !== this.line, elapsed: 1000 / reel.rate });
    this.line = line;
  }

  /** The town, with no words over it. @param {number} time */
  draw(time) {
    const now = EPOCH_MS + time * 1000;
    this.renderer.draw(this.diorama.scene, this.camera, now, now);
  }

  pixels() {
    return this.ctx.getImageData(0, 0, this.camera.width, this.camera.height).data;
  }

  /** @param {import("./types.js").Shot} shot @param {import("./types.js").Line | null} line @param {number} time */
  #overwrite(shot, line, time) {
    const { reel, ctx, words, camera, diorama } = this;
    if (shot.kind === "flashback") {
      Object.assign(ctx, { globalCompositeOperation: "color", globalAlpha: 0.8, fillStyle: SEPIA });
      ctx.fillRect(0, 0, camera.width, camera.height);
      Object.assign(ctx, { globalCompositeOperation: "source-over", globalAlpha: 1 });
    }
    words.clearRect(0, 0, reel.width, reel.height);
    if (shot.kind === "card") drawCard(words, diorama.shown, shot, time);
    else drawCaption(words, diorama, camera, reel.labels, shot, line);
    this.#fade(shot, time);
    ctx.imageSmoothingEnabled = false;
    ctx.drawImage(words.canvas, 0, 0, camera.width, camera.height);
  }

  /** @param {import("./types.js").Shot} shot @param {number} now */
  #begin(shot, now) {
    const { diorama } = this;
    Object.assign(this, { shot, cued: 0 });
    diorama.effects.clear();
    for (const actor of diorama.troupe.actors) actor.flashUntil = actor.gestureUntil = actor.haloUntil = 0;
    this.camera.town = diorama.show(shot.snapshot, true, 1, now).scenery;
  }

  /** @param {number} time @param {number} now */
  #play(time, now) {
    const { diorama, shot } = this;
    for (; shot.cues[this.cued]?.at <= time; this.cued++) {
      const { event, rate } = shot.cues[this.cued];
      if (event.type === "state") diorama.show(reduce(diorama.shown, event), false, rate, now);
      else diorama.notice(event, now);
    }
  }

  /** Whoever makes a move talks for as long as its line does. @param {import("./types.js").Line} line @param {number} now */
  #speak(line, now) {
    const { event } = this.shot.cues.find(({ event }) => event.seq === line.seq) ?? {};
    if (event?.type !== "move") return;
    const [speaker, listener] = line.cast.map((slug) => this.diorama.troupe.bySlug.get(slug));
    speaker?.strike(POSES.talk, now + (line.said - line.start) * 1000);
    listener?.strike(POSES.idle, now + (line.end - line.start) * 1000);
  }

  /** Stories are parted by a dip to black. @param {import("./types.js").Shot} shot @param {number} time */
  #fade(shot, time) {
    const { words: ctx, reel } = this;
    const next = reel.shots[reel.shots.indexOf(shot) + 1];
    const rising = shot.kind === "card" && shot.start > 0 ? (time - shot.start) / FADE.shot : 1;
    const falling = next && next.kind !== "card" ? 1 : (shot.end - time) / (next ? FADE.shot : FADE.end);
    const dark = 1 - Math.min(1, rising, falling);
    if (dark <= 0) return;
    Object.assign(ctx, { globalAlpha: Math.min(1, dark), fillStyle: INK });
    ctx.fillRect(0, 0, reel.width, reel.height);
    ctx.globalAlpha = 1;
  }
}
