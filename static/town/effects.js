// How story events look: a gesture, an icon overhead, a few particles.
import { footX, footY } from "./actor.js";
import { hash } from "./art/noise.js";
import { POSES } from "./art/poses.js";
import { mote } from "./art/things.js";

const HALO_MS = 6000;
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
      fall: 0.5,
      born: -Infinity,
    }));
    this.next = 0;
  }

  /** @param {import("./types.js").StoryEvent} event @param {import("./troupe.js").Troupe} troupe @param {number} now */
  notice({ type, data }, troupe, now) {
    const placed = type === "object_placed" && troupe.loose.find(({ id }) => String(id) === String(data.object));
    if (placed) this.burst(mote("star"), footX(placed.x), footY(placed.y) - 4, 8, 0, now);
    const actor = troupe.bySlug.get(data.resident);
    if (!actor) return;
    const pose = POSE_FOR[type],
      sprinkle = MOTE_FOR[type];
    const icons = { action: data.verb, speech: ICON_FOR_TONE[data.tone], move: ICON_FOR_ACT[data.act] };
    actor.show(data.lie ? "hide" : (icons[type] ?? ICON_FOR[type] ?? ""), now);
    if (pose) actor.strike(pose, now + (type === "speech" ? 3500 : 1600));
    if (sprinkle) this.burst(mote(sprinkle), actor.x, actor.y - 12, 7, sprinkle === "drop" ? 60 : 0, now);
    if (type === "gave") troupe.bySlug.get(data.to)?.show("heart", now);
    if (type !== "heard") return;
    actor.show("letter", now);
    // The sparkle means what the page's flag means: the message changed what they do.
    if (!data.changed) return;
    actor.haloUntil = now + HALO_MS;
    actor.strike(POSES.cheer, now + 1200);
    this.burst(mote("sparkle"), actor.x, actor.y - 14, 14, 0, now);
  }

  /**
   * @param {HTMLCanvasElement} image
   * @param {number} x
   * @param {number} y
   * @param {number} count
   * @param {number} fall
   * @param {number} now
   */
  burst(image, x, y, count, fall, now) {
    for (let n = 0; n < count && !this.still; n++) {
      const angle = (n / count) * Math.PI * 2,
        speed = count * (1.8 + hash(n, this.next) * 1.6);
      this.next = (this.next + 1) % this.particles.length;
      Object.assign(this.particles[this.next], {
        image,
        x,
        y,
        dx: Math.cos(angle) * speed,
        dy: Math.sin(angle) * speed * 0.7 - 8 - fall / 2,
        fall,
        born: now,
      });
    }
  }

  /** @param {CanvasRenderingContext2D} ctx @param {number} now */
  draw(ctx, now) {
    for (const { image, x, y, dx, dy, fall, born } of this.particles) {
      const age = (now - born) / 1100;
      if (age < 0 || age >= 1) continue;
      const out = age * (2 - age);
      ctx.globalAlpha = Math.min(1, (1 - age) * 3);
      ctx.drawImage(
        image,
        Math.round(x + dx * out - image.width / 2),
        Math.round(y + dy * out + fall * age * age * 0.8 - image.height / 2),
      );
    }
    ctx.globalAlpha = 1;
  }
}
