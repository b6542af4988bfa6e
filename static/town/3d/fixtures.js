// Puts in the town what comes and goes: loose objects, works, goods, the ballot box, the law, and the birds.
import { FINISHED, WORK_FRAMES } from "../art/works.js";
import { stageOf, wordsOf } from "../fixtures.js";
import { propModel } from "./models/props.js";
import { ballotModel, boardModel, stallModel, thingModel } from "./models/things.js";
import { workModel } from "./models/works.js";
import { WATER_LEVEL } from "./terrain.js";

/** For each kind of fixture, a key for its model and how to build it. @type {Record<string, (about: any, clock: number) => [string, () => import("./shape.js").Shape]>} */
const MODELS = {
  object: ({ type }) => [type, () => (type.includes("notice") ? boardModel(false) : thingModel(type))],
  good: (good) => [`${wordsOf(good)} ${good.for_sale}`, () => (good.for_sale ? stallModel : thingModel)(wordsOf(good))],
  ballot: () => ["", ballotModel],
  law: () => ["", () => boardModel(true)],
  project(project, clock) {
    const stage = stageOf(project),
      frame = stage === FINISHED ? Math.floor(clock / 220) % WORK_FRAMES : 0;
    return [`${wordsOf(project)} ${stage} ${frame}`, () => workModel(wordsOf(project), stage, frame)];
  },
};

/** @param {import("./movables.js").Movables} movables @param {import("../renderer.js").Scene} scene @param {number} clock */
export function putFixtures(movables, { fixtures, ambience, sky }, clock) {
  const { scenery } = movables.materials;
  for (const { kind, about, x, y } of fixtures.all) {
    if (about.picture) continue;
    const [key, build] = MODELS[kind](about, clock);
    movables.put(`${kind}:${key}`, build, [x, 0, y - (kind === "project" ? 6 : 2)], 0, scenery);
  }
  for (const { name, east, x, y } of ambience.birds(sky, clock)) {
    movables.put(name, () => propModel(name), [x, name === "duck" ? WATER_LEVEL - 1 : 0, y], east ? 0 : Math.PI, scenery).castShadow = false;
  }
}
