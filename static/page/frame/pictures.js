// The pictures on objects, seen large: by pressing an easel, or the button beside the camera's.
import { footX, footY } from "../../town/actor.js";
import { EASEL, rehang } from "../../town/art/easel.js";
import { request, tryLater } from "../api.js";
import { reportButton } from "../audience/report.js";
import { byId, el, fill, refill, setText } from "../dom.js";
import { _ } from "../i18n.js";
import { words } from "../story/quotes.js";

/** @typedef {{id: number, name: string, x: number, y: number, holder: string | null, picture: string}} Pictured */

/** @param {import("../signal/broadcast.js").Broadcast} broadcast @param {import("./camera.js").Camera} camera */
export function startPictures(broadcast, camera) {
  const dialog = byId("gallery");
  /** @type {Pictured[]} */
  let pictured = [];
  /** The address of the picture in the dialog. */
  let showing = "";

  /** @param {Pictured} thing */
  async function show({ name, picture }) {
    showing = picture;
    setText(byId("gallery-title"), _("The picture on the %(name)s", { name }));
    fill(byId("gallery-figure"));
    byId("gallery-next").hidden = pictured.length < 2;
    if (!dialog.open) dialog.showModal();
    const about = await request(picture.replace(/^\/api\/v1\/(.*)\.jpg$/, "$1/")).catch(tryLater);
    if (showing !== picture) return;
    if (!about) return fill(byId("gallery-figure"), el("figcaption", {}, _("This picture cannot be shown.")));
    const { id, description, language } = about;
    const seen = description && el("p", {}, el("span.faint", {}, _("What the residents see")), words(description, language));
    const report = reportButton({ id, text: description ?? name });
    for (const label of ["aria-label", "title"]) report.setAttribute(label, _("Report this picture"));
    fill(byId("gallery-figure"), el("img", { src: picture, alt: description ?? name }), el("figcaption", {}, seen, report));
  }

  const loose = () => pictured.filter(({ holder }) => !holder);

  broadcast.on("picture", () => {
    pictured = broadcast.snapshot.objects.filter(({ picture }) => picture);
    byId("gallery-open").hidden = !pictured.length;
    // The button above is the keyboard's way in.
    const target = (/** @type {Pictured} */ thing) => el("span", { title: _("Look closer"), click: () => show(thing) });
    refill(byId("easels"), loose(), () => loose().map(target));
    if (dialog.open && !pictured.some(({ picture }) => picture === showing)) dialog.close();
  });
  broadcast.on("retracted", () => {
    rehang();
    if (broadcast.replay) dialog.close();
  });
  broadcast.on("status", () => broadcast.offAir && dialog.close());
  camera.onFrame(() => {
    for (const [index, thing] of loose().entries()) {
      const { x, y, scale, visible } = camera.stage.point(footX(thing.x) + 3, footY(thing.y));
      const [width, height] = [EASEL.width * scale, EASEL.height * scale];
      const target = byId("easels").children[index];
      // Whoever stands before the easel must still take the click.
      const stands = ({ slug }) => {
        const body = camera.stage.anchor(slug);
        const middle = (body.y + body.feet) / 2;
        return Math.abs(body.x - x) < width / 2 && middle < y && middle > y - height;
      };
      target.hidden = !visible || broadcast.snapshot.residents.some(stands);
      Object.assign(target.style, { translate: `${x - width / 2}px ${y - height}px`, width: `${width}px`, height: `${height}px` });
    }
  });

  dialog.addEventListener("close", () => {
    showing = "";
    fill(byId("gallery-figure"));
  });
  byId("gallery-open").addEventListener("click", () => show(pictured.at(-1)));
  byId("gallery-next").addEventListener("click", () => show(pictured.at(pictured.findIndex(({ picture }) => picture === showing) - 1)));
  byId("gallery-close").addEventListener("click", () => dialog.close());
}
