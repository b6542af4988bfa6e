// Where the camera looks and how closely. Positions are art pixels; `scale` is device pixels to an art pixel,
// and comes to rest on a whole number so that every art pixel is the same size.
import { clamp } from "./art/noise.js";

/** @typedef {import("./types.js").Spot} Spot @typedef {import("./actor.js").Actor} Actor */

export const GLIDE_MS = 330;
const CLOSEST = 8;
/** How far above the feet the middle of a body is, and of the badge that stands for someone indoors. */
export const RISE = { body: 12, badge: 46 };

export class Camera {
  /** @param {boolean} still reduced motion: cut, never glide */
  constructor(still) {
    this.still = still;
    this.x = this.y = this.toX = this.toY = 0;
    this.scale = this.toScale = 1;
    this.width = this.height = this.ratio = 1;
    this.town = { width: 1, height: 1 };
    /** How much taller a head looks than it is, from a camera that also sees its top. */
    this.crown = 0;
    /** CSS pixels at each edge that the page covers. */
    this.insets = { top: 0, right: 0, bottom: 0, left: 0 };
    /** @type {import("./types.js").View} */
    this.view = { left: 0, top: 0, width: 1, height: 1 };
  }

  /** The uncovered part of the canvas, in device pixels. */
  get clearWidth() {
    return Math.max(this.width / 4, this.width - (this.insets.left + this.insets.right) * this.ratio);
  }

  get clearHeight() {
    return Math.max(this.height / 4, this.height - (this.insets.top + this.insets.bottom) * this.ratio);
  }

  /** The scale that shows the whole town: a whole number when that costs no more than the border of trees. */
  get widest() {
    const fit = Math.min(this.clearWidth / this.town.width, this.clearHeight / this.town.height),
      whole = Math.round(fit);
    return whole >= 1 && whole / fit < 1.14 && whole / fit > 0.8 ? whole : fit;
  }

  /** The scale of a far view that fills the picture. */
  get distant() {
    return Math.max(1, Math.ceil(Math.max(this.width / this.town.width, this.height / this.town.height)));
  }

  /** The scale of a close shot. */
  get close() {
    return Math.max(Math.round(2 * this.ratio), Math.round(Math.sqrt(this.clearWidth * this.clearHeight) / 270));
  }

  /** The closest scale, up to a close shot, at which a box fits. @param {number} width @param {number} height */
  fitting(width, height) {
    return Math.max(
      this.widest,
      Math.min(this.close, Math.floor(Math.min(this.clearWidth / width, this.clearHeight / height))),
    );
  }

  /** The middle of what stands for a resident. @param {Actor} actor @returns {Spot} */
  spotOf({ x, y, presence }) {
    return { x, y, rise: presence > 0 ? RISE.body : RISE.badge };
  }

  /**
   * Where to aim to have these in the middle, and how far they spread across and up the picture, in art pixels.
   * @param {Spot[]} spots
   * @param {number} headroom how far above them to aim
   */
  span(spots, headroom) {
    const [xs, ys] = [spots.map(({ x }) => x), spots.map(({ y, rise }) => y - rise)];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    return { x: (left + right) / 2, y: (top + bottom) / 2 - headroom, width: right - left, height: bottom - top };
  }

  /**
   * Choose the side to film from. This camera has only one.
   * @param {Actor[]} _subjects nobody means the whole town
   * @param {{shoulder?: boolean, fresh?: boolean, asked?: boolean, round?: number}} _shot whether it follows one
   * resident, begins now, and is the viewer's wish; and for the whole town, how many radians round from the usual side
   */
  angle(_subjects, _shot) {}

  /** Where a spot is on the canvas in device pixels, and how many of those an art pixel is there. @param {Spot} spot */
  project({ x, y, rise }) {
    const { view, scale } = this;
    return { x: (x - view.left) * scale, y: (y - rise - view.top) * scale, scale };
  }

  /** @param {number} x @param {number} y @param {number} scale */
  aim(x, y, scale) {
    const halfWidth = this.clearWidth / scale / 2,
      halfHeight = this.clearHeight / scale / 2,
      { width, height } = this.town;
    this.toScale = scale;
    this.toX = halfWidth * 2 >= width ? width / 2 : clamp(x, halfWidth, width - halfWidth);
    this.toY = halfHeight * 2 >= height ? height / 2 : clamp(y, halfHeight - 16, height - halfHeight);
  }

  /**
   * Keep a moving subject in shot. Under reduced motion the camera waits until it nears the edge.
   * @param {number} x
   * @param {number} y
   * @param {number} scale
   */
  track(x, y, scale) {
    const inShot =
      Math.abs(x - this.x) * scale < this.clearWidth * 0.3 && Math.abs(y - this.y) * scale < this.clearHeight * 0.3;
    if (!this.still || !inShot || scale !== this.scale) this.aim(x, y, scale);
  }

  cut() {
    this.x = this.toX;
    this.y = this.toY;
    this.scale = this.toScale;
    this.place();
  }

  /** Whether the aim is too far off to glide to. */
  get far() {
    return (
      Math.abs(this.toX - this.x) * this.scale > this.clearWidth * 0.7 ||
      Math.abs(this.toY - this.y) * this.scale > this.clearHeight * 0.8
    );
  }

  /** @param {number} dx @param {number} dy CSS pixels that the camera moves right and down */
  pan(dx, dy) {
    this.aim(this.toX + (dx * this.ratio) / this.scale, this.toY + (dy * this.ratio) / this.scale, this.toScale);
  }

  /** The scale that a zoom ends on: at least one whole step in its direction. @param {number} factor */
  stepped(factor) {
    const from = this.toScale,
      wanted = Math.round(from * factor);
    if (factor === 1) return this.limited(Math.abs(from - this.widest) < Math.abs(from - wanted) ? 0 : wanted);
    return this.limited(factor > 1 ? Math.max(wanted, Math.floor(from) + 1) : Math.min(wanted, Math.ceil(from) - 1));
  }

  /** @param {number} scale */
  limited(scale) {
    return clamp(scale, this.widest, Math.max(this.widest, this.close, Math.round(CLOSEST * this.ratio)));
  }

  /**
   * Zoom so that the point under a CSS pixel stays there.
   * @param {number} scale
   * @param {number} cssX
   * @param {number} cssY
   */
  zoomAt(scale, cssX, cssY) {
    const x = this.townX(cssX),
      y = this.townY(cssY),
      kept = this.scale / scale;
    this.aim(x + (this.x - x) * kept, y + (this.y - y) * kept, scale);
  }

  /** @param {number} elapsed */
  advance(elapsed) {
    const share = this.still ? 1 : 1 - Math.exp(-elapsed / GLIDE_MS);
    this.x += (this.toX - this.x) * share;
    this.y += (this.toY - this.y) * share;
    // Easing the width of the view, not the scale, keeps the point being zoomed on still.
    this.scale = 1 / (1 / this.scale + (1 / this.toScale - 1 / this.scale) * share);
    if (Math.abs(this.toScale / this.scale - 1) < 0.004) this.scale = this.toScale;
    this.place();
  }

  place() {
    const { view, scale, insets, ratio } = this;
    view.width = this.width / scale;
    view.height = this.height / scale;
    view.left = Math.round(this.x * scale - (this.width + (insets.left - insets.right) * ratio) / 2) / scale;
    view.top = Math.round(this.y * scale - (this.height + (insets.top - insets.bottom) * ratio) / 2) / scale;
  }

  /** @param {number} cssX */
  townX(cssX) {
    return this.view.left + (cssX * this.ratio) / this.scale;
  }

  /** @param {number} cssY */
  townY(cssY) {
    return this.view.top + (cssY * this.ratio) / this.scale;
  }
}
