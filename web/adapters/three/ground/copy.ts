/** Reads a texture's pixels by drawing it, which serves for every kind: images, data, compressed files and render targets. */
import type { RgbaImage } from "terrane";
import {
  ClampToEdgeWrapping,
  DoubleSide,
  Mesh,
  MeshBasicMaterial,
  NearestFilter,
  NoColorSpace,
  OrthographicCamera,
  PlaneGeometry,
  RepeatWrapping,
  SRGBColorSpace,
  WebGLRenderTarget,
  WebGPUCoordinateSystem,
  type Texture,
  type WebGLRenderer,
} from "three";
import type { WebGPURenderer } from "three/webgpu";
import type { TerrainRenderer } from "../preparation.js";

/** WebGPU pads shorter rows. A texture that is not filtered gets more, so that its pixels keep their edges. */
const LEAST_SIDE = 64;
const LEAST_SHARP_SIDE = 256;
export const MOST_SIDE = 2048;

export const powerOfTwoFrom = (least: number): number => 2 ** Math.ceil(Math.log2(least));

/** One that `TextureLoader.load` has yet to fill would be black. */
export function hasImage(texture: Texture): boolean {
  const image = texture.image as Partial<HTMLImageElement> | null;
  return texture.isRenderTargetTexture || (texture.version > 0 && image?.complete !== false);
}

function sideOf(texture: Texture, repeats: number): number {
  const { width, height, videoWidth, videoHeight } = (texture.image ?? {}) as Partial<HTMLVideoElement>;
  const least = texture.magFilter === NearestFilter ? LEAST_SHARP_SIDE : LEAST_SIDE;
  const longest = repeats * Math.max(videoWidth ?? width ?? 0, videoHeight ?? height ?? 0);
  return Math.min(powerOfTwoFrom(Math.max(longest, least)), MOST_SIDE);
}

/** Draws into the target, and leaves the renderer and the texture as they were, but that it is set to repeat. */
function draw(renderer: TerrainRenderer, texture: Texture, repeats: number, target: WebGLRenderTarget): void {
  // An enlarged copy of a clamped texture would have a seam at each repeat.
  for (const axis of ["wrapS", "wrapT"] as const) {
    if (texture[axis] !== ClampToEdgeWrapping) continue;
    texture[axis] = RepeatWrapping;
    texture.needsUpdate = !texture.isRenderTargetTexture;
  }
  const material = new MeshBasicMaterial({
    map: texture,
    side: DoubleSide,
    depthTest: false,
    toneMapped: false,
  });
  const mesh = new Mesh(new PlaneGeometry(2, 2), material);
  // The image's top must be read first, and WebGL reads from the bottom up.
  const top = renderer.coordinateSystem === WebGPUCoordinateSystem ? 1 : -1;
  const own = renderer as WebGLRenderer & Partial<Pick<WebGPURenderer, "getMRT" | "setMRT">>;
  const [{ matrixAutoUpdate }, matrix] = [texture, texture.matrix.clone()];
  const [{ clippingPlanes }, { enabled }, outputs] = [own, own.xr, own.getMRT?.() ?? null];
  const before = [own.getRenderTarget(), own.getActiveCubeFace(), own.getActiveMipmapLevel()] as const;
  try {
    texture.matrixAutoUpdate = own.xr.enabled = false;
    texture.matrix.makeScale(repeats, repeats);
    own.clippingPlanes = [];
    own.setMRT?.(null);
    own.setRenderTarget(target);
    own.render(mesh, new OrthographicCamera(-1, 1, top, -top, -1, 1));
  } finally {
    own.setRenderTarget(...before);
    own.setMRT?.(outputs);
    own.clippingPlanes = clippingPlanes;
    own.xr.enabled = enabled;
    texture.matrix.copy(matrix);
    texture.matrixAutoUpdate = matrixAutoUpdate;
    material.dispose();
    mesh.geometry.dispose();
  }
}

/**
 * WebGLRenderer gives the pixels at once, even in the middle of a frame. A colour comes in sRGB, and data as it is stored.
 * @param repeats How many times the texture is drawn along each side.
 */
export function copyTexture(
  renderer: TerrainRenderer,
  texture: Texture,
  isColor: boolean,
  repeats: number,
): RgbaImage | Promise<RgbaImage> {
  const side = sideOf(texture, repeats);
  const colorSpace = isColor || texture.colorSpace === SRGBColorSpace ? SRGBColorSpace : NoColorSpace;
  const target = new WebGLRenderTarget(side, side, { colorSpace, depthBuffer: false });
  const imageOf = (data: Uint8Array): RgbaImage => ({ width: side, height: side, data });
  if (!("isWebGPURenderer" in renderer)) {
    const data = new Uint8Array(4 * side * side);
    try {
      draw(renderer, texture, repeats, target);
      renderer.readRenderTargetPixels(target, 0, 0, side, side, data);
    } finally {
      target.dispose();
    }
    return imageOf(data);
  }
  const read = async (): Promise<RgbaImage> => {
    await renderer.init();
    draw(renderer, texture, repeats, target);
    return imageOf((await renderer.readRenderTargetPixelsAsync(target, 0, 0, side, side)) as Uint8Array);
  };
  return read().finally(() => {
    target.dispose();
  });
}
