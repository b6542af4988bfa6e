// Addresses that depend on what is on screen: the address bar, a link to share, and the day's recap.
import { linkTo, townSlug } from "../api.js";
import { byId } from "../dom.js";
import { _ } from "../i18n.js";
import { dayOf } from "../story/vocabulary.js";
import { announce } from "./notices.js";

/** @param {import("../signal/broadcast.js").Broadcast} broadcast @param {import("./camera.js").Camera} camera */
export function startAddress(broadcast, camera) {
  let kept = String([null, null]);
  const chosen = () => ({ follow: camera.following, view: camera.view });

  /** A reload comes back to the same resident and view, and to the whole of a scene. */
  function keep() {
    const { replay, snapshot } = broadcast;
    if (!snapshot || "overlay" in document.body.dataset) return;
    kept = String(Object.values(chosen()));
    const span = replay?.until ? { seq: replay.from, until: replay.until } : { seq: replay && snapshot.seq };
    const address = linkTo({ ...span, ...chosen() });
    if (location.search || address.includes("?")) history.replaceState(null, "", address);
  }

  /** The moment on screen. Inside a scene, the link still stops where the scene does. */
  async function share() {
    const seq = broadcast.snapshot?.seq;
    const until = broadcast.replay?.until > seq ? broadcast.replay.until : null;
    const url = new URL(linkTo({ seq, until, ...chosen() }), location.href).href;
    try {
      await navigator.clipboard.writeText(url);
      announce(_("Link to this moment copied."));
    } catch {
      // There is no clipboard on a plain-HTTP address.
      history.replaceState(null, "", url);
      announce(_("The address bar now links to this moment."));
    }
  }

  broadcast.on("transport", keep);
  camera.onShot(() => String(Object.values(chosen())) === kept || keep());
  byId("share").addEventListener("click", share);
  broadcast.on("picture", () => {
    const recap = `/towns/${townSlug}/days/${dayOf(broadcast.snapshot.time)}/`;
    if (byId("to-recap").pathname !== recap) byId("to-recap").href = recap;
  });
}
