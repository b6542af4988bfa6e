/** Draws lines and histories. Viewers' words only ever become text nodes. */

/**
 * @typedef {object} Item
 * @property {number} id
 * @property {string} author
 * @property {string} name
 * @property {string} text
 * @property {string} at
 * @property {string} [kind]
 * @property {string} [scope]
 * @property {string} [status]
 * @property {string} [context]
 * @property {number} [score]
 * @property {string[]} [reasons]
 * @property {string[]} [reports]
 * @property {string} [claimed_by]
 * @property {string | null} [until]
 */

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const pill = (text, tone = "") => element("bdi", { className: `pill ${tone}` }, text);
const words = (text) => element("p", { className: "text", dir: "auto" }, text);
const stamp = (at) => element("time", { dateTime: at, title: new Date(at).toLocaleString() });
/** A picture, or what describes one. Its file is gone once it is off its object. @param {Item} item */
const picture = ({ id, kind }) =>
  ["picture", "description"].includes(kind ?? "") && element("img", { src: `/staff/pictures/${id}/`, alt: "The picture", onerror: ({ target }) => target.remove() });
const barred = (until) => pill(until ? `until ${new Date(until).toLocaleTimeString()}` : "banned", "bad");

/** @param {Item} item @param {{ me: string, tickable: boolean }} options */
export function drawItem(item, { me, tickable }) {
  const claimed = item.claimed_by && item.claimed_by !== me;
  const where = [item.context || item.kind, item.scope].filter(Boolean).join(" · ");
  const reports = item.reports ?? [];
  const pills = [
    claimed && pill(`${item.claimed_by} is reading this`, "claim"),
    ...(item.reasons ?? []).map((reason) => pill(reason, item.status ? "waiting" : "")),
    reports.length && pill(`${reports.length} report${reports.length > 1 ? "s" : ""}`, "bad"),
    ...[...new Set(reports)].filter(Boolean).slice(0, 5).map((reason) => pill(`“${reason}”`)),
    item.score >= 0.2 && pill(`score ${item.score.toFixed(2)}`),
    item.until && barred(item.until),
  ];
  const who = item.author && element("bdi", {}, item.name || item.author);
  const row = element(
    "li",
    { className: `item card ${claimed ? "claimed" : ""}` },
    tickable && element("label", {}, element("input", { type: "checkbox", ariaLabel: `Select: ${item.text}` })),
    element(
      "div",
      {},
      element("div", { className: "meta" }, who, element("small", {}, where), stamp(item.at)),
      picture(item),
      words(item.text),
      element("div", { className: "pills" }, ...pills),
    ),
  );
  row.dataset.id = item.id;
  return row;
}

/** @returns {HTMLElement[]} */
export function drawHistory(history) {
  const totals = Object.entries(history.totals).map(([status, count]) => pill(`${count} ${status}`, status));
  const record = history.sanctions && pill(`${history.sanctions} × timed out or banned`, "bad");
  const lines = history.lines.map((line) => {
    const about = element("small", {}, line.context || line.kind);
    const meta = element("div", { className: "meta" }, pill(line.status, line.status), about, stamp(line.at));
    return element("li", {}, meta, words(line.text));
  });
  return [
    element("h2", {}, element("bdi", {}, history.name), history.name ? ` (${history.author})` : history.author),
    element("div", { className: "pills" }, history.barred && barred(history.barred.until), record, ...totals),
    element("ol", {}, ...lines),
  ];
}

/** @param {number} now The server's clock, in milliseconds. */
export function drawAges(now) {
  for (const time of document.querySelectorAll("time")) {
    const seconds = Math.max(0, Math.round((now - Date.parse(time.dateTime)) / 1000));
    const [size, unit] = [[86400, "d"], [3600, "h"], [60, "min"]].find(([least]) => seconds >= least) ?? [1, "s"];
    time.textContent = `${Math.floor(seconds / size)} ${unit} ago`;
  }
}
