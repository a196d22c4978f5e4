/**
 * Steps an example's animation loop by hand. Software rendering takes far longer than its simulation does, so only the
 * frames that a test looks at are drawn.
 */

/** In the page. Resolves once the loop has asked for its next frame. */
function takeOver() {
  const { prototype } = WebGL2RenderingContext;
  const waiting = [];
  let [now, isDrawing] = [0, false];
  for (const name of ["clear", "drawArrays", "drawElements"]) {
    const draw = prototype[name];
    prototype[name] = function (...parameters) {
      if (isDrawing) draw.apply(this, parameters);
    };
  }
  // A quarter of a second is the most that the examples simulate in one frame.
  globalThis.stepFrame = (isSeen) => {
    isDrawing = isSeen;
    now = Math.max(now, performance.now()) + 250;
    for (const callback of waiting.splice(0)) callback(now);
  };
  return new Promise((resolve) => {
    globalThis.requestAnimationFrame = (callback) => resolve(waiting.push(callback));
  });
}

export async function holdFrames(page) {
  await page.evaluate(takeOver);
  return {
    /** Simulates until the number in an `output` is within a range, and returns it. */
    until: (selector, least, most = Infinity) =>
      page.evaluate(
        ([selector, least, most]) => {
          let value;
          for (let frames = 0; frames < 400; frames++) {
            globalThis.stepFrame(false);
            value = parseFloat(document.querySelector(selector).value);
            if (value >= least && value <= most) return value;
          }
          throw new Error(`${selector} is still ${value}, and not from ${least} to ${most}.`);
        },
        [selector, least, most],
      ),
    /** Draws a frame, even in an example that has nothing new to show, and gives a screenshot. */
    async screenshot(options) {
      await page.evaluate(() => {
        dispatchEvent(new Event("resize"));
        globalThis.stepFrame(true);
      });
      return page.screenshot(options);
    },
  };
}
