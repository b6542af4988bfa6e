// A resident on stage: walks smoothly through the tiles the world reports once a second, and picks a pose.
import { CALM, CROSS, DOWN, Figure, GLAD, LEFT, LOW, RIGHT, UP } from "./art/figure.js";
import { resolveLook } from "./art/look.js";
import { seedOf } from "./art/noise.js";
import { TILE } from "./art/pix.js";
import { POSES, poseFor } from "./art/poses.js";
import { hasIcon } from "./art/things.js";

/** @typedef {import("./types.js").Resident} Resident @typedef {import("./art/poses.js").Pose} Pose */

// A tick's walk is spread over a little more than a tick, so a late frame from the server does not stop the legs.
const STRIDE_MS = 1150;
const LONGEST_BACKLOG = 40;
const FEELING_EVERY_MS = 13000;
const EMOTE_MS = 2600;
/** @type {Record<string, number | undefined>} */
const MOODS = {
  joy: GLAD,
  gratitude: GLAD,
  pride: GLAD,
  hope: GLAD,
  sadness: LOW,
  loneliness: LOW,
  anxiety: LOW,
  shame: LOW,
  anger: CROSS,
};

/** Where feet stand in a tile. @param {number} tile */
export const footX = (tile) => tile * TILE + 8;
/** @param {number} tile */
export const footY = (tile) => tile * TILE + 12;

/** @param {number} dx @param {number} dy */
const towards = (dx, dy) => (Math.abs(dx) >= Math.abs(dy) && dx ? (dx > 0 ? RIGHT : LEFT) : dy < 0 ? UP : DOWN);

export class Actor {
  /** @param {Resident} resident */
  constructor(resident) {
    this.resident = resident;
    this.slug = resident.slug;
    this.phase = seedOf(resident.slug) % FEELING_EVERY_MS;
    this.lookKey = JSON.stringify(resident.look);
    this.figure = new Figure(resolveLook(resident.look, resident.slug));
    this.x = footX(resident.x);
    this.y = footY(resident.y);
    /** Tiles still to be walked. @type {number[][]} */
    this.path = [];
    this.speed = 0;
    this.walked = 0;
    this.facing = DOWN;
    /** 1 outdoors, 0 indoors, between while passing through a door. */
    this.presence = resident.indoors ? 0 : 1;
    /** Whom or what to face once there. @type {{x: number, y: number} | null} */
    this.attending = null;
    /** @type {import("./types.js").Thing[]} */
    this.holding = [];
    this.onSoil = false;
    /** @type {Pose} */
    this.pose = POSES.idle;
    /** @type {Pose} */
    this.gesture = POSES.idle;
    this.gestureUntil = 0;
    this.flash = "";
    this.flashUntil = 0;
    this.haloUntil = 0;
    /** In the background of an episode's scene, and so shows no icon. */
    this.extra = false;
  }

  /** @param {Resident} resident @param {boolean} jump @param {number} rate @param {number} now */
  update(resident, jump, rate, now) {
    const before = this.resident,
      lookKey = JSON.stringify(resident.look);
    this.resident = resident;
    if (lookKey !== this.lookKey)
      Object.assign(this, { lookKey, figure: new Figure(resolveLook(resident.look, resident.slug)) });
    if (!jump && resident.feeling !== before.feeling) this.show(resident.feeling, now);
    if (!jump && resident.x === before.x && resident.y === before.y) return;

    const trail = resident.trail ?? [],
      last = trail[trail.length - 1];
    const steps = last?.[0] === resident.x && last[1] === resident.y ? trail : [[resident.x, resident.y]];
    // A fast replay shows several ticks at once, and so skips the trails between them.
    const gap = Math.abs(steps[0][0] - before.x) + Math.abs(steps[0][1] - before.y);
    if (jump || gap > 3 * Math.max(1, rate) || this.path.length > LONGEST_BACKLOG) {
      Object.assign(this, { x: footX(resident.x), y: footY(resident.y), path: [], presence: resident.indoors ? 0 : 1 });
      return;
    }
    this.path.push(...steps);
    let length = 0,
      x = this.x,
      y = this.y;
    for (const [tileX, tileY] of this.path) {
      length += Math.hypot(footX(tileX) - x, footY(tileY) - y);
      [x, y] = [footX(tileX), footY(tileY)];
    }
    this.speed = (length * rate) / STRIDE_MS;
  }

  /** Show an icon overhead for a moment. @param {string} name @param {number} now */
  show(name, now) {
    if (!hasIcon(name)) return;
    this.flash = name;
    this.flashUntil = now + EMOTE_MS;
  }

  /** Strike a pose for a moment, whatever the verb. @param {Pose} pose @param {number} until */
  strike(pose, until) {
    this.gesture = pose;
    this.gestureUntil = until;
  }

  /** @param {number} elapsed @param {number} now */
  advance(elapsed, now) {
    const { resident, path } = this,
      moving = path.length > 0;
    for (let left = this.speed * elapsed; left > 0 && path.length;) {
      const dx = footX(path[0][0]) - this.x,
        dy = footY(path[0][1]) - this.y,
        distance = Math.sqrt(dx * dx + dy * dy);
      const step = Math.min(left, distance);
      if (distance > 0) {
        this.facing = towards(dx, dy);
        this.x += (dx * step) / distance;
        this.y += (dy * step) / distance;
      }
      this.walked += step;
      left -= step;
      if (step === distance) path.shift();
    }
    const inside = resident.indoors && !moving;
    this.presence = Math.max(0, Math.min(1, this.presence + (inside ? -elapsed : elapsed) / 350));
    if (moving) this.pose = POSES.walk;
    else if (now < this.gestureUntil) this.pose = this.gesture;
    else this.pose = poseFor(resident.walking ? "idle" : resident.verb, this.onSoil, resident.parched);
    if (moving || (resident.walking && !resident.partner)) return;
    if (inside) this.facing = UP;
    else if (this.pose === POSES.cheer) this.facing = DOWN;
    else if (this.attending) this.facing = towards(this.attending.x - this.x, this.attending.y - this.y);
    else this.facing = this.pose === POSES.hoe || this.pose === POSES.work ? (this.phase & 1 ? LEFT : RIGHT) : DOWN;
  }

  /** Where its pose has got to. @param {number} clock milliseconds of animation; it stands still under reduced motion */
  frame(clock) {
    const { frames, beat } = this.pose;
    const count = this.pose === POSES.walk ? this.walked / 5 : (clock + this.phase) / beat;
    return frames[Math.floor(count) % frames.length];
  }

  get mood() {
    return this.resident.parched ? LOW : (MOODS[this.resident.feeling] ?? CALM);
  }

  /** @param {number} clock */
  picture(clock) {
    return this.figure.picture(this.frame(clock), this.facing, this.mood);
  }

  /** The icon overhead, or "". Thirst always shows; a feeling comes round now and then. @param {number} now */
  emote(now) {
    if (this.extra) return "";
    if (now < this.flashUntil) return this.flash;
    if (this.resident.parched) return "parched";
    const due = (now + this.phase) % FEELING_EVERY_MS < EMOTE_MS && this.pose !== POSES.sleep;
    return due && hasIcon(this.resident.feeling) ? this.resident.feeling : "";
  }
}
