// Objects that residents find and carry, and the icons over their heads.
import { seedOf } from "./noise.js";
import { KEY, WHITE } from "./palette.js";
import { Pix, painted } from "./pix.js";

const BARREL = [".4444444.", "4cBBBBBb2", "344444432", "666666655", "443443322", "443443322", "666666655", "343433322", ".3232222."];
const BASKET = ["..3333..", ".3....3.", ".3RgYR3.", "44444443", "43434342", ".343432."];
const SACK = ["..x..x..", "...22...", "..WWWx..", ".WWWWWx.", "WWWgWWxx", "WWgggWxx", "WWWWWxxx", ".xxxxxx."];

/** @type {Record<string, string[]>} */
const THINGS = {
  lantern: ["..666..", ".6...6.", ".55555.", ".5YwY5.", ".5YwY5.", ".5oYo5.", ".55555."],
  notice: ["wwwRwwW", "wwwwwwW", "w6666wW", "wwwwwwW", "w666wwW", "wwwwwwW", "w66wwx.", "WWWWx.."],
  fiddle: ["..11..", "..1...", "..1...", ".3132.", "33W332", ".3W32.", "33W332", "331322", ".3222."],
  ball: [".RRww.", "RPRwww", "RRRwwW", "wwwBBb", "wwWBbb", ".WWbb."],
  book: ["rRRRRRR", "rRYYYRR", "rRRRRRR", "rRRYRRR", "rRRRRRR", "rwwwwwW", "rrrrrrr"],
  umbrella: ["....5....", "..VVwVv..", ".VVwwwVv.", "VVVwwwVvv", "v.x.5.x.v", "....5....", "....5....", "...33...."],
  flowers: [".P..Y..", "PwPYoY.", ".PRgY.V", ".RYRgVw", "..Rgg.V", "..WWx..", "...Wx..", "...x..."],
  kite: ["...R...", "..RRY..", ".RRRYY.", "BBBwggg", ".BBBgg.", "..BBg..", "...B...", "...w.R.", "....w.."],
  radio: ["......7.", ".....7..", "44444443", "41x13YY2", "4x1x3332", "41x13w32", "32222222"],
  parasol: [
    "......VVwVV......",
    "...VVVVwwwVVVv...",
    ".VVVVVwwwwwVVVvv.",
    "VVVVVwwwwwwwVVVvv",
    "vvvvvxxxxxxxvvvvv",
    ".vv...xx.xx...vv.",
  ],
  bucket: [".66666.", "6.....6", "8cBBBB7", "8888776", "8877766", ".87766.", ".87766."],
  barrel: BARREL,
  cask: BARREL,
  keg: BARREL,
  pipe: [".......oo.", "......oYYo", "yYYYYYYYo.", "ooooooooo.", "y......y.."],
  spade: ["33333", "..3..", "..3..", "..3..", "..3..", "88876", "88776", ".876."],
  sack: SACK,
  seed: SACK,
  jar: [".RRRR.", ".rwwr.", "oYYYYo", "oYwwYo", "oYwwYo", "oYYYoo", ".oooo."],
  basket: BASKET,
  hamper: BASKET,
  " ring": ["..cB..", "..Bb..", ".8887.", "8....7", "8....7", ".7776."],
  telescope: [".......Yo.", ".....YYYoc", "...YYyoooc", "22yyoo.o..", "22oo......"],
  shawl: ["VVVVVVVVv", ".VPVVVPv.", "..VVPVv..", "..wVVvw..", "...wvw..."],
};
const PARCEL = [".YY.YY.", "...Y...", "fffYfff", "fffYfff", "YYYYYYy", "fffYfff", "dddyddd"];
const WRAPPINGS = [
  [KEY.R, KEY.r],
  [KEY.B, KEY.b],
  [KEY.G, KEY.g],
  [KEY.V, KEY.v],
  [KEY.P, KEY.p],
];

/** An object by its type's slug: "paper-lantern" is a lantern, and an unknown type is a parcel in its own colour. @param {string} type */
export function designOf(type) {
  const name = Object.keys(THINGS).find((known) => type.includes(known));
  const [f, d] = WRAPPINGS[seedOf(type) % WRAPPINGS.length];
  return { name: name ?? "parcel", rows: name ? THINGS[name] : PARCEL, key: { ...KEY, f, d } };
}

export const thing = painted((/** @type {string} */ type) => {
  const { rows, key } = designOf(type);
  return Pix.of(rows, key).canvas();
});

export const BOARD = [
  ".rrrrrrrrrrrrrrrr.",
  "rRRRRRRRRRRRRRRRrr",
  ".3111111111111112.",
  ".32wwww222222YY22.",
  ".32w77w2WWWW2YY22.",
  ".32wwww2W77W22222.",
  ".32w77w2WWWW2PPP2.",
  ".32wwww2W7WW2PPP2.",
  ".3222222222222222.",
  ".4444444444444443.",
  ...Array(5).fill("..32..........32.."),
];
const board = painted(() => Pix.of(BOARD).canvas());

/** An object that nobody is holding. A notice is then pinned to a board. @param {string} type */
export const looseThing = (type) => (type.includes("notice") ? board(0) : thing(type));

const DROP = ["...b...", "..bBb..", "..BBb..", ".BcBBb.", ".BcBBb.", ".BBBbb.", "..bbb.."];
const HEART = [".......", ".RR.RR.", "RPRRRRr", "RRRRRRr", ".RRRRr.", "..RRr..", "...r..."];

/** Seven pixels square: emotions, then verbs, then states. @type {Record<string, string[]>} */
const ICONS = {
  joy: [".YYYYY.", "YkYYYkY", "YYYYYYY", "YkkkkkY", "YYkRkYo", "YYYYYoo", ".ooooo."],
  contentment: ["..ggggg", "..ggggg", "..g...g", "..g...g", "ggg.ggg", "ggg.ggg"],
  gratitude: HEART,
  pride: [".......", "o..o..o", "oo.Y.oo", "oYYYYYo", "oYRYbYo", "ooooooo"],
  hope: ["...o...", "...Y...", "ooYYYoo", ".oYYYo.", "..YYY..", ".oo.oo.", ".o...o."],
  curiosity: ["..bbb..", ".bb.bb.", "....bb.", "...bb..", "...b...", ".......", "...b..."],
  sadness: ["..777..", ".777776", "7777666", ".66666.", ".......", ".B.B.B.", "B.B.B.."],
  loneliness: [".......", ".VV..VV", "VVV.VVv", "VVVV.Vv", ".VV.Vv.", "..V.v..", "...v..."],
  anxiety: [".vvvvv.", "v.....v", "v.vvv.v", "v.v.v.v", "v.v...v", "v..vvv.", ".v....."],
  anger: [".R...R.", "RR...RR", ".......", ".......", "RR...RR", ".R...R."],
  shame: [".......", ".kk.kk.", ".......", ".p.p.p.", "p.p.p.p", ".......", "..kkk.."],
  boredom: [".......", ".......", ".......", "6..6..6", "6..6..6"],
  go: ["....22.", "....22.", ".22.22.", ".22....", ".22.22.", ".......", ".22...."],
  draw: THINGS.bucket,
  drink: DROP,
  give: ["..b....", ".BBb...", ".cBb...", ".BbbR.R", "....RRR", "4444.R.", ".3333.."],
  eat: ["...2g..", ".RR2RR.", "RPRRRRr", "RRRRRRr", "RRRRRrr", ".RRRrr.", "..r.r.."],
  wash: [".BB....", "B.cB.B.", "BccBBcB", ".BB..B.", "...BB..", "..B.cB.", "...BB.."],
  work: [".66666.", ".677766", ".666666", "...3...", "...3...", "...3...", "...2..."],
  rest: ["....ggg", "..ggGGg", ".gGGeGg", ".gGeGg.", ".geGgg.", ".eggg..", "e......"],
  sleep: ["...bbbb", ".....b.", "....b..", "bbbbbbb", "..b....", ".b.....", "bbbb..."],
  talk: [".66666.", "6.....6", "6.6.6.6", "6.....6", ".66666.", ".66....", ".6....."],
  use: ["...o...", ".o.Y.o.", "..YYY..", "oYYwYYo", "..YYY..", ".o.Y.o.", "...o..."],
  pick_up: ["...g...", "..ggg..", ".ggggg.", "...g...", "...g...", ".......", ".22222."],
  put_down: ["...o...", "...o...", ".ooooo.", "..ooo..", "...o...", ".......", ".22222."],
  read: [".......", "xxx.xxx", "x7x2x7x", "xxx2xxx", "x7x2x7x", "rrr2rrr"],
  post: [".....PP", "....YYP", "...YYo.", "..YYo..", ".xYo...", ".kx....", "......."],
  build: ["....RR.", "....rr.", ".RR.RR.", ".rr.rr.", "RR.RR.R", "rr.rr.r"],
  search: [".666...", "6ccc6..", "6cwc6..", "6ccc6..", ".6663..", "....33.", ".....33"],
  hide: [".......", "kkkkkkk", "kwkkkwk", "kwwkwwk", ".kk.kk."],
  store: [".33333.", "3BcBBB2", "6666666", "3443332", "3443332", "6666666", ".33222."],
  fetch: THINGS.bucket,
  take: ["..3.3..", "..3.3.3", "3.3.3.3", "3444443", ".44444.", ".44443.", "..333.."],
  parched: ["...b..R", "..bBbR.", "..BBR..", ".BcRBb.", ".BRBBb.", ".RBBbb.", "R.bbb.."],
  hungry: ["......R", ".....R.", "7777R77", "788R886", ".7R886.", ".R666..", "R......"],
  heart: HEART,
  alarm: ["..RRr..", "..RRr..", "..RRr..", "...R...", ".......", "..RRr.."],
  letter: [".......", "ooooooo", "ooYYYoo", "oYoYoYo", "oYYRYYo", "oYYYYYo", "ooooooo"],
};

/** @param {string} name */
export const hasIcon = (name) => Object.hasOwn(ICONS, name);

/** An icon in a balloon: one for the right of a head, one for the left. */
export const emote = painted((/** @type {string} */ name) => {
  const pix = new Pix(13, 15).rect(2, 1, 9, 11, WHITE).rect(1, 2, 11, 9, WHITE).stamp(["www", "w.."], 2, 12);
  return [pix, pix.mirrored()].map((balloon) => balloon.outline(0.9).stamp(ICONS[name], 3, 3).canvas());
});

/** @type {Record<string, string[]>} */
const MOTES = {
  z: ["wwwww", "...w.", "..w..", ".w...", "wwwww"],
  star: ["..o..", ".oYo.", "oYwYo", ".oYo.", "..o.."],
  sparkle: [
    "....o....",
    "....Y....",
    "...oYo...",
    "..oYwYo..",
    "oYYwwwYYo",
    "..oYwYo..",
    "...oYo...",
    "....Y....",
    "....o....",
  ],
  drop: [".c.", "cBB", "BBb"],
  note: [".ww", ".w.", "ww.", "ww."],
  leaf: [".YY", "oo."],
  petal: ["PP", ".p"],
  bubble: [".w.", "wcw", ".w."],
  paper: ["wwww", "wRww", "wwww"],
  marker: ["YYYYY", ".YYo.", "..o.."],
};

/** A particle's picture. */
export const mote = painted((/** @type {string} */ name) => {
  const pix = new Pix(MOTES[name][0].length + 2, MOTES[name].length + 2).stamp(MOTES[name], 1, 1);
  return (["z", "note", "marker", "paper"].includes(name) ? pix.outline() : pix).canvas();
});
