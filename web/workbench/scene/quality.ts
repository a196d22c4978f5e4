/** How much the page draws. It suits the device at first, and the user's own choice is remembered. */
import type { WebGLRenderer } from "three";
import { Signal } from "../ui/signal.js";

export interface Quality {
  name: string;
  /** Whether the ground shows its layers' textures, or else their colours. */
  textures: boolean;
  /** As `plantDetail` of the three.js objects. */
  plantDetail: number;
  /** Texels along a side of each map of the instances' shadows; 0 for no such shadows. */
  shadowTexels: number;
  /** The most pixels of the drawing buffer to one of the page. */
  pixelRatio: number;
  /** The most pixels of the drawing buffer while the camera or a brush moves. */
  movingPixels: number;
  /** Seconds for which the wind goes on after a walker has stopped. */
  breeze: number;
}

const LOW: Quality = {
  name: "Low",
  textures: false,
  plantDetail: 0.25,
  shadowTexels: 0,
  pixelRatio: 1,
  movingPixels: 2 ** 17,
  breeze: 0,
};
const MEDIUM: Quality = {
  name: "Medium",
  textures: true,
  plantDetail: 0.5,
  shadowTexels: 1024,
  pixelRatio: 1.5,
  movingPixels: 2 ** 20,
  breeze: 0,
};
const HIGH: Quality = {
  name: "High",
  textures: true,
  plantDetail: 1,
  shadowTexels: 2048,
  pixelRatio: 2,
  movingPixels: Infinity,
  breeze: 8,
};

export const QUALITIES = [LOW, MEDIUM, HIGH];
export const quality = new Signal(LOW);

const STORAGE_KEY = "terrane-quality";
const SOFTWARE = /swiftshader|llvmpipe|softpipe|software|basic render/i;

function suiting(renderer: WebGLRenderer): Quality {
  const gl = renderer.getContext();
  const name: unknown = gl.getParameter(
    gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER,
  );
  if (SOFTWARE.test(String(name))) return LOW;
  return matchMedia("(pointer: coarse)").matches ? MEDIUM : HIGH;
}

/** Where the browser's storage is turned off, a choice lasts as long as the page. */
export function startQuality(renderer: WebGLRenderer): void {
  const suited = (quality.value = suiting(renderer));
  try {
    const storage = localStorage;
    quality.value = QUALITIES.find(({ name }) => name === storage.getItem(STORAGE_KEY)) ?? suited;
    quality.watch((chosen) => {
      if (chosen === suited) storage.removeItem(STORAGE_KEY);
      else storage.setItem(STORAGE_KEY, chosen.name);
    });
  } catch {
    return;
  }
}
