// Where an episode's camera stands: far off behind a card, on whoever acts in a scene, and closer for a lie or an ending.
import { footX, footY } from "../town/actor.js";

const [FAR, NEAR, CLOSE] = [1, 2, 3];
/** In art pixels: how far apart two subjects may be and share a shot, and the room around them. */
const TOGETHER = 110;
const MARGIN = { x: 36, y: 34, headroom: 6 };
/** Behind a card the camera drifts by so many art pixels a second, and in 3D goes round by so many radians. */
const DRIFT = { along: 7.5, round: 0.04 };
/** What the words cover, as shares of the frame's height. On a phone its own buttons take the edges too. */
const COVERED = { wide: { top: 0.08, bottom: 0.26 }, tall: { top: 0.14, bottom: 0.36 } };

/**
 * @param {import("../town/camera.js").Camera} camera @param {import("../town/diorama.js").Diorama} diorama
 * @param {import("./types.js").Shot} shot @param {string[]} cast
 * @returns {(import("../town/types.js").Spot & {actor?: import("../town/actor.js").Actor})[]}
 */
function subjects(camera, { troupe, scene, shown }, shot, cast) {
  const people = cast.flatMap((slug) => troupe.bySlug.get(slug) ?? []).map((actor) => ({ ...camera.spotOf(actor), actor }));
  const props = scene.fixtures.storied.filter(({ key }) => key === shot.prop).map(({ x, y }) => ({ x, y, rise: 10 }));
  const place = shown.places.find(({ slug }) => slug === shot.place) ?? shown.places.find(({ kind }) => kind === "well");
  const found = [...people, ...props];
  if (!found.length) return [place ? { x: footX(place.door[0]), y: footY(place.door[1]), rise: 16 } : { x: scene.scenery.width / 2, y: scene.scenery.height / 2, rise: 0 }];
  return found.filter(({ x, y }) => Math.abs(x - found[0].x) <= TOGETHER && Math.abs(y - found[0].y) <= TOGETHER / 2);
}

/**
 * @param {import("../town/camera.js").Camera} camera
 * @param {import("../town/diorama.js").Diorama} diorama
 * @param {import("./types.js").Shot} shot
 * @param {import("./types.js").Line | null} line
 * @param {number} time
 * @param {{cut: boolean, turn: boolean, elapsed: number}} frame whether a shot or a line begins with it
 */
export function frameUp(camera, diorama, shot, line, time, { cut, turn, elapsed }) {
  const { width, height, ratio } = camera;
  if (shot.kind === "card") {
    camera.insets = { top: 0, right: 0, bottom: 0, left: 0 };
    const seconds = time - (shot.start + shot.end) / 2;
    camera.angle([], { round: seconds * DRIFT.round });
    const { x, y } = camera.span(subjects(camera, diorama, shot, []), 0);
    camera.aim(x + seconds * DRIFT.along, y, camera.distant);
    return camera.cut();
  }
  const covered = COVERED[width > height ? "wide" : "tall"];
  camera.insets = { top: (covered.top * height) / ratio, right: 0, bottom: (covered.bottom * height) / ratio, left: 0 };
  const spots = subjects(camera, diorama, shot, (line ?? shot.lines[0]).cast);
  camera.angle(spots.flatMap(({ actor }) => actor ?? []), { fresh: cut });
  const span = camera.span(spots, MARGIN.headroom);
  let scale = camera.toScale;
  if (cut || turn) {
    const room = Math.floor(Math.min(camera.clearWidth / (span.width + MARGIN.x), camera.clearHeight / (span.height + MARGIN.y)) / ratio);
    const telling = shot.close || line?.lie || (line?.role === "outcome" && shot.lines.length > 1);
    scale = Math.max(FAR, Math.min(room, telling ? CLOSE : NEAR)) * ratio;
  }
  const jump = cut || scale !== camera.toScale;
  camera.aim(span.x, span.y, scale);
  if (jump) camera.cut();
  else camera.advance(elapsed);
}
