// An object's picture, shrunk to the art's own pixels and stood on an easel.
import { Pix, blankCanvas, contextOf } from "./pix.js";

/** The whole sprite, in art pixels. */
export const EASEL = { width: 32, height: 36 };
/** The room for the picture, and the row that it rests on. */
const [WIDEST, TALLEST, LEDGE] = [28, 22, 26];
const RETRY_MS = 30_000;
const LEGS = [
  "44444444444444444444",
  "22222222222222222222",
  "..32.....21.....32..",
  "..32.....21.....32..",
  "..3333333333333332..",
  ".32......21......32.",
  ".32..............32.",
  "32................32",
  "32................32",
];

/** @type {Map<string, HTMLCanvasElement>} */
const easels = new Map();

/** @param {HTMLCanvasElement} canvas @param {ImageBitmap} [image] without one, the frame is empty */
function paint(canvas, image) {
  const ctx = contextOf(canvas);
  const scale = image ? Math.min(WIDEST / image.width, TALLEST / image.height) : 0;
  const [width, height] = image ? [image.width, image.height].map((side) => Math.max(4, Math.round(side * scale))) : [WIDEST, TALLEST - 2];
  const [left, top] = [(EASEL.width - width) >> 1, LEDGE - height];
  const legs = Pix.of(LEGS).canvas();
  ctx.clearRect(0, 0, canvas.width, canvas.height);
  ctx.drawImage(legs, (EASEL.width - legs.width) >> 1, EASEL.height - legs.height);
  for (const [colour, margin] of /** @type {[string, number][]} */ ([["#3b2a2a", 2], ["#e8c170", 1], ["#f7efda", 0]])) {
    ctx.fillStyle = colour;
    ctx.fillRect(left - margin, top - margin, width + 2 * margin, height + 2 * margin);
  }
  Object.assign(ctx, { imageSmoothingEnabled: true, imageSmoothingQuality: "high" });
  if (image) ctx.drawImage(image, left, top, width, height);
}

/** The frame stays empty if the picture has been taken down. @param {HTMLCanvasElement} canvas @param {string} url */
async function hang(canvas, url) {
  // A fetch, since the browser would reuse an image that it has shown before without asking the server.
  const response = await fetch(url).catch(() => null);
  const image = response?.ok && (await response.blob().then(createImageBitmap).catch(() => null));
  paint(canvas, image || undefined);
  if (!image) setTimeout(() => easels.delete(url), RETRY_MS);
}

/** The same canvas each time, repainted when the picture arrives. @param {string} url */
export function easel(url) {
  if (!easels.has(url)) {
    const canvas = blankCanvas(EASEL.width, EASEL.height);
    easels.set(url, canvas);
    paint(canvas);
    hang(canvas, url);
  }
  return easels.get(url);
}

/** Ask for each picture again. A replay still names those that have been taken down. */
export function rehang() {
  for (const [url, canvas] of easels) hang(canvas, url);
}
