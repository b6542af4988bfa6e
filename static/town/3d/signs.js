// Icons, badges, sparkles and things in flight are the flat picture's own, drawn over the town where they belong.
import { LEFT, RIGHT } from "../art/figure.js";
import { emote } from "../art/things.js";
import { drawBadge, drawSigns } from "../players.js";

/** CSS pixels to an art pixel. A face over a roof must still be made out from afar, and an icon not fill a close shot. */
const SCALE = { least: 1, most: 4 };

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {import("../renderer.js").Scene} scene
 * @param {import("./orbit.js").Orbit} camera
 * @param {WeakMap<import("../actor.js").Actor, number>} headings
 * @param {number} clock
 * @param {number} now
 */
export function drawOverhead(ctx, { troupe, fixtures, effects, followed, hovered }, camera, headings, clock, now) {
  /** Make the spot's own x and y fall where the camera sees it. @param {import("../types.js").Spot} spot */
  function over(spot, least = 0) {
    const { x, y, scale: seen } = camera.project(spot),
      scale = seen && Math.min(Math.max(seen, least * camera.ratio), SCALE.most * camera.ratio);
    ctx.setTransform(scale, 0, 0, scale, x - spot.x * scale, y - spot.y * scale);
  }

  for (const { about, x, y } of fixtures.storied) {
    if (!about.hidden) continue;
    over({ x, y, rise: 10 });
    ctx.drawImage(emote("hide")[0], x + 2, y - 15);
  }
  for (const actor of troupe.actors) {
    const spot = camera.spotOf(actor),
      hidden = camera.homes.hides(actor);
    over(hidden ? spot : { ...spot, rise: spot.rise + camera.crown }, hidden ? SCALE.least * 0.8 : 0);
    if (hidden) drawBadge(ctx, actor, spot.x, spot.y);
    const facing = Math.sin((headings.get(actor) ?? 0) - camera.now.yaw) > 0.5 ? RIGHT : LEFT;
    drawSigns(ctx, actor, spot.x, spot.y, clock, now, actor.slug === hovered || (actor.slug === followed && !camera.shoulder), facing);
  }
  effects.draw(ctx, now, (x, y) => over({ x, y, rise: 0 }));
  ctx.resetTransform();
}
