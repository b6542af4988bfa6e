// A day's recap: its top scene as a still that links to the replay, and the memories that mattered most.
import { createStage } from "../town/stage.js";
import { linkTo, readTown, townSlug, tryLater } from "./api.js";
import { byId, el, fill } from "./dom.js";
import { _ } from "./i18n.js";
import { placeIcons } from "./icons.js";
import { keepCurrent } from "./signal/current.js";
import { momentItem } from "./story/moments.js";
import { words } from "./story/quotes.js";
import { dayName } from "./story/vocabulary.js";

const day = Number(document.body.dataset.day);
const stage = createStage(byId("still"), { reducedMotion: true });

/** @param {number} other @param {string} rel */
const dayLink = (other, rel) => el("a.button", { href: `/towns/${townSlug}/days/${other}/`, rel }, rel === "prev" ? `← ${dayName(other)}` : `${dayName(other)} →`);

/** @param {{from_seq: number, to_seq: number, resident: string}} scene */
async function showStill(scene) {
  const snapshot = await readTown(`?seq=${Math.round((scene.from_seq + scene.to_seq) / 2)}`);
  stage.show(snapshot, { jump: true, rate: 1 });
  stage.follow(scene.resident);
}

/** @param {any} recap @param {import("./types.js").Snapshot} town */
function show({ days, moments, top_scene: scene }, town) {
  byId("so-far").hidden = day < days;
  fill(byId("days"), day > 1 && dayLink(day - 1, "prev"), day < days && dayLink(day + 1, "next"));
  fill(byId("moments"), ...moments.toSorted((a, b) => a.time - b.time).map((memory) => momentItem(town, memory)));
  fill(byId("trouble"), !moments.length && _("Nothing memorable has happened on this day yet."));
  byId("top-scene").hidden = !scene;
  if (!scene) return;
  const top = moments.filter(({ resident }) => resident === scene.resident).sort((a, b) => b.importance - a.importance)[0];
  byId("scene-link").href = linkTo({ seq: scene.from_seq, until: scene.to_seq, follow: scene.resident });
  fill(byId("scene-text"), top && el("bdi", {}, top.name), top && words(top.text, town.language));
  showStill(scene).catch(tryLater);
}

placeIcons();
keepCurrent(`days/${day}/`, show, (trouble) => {
  for (const id of ["moments", "scene-text"]) fill(byId(id));
  byId("top-scene").hidden = true;
  fill(byId("trouble"), trouble);
});
