// Keeps an open page current, and says so when it cannot.
import { fillSprites } from "./likeness.js";

const REFRESH_MS = 2000;
const TIMEOUT_MS = 10_000;
const FOCUSABLE = "a, button";

/** @param {Document} page @returns {import("../town/types.js").Snapshot} */
export const snapshotIn = (page) => JSON.parse(page.getElementById("snapshot")?.textContent ?? "");

/** @param {Element} element what tells a link or a button from its neighbours */
const identity = (element) => ["href", "formaction", "name", "value"].map((name) => element.getAttribute(name)).join();

/** Swap a part's contents, keeping the focus and a list's choice. @param {HTMLElement} part @param {Element} fresh */
function swap(part, fresh) {
  const focused = part.contains(document.activeElement) && identity(/** @type {Element} */ (document.activeElement));
  const chosen = part instanceof HTMLSelectElement && part.value;
  part.replaceChildren(...fresh.childNodes);
  if (chosen) /** @type {HTMLSelectElement} */ (part).value = chosen;
  const targets = /** @type {NodeListOf<HTMLElement>} */ (part.querySelectorAll(FOCUSABLE));
  [...targets].find((element) => identity(element) === focused)?.focus({ preventScroll: true });
  fillSprites(part);
}

/**
 * Call this before anything is drawn into the parts marked `data-live`.
 * @param {import("./map.js").TownMap} map
 * @param {string} url the desk as it now stands
 */
export function keepLive(map, url) {
  const parts = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-live]")]);
  const served = new Map(parts.map((part) => [part, part.innerHTML]));
  const notice = /** @type {HTMLElement} */ (document.getElementById("stale"));

  /** @param {Document} page */
  function show(page) {
    const snapshot = snapshotIn(page);
    if (snapshot.seq !== map.snapshot.seq) map.show(snapshot);
    for (const [part, before] of served) {
      const fresh = page.getElementById(part.id);
      if (!fresh || fresh.innerHTML === before) continue;
      served.set(part, fresh.innerHTML);
      swap(part, fresh);
    }
  }

  async function refresh() {
    if (!document.hidden) {
      const asked = fetch(url, { redirect: "error", signal: AbortSignal.timeout(TIMEOUT_MS) });
      const text = await asked.then((response) => (response.ok ? response.text() : "")).catch(() => "");
      notice.hidden = Boolean(text);
      if (text) show(new DOMParser().parseFromString(text, "text/html"));
    }
    setTimeout(refresh, REFRESH_MS);
  }

  setTimeout(refresh, REFRESH_MS);
}
