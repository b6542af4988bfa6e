// The open threads of whatever is on screen, live or in replay, the weightiest first.
import { readTown, tryLater } from "../api.js";
import { language } from "../i18n.js";

const SOONEST_MS = 1000;
/** Captions run a little behind the town, so a thread that has closed stays this long and gives nothing away. */
const LINGER_MS = 12_000;
const REFRESH_MS = 30_000;
/** Every viewer hears the same news at once, so they spread their reads: about fifty a second, however many watch. */
const SPREAD_MS_EACH = 20;

export class Threads {
  /** @type {import("../types.js").Thread[]} */
  open = [];
  #listeners = [];
  /** @type {Set<number>} */
  #closing = new Set();
  #asked = 0;
  #timer = 0;
  #dueAt = Infinity;

  /** @param {import("../signal/broadcast.js").Broadcast} broadcast */
  constructor(broadcast) {
    this.broadcast = broadcast;
    broadcast.on("cut", () => {
      this.#closing.clear();
      this.#load();
    });
    broadcast.on("story", ({ type, data }) => {
      if (type !== "thread") return;
      if (data.status === "closed") this.#close(data.thread);
      this.#loadIn(data.status === "open" ? SOONEST_MS : LINGER_MS);
    });
    // Beats may quote what was retracted, and do not say so. Questions and stakes never do.
    broadcast.on("retracted", () => {
      this.#asked++;
      this.#set(this.open.map((thread) => ({ ...thread, setup: null, beats: [] })));
      this.#loadIn(SOONEST_MS);
    });
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** @param {number} id */
  weight(id) {
    return this.open.find(({ thread }) => thread === id)?.weight ?? 0;
  }

  /** The thread that a resident is working on, or else the weightiest that they are in. @param {import("../types.js").Resident} resident */
  about({ slug, verb }) {
    const theirs = this.open.filter(({ cast }) => cast.includes(slug));
    return (verb === "build" && theirs.find(({ kind }) => kind === "project" || kind === "repair")) || theirs[0];
  }

  /** @param {import("../types.js").Thread[]} open */
  #set(open) {
    this.open = open;
    for (const listener of this.#listeners) listener();
  }

  /** @param {number} id */
  #close(id) {
    this.#closing.add(id);
    setTimeout(() => this.#closing.delete(id) && this.#set(this.open.filter(({ thread }) => thread !== id)), LINGER_MS);
  }

  /** @param {number} ms */
  #loadIn(ms) {
    const wait = ms + Math.random() * this.broadcast.viewers * SPREAD_MS_EACH;
    if (performance.now() + ms >= this.#dueAt) return;
    clearTimeout(this.#timer);
    this.#dueAt = performance.now() + ms;
    this.#timer = setTimeout(() => this.#load(), wait);
  }

  async #load() {
    const { snapshot, offAir, replay } = this.broadcast;
    const mine = ++this.#asked;
    this.#dueAt = Infinity;
    this.#loadIn(REFRESH_MS);
    if (offAir || !snapshot) return this.#set([]);
    if (document.hidden && this.open.length) return;
    try {
      const { results } = await readTown(`threads/?limit=0&beats=1&lang=${language}${replay ? `&seq=${snapshot.seq}` : ""}`);
      if (mine !== this.#asked) return;
      const closing = this.open.filter(({ thread }) => this.#closing.has(thread));
      this.#set([...results.filter(({ thread }) => !this.#closing.has(thread)), ...closing].sort((a, b) => b.weight - a.weight));
    } catch (error) {
      tryLater(error);
    }
  }
}
