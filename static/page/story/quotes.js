// Text that can be retracted. Whatever shows it is marked with its utterance ids, so one sweep removes it all.
import { el } from "../dom.js";

/** @type {Set<number>} */
const withdrawn = new Set();

/**
 * The approved text that an event refers to under `key`, if any.
 * @param {import("../types.js").TownEvent} event
 * @param {"text" | "message" | "viewer" | "quote"} key
 * @returns {import("../types.js").Quote | null}
 */
export function quoted(event, key) {
  const id = event.data[key];
  const text = event.texts?.[id];
  return text && !withdrawn.has(id) ? { id, text } : null;
}

/** @param {import("../types.js").Quote | null | undefined} quote */
export const stands = (quote) => Boolean(quote) && !withdrawn.has(quote.id);

/** Mark a node to be removed when any of these is retracted. @template {Element} T @param {T} node @param {...(import("../types.js").Quote | null)} quotes */
export function restingOn(node, ...quotes) {
  node.dataset.utterances = quotes.flatMap((quote) => quote?.id || []).join(" ");
  return node;
}

/** Someone's words, laid out in their own direction. @param {string} text @param {string} [language] */
export const words = (text, language) => el("span.words", { dir: "auto", lang: language }, text);

/** @param {import("../types.js").Told} told */
export const sentence = ({ text, language }) => words(text, language);

/** @param {number[]} ids */
export function withdraw(ids) {
  for (const id of ids) withdrawn.add(id);
  for (const node of document.querySelectorAll("[data-utterances]")) {
    if (node.dataset.utterances.split(" ").some((id) => id && withdrawn.has(Number(id)))) node.remove();
  }
}
