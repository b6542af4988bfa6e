// How story events look: a gesture, an icon overhead, a few particles.
import { footX, footY } from "./actor.js";
import { hash } from "./art/noise.js";
import { POSES } from "./art/poses.js";
import { mote, thing } from "./art/things.js";
import { wordsOf } from "./fixtures.js";

/** @typedef {{x: number, y: number}} Point */

const HALO_MS = 6000;
const FLIGHT_MS = 900;
/** A good is then held up by whoever got it. */
const SHOWN_MS = 2200;
const MOST_BUCKETS = 5;
/** @type {Record<string, string | undefined>} */
const ICON_FOR = {
  well_dry: "alarm",
  no_water: "parched",
  no_food: "hungry",
  rebuffed: "sadness",
  drank: "drink",
  ate: "eat",
  post: "post",
  read: "read",
  woke: "hope",
  joined: "joy",
  talk_started: "talk",
  reflection: "curiosity",
  searched: "curiosity",
  found: "alarm",
  hid: "hide",
};
/** @type {Record<string, string | undefined>} */
const ICON_FOR_ACT = {
  praise: "heart",
  declare: "heart",
  forgive: "heart",
  accept: "joy",
  mock: "anger",
  accuse: "anger",
  demand: "anger",
  threaten: "anger",
  deny: "anxiety",
  confess: "shame",
  apologise: "shame",
  ask: "curiosity",
  doubt: "curiosity",
};
/** @type {Record<string, string | undefined>} */
const ICON_FOR_TONE = { warm: "heart", worried: "anxiety", teasing: "joy", sharp: "anger", hostile: "anger" };
/** @type {Record<string, import("./art/poses.js").Pose | undefined>} */
const POSE_FOR = {
  speech: POSES.talk,
  move: POSES.talk,
  found: POSES.cheer,
  drew: POSES.draw,
  gave: POSES.give,
  watered: POSES.give,
  drank: POSES.drink,
  ate: POSES.eat,
  washed: POSES.wash,
  harvest: POSES.cheer,
  picked_up: POSES.stoop,
  put_down: POSES.stoop,
  well_dry: POSES.slump,
  post: POSES.post,
  read: POSES.read,
};
/** @type {Record<string, string | undefined>} */
const MOTE_FOR = {
  drew: "drop",
  watered: "drop",
  gave: "drop",
  washed: "bubble",
  harvest: "leaf",
  used: "star",
  joined: "star",
};

export class Effects {
  /** @param {boolean} still reduced motion: icons and poses, no particles */
  constructor(still) {
    this.still = still;
    /** A ring that is written over, never grown. */
    this.particles = Array.from({ length: 96 }, () => ({
      image: mote("star"),
      x: 0.5,
      y: 0.5,
      dx: 0.5,
      dy: 0.5,
      rise: 0.5,
      fall: 0.5,
      born: -Infinity,
    }));
    this.next = 0;
    /** Things on their way from one hand to another. @type {{image: HTMLCanvasElement, from: Point, to: Point, born: number, shown: number}[]} */
    this.flights = [];
  }

  /** At a cut to another time. */
  clear() {
    this.flights = [];
    for (const particle of this.particles) particle.born = -Infinity;
  }

  /** @param {import("./types.js").StoryEvent} event @param {import("./troupe.js").Troupe} troupe @param {number} now */
  notice({ type, data }, troupe, now) {
    const placed = type === "object_placed" && troupe.loose.find(({ id }) => String(id) === String(data.object));
    if (placed) this.burst(mote("star"), { x: footX(placed.x), y: footY(placed.y), rise: 4 }, 8, 0, now);
    const actor = troupe.bySlug.get(data.resident);
    if (!actor) return;
    const pose = POSE_FOR[type],
      sprinkle = MOTE_FOR[type];
    const icons = { action: data.verb, speech: ICON_FOR_TONE[data.tone], move: ICON_FOR_ACT[data.act] };
    actor.show(data.lie ? "hide" : (icons[type] ?? ICON_FOR[type] ?? ""), now);
    if (pose) actor.strike(pose, now + (type === "speech" ? 3500 : 1600));
    if (sprinkle) this.burst(mote(sprinkle), { x: actor.x, y: actor.y, rise: 12 }, 7, sprinkle === "drop" ? 60 : 0, now);
    if (type === "gave") troupe.bySlug.get(data.to)?.show("heart", now);
    if (type !== "heard") return;
    actor.show("letter", now);
    // The sparkle means what the page's flag means: the message changed what they do.
    if (!data.changed) return;
    actor.haloUntil = now + HALO_MS;
    actor.strike(POSES.cheer, now + 1200);
    this.burst(mote("sparkle"), { x: actor.x, y: actor.y, rise: 14 }, 14, 0, now);
  }

  /**
   * Goods and votes changing hands, and the cheers for a result.
   * @param {import("./types.js").StoryEvent} event
   * @param {import("./troupe.js").Troupe} troupe
   * @param {import("./fixtures.js").Fixture[]} fixtures
   * @param {number} now
   */
  dramatise({ type, data }, troupe, fixtures, now) {
    const actor = troupe.bySlug.get(data.resident),
      taker = troupe.bySlug.get(data.to);
    if (!actor) return;
    const good = data.good && thing(wordsOf({ slug: data.good, name: data.names[data.good] ?? "" }));
    const fixture = (/** @type {string} */ key) => fixtures.find((each) => each.key === key);
    if (type === "handed" && taker) {
      if (good) this.fly(good, actor, taker, now, SHOWN_MS);
      for (let n = 0; n < Math.min(data.amount ?? 0, MOST_BUCKETS); n++) this.fly(thing("bucket"), actor, taker, now + n * 350, 0);
    } else if (good && (type === "found" || type === "good")) {
      this.fly(good, fixture(`good:${data.good}`) ?? actor, actor, now, SHOWN_MS);
    } else if (type === "ballot") {
      const voters = Object.keys(data.choices).flatMap((slug) => troupe.bySlug.get(slug) ?? []);
      voters.forEach((voter, n) => this.fly(mote("paper"), voter, fixture("ballot:") ?? actor, now + n * 250, 0));
      this.cheer(actor, actor, now);
    } else if (type === "project" && data.status === "finished") {
      this.cheer(actor, fixture(`project:${data.project}`) ?? actor, now);
    }
  }

  /** @param {import("./actor.js").Actor} actor @param {Point} over @param {number} now */
  cheer(actor, { x, y }, now) {
    actor.strike(POSES.cheer, now + 5000);
    actor.show("pride", now);
    for (let n = 0; n < 4; n++) this.burst(mote(n % 2 ? "petal" : "star"), { x, y, rise: 24 }, 16, 30, now + n * 700);
  }

  /** @param {HTMLCanvasElement} image @param {Point} from @param {Point} to @param {number} born @param {number} shown */
  fly(image, from, to, born, shown) {
    this.flights = this.flights.filter((flight) => born - flight.born < 2 * (FLIGHT_MS + SHOWN_MS));
    this.flights.push({ image, from, to, born, shown });
  }

  /**
   * @param {HTMLCanvasElement} image
   * @param {import("./types.js").Spot} spot
   * @param {number} count
   * @param {number} fall
   * @param {number} now
   */
  burst(image, spot, count, fall, now) {
    for (let n = 0; n < count && !this.still; n++) {
      const angle = (n / count) * Math.PI * 2,
        speed = count * (1.8 + hash(n, this.next) * 1.6);
      this.next = (this.next + 1) % this.particles.length;
      Object.assign(this.particles[this.next], {
        image,
        ...spot,
        dx: Math.cos(angle) * speed,
        dy: Math.sin(angle) * speed * 0.7 - 8 - fall / 2,
        fall,
        born: now,
      });
    }
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {number} now
   * @param {(x: number, y: number) => void} [standAt] told the point of the ground over which each thing is about to be drawn
   */
  draw(ctx, now, standAt) {
    for (const { image, x, y, rise, dx, dy, fall, born } of this.particles) {
      const age = (now - born) / 1100;
      if (age < 0 || age >= 1) continue;
      const out = age * (2 - age);
      standAt?.(x, y);
      ctx.globalAlpha = Math.min(1, (1 - age) * 3);
      ctx.drawImage(
        image,
        Math.round(x + dx * out - image.width / 2),
        Math.round(y - rise + dy * out + fall * age * age * 0.8 - image.height / 2),
      );
    }
    ctx.globalAlpha = 1;
    for (const { image, from, to, born, shown } of this.flights) {
      if (now < born || now - born >= FLIGHT_MS + shown) continue;
      const way = this.still ? 1 : Math.min(1, (now - born) / FLIGHT_MS),
        rise = 9 + Math.sin(way * Math.PI) * 20,
        x = from.x + (to.x - from.x) * way,
        y = from.y + (to.y - from.y) * way;
      standAt?.(x, y);
      ctx.drawImage(image, Math.round(x - image.width / 2), Math.round(y - rise - image.height / 2));
    }
  }
}
