// The broadcast page: puts the parts together.
import { townSlug } from "./api.js";
import { Composer } from "./audience/composer.js";
import { startName } from "./audience/name.js";
import { Outbox } from "./audience/outbox.js";
import { startReports } from "./audience/report.js";
import { followProfile } from "./audience/viewer.js";
import { byId } from "./dom.js";
import { startAddress } from "./frame/address.js";
import { Camera } from "./frame/camera.js";
import { startCast } from "./frame/cast.js";
import { startHud } from "./frame/hud.js";
import { startNotices } from "./frame/notices.js";
import { Panels } from "./frame/panels.js";
import { startPictures } from "./frame/pictures.js";
import { startSigns } from "./frame/signs.js";
import { startSoundSwitch } from "./frame/sound-switch.js";
import { startTags } from "./frame/tags.js";
import { Timeline } from "./frame/timeline.js";
import { startViewSwitch } from "./frame/view-switch.js";
import { placeIcons } from "./icons.js";
import { startPoll } from "./polls/poll.js";
import { startPredictions } from "./polls/predictions.js";
import { Broadcast } from "./signal/broadcast.js";
import { startBoard } from "./story/board.js";
import { Card } from "./story/card.js";
import { startFeed } from "./story/feed.js";
import { Lead } from "./story/lead.js";
import { Margins } from "./story/margins.js";
import { startPreviously } from "./story/previously.js";
import { Threads } from "./story/threads.js";
import { startTicker } from "./story/ticker.js";
import { startTranscript } from "./story/transcript.js";

const query = new URLSearchParams(location.search);

/** A sequence number from the address, if it holds one. @param {string} name */
const seqFrom = (name) => (/^\d{1,15}$/.test(query.get(name) ?? "") ? Number(query.get(name)) : null);

/** @param {string} slug */
function pick(slug) {
  camera.stage.follow(slug);
  if (query.has("overlay")) return;
  composer.address(slug);
  card.open(slug);
}

/** @param {string} slug */
function writeTo(slug) {
  composer.address(slug);
  byId("reply-text").focus();
}

/** The viewer goes to see what their message does. @param {string} slug */
function watchDelivery(slug) {
  if (broadcast.replay) broadcast.goLive();
  composer.address(slug);
  camera.stage.follow(slug);
  panels.show("yours");
  byId("panel-yours").scrollTop = 0;
}

placeIcons();
export const broadcast = new Broadcast();
const margins = new Margins(broadcast);
const threads = new Threads(broadcast);
const panels = new Panels();
const camera = new Camera(broadcast, threads, pick);
const outbox = new Outbox(broadcast);
const composer = new Composer(broadcast, outbox, watchDelivery);
const card = new Card(broadcast, panels);
const lead = new Lead(broadcast, camera, margins, threads, (id) => outbox.has(id));
const timeline = new Timeline(broadcast);
let clipper;
// Only a replay can be saved, so a live viewer does without the recorder's code.
broadcast.on("transport", () => {
  if (broadcast.replay) clipper ??= import("./frame/clip.js").then(({ Clipper }) => new Clipper(broadcast, camera, lead, timeline));
});
camera.onShot(() => composer.suggest(camera.shot.resident));
outbox.on("returned", () => panels.offer("yours"));
outbox.on("settled", () => panels.offer("yours"));
startAddress(broadcast, camera);
startHud(broadcast);
startNotices(broadcast);
startTags(broadcast, camera, lead);
startSigns(broadcast, camera, lead);
startPictures(broadcast, camera);
startSoundSwitch(broadcast, lead, query.has("overlay"));
startViewSwitch(camera, query.get("view")?.toLowerCase() === "3d");
startBoard(broadcast, threads, lead, writeTo);
startTicker(broadcast, lead);
startCast(broadcast, camera, pick);
startFeed(broadcast, composer);
startTranscript(broadcast, margins);
startPreviously(broadcast, lead);
startReports(broadcast);
startName(broadcast);
startPoll(broadcast);
startPredictions(broadcast);
followProfile();

let wanted = query.get("follow");
broadcast.on("cut", () => {
  if (broadcast.resident(wanted)) camera.stage.follow(wanted);
  wanted = null;
});
if (seqFrom("seq") === null) broadcast.tuneIn(townSlug);
else timeline.play(seqFrom("seq"), seqFrom("until")).finally(() => broadcast.tuneIn(townSlug));
