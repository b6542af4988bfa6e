import { readTown, tryLater } from "../api.js";
import { reportButton } from "../audience/report.js";
import { byId, el, fill } from "../dom.js";
import { face } from "../face.js";
import { _ } from "../i18n.js";
import { icon } from "../icons.js";
import { person } from "../people.js";
import { headline } from "./headlines.js";
import { lineOf, sender, speaker } from "./lines.js";
import { restingOn, sentence, words } from "./quotes.js";
import { clock } from "./vocabulary.js";

const KEPT = 40;
/** Posts are rare among events, so the feed reads further back than the socket's `recent` goes. */
const LOOK_BACK = 600;
/** Wordless events that are worth a line between the posts. */
const NOTABLE = new Set(["well_dry", "gave", "parched", "no_food", "harvest", "crops_wilted", "rebuffed", "object_placed", "joined", "retired", "day", "weather"]);

/**
 * The slow column: residents' posts, viewers' messages and what came of them, and the day's turning points.
 * @param {import("../signal/broadcast.js").Broadcast} broadcast
 * @param {import("../audience/composer.js").Composer} composer
 */
export function startFeed(broadcast, composer) {
  const list = byId("feed");
  const heading = (name, time, quote) => el("p.byline", {}, name, el("time", {}, clock(time)), reportButton(quote));

  /** @param {import("../types.js").Snapshot} town @param {import("./lines.js").Line} line */
  function post(town, line) {
    const name = speaker(town, line);
    const answer = { type: "button", "aria-label": _("Reply to %(name)s's post", { name }), click: () => composer.answer(line) };
    const text = el("p", {}, words(line.said.text, town.language));
    const here = (broadcast.live ?? town).residents.some(({ slug }) => slug === line.resident);
    const body = el("div", {}, heading(el("bdi", {}, name), line.time, line.said), text, here && el("button.link", answer, _("Reply")));
    return restingOn(el("li.post", {}, face(person(town, line.resident)), body), line.said);
  }

  /** @param {import("../types.js").Snapshot} town @param {import("./lines.js").Line} line */
  function letter(town, line) {
    const name = speaker(town, line);
    const { changed, chosen } = line.data;
    const body = el(
      "div",
      {},
      heading(restingOn(el("bdi.sender", {}, sender(line)), line.viewer), line.time, line.message),
      el("p", {}, words(line.message.text)),
      line.said && restingOn(el("p.answer", {}, el("bdi", {}, name), " ", words(line.said.text, town.language)), line.said),
      el("p.verdict", {}, changed ? _("%(name)s acted on it: %(choice)s", { name, choice: chosen }) : _("%(name)s heard it", { name })),
    );
    return restingOn(el(changed ? "li.letter.changed" : "li.letter", {}, el("span.face", {}, icon("letter")), body), line.message);
  }

  /** @param {import("../types.js").TownEvent} event */
  function entry(event) {
    const town = broadcast.snapshot;
    const line = lineOf(event);
    if (line?.kind === "post") return post(town, line);
    if (line?.kind === "heard") return letter(town, line);
    const time = el("time", {}, clock(event.time));
    if (line?.kind === "narration") return restingOn(el("li.happening.told", {}, time, words(line.said.text, town.language)), line.said);
    const told = (NOTABLE.has(event.type) || line?.kind === "caption") && headline(town, event);
    return told ? restingOn(el("li.happening", {}, time, sentence(told)), told) : null;
  }

  function add(event) {
    const item = entry(event);
    if (item) list.prepend(item);
    if (list.children.length > KEPT) list.lastChild.remove();
  }

  let cuts = 0;

  /** @param {number} before the first sequence number that the feed has already */
  async function addOlder(before) {
    const mine = cuts;
    const after = Math.max(0, before - LOOK_BACK);
    const { results } = await readTown(`events/?after=${after}&limit=${LOOK_BACK}&story=1`);
    if (mine !== cuts) return;
    const items = results.filter(({ seq }) => seq < before).reverse().map(entry).filter(Boolean);
    list.append(...items.slice(0, KEPT - list.children.length));
  }

  broadcast.on("cut", (recent) => {
    cuts++;
    fill(list);
    recent.forEach(add);
    if (recent.length) addOlder(recent[0].seq).catch(tryLater);
  });
  broadcast.on("story", add);
}
