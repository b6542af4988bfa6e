// Works the camera: for the director, after one resident, or as the viewer steers it.
import { Director } from "./director.js";

/** @typedef {{mode: "auto" | "follow" | "free", resident: string | null, place: string | null}} CameraLabel */

const RETHINK_MS = 500;
// Around the subjects, in art pixels: room for their bodies and for speech above them.
const MARGIN = { x: 110, y: 100, headroom: 10 };

export class Operator {
  /**
   * @param {import("./camera.js").Camera} camera
   * @param {import("./troupe.js").Troupe} troupe
   * @param {(label: CameraLabel) => void} announce
   */
  constructor(camera, troupe, announce) {
    this.camera = camera;
    this.troupe = troupe;
    this.announce = announce;
    this.director = new Director();
    /** @type {CameraLabel["mode"]} */
    this.mode = "auto";
    /** Who is in shot; nobody means the whole town, unless the viewer has taken over. @type {string[]} */
    this.subjects = [];
    this.steered = false;
    /** The scale held for this shot, or 0 until it is framed. */
    this.scale = 0;
    /** How to reach a new shot. @type {"cut" | "glide" | "either" | ""} */
    this.change = "cut";
    /** Whether the viewer asked for the shot that is about to be framed. */
    this.asked = false;
    this.rethinkAt = 0;
    /** @type {CameraLabel | null} */
    this.label = null;
  }

  /** @param {CameraLabel["mode"]} mode @param {string[]} subjects @param {"glide" | "either"} change */
  frame(mode, subjects, change) {
    Object.assign(this, { mode, subjects, steered: false, scale: 0, change: this.change === "cut" ? "cut" : change });
    this.asked ||= change === "glide";
    this.report();
  }

  auto() {
    this.director.release();
    this.rethinkAt = 0;
    this.frame("auto", this.director.shot.subjects, "glide");
  }

  /** The viewer takes the camera where it is. */
  steer() {
    if (!this.steered) this.camera.aim(this.camera.x, this.camera.y, this.camera.toScale);
    Object.assign(this, { mode: "free", subjects: [], steered: true });
    this.report();
  }

  /**
   * Zoom, about a CSS pixel if one is given. A followed resident stays in the middle.
   * @param {number} scale
   * @param {number} [x]
   * @param {number} [y]
   */
  zoom(scale, x, y) {
    if (this.mode === "follow") {
      this.scale = scale;
      return;
    }
    this.steer();
    if (x === undefined || y === undefined) this.camera.aim(this.camera.toX, this.camera.toY, scale);
    else this.camera.zoomAt(scale, x, y);
  }

  /** Go on with the same shot through another camera. @param {import("./camera.js").Camera} camera */
  handOver(camera) {
    const { width, height, ratio, town, insets, toX, toY, toScale } = this.camera;
    this.camera = Object.assign(camera, { width, height, ratio, town, insets });
    camera.aim(toX, toY, camera.limited(toScale));
    this.scale = 0;
    this.reframe();
  }

  /** After a seek or a resize, cut straight to the right picture. */
  reframe() {
    this.change = "cut";
    this.rethinkAt = 0;
    if (this.mode !== "follow") this.scale = 0;
  }

  /** @param {number} elapsed @param {number} now @param {import("./types.js").Resident[]} residents */
  advance(elapsed, now, residents) {
    const { camera } = this;
    if (this.mode === "follow" && !this.troupe.bySlug.has(this.subjects[0])) this.auto();
    if (this.mode === "auto" && now >= this.rethinkAt) {
      this.rethinkAt = now + RETHINK_MS;
      const { subjects } = this.director.choose(residents, now);
      if (subjects !== this.subjects) this.frame("auto", subjects, "either");
    }
    if (this.steered) camera.aim(camera.toX, camera.toY, camera.limited(camera.toScale));
    else this.compose();
    if (this.change === "cut" || (this.change === "either" && camera.far)) camera.cut();
    this.change = "";
    camera.advance(elapsed);
    this.report();
  }

  compose() {
    const { camera } = this;
    const actors = this.subjects.flatMap((slug) => this.troupe.bySlug.get(slug) ?? []);
    camera.angle(actors, { shoulder: this.mode === "follow", fresh: Boolean(this.change), asked: this.asked });
    this.asked = false;
    if (!actors.length) return camera.aim(camera.town.width / 2, camera.town.height / 2, camera.widest);
    const { x, y, width, height } = camera.span(actors.map((actor) => camera.spotOf(actor)), MARGIN.headroom);
    // The director only ever widens a shot it is holding; zooming to and fro is tiring to watch.
    const fitting = camera.fitting(width + MARGIN.x, height + MARGIN.y);
    if (!this.scale || (this.mode === "auto" && fitting < this.scale)) this.scale = fitting;
    if (this.change) camera.aim(x, y, camera.limited(this.scale));
    else camera.track(x, y, camera.limited(this.scale));
  }

  report() {
    const { mode, label } = this,
      resident = this.subjects[0] ?? null;
    const place = (resident && this.troupe.bySlug.get(resident)?.resident.place) ?? null;
    if (label?.mode === mode && label.resident === resident && label.place === place) return;
    this.label = { mode, resident, place };
    this.announce(this.label);
  }
}
