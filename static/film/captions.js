// What is written over a scene: the story's question, the time, who is who, and the subtitle.
import { ALARM, GOLD, INK, PAPER, TYPE, WATER, block, face, panel, present, tag, tagSize, write } from "./lettering.js";

const [EDGE, PAD, FACE] = [6, 6, 40];
const PENCIL = "#5e4f47";
/** Of a tall frame's height, what a phone's own buttons cover at the top and at the bottom. */
const UNSAFE = { top: 0.07, bottom: 0.14 };

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {import("../town/diorama.js").Diorama} diorama
 * @param {import("../town/camera.js").Camera} camera
 * @param {import("./types.js").Reel["labels"]} labels
 * @param {import("./types.js").Shot} shot
 * @param {import("./types.js").Line | null} line
 */
export function drawCaption(ctx, diorama, camera, labels, shot, line) {
  names(ctx, diorama, camera, (line ?? shot.lines[0]).cast, line, drawWords(ctx, diorama.shown, labels, shot, line));
}

/**
 * What is written whatever the picture shows.
 * @param {CanvasRenderingContext2D} ctx
 * @param {import("../page/types.js").Snapshot} town
 * @param {import("./types.js").Reel["labels"]} labels
 * @param {import("./types.js").Shot} shot
 * @param {import("./types.js").Line | null} line
 * @returns {number} where the subtitle begins
 */
export function drawWords(ctx, town, labels, shot, line) {
  const { width, height } = ctx.canvas;
  const tall = height > width;
  const bottom = tall ? Math.round(height * (1 - UNSAFE.bottom)) : height - EDGE;
  const top = tall ? Math.round(height * UNSAFE.top) : EDGE;
  const when = block(ctx, shot.when, [TYPE.small], width / 2, 1);
  const question = block(ctx, shot.heading, [TYPE.label], width - 2 * EDGE - 8 - (tall ? 0 : tagSize(when)[0] + EDGE), 2);
  tag(ctx, question, EDGE, top, GOLD, INK);
  if (tall) tag(ctx, when, EDGE, top + tagSize(question)[1] + 2);
  else tag(ctx, when, width - EDGE - tagSize(when)[0], top);
  return line ? subtitle(ctx, town, labels, line, bottom) : bottom;
}

/**
 * Under their feet, where no icon goes, and pushed apart if they would touch.
 * @param {CanvasRenderingContext2D} ctx
 * @param {import("../town/diorama.js").Diorama} diorama
 * @param {import("../town/camera.js").Camera} camera
 * @param {string[]} cast
 * @param {import("./types.js").Line | null} line
 * @param {number} floor where the subtitle begins
 */
function names(ctx, { troupe }, camera, cast, line, floor) {
  const seen = troupe.actors.map((actor) => {
    const { x, y, scale } = camera.project(camera.spotOf(actor));
    return { actor, x: x / camera.ratio, y: y / camera.ratio, scale: scale / camera.ratio };
  });
  const named = cast.flatMap((slug) => seen.find(({ actor }) => actor.slug === slug) ?? []).filter(({ x, y }) => x > 0 && x < ctx.canvas.width && y > 0 && y < floor);
  const boxes = named.map(({ actor, x, y, scale }) => {
    const text = block(ctx, actor.resident.name, [TYPE.label], 110, 1),
      [width, height] = tagSize(text);
    // One who stands behind another is named overhead, or the name would seem to be the other's.
    const behind = seen.some((other) => other.actor.presence && Math.abs(other.x - x) < 14 * scale && other.y - y > 6 * scale && other.y - y < 40 * scale);
    const top = y + (behind ? -15 * scale - height : 14 * scale);
    return { text, x: x - width / 2, y: Math.min(top, floor - height - 2), width, height, lit: actor.slug === line?.cast[0] };
  });
  const [left, right] = boxes.toSorted((a, b) => a.x - b.x);
  const overlap = right && Math.abs(left.y - right.y) < left.height ? Math.max(0, left.x + left.width + 2 - right.x) : 0;
  if (overlap) [left.x, right.x] = [left.x - overlap / 2, right.x + overlap / 2];
  for (const { text, x, y, lit } of boxes) tag(ctx, text, x, Math.round(y), lit ? PAPER : INK, lit ? INK : PAPER);
}

/**
 * Speech is on paper, as on the page. What the narrator reads is on ink, and an ending on gold.
 * @param {CanvasRenderingContext2D} ctx
 * @param {import("../page/types.js").Snapshot} town
 * @param {import("./types.js").Reel["labels"]} labels
 * @param {import("./types.js").Line} line
 * @param {number} bottom
 * @returns {number} its top
 */
function subtitle(ctx, town, labels, line, bottom) {
  const tall = ctx.canvas.height > ctx.canvas.width;
  const [paper, ink, faint] = line.speech ? [PAPER, INK, PENCIL] : line.role === "outcome" ? [GOLD, INK, PENCIL] : [INK, PAPER, WATER];
  const [actor] = line.role === "standing" ? [] : present(town, line.cast.slice(0, 1));
  const indent = PAD + (actor ? FACE + PAD + 2 : 2);
  const room = ctx.canvas.width - 2 * EDGE - indent - PAD;
  const text = block(ctx, line.speech || line.plain, [TYPE.body, TYPE.small], room, tall ? 6 : 3);
  // A small model's words can be muddled, so what they do is always written under them.
  const note = block(ctx, line.speech ? line.plain : line.note, [TYPE.small], room, tall ? 3 : 2);
  const inner = text.height + note.height;
  const height = Math.max(inner, actor ? FACE : 0) + 2 * PAD;
  const width = indent + Math.max(text.width, note.width) + PAD + 2;
  const [left, top] = [Math.round((ctx.canvas.width - width) / 2), bottom - height];
  panel(ctx, [left - 1, top - 1, width + 2, height + 2], line.lie ? ALARM : INK);
  panel(ctx, [left, top, width, height], paper);
  if (actor) face(ctx, actor, left + PAD, top + (height - FACE) / 2, FACE);
  write(ctx, text, left + indent, top + (height - inner) / 2, ink);
  write(ctx, note, left + indent, top + (height - inner) / 2 + text.height, faint);
  const lie = block(ctx, line.lie && line.speech ? labels.lie : "", [TYPE.label], room, 1);
  tag(ctx, lie, left + width - tagSize(lie)[0], top - tagSize(lie)[1], ALARM, INK);
  return top;
}
