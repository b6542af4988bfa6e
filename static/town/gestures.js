// Turns pointers and the wheel into taps, drags and zooms. Coordinates are CSS pixels within the canvas.

const TAP_SLOP = 6;
const WHEEL_NOTCH = 60;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {object} on
 * @param {(x: number, y: number) => void} on.tap
 * @param {(x: number, y: number) => void} on.hover
 * @param {(dx: number, dy: number, plain: boolean) => void} on.drag it is plain with one pointer and no Shift
 * @param {(factor: number, x: number, y: number) => void} on.pinch
 * @param {(factor: number, x: number, y: number) => void} on.step a notch of the wheel, or with a factor of 1 the end
 * of a pinch
 * @param {AbortSignal} signal
 */
export function listen(canvas, on, signal) {
  /** @type {Map<number, {x: number, y: number}>} */
  const down = new Map();
  let dragged = false,
    wheeled = 0;

  canvas.addEventListener(
    "pointerdown",
    (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      down.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
      dragged = down.size > 1;
    },
    { signal },
  );

  canvas.addEventListener(
    "pointermove",
    ({ pointerId, shiftKey, offsetX: x, offsetY: y }) => {
      const last = down.get(pointerId);
      if (!last) return on.hover(x, y);
      if (!dragged && Math.hypot(x - last.x, y - last.y) < TAP_SLOP) return;
      dragged = true;
      on.drag((x - last.x) / down.size, (y - last.y) / down.size, down.size === 1 && !shiftKey);
      const other = [...down.values()].find((pointer) => pointer !== last);
      const before = other ? Math.hypot(last.x - other.x, last.y - other.y) : 0;
      if (other && before > 0)
        on.pinch(Math.hypot(x - other.x, y - other.y) / before, (x + other.x) / 2, (y + other.y) / 2);
      Object.assign(last, { x, y });
    },
    { signal },
  );

  /** @param {PointerEvent} event */
  function lift({ type, pointerId, offsetX: x, offsetY: y }) {
    if (!down.delete(pointerId)) return;
    if (down.size === 1) on.step(1, x, y);
    else if (!dragged && type === "pointerup") on.tap(x, y);
  }
  canvas.addEventListener("pointerup", lift, { signal });
  canvas.addEventListener("pointercancel", lift, { signal });

  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A trackpad sends many small turns, and smaller still (with ctrlKey) for a pinch.
      wheeled += event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 4 : 1);
      if (Math.abs(wheeled) < WHEEL_NOTCH) return;
      on.step(wheeled < 0 ? 1.2 : 1 / 1.2, event.offsetX, event.offsetY);
      wheeled = 0;
    },
    { signal, passive: false },
  );
}
