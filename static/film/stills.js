// A storyboard's frames, two for each shot: the bare picture as its line begins, then its words on a clear ground.
import { blankCanvas, contextOf } from "../town/art/pix.js";
import { drawWords } from "./captions.js";
import { Projector } from "./projector.js";

/** Long enough for the speaker to have turned and begun. */
const INTO_THE_LINE = 0.2;

export class Stills {
  /** @param {import("./types.js").Reel} reel @param {import("../town/stage.js").ViewMaker} [makeView] unless it is flat */
  constructor(reel, makeView) {
    this.reel = reel;
    this.projector = new Projector(reel, makeView);
    this.clear = contextOf(blankCanvas(reel.width * reel.grain, reel.height * reel.grain), { willReadFrequently: true });
  }

  /** Call it for every frame, in order. @param {number} time */
  frame(time) {
    const number = Math.round(time * this.reel.rate);
    const shot = this.reel.shots[number >> 1];
    return number % 2 ? this.#words(shot) : this.#picture(shot);
  }

  /** @param {import("./types.js").Shot} shot */
  #picture({ start, lines: [line] }) {
    const { projector } = this;
    const moment = line.start + INTO_THE_LINE;
    for (let at = start; at < moment; at += 1 / this.reel.rate) projector.advance(at);
    projector.diorama.effects.clear();
    projector.draw(moment);
    return projector.pixels();
  }

  /** @param {import("./types.js").Shot} shot */
  #words(shot) {
    const { reel, clear } = this;
    const { words, diorama } = this.projector;
    const { width, height } = clear.canvas;
    words.clearRect(0, 0, reel.width, reel.height);
    drawWords(words, diorama.shown, reel.labels, shot, shot.lines[0]);
    clear.clearRect(0, 0, width, height);
    clear.imageSmoothingEnabled = false;
    clear.drawImage(words.canvas, 0, 0, width, height);
    return clear.getImageData(0, 0, width, height).data;
  }
}
