/** The canvas. It is drawn only when something has asked for that. */
import { WebGLRenderer } from "three";
import { quality, startQuality } from "./quality.js";

/** Seconds. A slow frame must not throw the camera across the terrain. */
const LONGEST_STEP = 0.1;

/** Milliseconds after the camera's last move at which a frame of few pixels is drawn again in full. */
const REST = 250;

export class Viewport {
  readonly renderer: WebGLRenderer;
  readonly #draw: (seconds: number) => void;
  #request = 0;
  /** It runs while the camera or a brush moves, if that takes pixels away. */
  #restTimer: number | undefined;
  /** When the last frame was drawn, if it asked for another. */
  #previous: number | undefined;

  /** @param draw Gets the time since the frame before, in an unbroken run of them. */
  constructor(canvas: HTMLCanvasElement, draw: (seconds: number) => void) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, powerPreference: "high-performance" });
    this.renderer.autoClear = false;
    this.#draw = draw;
    startQuality(this.renderer);
    new ResizeObserver(() => {
      this.redraw();
    }).observe(canvas);
  }

  get pending(): boolean {
    return this.#request !== 0 || this.#restTimer !== undefined;
  }

  /** The camera or a brush is moving, so a quick frame is better than a fine one. */
  hurry(): void {
    if (this.#pixelRatio(true) === this.#pixelRatio(false)) return;
    clearTimeout(this.#restTimer);
    this.#restTimer = window.setTimeout(() => {
      // A slow frame may outlast the wait.
      if (this.#request !== 0) this.hurry();
      else this.#restTimer = undefined;
      this.redraw();
    }, REST);
  }

  #pixelRatio(isMoving: boolean): number {
    const [{ clientWidth, clientHeight }, { pixelRatio, movingPixels }] = [
      this.renderer.domElement,
      quality.value,
    ];
    const hurried = isMoving ? Math.sqrt(movingPixels / Math.max(clientWidth * clientHeight, 1)) : Infinity;
    return Math.min(devicePixelRatio, pixelRatio, hurried);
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
    const ratio = this.#pixelRatio(this.#restTimer !== undefined);
    const scale = (pixels: number): number => Math.max(Math.round(pixels * ratio), 1);
    const [width, height] = [scale(canvas.clientWidth), scale(canvas.clientHeight)];
    if (width !== canvas.width || height !== canvas.height) this.renderer.setSize(width, height, false);
  }
}
