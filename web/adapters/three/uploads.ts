/** Uploading only the parts of a texture that have changed. */
import { DataTexture, REVISION, Vector2, type PixelFormat, type Texture, type WebGLRenderer } from "three";
import type { TerrainRenderer } from "./preparation.js";

/** A rect of texels, and a copy of what the texture's image now holds there. */
export interface TexturePart {
  x: number;
  y: number;
  width: number;
  height: number;
  data: Float32Array | Uint32Array | Uint8Array;
}

/** The renderer that has been given parts of a texture, which any other lacks. */
const ahead = new WeakMap<Texture, TerrainRenderer>();

/** Before r188, WebGPURenderer's WebGL back end may lose its framebuffer in a copy. */
function canCopy(renderer: TerrainRenderer): boolean {
  return !(
    "isWebGPURenderer" in renderer &&
    "isWebGLBackend" in renderer.backend &&
    parseInt(REVISION) < 188
  );
}

/** Call it before each draw that reads the texture, even with no parts. */
export function uploadParts(renderer: TerrainRenderer, texture: DataTexture, parts: TexturePart[]): void {
  if ((ahead.get(texture) ?? renderer) !== renderer || (parts.length > 0 && !canCopy(renderer))) {
    ahead.delete(texture);
    texture.needsUpdate = true;
    return;
  }
  for (const { x, y, width, height, data } of parts) {
    const source = new DataTexture(data, width, height, texture.format as PixelFormat, texture.type);
    source.needsUpdate = true;
    const at = new Vector2(x, y);
    const args: unknown[] = parseInt(REVISION) < 165 ? [at, source, texture] : [source, texture, null, at];
    (renderer as WebGLRenderer).copyTextureToTexture(...(args as [Texture, Texture]));
    source.dispose();
    ahead.set(texture, renderer);
  }
}
