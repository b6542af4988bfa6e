import { readTown, townSlug, tryLater } from "../api.js";
import { _ } from "../i18n.js";
import { reduce } from "./reducer.js";
import { TownSocket } from "./socket.js";

/** A followed answer is read again at most this often, however busy the town is. */
const FOLLOW_MS = 10_000;
const RETRY_MS = 5000;

/**
 * For a page that shows one API answer: it too must lose retracted text at once, and go dark off air.
 * @param {string} path under the town's address in the API
 * @param {(answer: any, town: import("../types.js").Snapshot) => void} show
 * @param {(trouble: string) => void} clear
 * @param {{follow?: boolean}} [options] `follow` keeps up with the town, and shows nothing while it cannot
 */
export function keepCurrent(path, show, clear, { follow = false } = {}) {
  let town = null;
  let asked = 0;
  let connected = true;
  let behind = false;

  async function load() {
    const mine = ++asked;
    behind = false;
    try {
      const answer = await readTown(path);
      if (mine === asked && town) show(answer, town);
    } catch (error) {
      tryLater(error);
      if (mine !== asked) return;
      clear(error.message);
      setTimeout(() => mine === asked && load(), RETRY_MS);
    }
  }

  function reload() {
    clear("");
    load();
  }

  /** @param {string} trouble */
  function giveUp(trouble) {
    asked++;
    behind = false;
    clear(trouble);
  }

  new TownSocket(townSlug, {
    onSnapshot(snapshot) {
      [town, connected] = [snapshot, true];
      reload();
    },
    onEvents(events) {
      town = events.reduce(reduce, town);
      behind = true;
      if (events.some(({ type }) => type === "retracted")) reload();
    },
    onRetracted: reload,
    onConnection(now) {
      if (!now && (follow || !town)) giveUp(_("The town cannot be reached. Try again in a moment."));
      if (now && !connected && follow) load();
      connected = now;
    },
    onOffAir() {
      connected = true;
      giveUp(_("The town is off air."));
    },
  });
  if (follow) setInterval(() => behind && !document.hidden && load(), FOLLOW_MS);
}
