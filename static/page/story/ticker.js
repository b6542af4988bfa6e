import { byId, el, fill } from "../dom.js";
import { headline, standings } from "./headlines.js";
import { lineOf } from "./lines.js";
import { restingOn, sentence } from "./quotes.js";

const NEWS_MS = 4000;
/** How things stand is repeated more slowly than news breaks. */
const QUIET_TURNS = 2;
const BACKLOG = 4;
const ECHOES = new Set(["handed", "talk_started"]);

/** What is captioned, or only repeats the move beside it, has aired already. A draw matters when it empties the well. @param {import("../types.js").TownEvent} event */
function isNews(event) {
  const least = event.type === "drew" ? 7 : event.data.plain ? 4 : 0;
  return event.salience >= least && !ECHOES.has(event.type) && !lineOf(event);
}

/**
 * One headline at a time. It holds still while a viewer's message leads.
 * @param {import("../signal/broadcast.js").Broadcast} broadcast
 * @param {import("./lead.js").Lead} lead
 */
export function startTicker(broadcast, lead) {
  /** @type {import("../types.js").TownEvent[]} */
  let news = [];
  let turn = 0;
  let quiet = 0;

  function next() {
    const town = broadcast.snapshot;
    if (!town || broadcast.offAir) return fill(byId("ticker"));
    if (lead.showing?.kind === "heard") return;
    const event = news.shift();
    if (!event && quiet-- > 0) return;
    quiet = QUIET_TURNS - 1;
    const facts = standings(town);
    const told = (event && headline(town, event)) ?? { id: 0, text: facts[turn++ % facts.length] };
    fill(byId("ticker"), restingOn(el(event?.salience >= 7 ? "p.breaking" : "p", {}, sentence(told)), told));
  }

  broadcast.on("story", (event) => {
    if (!isNews(event) || !headline(broadcast.snapshot, event)) return;
    news.push(event);
    if (news.length <= BACKLOG) return;
    const dullest = news.reduce((least, other) => (other.salience < least.salience ? other : least));
    news = news.filter((other) => other !== dullest);
  });
  broadcast.on("cut", () => {
    [news, quiet, turn] = [[], 0, 0];
    next();
  });
  setInterval(next, NEWS_MS);
}
