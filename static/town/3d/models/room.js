// A home with its roof off and its near walls cut down, furnished with a bed for each who lives there.
import { HOME_STYLES, of } from "../../art/buildings.js";
import { Facade } from "../../art/facade.js";
import { AMBER, CREAM, KEY, SLATE, STONE, WOOD } from "../../art/palette.js";
import { TILE } from "../../art/pix.js";
import { BED } from "../homes.js";
import { Shape, level, upright } from "../shape.js";
import { barrelModel, propModel } from "./props.js";
import { thingModel } from "./things.js";

const [THICK, STUB] = [3, 5];

/** The walls on the far side from a camera, as bits: south, east, north and west. @param {number} yaw */
export const wallsBehind = (yaw) => [0, 1, 2, 3].reduce((bits, n) => bits | (Math.cos(yaw - (n * Math.PI) / 2) < -0.05 ? 1 << n : 0), 0);

/** Its outside is at the origin, and faces south. @param {number} length @param {number} height @param {import("../../art/facade.js").Style} style @param {boolean} lit */
function wall(length, height, style, lit) {
  const shape = new Shape().box([0, 0, -THICK / 2], [length, height, THICK], style.wall, { top: WOOD[1] });
  if (height === STUB) return shape;
  const inside = new Shape().face(upright([0, 0, 0.1], length - 2, height), of("plaster", CREAM)).box([0, 0, 0.4], [length - 2, 8, 0.8], style.paint[3]);
  for (let count = Math.floor(length / 26), n = 0; n < count; n++) {
    const x = ((n + 0.5) / count - 0.5) * length,
      y = height - 13;
    inside.box([x, y - 1, 0.5], [11, 11, 1], WOOD[2]).face(upright([x, y, 1.1], 9, 9), lit ? SLATE[2] : SLATE[5], { glow: 0.6 });
    inside.box([x, y, 1.2], [1, 9, 0.4], CREAM[5]).box([x, y + 4, 1.2], [9, 1, 0.4], CREAM[5]);
    for (const side of [-6, 6]) inside.box([x + side, y - 2, 1.2], [3, 13, 1.4], style.paint[4]);
  }
  return shape.add(inside, [0, 0, -THICK], Math.PI);
}

/** @param {import("../../art/palette.js").Ramp} quilt */
const bed = (quilt) =>
  new Shape()
    .box([0, 1, 0], [BED.width, 3, BED.length], WOOD[2])
    .box([0, 4, 0], [BED.width - 1, BED.height - 4, BED.length - 1], KEY.w)
    .box([0, 3, 4], [BED.width + 0.6, BED.height - 2.6, BED.length - 9], quilt[3])
    .box([0, 1, -BED.length / 2], [BED.width, 12, 1.5], WOOD[3])
    .box([0, 1, BED.length / 2], [BED.width, 7, 1.5], WOOD[3]);

/**
 * @param {import("../../types.js").Place} place
 * @param {import("../../art/facade.js").Style | undefined} style a ship has none, and gets a plain cabin
 * @param {{x: number, y: number}[]} beds
 * @param {number} standing from `wallsBehind`
 * @param {boolean} lit
 */
export function roomModel(place, style = HOME_STYLES[0], beds, standing, lit) {
  const [width, depth, height] = [place.w * TILE, place.h * TILE, new Facade(place, lit).wallHeight],
    [right, back] = [width / 2 - THICK, THICK - depth / 2];
  const shape = new Shape().box([0, -4, 0], [width - 1, 5, depth - 1], of("boards", WOOD));
  [[0, depth / 2], [width / 2, 0], [0, -depth / 2], [-width / 2, 0]].forEach(([x, z], n) => {
    shape.add(wall((n % 2 ? depth : width) - (n % 2) * 0.2, standing & (1 << n) ? height : STUB, style, lit), [x, (n % 2) * 0.1, z], (n * Math.PI) / 2);
  });
  for (const { x, y } of beds) shape.add(bed(style.paint), [x, 0, y]);
  const free = right - beds.at(-1).x - BED.width / 2;
  if (free > 16) {
    shape.box([right - 8, 1, back + 4], [14, 14, 8], of("stone", STONE)).face(upright([right - 8, 1, back + 8.2], 8, 8), KEY.k);
    shape.box([right - 8, 1, back + 8], [5, 4, 1], AMBER[lit ? 4 : 2], { glow: 1 }).add(thingModel("jar"), [right - 8, 15, back + 4], 0, 0.7);
  }
  if (free > 32) shape.add(barrelModel(4.5, 10), [right - 22, 1, back + 6]);
  if (depth > 40 && width > 40) {
    const table = [right - 11, 1, depth / 2 - 13];
    shape.face(level([table[0] - 6, 1.2, table[2] - 2], 30, 18), style.paint[2]).face(level([table[0] - 6, 1.4, table[2] - 2], 25, 13), style.paint[4]);
    shape.add(new Shape().turned([[3, 0], [1.2, 1], [1.2, 6], [7, 6], [7, 7.5], [0, 7.5]], 8, WOOD[3]).add(propModel("pot"), [0, 7.5, 0], 0, 0.7), table);
  }
  return shape;
}
