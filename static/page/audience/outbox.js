// The viewer's own messages, followed from sending to the receipt.
import { townSlug, tryLater } from "../api.js";
import { byId, el, fill, refill, setText } from "../dom.js";
import { _, language } from "../i18n.js";
import { onRemembered, remember } from "../storage.js";
import { lastSeen, latest, ledTo, markSeen } from "./because.js";
import { isPending, progress, receipt } from "./receipt.js";
import { asViewer, hasJoined } from "./viewer.js";

const POLL_MS = 3000;
/** How long a message whose answer was lost is looked for. It may still have been at the gate when the page gave up. */
const DOUBT_MS = 120_000;

/** @typedef {{key: string, resident: string, text: string, post: number | undefined, doubtedAt: number}} Attempt */

/** Not `randomUUID`, which a plain-HTTP address lacks. */
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @param {import("../types.js").TownEvent} event @param {import("../types.js").Reply} reply */
function concerns({ type, data }, reply) {
  if (type === "listened") return isPending(reply) && data.resident === reply.resident;
  return type === "heard" ? data.reply === reply.id : type !== "action" && type !== "thread" && ledTo(reply, data.causes ?? []);
}

export class Outbox {
  /** Newest first. @type {import("../types.js").Reply[]} */
  replies = [];
  /** @type {Map<string, HTMLElement>} */
  #items = new Map();
  /** Counts changes made here, so that an answer requested before one does not undo it. */
  #version = 0;
  /** @type {"read" | "reading" | "failed"} */
  #list = "read";
  /** The last message sent, until it is known to have arrived. @type {Attempt | null} */
  #attempt = null;
  /** The newest consequence that had been shown before this visit. */
  #seen = lastSeen();
  /** The replies that had news when the page opened. Null until the list has been read. @type {Set<string> | null} */
  #missed = null;
  #bus = new EventTarget();

  /** @param {import("../signal/broadcast.js").Broadcast} broadcast */
  constructor(broadcast) {
    this.broadcast = broadcast;
    broadcast.on("cut", () => this.#refresh());
    broadcast.on("live", (event) => this.replies.some((reply) => concerns(event, reply)) && this.#refresh());
    byId("tab-yours").addEventListener("click", () => markSeen(this.replies));
    broadcast.on("retracted", () => {
      // A reply does not say which utterances it holds, so the words go until they are read again.
      this.replies = this.replies.map((reply) => ({ ...reply, text: "", answer: null }));
      this.#draw();
      this.#refresh();
    });
    onRemembered("sent", () => this.#refresh());
    document.addEventListener("visibilitychange", () => document.hidden || this.#refresh());
    // Places in line and moderators' decisions are private, so they are not on the socket.
    setInterval(() => !document.hidden && this.#stale() && this.#refresh(), POLL_MS);
  }

  /**
   * `arrived` ({resident, text}): the town has the message last sent. `settled` (reply): one is no longer waiting.
   * `returned`: something came of a message while the viewer was away.
   * @param {"arrived" | "settled" | "returned"} name @param {(detail: any) => void} listener
   */
  on(name, listener) {
    this.#bus.addEventListener(name, (event) => listener(event.detail));
  }

  /** @param {string} id */
  has(id) {
    return this.replies.some((reply) => reply.id === id);
  }

  /**
   * Sending the same again after a failure uses the same key, so the town takes it once.
   * @param {string} resident @param {string} text @param {number} [post] the sequence number of the post answered
   */
  async send(resident, text, post) {
    const last = this.#attempt;
    const again = last?.resident === resident && last.text.trim() === text.trim() && last.post === post;
    const attempt = (this.#attempt = { key: again ? last.key : newKey(), resident, text, post, doubtedAt: 0 });
    try {
      const accepted = await asViewer(`towns/${townSlug}/residents/${resident}/replies/`, { body: { text, post }, key: attempt.key });
      this.#take(this.has(accepted.id) ? this.replies : [accepted, ...this.replies]);
    } catch (error) {
      if (attempt !== this.#attempt) return; // The list showed it before the request gave up.
      if (error.status === 0 || error.status >= 500) attempt.doubtedAt = Date.now();
      throw error;
    } finally {
      this.#refresh();
    }
  }

  #stale() {
    if (this.#list !== "read") return this.#list === "failed";
    if (Date.now() - this.#attempt?.doubtedAt < DOUBT_MS) return true;
    return this.replies.some((reply) => isPending(reply) || (reply.status === "heard" && !reply.text));
  }

  async #refresh() {
    const version = ++this.#version;
    if (!hasJoined() || !this.broadcast.snapshot || this.broadcast.offAir) return;
    this.#list = "reading";
    const answer = await asViewer(`viewers/me/replies/?lang=${language}`).catch(tryLater);
    if (version !== this.#version) return;
    this.#list = answer || !hasJoined() ? "read" : "failed";
    if (answer) this.#take(answer.results.filter((reply) => reply.town === townSlug));
    else this.#draw();
  }

  /** @param {import("../types.js").Reply[]} replies */
  #take(replies) {
    const before = new Map(this.replies.map((reply) => [reply.id, reply]));
    this.replies = replies;
    if (!this.#missed) {
      this.#missed = new Set(replies.filter((reply) => latest(reply) > this.#seen).map(({ id }) => id));
      if (this.#missed.size) this.#bus.dispatchEvent(new CustomEvent("returned"));
    }
    if (!byId("panel-yours").hidden) markSeen(replies);
    else if (replies.some((reply) => latest(reply) > lastSeen())) byId("tab-yours").classList.add("unread");
    this.#draw();
    for (const reply of replies) {
      const was = before.get(reply.id);
      if (reply.key === this.#attempt?.key) this.#arrive(reply);
      if (!was || was.status === reply.status) continue;
      this.#tell(reply);
      if (isPending(was) && !isPending(reply)) this.#bus.dispatchEvent(new CustomEvent("settled", { detail: reply }));
    }
  }

  /** @param {import("../types.js").Reply} reply */
  #arrive(reply) {
    const detail = this.#attempt;
    this.#attempt = null;
    this.#missed.clear(); // The new message goes on top.
    this.#draw();
    remember("sent", reply.id); // For this browser's other tabs.
    this.#tell(reply);
    this.#bus.dispatchEvent(new CustomEvent("arrived", { detail }));
  }

  /** For screen readers. @param {import("../types.js").Reply} reply */
  #tell(reply) {
    setText(byId("reply-status"), progress(this.broadcast.live, reply));
  }

  #draw() {
    const town = this.broadcast.live ?? this.broadcast.snapshot;
    const newsFirst = [...this.replies].sort((a, b) => Number(Boolean(this.#missed?.has(b.id))) - Number(Boolean(this.#missed?.has(a.id))));
    const items = new Map(newsFirst.map(({ id }) => [id, this.#items.get(id) ?? el("li")]));
    for (const reply of this.replies) refill(items.get(reply.id), [reply, progress(town, reply)], () => [receipt(town, reply, this.#seen)]);
    // Moving a node would replay its animation, so the list is rebuilt only when its members change.
    if ([...items.keys()].join() !== [...this.#items.keys()].join()) fill(byId("receipts"), ...items.values());
    this.#items = items;

    const heard = this.replies.filter((reply) => reply.status === "heard");
    const changed = heard.filter((reply) => reply.influence?.changed).length;
    byId("no-receipts").hidden = this.replies.length > 0 || this.#list === "failed";
    byId("receipts-trouble").hidden = this.#list !== "failed";
    setText(byId("tally"), heard.length ? _("Messages heard: %(heard)s. Minds changed: %(changed)s.", { heard: heard.length, changed }) : "");
  }
}
