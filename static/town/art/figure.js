// A resident, assembled from an outfit, a frame of a pose, a facing and a mood.
import { INK, KEY, WHITE, WOOD, mix } from "./palette.js";
import { Pix } from "./pix.js";
import { COSTUMES, FEATURES, GARMENTS, HAIR, TRIMMINGS } from "./wardrobe.js";

/** @typedef {import("./look.js").Outfit} Outfit @typedef {import("./poses.js").Frame} Frame */

export const FIGURE = { width: 24, height: 32, feet: 30 };
export const DOWN = 0,
  RIGHT = 1,
  UP = 2,
  LEFT = 3;
export const CALM = 0,
  GLAD = 1,
  LOW = 2,
  CROSS = 3;

export const HEAD = [
  "..llllll..",
  ".llllssss.",
  "slssssssss",
  "sssssssssz",
  "sssssssssz",
  "sssssssssz",
  "sssssssssz",
  "sssssssssz",
  ".sssssssz.",
  "..zzzzzz..",
];
export const TORSO = [".ciiiic.", "CCCccccu", "CCcccccu", "Cccccccu", "Cccccccu", "uuuuuuuu"];
const TORSO_SIDE = [".cccc.", "uccCCc", "uccccC", "uccccc", "uccccc", "uuuuuu"];
const LEGS = {
  still: ["tttttttT", "tttTtttT", "ttT..ttT", "ttT..ttT", "221..221", "111..111"],
  stride: ["tttttttT", "tttTtttT", "ttT..221", "ttT..111", "221.....", "111....."],
  side: [".Tttttt.", ".Tttttt.", "..Tttt..", "..Tttt..", "..1222..", "..11111."],
  sideStride: [".Tttttt.", ".Tttttt.", ".TTT.ttt", "TTT..ttt", "11...222", "111..1111"],
  seated: ["", "", "", "", "2tttttT2", "11T..t11"],
  sideSeated: ["", "", "", "", ".Tttttttt2", ".TTTTTTTT1"],
};
/** Brows, eyes and mouth from row 12, for each mood. */
export const FACES = [
  ["..........", "..lk..kl..", "..wk..kw..", ".p......p.", "....mm...."],
  ["..........", "..lk..kl..", "..wk..kw..", ".pp....pp.", "....MM...."],
  ["...z..z...", "..z....z..", "..wk..kw..", "..c.......", "....mm...."],
  ["..k....k..", "...k..k...", "..wk..kw..", ".pp....pp.", "...mmmm..."],
];
export const ASLEEP = ["..........", "..........", "..kk..kk..", ".p......p.", "....mm...."];

/** @param {Outfit} outfit */
export function keyOf({ skin, hair, shirt, trousers, accent }) {
  return {
    body: {
      ...KEY,
      s: skin[3],
      l: skin[4],
      z: skin[2],
      C: shirt[4],
      c: shirt[3],
      u: shirt[2],
      i: shirt[1],
      t: trousers[3],
      T: trousers[2],
      1: WOOD[0],
      2: WOOD[1],
    },
    face: {
      k: mix(INK, 0, 0.3),
      w: mix(WHITE, skin[3], 0.25),
      l: mix(skin[1], INK, 0.25),
      z: skin[1],
      c: KEY.B,
      p: mix(skin[3], KEY.R, 0.22),
      m: mix(skin[1], skin[2], 0.4),
      M: mix(skin[1], KEY.r, 0.2),
    },
    worn: { ...KEY, h: hair[3], H: hair[4], d: hair[2], a: accent[2], A: accent[3], t: trousers[3], s: skin[3], z: skin[2] },
  };
}

/**
 * @param {Pix} pix
 * @param {Outfit} outfit
 * @param {number} fromX
 * @param {number} x
 * @param {number} y
 * @param {number} drop
 */
function sleeve(pix, { shirt }, fromX, x, y, drop) {
  pix
    .line(fromX, 19 + drop, x, y + drop - 1, shirt[fromX > 12 ? 2 : 4])
    .line(fromX + 1, 19 + drop, x + 1, y + drop - 1, shirt[fromX > 12 ? 1 : 2]);
}

/** @param {Outfit} outfit @param {Frame} frame @param {number} facing @param {number} mood */
export function paintFigure(outfit, frame, facing, mood) {
  const pix = new Pix(FIGURE.width, FIGURE.height),
    key = keyOf(outfit);
  const view = facing === LEFT ? RIGHT : facing,
    side = view === RIGHT,
    drop = frame.drop ?? 0;
  const wear = (/** @type {import("./wardrobe.js").Views | undefined} */ views) => {
    const layer = views?.[view];
    if (layer) pix.stamp(/** @type {string[]} */ (layer.slice(1)), 5, layer[0] + drop, key.worn);
  };
  const near = frame.side ?? [11, 23];
  const hands = side
    ? [[11, ...near]]
    : [
        [7, frame.front[0], frame.front[1]],
        [15, frame.front[2], frame.front[3]],
      ];
  const holdTool = () => {
    const [, x, y] = hands[hands.length - 1];
    if (frame.tool) {
      const [rows, dx, dy] = frame.tool;
      // Small things need an outline of their own to show against a shirt; long handles would only thicken.
      const tool = rows.length > 5 || dx >= 0 ? new Pix(12, 12).stamp(rows, 1, 1) : Pix.of(rows);
      pix.paste(tool, x - 1 + (side ? Math.max(dx, -3) : dx), y - 1 + drop + dy);
    }
    for (const [, hx, hy] of hands)
      pix.rect(hx, hy + drop, 2, 1, outfit.skin[3]).rect(hx, hy + drop + 1, 2, 1, outfit.skin[2]);
  };

  if (view === UP) holdTool();
  let legs = frame.seated
    ? LEGS[side ? "sideSeated" : "seated"]
    : frame.stride
      ? LEGS[side ? "sideStride" : "stride"]
      : LEGS[side ? "side" : "still"];
  if (frame.stride === -1 && !side) legs = legs.map((row) => [...row].reverse().join(""));
  if (drop < 0) pix.rect(8, 23, 8, 1, outfit.trousers[3]);
  pix.stamp(legs, 8, 24, key.body).stamp(side ? TORSO_SIDE : TORSO, side ? 9 : 8, 18 + drop, key.body);
  wear(GARMENTS[outfit.accessory]);
  for (const [fromX, x, y] of hands) sleeve(pix, outfit, fromX, x, y, drop);
  pix.stamp(HEAD, 7, 8 + drop, key.body);
  if (view !== UP) {
    const face = frame.shut ? ASLEEP : FACES[mood];
    // A profile is the front view's left half, slid over to the nose.
    pix.stamp(side ? face.map((row) => row.slice(0, 5)) : face, side ? 11 : 7, 12 + drop, key.face);
    if (side) pix.dot(17, 14 + drop, outfit.skin[3]);
    if (frame.open) pix.rect(side ? 15 : 11, 16 + drop, 2, 2, mix(KEY.r, INK, 0.4));
  }
  wear(HAIR[outfit.hairStyle]);
  wear(FEATURES[outfit.species]);
  wear(TRIMMINGS[outfit.accessory] ?? COSTUMES[outfit.accessory]);
  if (view !== UP) holdTool();
  pix.outline(0.85);
  return facing === LEFT ? pix.mirrored() : pix;
}

/** One resident's pictures, each painted the first time it is needed. */
export class Figure {
  /** @param {Outfit} outfit */
  constructor(outfit) {
    this.outfit = outfit;
    /** @type {Map<Frame, HTMLCanvasElement[]>} */
    this.pictures = new Map();
  }

  /** @param {Frame} frame @param {number} facing @param {number} mood */
  picture(frame, facing, mood) {
    let views = this.pictures.get(frame);
    if (!views) this.pictures.set(frame, (views = []));
    return (views[facing * 4 + mood] ??= paintFigure(this.outfit, frame, facing, mood).canvas());
  }
}
