import { portrait } from "../town/portrait.js";
import { el } from "./dom.js";

/** A resident's portrait as decoration beside their name. @param {import("./people.js").Person | undefined} resident */
export function face(resident) {
  const frame = el("span.face", { "aria-hidden": "true" });
  if (resident) frame.append(portrait(resident.look, resident.slug));
  return frame;
}
