// Added to the page before it loads, by the `page` benchmark.
(() => {
  const request = window.requestAnimationFrame.bind(window);
  const probe = { timing: false, before: null, frames: 0, most: { calls: 0, triangles: 0 } };
  const asked = { calls: 0, triangles: 0 };
  window.probe = probe;

  // 3D is counted and not drawn: without a GPU its time would say nothing of a viewer's.
  const count = (_mode, corners, _type, _offset, copies = 1) => {
    asked.calls++;
    asked.triangles += (corners / 3) * copies;
    if (asked.triangles > probe.most.triangles) probe.most = { ...asked };
  };
  Object.assign(WebGL2RenderingContext.prototype, { drawElements: count, drawElementsInstanced: count });

  window.requestAnimationFrame = (callback) =>
    request((time) => {
      probe.frames++;
      asked.calls = asked.triangles = 0;
      if (!probe.timing) return callback(time);
      probe.before?.();
      callback(time);
      // A canvas only records what it is told to draw. Reading a pixel makes it do the work inside the frame.
      document.getElementById("stage").getContext("2d").getImageData(0, 0, 1, 1);
    });
})();
