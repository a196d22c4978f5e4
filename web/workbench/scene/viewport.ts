/** The canvas. It is drawn only when something has asked for that. */
import { WebGLRenderer } from "three";

/** Seconds. A slow frame must not throw the camera across the terrain. */
const LONGEST_STEP = 0.1;

export class Viewport {
  readonly renderer: WebGLRenderer;
  readonly #draw: (seconds: number) => void;
  #request = 0;
  /** When the last frame was drawn, if it asked for another. */
  #previous: number | undefined;

  /** @param draw Gets the time since the frame before, in an unbroken run of them. */
  constructor(canvas: HTMLCanvasElement, draw: (seconds: number) => void) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, powerPreference: "high-performance" });
    this.renderer.autoClear = false;
    this.#draw = draw;
    new ResizeObserver(() => {
      this.redraw();
    }).observe(canvas);
  }

  get pending(): boolean {
    return this.#request !== 0;
  }

  redraw(): void {
    this.#request ||= requestAnimationFrame((now) => {
      this.#request = 0;
      // What is baked into a lost context would count as done. Its return asks for a frame.
      if (this.renderer.getContext().isContextLost()) return;
      this.#fit();
      this.#draw(
        Math.min(this.#previous === undefined ? 1 / 60 : (now - this.#previous) / 1000, LONGEST_STEP),
      );
      this.#previous = this.pending ? now : undefined;
    });
  }

  #fit(): void {
    const canvas = this.renderer.domElement;
    const scale = (pixels: number): number => Math.max(Math.round(pixels * Math.min(devicePixelRatio, 2)), 1);
    const [width, height] = [scale(canvas.clientWidth), scale(canvas.clientHeight)];
    if (width !== canvas.width || height !== canvas.height) this.renderer.setSize(width, height, false);
  }
}
