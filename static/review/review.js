/** The review page: a list that keeps itself fresh, a cursor, ticks for acting on several lines, and keys. */

import { confirmed } from "./confirm.js";
import { drawAges, drawHistory, drawItem } from "./rows.js";
import { keepFresh, request, showTrouble } from "./server.js";

const EVERY_MS = 1500;
/** When the cursor moves by itself, the buttons wait this long, so that a double tap cannot land on the next line. */
const SETTLE_MS = 700;
const LOST = "What you had selected has left this list. Choose a line to go on.";
const EMPTY = {
  held: "Nothing is waiting for review.",
  reported: "No viewer has reported anything.",
  aired: "Nothing has been on air yet.",
  blocked: "Nothing has been blocked.",
  barred: "Nobody is banned or timed out.",
  audit: "Staff have done nothing yet.",
};
const ON_VIEWERS = ["time_out", "ban", "lift"];

const $ = (id) => document.getElementById(id);
const config = $("review").dataset;
const narrow = matchMedia("(max-width: 860px)");
const historyCard = $("history");

const state = {
  list: "held",
  items: [],
  cursor: null,
  ticked: new Set(),
  /** The selection went from under the moderator, so nothing is selected until they choose. */
  lost: false,
  /** An action of theirs is on its way, and whatever leaves the list next was their own doing. */
  sending: false,
  /** The lines that Undo would hold again. */
  undo: [],
  settling: null,
  asked: 0,
  skew: 0,
};
/** @type {Map<number, { drawnFrom: string, row: HTMLElement }>} */
let rows = new Map();
let shownHistory = "";

const current = () => state.items.find((item) => item.id === state.cursor);
const isFree = (item) => !item.claimed_by || item.claimed_by === config.me;
const chosen = () => state.items.filter(({ id }) => (state.ticked.size ? state.ticked.has(id) : id === state.cursor));
const viewers = () => new Map(chosen().filter((i) => i.author.startsWith("viewer:")).map((i) => [i.author, i.name]));
const complain = (error) => showTrouble(error.message);

/** @param {boolean} [own] Whether the moderator's own action or search is what changes the list. */
async function refresh(own = false) {
  if (state.sending && !own) return;
  const asked = ++state.asked;
  const query = new URLSearchParams({ list: state.list, search: $("search").value });
  const { items, counts, now } = await (await request(`${config.items}?${query}`)).json();
  if (asked !== state.asked) return;
  const position = state.items.findIndex((item) => item.id === state.cursor);
  const following = state.items.slice(position + 1).map((item) => item.id);
  const selected = chosen();
  state.items = items;
  state.skew = Date.parse(now) - Date.now();
  state.ticked = new Set(items.map((item) => item.id).filter((id) => state.ticked.has(id)));
  for (const badge of document.querySelectorAll("[data-count]")) badge.textContent = counts[badge.dataset.count] || "";
  document.title = `${counts.held ? `(${counts.held}) ` : ""}Review · Q City`;
  $("empty").hidden = items.length > 0;
  $("empty").textContent = $("search").value ? "Nothing matches." : EMPTY[state.list];
  if (!own && selected.length && !selected.some(({ id }) => items.some((item) => item.id === id))) {
    Object.assign(state, { cursor: null, lost: true });
    say(LOST);
  }
  if (current() || state.lost) {
    draw();
    return refreshHistory();
  }
  const free = items.filter(isFree);
  const next = free.find((item) => following.includes(item.id)) ?? free[0];
  if (next) settle();
  moveTo(next?.id ?? null);
}

function settle() {
  clearTimeout(state.settling);
  state.settling = setTimeout(() => {
    state.settling = null;
    drawButtons();
  }, SETTLE_MS);
}

/** @param {string} outcome @param {number[]} [undo] */
function say(outcome, undo = []) {
  $("outcome").textContent = outcome;
  state.undo = undo;
  $("undo").hidden = !undo.length;
}

function resume() {
  if (state.lost) say("");
  state.lost = false;
}

async function refreshHistory() {
  const author = current()?.author;
  if (!author) return;
  const text = await (await request(`${config.history}?${new URLSearchParams({ author })}`)).text();
  if (current()?.author !== author) return;
  if (text !== shownHistory) historyCard.replaceChildren(...drawHistory(JSON.parse(text)));
  shownHistory = text;
  historyCard.dataset.author = author;
  draw();
}

function moveTo(id) {
  resume();
  state.cursor = id;
  draw();
  refreshHistory().catch(complain);
  // A page left open in the background must not keep lines from the moderators who are working.
  if (id && state.list === "held" && !document.hidden) {
    request(config.act, { action: "claim", ids: [id] }).catch(complain);
  }
}

/** Rows that have not changed stay in place, so that a tap, the focus or a text selection survives a refresh. */
function draw() {
  const previous = rows;
  rows = new Map();
  for (const item of state.items) {
    const drawnFrom = JSON.stringify([item, isFree(item)], (key, value) => (key === "claimed_by" ? null : value));
    const kept = previous.get(item.id)?.drawnFrom === drawnFrom && previous.get(item.id).row;
    rows.set(item.id, { drawnFrom, row: kept || drawItem(item, { me: config.me, tickable: state.list !== "audit" }) });
  }
  const wanted = [...rows.values()].map(({ row }) => row);
  for (const row of [...$("items").children]) if (!wanted.includes(row)) row.remove();
  wanted.forEach((row, index) => {
    const id = Number(row.dataset.id);
    if ($("items").children[index] !== row) $("items").insertBefore(row, $("items").children[index] ?? null);
    row.ariaCurrent = id === state.cursor ? "true" : null;
    for (const box of row.querySelectorAll("input")) box.checked = state.ticked.has(id);
  });
  placeHistory();
  drawButtons();
  drawAges(Date.now() + state.skew);
}

function placeHistory() {
  const home = (narrow.matches && rows.get(state.cursor)?.row.lastElementChild) || document.querySelector(".side");
  if (historyCard.parentElement !== home) home.insertBefore(historyCard, home.querySelector(".keys"));
  historyCard.hidden = !current()?.author || historyCard.dataset.author !== current().author;
}

function drawButtons() {
  for (const button of document.querySelectorAll(".bar .buttons button")) {
    const { action, lists } = button.dataset;
    button.hidden = !lists.split(" ").includes(state.list);
    const subjects = ON_VIEWERS.includes(action) ? viewers().size : action ? chosen().length : state.items.length;
    button.disabled = !subjects || Boolean(action && (state.sending || state.settling));
  }
  const [first, ...more] = state.list === "audit" ? [] : chosen();
  const named = first ? `Selected: ${first.name || first.author}: ${first.text}` : "";
  $("target").textContent = more.length ? `Selected: ${more.length + 1}` : named;
  $("all").firstElementChild.textContent = state.ticked.size ? `Clear ${state.ticked.size}` : "Select all";
}

function inSight({ id }) {
  const { top, bottom } = rows.get(id).row.querySelector(".text").getBoundingClientRect();
  return top >= 0 && bottom <= document.querySelector(".bar").getBoundingClientRect().top;
}

async function act(action) {
  const onViewers = ON_VIEWERS.includes(action);
  const target = onViewers ? { authors: [...viewers().keys()] } : { ids: chosen().map((item) => item.id) };
  const subjects = onViewers ? [...viewers()].map(([author, name]) => name || author) : chosen().map((i) => i.text);
  const answers = await confirmed(action, subjects, chosen().every(inSight));
  if (answers) await send({ action, ...target, ...answers });
}

async function send(body) {
  Object.assign(state, { sending: true, asked: state.asked + 1 });
  $("undo").hidden = true;
  drawButtons();
  try {
    const { detail, undo } = await (await request(config.act, body)).json();
    resume();
    say(detail, undo);
    state.ticked.clear();
    await refresh(true);
  } catch (error) {
    say(error.message);
  } finally {
    state.sending = false;
    settle();
    drawButtons();
  }
}

function step(by) {
  const next = current() ? state.items[state.items.indexOf(current()) + by] : state.items[0];
  if (!next) return;
  moveTo(next.id);
  rows.get(next.id).row.scrollIntoView({ block: "nearest" });
}

function tick(id) {
  if (id && state.list !== "audit" && !state.ticked.delete(id)) state.ticked.add(id);
  draw();
}

function tickOnly(items) {
  state.ticked = new Set(items.map((item) => item.id));
  draw();
}

function openList() {
  const name = location.hash.slice(1);
  Object.assign(state, { list: Object.hasOwn(EMPTY, name) ? name : "held", items: [], cursor: null, lost: false });
  for (const tab of document.querySelectorAll(".tabs a")) tab.ariaCurrent = tab.hash === `#${state.list}` ? "page" : null;
  say("");
  tickOnly([]);
}

const KEYS = {
  j: () => step(1),
  k: () => step(-1),
  arrowdown: () => step(1),
  arrowup: () => step(-1),
  x: () => tick(state.cursor),
  escape: () => tickOnly([]),
  "/": () => $("search").focus(),
  ...Object.fromEntries(Object.keys(EMPTY).map((name, index) => [index + 1, () => (location.hash = name)])),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || $("confirm").open) return;
  const key = event.key.toLowerCase();
  if (event.target === $("search")) {
    if (key === "escape" || key === "enter") $("search").blur();
    return;
  }
  const button = [...document.querySelectorAll(".bar button:not([hidden])")].find((b) => b.dataset.key === key);
  if (!button && !KEYS[key]) return;
  event.preventDefault();
  if (!button) KEYS[key]();
  else if (!event.repeat) button.click(); // A key held down must not approve the whole queue.
});

$("items").addEventListener("click", ({ target }) => {
  const id = Number(target.closest(".item")?.dataset.id);
  if (target.matches("input")) tick(id);
  else if (id && id !== state.cursor && !target.matches("label")) moveTo(id);
});
for (const button of document.querySelectorAll("[data-action]")) button.onclick = () => act(button.dataset.action);
$("all").onclick = () => tickOnly(state.ticked.size ? [] : state.items.filter(isFree));
$("undo").onclick = () => send({ action: "restore", ids: state.undo });
$("search").oninput = () => {
  resume();
  state.cursor = null;
  refresh(true).catch(complain);
};
narrow.onchange = draw;
window.onhashchange = () => {
  openList();
  refresh(true).catch(complain);
};

openList();
keepFresh(refresh, EVERY_MS);
