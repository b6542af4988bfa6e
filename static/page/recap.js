// A day's recap: its stories, its top scene as a still that links to the replay, and the memories that mattered most.
import { createStage } from "../town/stage.js";
import { linkTo, readTown, townSlug, tryLater } from "./api.js";
import { byId, el, fill } from "./dom.js";
import { _, language } from "./i18n.js";
import { placeIcons } from "./icons.js";
import { keepCurrent } from "./signal/current.js";
import { momentItem } from "./story/moments.js";
import { words } from "./story/quotes.js";
import { storyItem } from "./story/retold.js";
import { dayName } from "./story/vocabulary.js";

const day = Number(document.body.dataset.day);
const stage = createStage(byId("still"), { reducedMotion: true });

/** @param {number} other @param {string} rel */
const dayLink = (other, rel) => el("a.button", { href: `/towns/${townSlug}/days/${other}/`, rel }, rel === "prev" ? `← ${dayName(other)}` : `${dayName(other)} →`);

/** @param {{from_seq: number, to_seq: number, seq?: number, resident: string}} scene */
async function showStill(scene) {
  const snapshot = await readTown(`?seq=${scene.seq ?? Math.round((scene.from_seq + scene.to_seq) / 2)}`);
  stage.show(snapshot, { jump: true, rate: 1 });
  stage.follow(scene.resident);
}

/** @param {any} recap @param {import("./types.js").Snapshot} town */
function show({ days, stories, moments, top_scene: remembered }, town) {
  // A town whose file sets no stories going has only its memories.
  const scene = stories.find((story) => story.scene)?.scene ?? remembered;
  byId("so-far").hidden = day < days;
  fill(byId("days"), day > 1 && dayLink(day - 1, "prev"), day < days && dayLink(day + 1, "next"));
  fill(byId("moments"), ...moments.toSorted((a, b) => a.time - b.time).map((memory) => momentItem(town, memory)));
  fill(byId("retold"), ...stories.map((story) => storyItem(town, story, { whole: true })));
  fill(byId("trouble"), !moments.length && !stories.length && _("Nothing memorable has happened on this day yet."));
  byId("top-scene").hidden = !scene;
  if (!scene) return;
  const top = moments.filter(({ resident }) => resident === scene.resident).sort((a, b) => b.importance - a.importance)[0];
  byId("scene-link").href = linkTo({ seq: scene.from_seq, until: scene.to_seq, follow: scene.resident });
  if (scene.plain) fill(byId("scene-text"), words(scene.plain));
  else fill(byId("scene-text"), top && el("bdi", {}, top.name), top && words(top.text, town.language));
  showStill(scene).catch(tryLater);
}

placeIcons();
keepCurrent(`days/${day}/?lang=${language}`, show, (trouble) => {
  for (const id of ["retold", "moments", "scene-text"]) fill(byId(id));
  byId("top-scene").hidden = true;
  fill(byId("trouble"), trouble);
});
