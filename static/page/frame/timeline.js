import { readTown, tryLater } from "../api.js";
import { byId, el, fill, refill, setText } from "../dom.js";
import { _ } from "../i18n.js";
import { icon } from "../icons.js";
import { DAY, dayOf, moment } from "../story/vocabulary.js";
import { announce } from "./notices.js";

const SPEEDS = [1, 2, 4, 8];
const REFRESH_MS = 60_000;
const SETTLE_MS = 200;
const MOST_MARKS = 40;
const MOST_DAY_LINES = 14;
/** Letting go within this share of the bar's right end means "live". */
const LIVE_EDGE = 0.004;

/** The bar under the picture: seek, pause, speed, and back to live. */
export class Timeline {
  #bar = byId("seek");
  #first = 0;
  #marks = [];
  /** While the viewer moves the thumb, the passing ticks leave it alone. */
  #held = false;
  #settle = 0;

  /** @param {import("../signal/broadcast.js").Broadcast} broadcast */
  constructor(broadcast) {
    this.broadcast = broadcast;
    broadcast.on("picture", () => this.#showPosition());
    broadcast.on("transport", () => this.#showTransport());
    broadcast.on("cut", () => this.#load());
    setInterval(() => document.hidden || this.#load(), REFRESH_MS);

    this.#bar.addEventListener("input", () => {
      this.#held = true;
      this.#showThumb(this.#bar.valueAsNumber);
    });
    // Dragging back to where it began fires no `change`.
    for (const name of ["change", "pointerup", "pointercancel"]) this.#bar.addEventListener(name, () => this.#release());
    byId("play").addEventListener("click", () => this.#togglePlay());
    byId("go-live").addEventListener("click", () => broadcast.goLive());
    byId("speed").addEventListener("click", () => {
      broadcast.adjust({ speed: SPEEDS[(SPEEDS.indexOf(broadcast.replay.speed) + 1) % SPEEDS.length] });
    });
    this.#showTransport();
  }

  /** Replay from a sequence number, or say why not. @param {number} seq @param {number | null} [until] */
  async play(seq, until = null) {
    try {
      await this.broadcast.seek(seq, until);
    } catch (error) {
      tryLater(error);
      announce(error.status === 404 || error.status === 400 ? _("That moment is not in the town's history.") : error.message);
    }
  }

  async #load() {
    if (this.broadcast.offAir) return;
    const timeline = await readTown("timeline/").catch(tryLater);
    if (!timeline?.first) return;
    this.#first = timeline.first.time;
    this.#marks = timeline.marks.toSorted((a, b) => b.salience - a.salience).slice(0, MOST_MARKS);
    this.#bar.disabled = false;
    this.#showPosition();
    const days = [];
    for (let day = dayOf(timeline.last.time) - 1; day * DAY > this.#first; day--) days.push({ time: day * DAY, type: "day" });
    const marks = [...this.#marks.filter(({ type }) => type !== "day"), ...(days.length <= MOST_DAY_LINES ? days : [])];
    fill(byId("marks"), ...marks.map(({ time, type }) => el("i", { "data-type": type, "--time": time - this.#first })));
  }

  #showPosition() {
    const { snapshot, live } = this.broadcast;
    if (!snapshot || this.#held) return;
    const last = Math.max(snapshot.time, live?.time ?? 0, this.#first + 1);
    Object.assign(this.#bar, { min: this.#first, max: last });
    this.#bar.value = this.broadcast.replay ? snapshot.time : last;
    byId("track").style.setProperty("--span", String(last - this.#first));
    this.#showThumb(snapshot.time);
  }

  /** @param {number} time */
  #showThumb(time) {
    byId("track").style.setProperty("--time", String(this.#bar.valueAsNumber - this.#first));
    byId("track").classList.toggle("held", this.#held);
    setText(byId("seek-time"), moment(time));
    // A screen reader reads each change to a focused slider, so the running clock is kept from it.
    if (this.#held || document.activeElement !== this.#bar) this.#bar.setAttribute("aria-valuetext", moment(time));
  }

  #release() {
    if (!this.#held) return;
    clearTimeout(this.#settle);
    const settle = (this.#settle = setTimeout(async () => {
      await this.#seekTo(this.#bar.valueAsNumber);
      if (settle === this.#settle) this.#held = false;
      this.#showPosition();
    }, SETTLE_MS));
  }

  /** @param {number} time */
  async #seekTo(time) {
    const last = Number(this.#bar.max);
    if (last - time <= (last - this.#first) * LIVE_EDGE) return this.broadcast.goLive();
    try {
      await this.play((await readTown(`seek/?time=${Math.round(time)}`)).seq);
    } catch (error) {
      tryLater(error);
      announce(error.message);
    }
  }

  async #togglePlay() {
    const { replay, snapshot } = this.broadcast;
    if (replay?.ended) return this.play(replay.from, replay.until);
    if (!replay && snapshot) await this.play(snapshot.seq);
    this.broadcast.adjust({ playing: replay ? !replay.playing : false });
  }

  #showTransport() {
    const { replay } = this.broadcast;
    const running = !replay || (replay.playing && !replay.ended);
    document.body.classList.toggle("replaying", Boolean(replay));
    document.body.classList.toggle("scene", Boolean(replay?.until));
    refill(byId("play"), running, () => [icon(running ? "pause" : "play")]);
    byId("play").setAttribute("aria-label", running ? _("Pause") : _("Play"));
    setText(byId("speed-now"), `${replay?.speed ?? 1}×`);
  }
}
