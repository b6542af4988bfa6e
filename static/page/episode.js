// An episode's or a scene's page shows how far it has got, and stops showing one that is withdrawn or off air.
import { byId } from "./dom.js";

const EVERY_MS = 4000;
const { status, ahead } = document.body.dataset;

async function look() {
  if (document.hidden && document.querySelector("video")?.paused !== false) return;
  const response = await fetch("progress/").catch(() => null);
  // The page for a town that is off air comes with no Retry-After. A server that is only busy sends one.
  if (response?.status === 404 || (response?.status === 503 && !response.headers.has("Retry-After"))) return location.reload();
  if (!response?.ok) return;
  const now = await response.json();
  if (now.status !== status || String(now.ahead) !== ahead) location.reload();
  else if (byId("progress")) byId("progress").value = now.percent;
}

if (["waiting", "rendering", "ready"].includes(status)) setInterval(look, EVERY_MS);
