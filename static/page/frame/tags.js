import { byId, el, refill } from "../dom.js";
import { icon } from "../icons.js";

/** How long a resident wears the envelope after a message changed their mind, in ticks. */
const ENVELOPE_TICKS = 30;

/**
 * A name over each head. Tags that would overlap stack upward; any under the bubble give way to it.
 * @param {import("../signal/broadcast.js").Broadcast} broadcast
 * @param {import("./camera.js").Camera} camera
 * @param {import("../story/lead.js").Lead} lead
 */
export function startTags(broadcast, camera, lead) {
  /** @type {Map<string, {node: HTMLElement, width: number, height: number, at: string}>} */
  const tags = new Map();
  /** The tick at which each resident last acted on a message. @type {Map<string, number>} */
  const swayed = new Map();
  const sizes = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      const tag = tags.get(target.dataset.slug);
      if (tag) Object.assign(tag, { width: target.offsetWidth, height: target.offsetHeight + 1 });
    }
  });

  function add(slug) {
    const node = byId("tags").appendChild(el("span.tag.away", { "data-slug": slug }));
    tags.set(slug, { node, width: 0, height: 0, at: "" });
    sizes.observe(node);
    return tags.get(slug);
  }

  function dress() {
    const { residents, tick } = broadcast.snapshot;
    for (const [slug, { node }] of tags) {
      if (broadcast.resident(slug)) continue;
      sizes.unobserve(node);
      node.remove();
      tags.delete(slug);
    }
    for (const { slug, name, parched } of residents) {
      const { node } = tags.get(slug) ?? add(slug);
      const acting = tick - (swayed.get(slug) ?? -Infinity) < ENVELOPE_TICKS;
      node.classList.toggle("acting", acting);
      node.classList.toggle("parched", parched);
      refill(node, [name, acting, parched], () => [acting && icon("letter"), parched && icon("drop"), name]);
    }
  }

  function place() {
    const speaking = lead.showing?.said ? lead.showing.resident : null;
    const taken = [];
    for (const [slug, tag] of tags) {
      const head = camera.stage.anchor(slug);
      const shown = Boolean(head?.visible) && slug !== speaking && head.y > camera.insets.top;
      if (!shown) {
        tag.node.classList.toggle("away", true);
        continue;
      }
      const box = { left: Math.round(head.x - tag.width / 2), top: Math.round(head.y - tag.height), width: tag.width };
      const hits = (other) => Math.abs(other.top - box.top) < tag.height && box.left < other.left + other.width && other.left < box.left + box.width;
      for (let other; (other = taken.find(hits)); ) box.top = other.top - tag.height;
      tag.node.classList.toggle("away", lead.covers(box.left, box.top, box.width, tag.height));
      taken.push(box);
      const at = `${box.left}px ${box.top}px`;
      if (at !== tag.at) tag.node.style.translate = tag.at = at;
    }
  }

  broadcast.on("picture", ({ jump }) => {
    if (jump) swayed.clear();
    dress();
  });
  broadcast.on("story", ({ type, data, tick }) => {
    if (type !== "heard" || !data.changed) return;
    swayed.set(data.resident, tick);
    dress();
  });
  camera.onFrame(place);
}
