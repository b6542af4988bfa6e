import { el } from "../dom.js";
import { face } from "../face.js";
import { _ } from "../i18n.js";
import { person } from "../people.js";

/**
 * A bar for each resident, with a line where an equal share would end.
 * @param {{slug: string, name: string, total: number, retired?: boolean}[]} drawn
 * @param {import("../types.js").Snapshot} town
 */
export function drawnChart(drawn, town) {
  const most = Math.max(1, ...drawn.map(({ total }) => total));
  const fair = drawn.reduce((sum, { total }) => sum + total, 0) / (drawn.length || 1);
  const row = ({ slug, name, total, retired }) =>
    el(
      "li",
      {},
      face(person(town, slug)),
      el("span", {}, el("bdi", {}, name), retired && el("small", {}, _("has left"))),
      el("span.meter.water", { "--share": total / most }),
      el("span.figure", {}, total),
    );
  return el(
    "div",
    {},
    el("p.faint", {}, _("The gold line is an equal share: %(share)s.", { share: fair.toFixed(1) })),
    el("ol.shares", { "--fair": fair / most }, ...drawn.toSorted((a, b) => b.total - a.total).map(row)),
  );
}
