// Who this browser is: a name asked for once, the token that came back, and what the town makes of them.
import { request, tryLater } from "../api.js";
import { onRemembered, recall, remember } from "../storage.js";

const RETRY_MS = 5000;

/** Null until the viewer has joined and it has been read. @type {import("../types.js").Profile | null} */
export let profile = null;
const listeners = [];
let asked = 0;
let timer = 0;

export const hasJoined = () => Boolean(recall("token"));

/** @param {() => void} listener called when `profile` has been read or changed */
export const onProfile = (listener) => listeners.push(listener);

/** @param {import("../types.js").Profile | null} latest */
function setProfile(latest) {
  asked++;
  profile = latest;
  for (const listener of listeners) listener();
}

/** @param {string} name */
export async function join(name) {
  const { token, ...joined } = await request("viewers/", { body: { name } });
  remember("token", token);
  setProfile(joined);
}

/** @param {string} name */
export async function rename(name) {
  setProfile(await asViewer("viewers/me/", { method: "PATCH", body: { name } }));
}

/** Moderators' decisions are private, so they are not on the socket. One that is due to change is read until it has. */
export async function readProfile() {
  clearTimeout(timer);
  if (!hasJoined() || document.hidden) return;
  const mine = ++asked;
  const latest = await asViewer("viewers/me/").catch(tryLater);
  if (mine !== asked) return;
  if (latest) setProfile(latest);
  else timer = setTimeout(readProfile, RETRY_MS);
}

/** Keeps `profile` current from now on. */
export function followProfile() {
  onProfile(() => {
    clearTimeout(timer);
    if (profile?.barred || profile?.name_status === "held") timer = setTimeout(readProfile, RETRY_MS);
  });
  onRemembered("token", () => (hasJoined() ? readProfile() : setProfile(null)));
  document.addEventListener("visibilitychange", readProfile);
  readProfile();
}

/**
 * A request as this viewer. A token that the server no longer knows is forgotten.
 * @param {string} path @param {import("../api.js").Options} [options]
 */
export async function asViewer(path, options) {
  const token = recall("token");
  try {
    return await request(path, { ...options, token });
  } catch (error) {
    if (error.status === 401 && token === recall("token")) {
      remember("token", "");
      setProfile(null);
    }
    if (error.code === "banned") readProfile();
    throw error;
  }
}
