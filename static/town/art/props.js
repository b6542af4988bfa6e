// Street furniture, clutter, fences, crops and small animals.
import { CREAM, KEY, WOOD } from "./palette.js";
import { Pix, painted } from "./pix.js";
import { bush } from "./trees.js";

const LAMP_HEAD = ["...5...", "..565..", ".56665.", "5555555", ".5fff5.", ".5fFf5.", ".5fFf5.", ".5fff5.", "..555.."];
const LAMP = [...LAMP_HEAD, "...6...", "..565..", ...Array(13).fill("...6..."), "..665..", "..655..", ".66555."];

/** @type {Record<string, string[]>} */
export const PROPS = {
  barrel: [
    "..44443..",
    ".4222223.",
    ".3444432.",
    "343333221",
    "877776665",
    "343333221",
    "343333221",
    "877776665",
    "343333221",
    ".3333221.",
  ],
  crate: [
    "4444444443",
    "4333333332",
    "4444444443",
    "3111111112",
    "3423333212",
    "3242332122",
    "3324221232",
    "3332412332",
    "3333333332",
  ],
  logs: [
    "....343.....",
    "...34W43....",
    "...23432....",
    ".343222343..",
    "34W4334W43..",
    "2343223432..",
    ".222..222...",
  ],
  pot: [".R.P.R.", "RwRgPgR", ".gGgGg.", "..geg..", "ooooorr", ".ooorr.", ".ooorr."],
  sacks: [
    "..WxW.......",
    "...2....WxW.",
    ".WWWxx...2..",
    "WWWWWxx.WWxx",
    "WWyyWxxWWWWx",
    "WWWWxxxWWWxx",
    ".Wxxxx..Wxx.",
  ],
  anvil: [
    "88888888877.",
    ".77777776666",
    "...77666....",
    "....766.....",
    "...77666....",
    "..4444433...",
    "..3323221...",
    "..3323221...",
  ],
  mailbox: [".BBBb.R", "BBBBbbR", "B55Bbb7", "BBBBbb.", "..32...", "..32...", "..32...", "..32...", "..32..."],
  menu: [
    ".444443.",
    ".455553.",
    ".4ww553.",
    ".455553.",
    ".4wPw53.",
    ".455553.",
    ".4Yww53.",
    "44444433",
    "3......2",
    "3......2",
  ],
  hay: ["..YYYYYYYYy.", ".YYy3YYY3yyy", "YYYY3YyY3Yyy", "yyyy2yyy2yy3", "yYyy2yYy2y33", "yyy32yyy2333", ".333233323.."],
  rock: ["...8887...", ".88887776.", "8887777766", "G777776666", "gg7666665."],
  stump: [".44444.", "44W3W43", "2444431", "2322211", "2322211", "22.2.11"],
  mushrooms: [".RRR.....", "RwRRr....", "rRRwr.RR.", "..W..Rwrr", "..x...x.."],
  reeds: ["..2.....", "..2..2..", "..1..2..", "G.g..1..", "G.g..g.G", ".Gg.Gg.G", ".gg.Ggg.", "..geeg.."],
  bench: [
    "44444444444444444443",
    "33333333333333333332",
    ".5................5.",
    "44444444444444444443",
    "33333333333333333332",
    "51111111111111111115",
    "44444444444444444443",
    "44444444444444444443",
    "22222222222222222222",
    ".5................5.",
    ".5................5.",
  ],
  table: [
    "..........wR..........",
    ".......RRwwRRw........",
    ".....RRRwwwRRRww......",
    "...RRRRwwwwRRRRwww....",
    "..RRRRwwwwwRRRRRwww...",
    ".RRRRRwwwwwRRRRRwwww..",
    ".rrrrrxxxxxrrrrrxxxx..",
    "..rrr..xxx..rrr..xx...",
    ...Array(6).fill("..........3..........."),
    "......wwww3www........",
    "3....wwBww3w4ww.....3.",
    "3....wwwwwwwwww.....3.",
    "3444..xxxxxxxx...4443.",
    "2..2......5......2..2.",
    "2..2....55555....2..2.",
  ],
  cart: [
    ".....P...Y....R.......",
    "....PwP.YoY..RYR.V....",
    "..R.GPgG.YgGG.RgVwV...",
    ".RYRgGgwgGgPgGggGVg...",
    "..RgegwYwgPwPegGgeg...",
    ".4444444444444444443..",
    ".33333333333333333324444",
    ".3222111222222222221..",
    ".3331444133333333332..",
    "....14.41.......2.....",
    "....14441.......2.....",
    ".....111........2.....",
  ],
  scarecrow: [
    ".......2222........",
    "......233332.......",
    "......2rrrr2.......",
    "....2222222222.....",
    ".....Y4444Wy.......",
    "......4k4k44.......",
    "......444444.......",
    "......41414........",
    "Y.......3.........Y",
    "Yy3rRRRRRRRRRRr3yY.",
    "y..rrrRRBRRRrrr...y",
    "...r.rRRRRRr.r.....",
    ".....rRRRYRr.......",
    ".....Y.yYy.Y.......",
    ...Array(10).fill("........32........."),
  ],
  boat: [
    "....44444444444444443",
    "..4411111411111141143",
    "441122222422222242243",
    ".34442222422222242243",
    "..3334444444444444432",
    "...BwwwwwwwwwwwwwwwB.",
    ".....bbbbbbbbbbbbbb..",
  ],
  washing: [
    "3xxxx..................xxxx3",
    "3....xxxxxxxxxxxxxxxxxx....3",
    "3...wwwww..RRRRRR..BBB.....3",
    "3...wwwww..rRRRRr..BBB.....3",
    "3...wwwww...RRRR...B.B.....3",
    "3...wwwww...RRRr...b.b.....3",
    "3...wwwwW..................3",
    "3...WWWWx..................3",
    ...Array(6).fill("2..........................2"),
  ],
  duck: ["......ww.", ".....wwko", "w....wwoo", "wwwwwww..", "wWWwwww..", ".WWWWW..."],
  hen: ["....R..", "3..444.", "33.4k4Y", "34444R.", ".3344..", "..33...", "..Y.Y.."],
  henPecking: ["3......", "33.....", "3444...", ".3444R.", ".3344k.", "..33.4Y", "..Y.Y.."],
  cat: ["o..o.......", "oooo.oooo..", "3o3ooo3o3o.", "oWWoooooooo", ".WW.ooooo3o", ".....Woooo."],
};

/** A prop's picture by name; a trailing "<" mirrors it. */
export const prop = painted((/** @type {string} */ name) => {
  if (name === "lamp") return Pix.of(LAMP, { ...KEY, f: CREAM[2], F: CREAM[4] }).canvas();
  if (name === "lampLit") return Pix.of(LAMP, { ...KEY, f: KEY.Y, F: KEY.w }).canvas();
  if (name.startsWith("bush")) return bush(Number(name.slice(4))).canvas();
  return (name.endsWith("<") ? Pix.of(PROPS[name.slice(0, -1)]).mirrored() : Pix.of(PROPS[name])).canvas();
});

/** A post, with rails towards its neighbours: 1 is west, 2 is east, 4 is north. */
export const fence = painted((/** @type {number} */ joins) => {
  const pix = new Pix(24, 28);
  for (const y of [18, 23]) {
    if (joins & 1) pix.rect(0, y, 12, 1, WOOD[4]);
    if (joins & 2) pix.rect(12, y, 12, 1, WOOD[4]);
  }
  if (joins & 4) pix.rect(11, 4, 1, 12, WOOD[4]);
  pix.fill(10, 15, 3, 12, (i, j) => WOOD[j < 1 ? 5 : 4 - i]).outline(0.62);
  return new Pix(16, 28).paste(pix, -4, 0).canvas();
});

/** A string of flags between two lamp posts this far apart. @param {number} span */
export function bunting(span) {
  const pix = new Pix(span, 16),
    sag = (/** @type {number} */ x) => Math.round(Math.sin((x / span) * Math.PI) * 8);
  for (let x = 0; x < span; x++) pix.dot(x, sag(x), WOOD[1]);
  for (let x = 4, n = 0; x < span - 7; x += 7, n++) {
    pix.stamp(["fffff", "fffff", ".fff.", ".fff.", "..f.."], x, sag(x + 2) + 1, {
      f: [KEY.R, KEY.Y, KEY.b, KEY.w, KEY.g][n % 5],
    });
  }
  return pix;
}

const SEEDLINGS = [
  ["G.G", ".g."],
  ["GG.GG", ".GgG.", "..g..", "..e.."],
];
/** Wheat, cabbages, tomatoes and pumpkins, each growing and then ripe. */
const CROPS = [
  [
    ["G...G..", "G.G.G.G", "g.G.g.G", "g.g.g.g", ".gg.gg.", ".ge.eg.", "..e.e.."],
    ["Y...Y..", "YY.YYy.", "Yy.Yy.Y", ".yYy.Yy", ".yYy.yy", ".y.y.y.", ".3yy3y.", "..y3y..", "..333.."],
  ],
  [
    ["..GGG..", "GgGGGgG", "ggGGggg", ".eggge."],
    ["..GGGG..", ".GWWGGg.", "GGWGGGgg", "gGGGGgge", "ggeggege", ".eeeeee."],
  ],
  [
    ["...4...", "..G4G..", ".GgGg..", "..g4gG.", ".Gg4g..", "..e3e..", "...3..."],
    ["...4...", ".GG4G..", "GgGgRR.", ".RRgRr.", ".Rr4gGg", "Ggg4RR.", ".ge3Rr.", "...3..."],
  ],
  [
    [".GG..GG.", "GggYGggg", ".eggegg.", "...ee..."],
    ["GG..e....", "gg.oeoo..", ".oYoooo3.", "ooYo3oo33", "oooo3oo33", ".oo33o33."],
  ],
];
export const CROP_KINDS = CROPS.length;
const WILTED = [
  ["..22.", ".1..y", ".1...", "y1.2."],
  ["..122..", ".1...2.", ".1...y.", ".1.22y.", "21.1.y.", "y.11...", "..1..2."],
];

/** One plant. The code is kind * 8 + stage * 2 + (1 if wilted), with stages 0 to 3. @param {number} code */
export function plantRows(code) {
  const stage = (code >> 1) & 3;
  return code & 1 ? WILTED[stage >> 1] : stage < 2 ? SEEDLINGS[stage] : CROPS[code >> 3][stage - 2];
}

/** One tile of them. */
export const crop = painted((/** @type {number} */ code) => {
  const rows = plantRows(code),
    wilted = code & 1;
  const plant = new Pix(11, 11).stamp(rows, (11 - rows[0].length) >> 1, 10 - rows.length);
  if (!wilted) plant.outline(0.6);
  return new Pix(20, 14).paste(plant, 0, 0).paste(plant, 8, 1).canvas();
});
