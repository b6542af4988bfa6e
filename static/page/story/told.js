// The sentences that the server writes for story events, in the viewer's language.
import { speaks } from "../i18n.js";
import { quoted } from "./quotes.js";

/**
 * @param {import("../types.js").TownEvent} event
 * @param {"plain" | "reason" | "question"} [key]
 * @returns {import("../types.js").Told | null} null if there is none, or it quotes something since retracted
 */
export function told(event, key = "plain") {
  const language = Object.keys(event.translations ?? {}).find(speaks);
  const text = (event.translations?.[language] ?? event.data)[key];
  const quotes = Boolean(event.texts?.[event.data.quote]);
  if (!text || (quotes && !quoted(event, "quote"))) return null;
  return { id: quotes ? event.data.quote : 0, text, language: language ?? event.language };
}
