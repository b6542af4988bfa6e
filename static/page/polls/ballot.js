// What polls and predictions share: a row of choices, and sending the one that is picked.
import { request, townSlug, tryLater } from "../api.js";
import { explain } from "../audience/refusals.js";
import { asViewer, hasJoined } from "../audience/viewer.js";
import { el } from "../dom.js";
import { _, language, percent, speaks } from "../i18n.js";
import { askName } from "./joining.js";

/** @typedef {{choice: string, label: string, votes: number}} Choice */

const REFUSALS = {
  too_late: _("Too late: this one has closed."),
  already_chosen: _("You have already chosen."),
};

/** @param {string} path */
const address = (path) => `towns/${townSlug}/${path}?lang=${language}`;

/** Read as this viewer, or as anyone. Undefined if the town cannot say now. @param {string} path */
export const read = (path) => (hasJoined() ? asViewer : request)(address(path)).catch(tryLater);

/**
 * Send a choice, asking for a name first if need be.
 * @param {string} path @param {object} body
 * @returns {Promise<string>} why it was not taken; empty if it was, or if the viewer thought better of it
 */
export async function send(path, body) {
  if (!hasJoined() && !(await askName())) return "";
  try {
    await asViewer(address(path), { body });
    return "";
  } catch (error) {
    tryLater(error);
    if (error.status === 401) return send(path, body);
    return (!speaks("en") && REFUSALS[error.code]) || explain(error);
  }
}

/**
 * How others chose shows only once there is nothing left to choose, so that it sways nobody.
 * @param {Choice[]} choices
 * @param {{open: boolean, mine: string | null, won: string | null, label: string}} state
 * @param {(choice: string) => void} choose
 */
export function ballot(choices, { open, mine, won, label }, choose) {
  const total = choices.reduce((sum, { votes }) => sum + votes, 0);
  const button = ({ choice, label: words, votes }) => {
    if (open && !mine) return el("button", { type: "button", "data-choice": choice, click: () => choose(choice) }, words);
    const share = votes / (total || 1);
    const state = { "aria-disabled": "true", "aria-pressed": String(choice === mine), "--share": share };
    return el(choice === won ? "button.won" : "button", { type: "button", "data-choice": choice, ...state }, words, el("b", {}, percent(share)));
  };
  return el("div.ballot", { role: "group", "aria-label": label }, ...choices.map(button));
}

/** Redraw part of the page, and give the focus back to the choice that had it. @param {HTMLElement} part @param {() => void} draw */
export function keepingFocus(part, draw) {
  const choice = part.contains(document.activeElement) && document.activeElement.dataset.choice;
  draw();
  if (choice) part.querySelector(`[data-choice="${CSS.escape(choice)}"]`)?.focus({ preventScroll: true });
}
