// How many pixels the town is drawn with: no more than are worth it, and fewer on a device that cannot keep up.

const MOST = { pixels: 2.1e6, ratio: 2 };
/** So many frames in a row, slower or quicker than this, change it by a step. They are far apart, so that it settles. */
const SLOW = { ms: 55, frames: 20 };
const QUICK = { ms: 22, frames: 240 };
const [STEP, LEAST] = [0.8, 0.4];

export class Resolution {
  #share = 1;
  #slow = 0;
  #quick = 0;

  /** @param {number} elapsed since the last frame */
  pace(elapsed) {
    this.#slow = elapsed > SLOW.ms ? this.#slow + 1 : 0;
    this.#quick = elapsed < QUICK.ms ? this.#quick + 1 : 0;
    if (this.#slow < SLOW.frames && this.#quick < QUICK.frames) return;
    this.#share = this.#slow ? Math.max(LEAST, this.#share * STEP) : Math.min(1, this.#share / STEP);
    this.#slow = this.#quick = 0;
  }

  /** The width and height to draw. @param {{width: number, height: number, ratio: number}} picture in device pixels */
  of({ width, height, ratio }) {
    const share = Math.min(1, MOST.ratio / ratio, Math.sqrt(MOST.pixels / (width * height))) * this.#share;
    return [width, height].map((side) => Math.ceil(side * share));
  }
}
