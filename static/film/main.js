// Run by qcity/episodes/studio.py in a browser that nobody sees. It draws a reel as fast as the frames are taken.
const FRAMES_A_POST = 8;

/** @param {string} name @param {BodyInit} body */
const post = (name, body) => fetch(name, { method: "POST", body });

try {
  // Imported here, so that a module which fails to load is reported too.
  const [{ Projector }, { loadFonts }] = await Promise.all([import("./projector.js"), import("./lettering.js")]);
  /** @type {import("./types.js").Reel} */
  const reel = await (await fetch("reel.json")).json();
  await loadFonts();
  const lost = () => post("failed", "The browser stopped the 3D graphics.");
  const makeView = reel.view === "3d" ? await (await import("../town/3d/open.js")).openView({ still: false, live: false }, lost) : undefined;
  const projector = new (reel.stills ? (await import("./stills.js")).Stills : Projector)(reel, makeView);
  const size = reel.width * reel.height * reel.grain ** 2 * 4;
  let sending = null;
  for (let first = 0; first < reel.frames; first += FRAMES_A_POST) {
    const count = Math.min(FRAMES_A_POST, reel.frames - first);
    const pixels = new Uint8Array(size * count);
    for (let n = 0; n < count; n++) pixels.set(projector.frame((first + n) / reel.rate), n * size);
    await sending;
    sending = post("frames", pixels);
  }
  await sending;
  await post("done", "");
} catch (fault) {
  await post("failed", String(fault?.stack ?? fault));
}
