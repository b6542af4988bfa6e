// The hour and the weather as a few numbers that ease from one state to the next.
import { clamp } from "./art/noise.js";
import { mix } from "./art/palette.js";

const NIGHT = 0x5468b8;
/** The hour, the colour of the light, and how dark it feels (which turns lamps on). */
const DAY = [
  [0, NIGHT, 1],
  [4.5, NIGHT, 1],
  [5.4, 0x9890d0, 0.7],
  [6.2, 0xf8dce4, 0.2],
  [7.5, 0xfff6e8, 0],
  [9, 0xffffff, 0],
  [16, 0xffffff, 0],
  [17.5, 0xffeed0, 0],
  [18.7, 0xf8c4a8, 0.35],
  [19.7, 0xb094c0, 0.7],
  [21, 0x6c74c0, 0.95],
  [22, NIGHT, 1],
  [24, NIGHT, 1],
];
const STORM = 0x7c92c4;
const CHANGE_MS = 2500;

export class Sky {
  constructor() {
    this.hour = this.toHour = 12;
    this.weather = "clear";
    this.rain = this.wind = this.cloud = this.wet = this.dusk = this.dark = 0;
    this.light = 0xffffff;
    /** How far the air has moved; it only ever grows, so a change of wind does not make things jump. */
    this.drift = 0;
  }

  /** @param {import("./types.js").Snapshot} snapshot @param {boolean} jump */
  update({ time, weather }, jump) {
    this.toHour = (time / 3600) % 24;
    this.weather = weather;
    if (jump) this.ease(1, 1);
  }

  /** @param {number} elapsed @param {boolean} still */
  advance(elapsed, still) {
    this.ease(Math.min(1, elapsed / CHANGE_MS), elapsed / (this.weather === "rainy" ? 8000 : 40000));
    if (!still) this.drift += elapsed * (0.004 + this.wind * 0.014);
  }

  /** @param {number} share @param {number} soaking */
  ease(share, soaking) {
    const { weather } = this,
      raining = weather === "rainy" ? 1 : 0;
    this.hour = (this.hour + (((this.toHour - this.hour + 36) % 24) - 12) * share + 24) % 24;
    this.rain += (raining - this.rain) * share;
    this.wet = clamp(this.wet + (raining ? soaking : -soaking), 0, 1);
    this.wind += ((weather === "windy" ? 1 : raining * 0.4) - this.wind) * share;
    this.cloud += ((weather === "cloudy" ? 1 : weather === "windy" ? 0.45 : 0.2 - raining * 0.2) - this.cloud) * share;

    let i = 1;
    while (DAY[i][0] < this.hour) i++;
    const from = DAY[i - 1],
      to = DAY[i],
      along = (this.hour - from[0]) / (to[0] - from[0]);
    const dusk = from[2] + (to[2] - from[2]) * along,
      gloom = this.rain * 0.62 + Math.max(0, this.cloud - 0.5) * 0.36;
    this.light = mix(mix(from[1], to[1], along), STORM, gloom * (1 - dusk ** 3 * 0.9));
    this.dusk = dusk;
    this.dark = Math.min(1, dusk + this.rain * 0.3);
  }
}
