// What the log says about an event in other events: the move behind a line of speech, and the threads it belongs to.

const KEPT = 300;

export class Margins {
  /** @type {Map<number, {event: import("../types.js").TownEvent, threads: import("../types.js").TownEvent[]}>} */
  #bySeq = new Map();

  /** Make it before whatever reads it, so that it hears each event first. @param {import("../signal/broadcast.js").Broadcast} broadcast */
  constructor(broadcast) {
    broadcast.on("story", (event) => this.#note(event));
    broadcast.on("cut", (recent) => recent.forEach((event) => this.#note(event)));
  }

  /** @param {import("../types.js").TownEvent} event */
  #note(event) {
    if (event.type === "thread") this.#bySeq.get(event.data.causes[0])?.threads.push(event);
    else if (event.data.plain) this.#bySeq.set(event.seq, { event, threads: [] });
    if (this.#bySeq.size > KEPT) this.#bySeq.delete(this.#bySeq.keys().next().value);
  }

  /** The story event that a line tells, or puts into words. @param {import("./lines.js").Line} line */
  behind(line) {
    return this.#bySeq.get(line.data.move ?? line.seq);
  }
}
