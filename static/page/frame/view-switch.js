// The switch between the flat picture and 3D. Nothing of 3D is fetched until it is pressed.
import { byId } from "../dom.js";
import { _ } from "../i18n.js";
import { announce } from "./notices.js";

/** @param {import("./camera.js").Camera} camera @param {boolean} solid at first */
export function startViewSwitch(camera, solid) {
  const button = byId("view");
  /** Kept while the picture is flat, so that going back costs nothing. @type {Promise<import("../../town/stage.js").ViewMaker> | null} */
  let opened = null;

  /** @param {string} why */
  function giveUp(why) {
    opened = null;
    if (!solid) return;
    choose(false);
    announce(why);
  }

  async function open() {
    const { openView, NoWebGL } = await import("../../town/3d/open.js");
    return openView({ still: camera.still, live: true }, () => giveUp(_("The browser stopped the 3D graphics, so the picture is 2D again."))).catch((fault) => {
      if (fault instanceof NoWebGL) giveUp(_("3D needs WebGL 2, which this browser lacks or has turned off. The picture stays 2D."));
      throw fault;
    });
  }

  /** @param {boolean} wanted */
  async function choose(wanted) {
    solid = wanted;
    button.setAttribute("aria-pressed", String(solid));
    camera.chooseView(solid ? "3d" : null);
    if (!solid) return camera.stage.useView(null);
    button.setAttribute("aria-busy", "true");
    const make = await (opened ??= open()).catch(() => giveUp(_("3D could not be loaded. Reload the page to try again.")));
    button.removeAttribute("aria-busy");
    if (solid && make) camera.stage.useView(make, () => giveUp(_("This device could not draw the town in 3D, so the picture is 2D again.")));
  }

  button.addEventListener("click", async () => {
    await choose(!solid);
    if (!solid) return;
    const fingers = matchMedia("(pointer: coarse)").matches;
    announce(fingers ? _("Drag to go round. Two fingers move and zoom.") : _("Drag to go round, Shift-drag to move, scroll to zoom."));
  });
  if (solid) choose(true);
}
