// Everyone who has lived in the town. A snapshot holds only those who live there now.

/** @typedef {{slug: string, name: string, look: Record<string, string>}} Person */

/** Those who had retired when the page was served, and all who have been in a snapshot since. @type {Map<string, Person>} */
const known = new Map(JSON.parse(document.getElementById("former")?.textContent ?? "[]").map((former) => [former.slug, former]));
let lastSeen = null;

/** @param {import("./types.js").Snapshot | null} town @param {string} slug @returns {Person | undefined} */
export function person(town, slug) {
  if (town && town.residents !== lastSeen) {
    lastSeen = town.residents;
    for (const resident of town.residents) known.set(resident.slug, resident);
  }
  return known.get(slug);
}
