// The live feed. Whatever the connection does, `onEvents` sees each sequence number once, in order.

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 15_000;
/** Heartbeats come every 3 s. With two missed the picture is not live, even if the browser still calls the socket open. */
const QUIET_MS = 7000;
/** A slow network gets this much longer before the connection is given up. */
const GRACE_MS = 13_000;
/** Reading an acknowledgement costs the server more than sending a frame, so one covers several. */
const ACK_FRAMES = 16;
/** Or up to twice this, so that viewers do not all answer at once. */
const ACK_MS = 6000;

/** Jittered, so that a restarted server is not met by every viewer at once. @param {number} failures */
const backOff = (failures) => Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures) * (0.5 + Math.random() / 2);

/**
 * @typedef {object} Handlers
 * @property {(snapshot: import("../types.js").Snapshot, recent: import("../types.js").TownEvent[]) => void} [onSnapshot]
 * @property {(events: import("../types.js").TownEvent[]) => void} [onEvents]
 * @property {(heartbeat: any) => void} [onHeartbeat]
 * @property {(ids: number[]) => void} [onRetracted]
 * @property {() => void} [onOffAir]
 * @property {(connected: boolean) => void} [onConnection]
 */

export class TownSocket {
  /** @type {WebSocket | null} */
  #socket = null;
  /** The last sequence number passed on; null while a snapshot is needed. @type {number | null} */
  #seq = null;
  /** The newest sequence number that the previous heartbeat announced. */
  #announced = 0;
  #failures = 0;
  #timer = 0;
  #unacknowledged = 0;
  #ackTimer = 0;

  /** @param {string} town @param {Handlers} handlers */
  constructor(town, handlers) {
    this.town = town;
    this.handlers = handlers;
    this.#open();
    // A phone that wakes or finds its network again should not sit out the rest of a long wait.
    const hurry = () => this.#socket || document.hidden || this.#open();
    addEventListener("online", hurry);
    addEventListener("offline", () => this.#socket && this.#retry());
    document.addEventListener("visibilitychange", hurry);
  }

  #open() {
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    const after = this.#seq === null ? "" : `?after=${this.#seq}`;
    this.#announced = 0;
    this.#socket = new WebSocket(`${scheme}://${location.host}/ws/towns/${this.town}/${after}`);
    this.#socket.onmessage = (message) => this.#receive(JSON.parse(message.data));
    this.#socket.onclose = () => this.#retry();
    this.#expectFrame();
  }

  #expectFrame() {
    this.#wait(QUIET_MS, () => {
      this.#wait(GRACE_MS, () => this.#retry());
      this.handlers.onConnection?.(false);
    });
  }

  /** @param {number} ms @param {() => void} then */
  #wait(ms, then) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, ms);
  }

  #retry() {
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
    this.#wait(backOff(this.#failures++), () => this.#open());
    this.handlers.onConnection?.(false);
  }

  /** @param {any} frame */
  #receive(frame) {
    this.#expectFrame();
    if (!this.#take(frame)) return this.#retry();
    this.#failures = 0;
    if (++this.#unacknowledged >= ACK_FRAMES) this.#acknowledge();
    else if (this.#unacknowledged === 1) this.#ackTimer = setTimeout(() => this.#acknowledge(), ACK_MS * (1 + Math.random()));
    this.handlers.onConnection?.(true);
  }

  #acknowledge() {
    clearTimeout(this.#ackTimer);
    this.#unacknowledged = 0;
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify({ type: "ack", seq: this.#seq ?? 0 }));
  }

  /** @param {any} frame @returns {boolean} false when something was missed, or the server refused us */
  #take(frame) {
    if (frame.type === "error") return false;
    if (frame.type === "events") return this.#takeEvents(frame.events);
    if (frame.type === "snapshot") {
      this.#seq = frame.snapshot.seq;
      this.#announced = 0;
      this.handlers.onSnapshot?.(frame.snapshot, frame.recent ?? []);
    } else if (frame.type === "retracted") {
      this.handlers.onRetracted?.(frame.utterances);
    } else if (frame.type === "off_air" || frame.off_air) {
      this.#seq = null;
      this.handlers.onOffAir?.();
    } else if (frame.type === "heartbeat") {
      // Events may be in flight behind one heartbeat, but not behind two.
      if (this.#seq !== null && this.#seq < this.#announced) return false;
      this.#announced = frame.seq;
      this.handlers.onHeartbeat?.(frame);
    }
    return true;
  }

  /** @param {import("../types.js").TownEvent[]} events */
  #takeEvents(events) {
    if (this.#seq === null) return false;
    const fresh = events.filter((event) => event.seq > this.#seq);
    if (fresh.some((event, index) => event.seq !== this.#seq + 1 + index)) return false;
    this.#seq += fresh.length;
    if (fresh.length) this.handlers.onEvents?.(fresh);
    return true;
  }
}
