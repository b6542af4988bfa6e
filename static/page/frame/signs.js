// Small labels on what the stories have put in the picture: works, hidden goods, wares, the ballot box and the law.
import { byId, el, setText } from "../dom.js";
import { _, percent } from "../i18n.js";
import { due } from "../story/vocabulary.js";

/** In a wider shot than this, in CSS pixels to an art pixel, they would crowd out the residents' names. */
const CLOSE = 1.9;

/** @type {Record<string, (about: any, town: import("../types.js").Snapshot) => string>} */
const LABELS = {
  project: ({ name, status, percent: done }) =>
    ({ finished: name, worn: _("%(name)s: worn out", { name }), abandoned: _("%(name)s: abandoned", { name }) })[status] ?? `${name} ${percent(done / 100)}`,
  good: (good) => (good.hidden ? _("Hidden: %(name)s", good) : good.for_sale ? _("For sale: %(name)s", good) : good.name),
  ballot: ({ election }, town) => (election ? _("Ballot box: %(when)s", { when: due(town, election.count) }) : _("The votes are in")),
  law: ({ law }) => _("The law: %(law)s", { law }),
};

/**
 * @param {import("../signal/broadcast.js").Broadcast} broadcast
 * @param {import("./camera.js").Camera} camera
 * @param {import("../story/lead.js").Lead} lead
 */
export function startSigns(broadcast, camera, lead) {
  /** @type {Map<string, {node: HTMLElement, width: number, height: number, at: string}>} */
  const signs = new Map();
  const sizes = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      const sign = signs.get(target.dataset.key);
      if (sign) Object.assign(sign, { width: target.offsetWidth, height: target.offsetHeight });
    }
  });

  function dress() {
    const fixtures = camera.stage.fixtures();
    for (const [key, { node }] of signs) {
      if (fixtures.some((fixture) => fixture.key === key)) continue;
      sizes.unobserve(node);
      node.remove();
      signs.delete(key);
    }
    for (const { key, kind, about } of fixtures) {
      if (!signs.has(key)) {
        signs.set(key, { node: byId("signs").appendChild(el("span.sign.away", { "data-key": key })), width: 0, height: 0, at: "" });
        sizes.observe(signs.get(key).node);
      }
      setText(signs.get(key).node, LABELS[kind](about, broadcast.snapshot));
      signs.get(key).node.classList.toggle("secret", Boolean(about.hidden));
    }
  }

  function place() {
    const taken = [];
    for (const fixture of camera.stage.fixtures()) {
      const sign = signs.get(fixture.key);
      if (!sign) continue;
      const foot = camera.stage.point(fixture.x, fixture.y + 3);
      const { width, height } = sign;
      const box = { left: Math.round(Math.max(0, Math.min(camera.size.width - width, foot.x - width / 2))), top: Math.round(foot.y), width };
      const hits = (other) => Math.abs(other.top - box.top) < height && box.left < other.left + other.width && other.left < box.left + width;
      for (let other; (other = taken.find(hits)); ) box.top = other.top + height;
      const stands = ({ slug }) => {
        const body = camera.stage.anchor(slug);
        return body.x > box.left && body.x < box.left + width && body.y < box.top + height && body.feet > box.top;
      };
      const inShot = foot.visible && foot.scale >= CLOSE && foot.y > camera.insets.top;
      const shown = inShot && !lead.covers(box.left, box.top, width, height) && !broadcast.snapshot.residents.some(stands);
      sign.node.classList.toggle("away", !shown);
      if (!shown) continue;
      taken.push(box);
      const at = `${box.left}px ${box.top}px`;
      if (at !== sign.at) sign.node.style.translate = sign.at = at;
    }
  }

  broadcast.on("picture", dress);
  camera.onFrame(place);
}
