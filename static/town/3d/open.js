// The way into 3D. It asks for WebGL first, so that a browser without it fetches nothing more.

export class NoWebGL extends Error {}

/**
 * @param {{still: boolean, live: boolean}} how reduced motion; and whether frames are due in real time
 * @param {() => void} onLost the browser has taken the graphics away, and this view will draw no more
 * @returns {Promise<import("../stage.js").ViewMaker>}
 */
export async function openView(how, onLost) {
  const context = document.createElement("canvas").getContext("webgl2", { alpha: true, antialias: true });
  if (!context) throw new NoWebGL("3D needs WebGL 2, which this browser does not give.");
  context.canvas.addEventListener("webglcontextlost", onLost);
  const { createView } = await import("./view.js");
  let view;
  return (canvas, troupe) => (view ??= createView(canvas, context, troupe, how));
}
