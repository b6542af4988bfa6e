/** Keeps the staff bar's notices true while a page stays open: off air, closed, slow mode, or a login that has ended. */

import { LoginEnded, request } from "./server.js";

const EVERY_MS = 4000;
const notices = document.getElementById("staff-notices");
let shown = null;

function askToSignIn() {
  const href = `${notices.dataset.login}?${new URLSearchParams({ next: location.pathname })}`;
  const textContent = "Your login has ended. Sign in again";
  return Object.assign(document.createElement("a"), { className: "staff-bad", href, textContent }).outerHTML;
}

async function refresh() {
  if (!document.hidden) {
    const fresh = await request(notices.dataset.from)
      .then((response) => response.text())
      .catch((error) => (error instanceof LoginEnded ? askToSignIn() : shown));
    if (fresh !== shown) notices.innerHTML = shown = fresh;
  }
  setTimeout(refresh, EVERY_MS);
}

if (notices) setTimeout(refresh, EVERY_MS); // The admin's pop-up windows have no bar.
