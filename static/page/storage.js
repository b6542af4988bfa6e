// localStorage throws when site data is blocked or full; the page then remembers for this visit only.
const visit = new Map();

/** @param {string} key @returns {string | null} */
export function recall(key) {
  try {
    return localStorage.getItem(`qcity.${key}`) ?? visit.get(key) ?? null;
  } catch {
    return visit.get(key) ?? null;
  }
}

/** @param {string} key @param {string} value */
export function remember(key, value) {
  try {
    localStorage.setItem(`qcity.${key}`, value);
  } catch {
    visit.set(key, value);
  }
}

/** @param {string} key @param {() => void} listener called when another tab remembers something new under this key */
export function onRemembered(key, listener) {
  addEventListener("storage", (event) => event.key === `qcity.${key}` && listener());
}
