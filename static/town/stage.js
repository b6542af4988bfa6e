// The town on a canvas. This and portrait.js are all that a page imports.
import { POSES } from "./art/poses.js";
import { Camera } from "./camera.js";
import { Diorama } from "./diorama.js";
import { listen } from "./gestures.js";
import { Operator } from "./operator.js";
import { Renderer } from "./renderer.js";

/** @typedef {import("./types.js").Snapshot} Snapshot */
/**
 * A way of looking at the town other than the flat one, as 3d/view.js makes.
 * @typedef {object} View
 * @property {Camera & {turn?: (dx: number, dy: number) => void}} camera
 * @property {Pick<Renderer, "draw">} renderer
 * @typedef {(canvas: HTMLCanvasElement, troupe: import("./troupe.js").Troupe) => View} ViewMaker
 */

// A tab that was hidden must not catch up in one leap of the camera.
const LONGEST_FRAME_MS = 250;
const FINGER_CSS_PIXELS = 22;

/**
 * @param {HTMLCanvasElement} canvas sized by the page's style sheet
 * @param {object} [options]
 * @param {boolean} [options.reducedMotion]
 * @param {(slug: string) => void} [options.onPick] a resident was clicked, and is now followed
 * @param {(label: import("./operator.js").CameraLabel) => void} [options.onCamera]
 * @param {() => void} [options.onFrame] after each frame, when anchors have moved
 */
export function createStage(canvas, { reducedMotion = false, onPick, onCamera, onFrame } = {}) {
  const flat = { camera: new Camera(reducedMotion), renderer: new Renderer(canvas) };
  /** @type {View} */
  let { camera, renderer } = flat;
  /** @type {(() => void) | undefined} */
  let onViewFault;
  const diorama = new Diorama(reducedMotion),
    { troupe } = diorama;
  const operator = new Operator(camera, troupe, (label) => onCamera?.(label));
  const stopped = new AbortController();
  /** @type {import("./renderer.js").Scene | null} */
  let scene = null;
  let lastFrame = 0,
    lastFault = "",
    cssWidth = 0,
    cssHeight = 0;

  function fit() {
    const ratio = window.devicePixelRatio,
      width = Math.round(cssWidth * ratio),
      height = Math.round(cssHeight * ratio);
    if (width === camera.width && height === camera.height && ratio === camera.ratio) return;
    operator.scale = Math.round((operator.scale * ratio) / camera.ratio);
    Object.assign(camera, { width, height, ratio });
    Object.assign(canvas, { width, height });
    operator.reframe();
  }

  function frame() {
    request = requestAnimationFrame(frame);
    const now = performance.now(),
      elapsed = Math.min(now - lastFrame, LONGEST_FRAME_MS);
    lastFrame = now;
    if (!scene || cssWidth < 1 || cssHeight < 1) return;
    try {
      fit();
      diorama.advance(elapsed, now);
      operator.advance(elapsed, now, diorama.shown.residents);
      scene.followed = operator.mode === "follow" ? operator.subjects[0] : "";
      renderer.draw(scene, camera, reducedMotion ? 0 : now, now);
      onFrame?.();
    } catch (fault) {
      // Said once, not sixty times a second.
      if (String(fault) !== lastFault) console.error("A frame of the town could not be drawn.", fault);
      lastFault = String(fault);
      onViewFault?.();
    }
  }

  /** The resident nearest a CSS pixel, within reach. @param {number} x @param {number} y */
  function actorAt(x, y) {
    let nearest = null,
      least = Infinity;
    for (const actor of troupe.actors) {
      const middle = middleOf(actor),
        distance = Math.hypot(middle.x - x, middle.y - y);
      if (middle.scale && distance <= Math.min(least, Math.max(14 * middle.scale, FINGER_CSS_PIXELS))) [nearest, least] = [actor, distance];
    }
    return nearest;
  }

  /** @param {import("./actor.js").Actor} actor */
  function middleOf(actor, above = 0) {
    const { x, y, rise } = camera.spotOf(actor);
    return stage.point(x, y, rise + above);
  }

  listen(
    canvas,
    {
      tap(x, y) {
        const actor = actorAt(x, y);
        if (!actor) return;
        stage.follow(actor.slug);
        onPick?.(actor.slug);
      },
      hover(x, y) {
        if (scene) scene.hovered = actorAt(x, y)?.slug ?? "";
        canvas.style.cursor = scene?.hovered ? "pointer" : "";
      },
      drag(dx, dy, plain) {
        if (plain && camera.turn) return camera.turn(dx, dy);
        operator.steer();
        camera.pan(-dx, -dy);
        camera.cut();
      },
      pinch(factor, x, y) {
        operator.zoom(camera.limited(camera.scale * factor), x, y);
        camera.cut();
      },
      step: (factor, x, y) => operator.zoom(camera.stepped(factor), x, y),
    },
    stopped.signal,
  );
  canvas.style.touchAction = "none";

  const sizes = new ResizeObserver(([{ contentRect }]) => ({ width: cssWidth, height: cssHeight } = contentRect));
  sizes.observe(canvas);
  let request = requestAnimationFrame(frame);

  const stage = {
    /**
     * @param {Snapshot} snapshot
     * @param {{jump?: boolean, rate?: number}} [how] `jump` after a seek; `rate` is the replay speed
     */
    show(snapshot, { jump = false, rate = 1 } = {}) {
      const first = !scene;
      scene = diorama.show(snapshot, jump, rate, performance.now());
      camera.town = scene.scenery;
      // Painting the scenery takes a moment, which should not come out of the opening shot.
      if (first) operator.director.open(performance.now());
      else if (jump) operator.director.release();
      if (jump) operator.reframe();
    },

    /** @param {import("./types.js").StoryEvent} event */
    notice(event) {
      diorama.notice(event, performance.now());
      operator.director.notice(event, performance.now());
    },

    /** The director leans towards residents by the weight of their stories. @param {Map<string, number>} weights */
    favour(weights) {
      operator.director.favourites = weights;
    },

    /** What the stories have put in the town. */
    fixtures: () => scene?.fixtures.storied ?? [],

    /**
     * Look at the same town in another way, or with null as a flat picture again.
     * @param {ViewMaker | null} make
     * @param {() => void} [onFault] that view could not draw a frame
     */
    useView(make, onFault) {
      ({ camera, renderer } = make?.(canvas, troupe) ?? flat);
      onViewFault = onFault;
      operator.handOver(camera);
    },

    /**
     * A point of the town in CSS pixels within the canvas, and how many of those an art pixel is.
     * @param {number} townX @param {number} townY @param {number} [rise] above the ground
     */
    point(townX, townY, rise = 0) {
      const seen = camera.project({ x: townX, y: townY, rise }),
        [x, y, scale] = [seen.x, seen.y, seen.scale].map((length) => length / camera.ratio);
      return { x, y, scale, visible: scale > 0 && x >= 0 && x <= cssWidth && y >= 0 && y <= cssHeight };
    },

    /** In auto mode, frame these residents, the speaker first. @param {string[]} slugs @param {number} seconds */
    feature(slugs, seconds) {
      const now = performance.now(),
        speaker = troupe.bySlug.get(slugs[0]);
      if (speaker?.resident.partner) speaker.strike(POSES.talk, now + Math.min(seconds, 4) * 1000);
      operator.director.feature(slugs, seconds, diorama.shown?.residents ?? [], now);
      operator.rethinkAt = 0;
    },

    /** @param {string} slug */
    follow: (slug) => operator.frame("follow", [slug], "glide"),
    auto: () => operator.auto(),
    overview: () => operator.frame("free", [], "glide"),
    /** @param {number} factor */
    zoomBy: (factor) => operator.zoom(camera.stepped(factor)),

    /** Move the camera right and down. @param {number} dx @param {number} dy in CSS pixels */
    panBy(dx, dy) {
      operator.steer();
      camera.pan(dx, dy);
    },

    /** Go round what is in shot, as a drag does, in a view that can. @param {number} dx @param {number} dy in CSS pixels */
    turnBy: (dx, dy) => camera.turn?.(dx, dy),

    /**
     * The CSS pixels that the page covers at each edge; shots are centred in the rest.
     * @param {Partial<Camera["insets"]>} insets
     */
    setInsets({ top = 0, right = 0, bottom = 0, left = 0 }) {
      camera.insets = { top, right, bottom, left };
    },

    /** The point just above a resident's head, and how far down its feet are, in CSS pixels within the canvas. @param {string} slug */
    anchor(slug) {
      const actor = troupe.bySlug.get(slug);
      if (!actor) return { x: 0, y: 0, feet: 0, visible: false };
      const { x, y, visible } = middleOf(actor, 15 + camera.crown);
      return { x, y, feet: middleOf(actor, -10).y, visible };
    },

    destroy() {
      cancelAnimationFrame(request);
      sizes.disconnect();
      stopped.abort();
    },
  };
  return stage;
}
