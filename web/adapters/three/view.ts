/** A three.js camera as the library takes one. */
import type { MesherCamera } from "terrane";
import {
  Matrix4,
  Vector3,
  WebGPUCoordinateSystem,
  type ArrayCamera,
  type Camera,
  type Object3D,
} from "three";

/** Takes depths from 0..1 to -1..1, for which the library's culling is tight at both ends. */
const FULL_DEPTH = /* @__PURE__ */ new Matrix4().set(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 2, -1, 0, 0, 0, 1);

export function isArrayCamera(camera: Camera): camera is ArrayCamera {
  return "isArrayCamera" in camera;
}

/** Before r187, WebGPURenderer has objects update themselves for each light's camera too, in the middle of the viewer's frame. */
export function isInShadowPass(object: Object3D): boolean {
  if (object.parent) return isInShadowPass(object.parent);
  const { overrideMaterial } = object as { overrideMaterial?: { isShadowPassMaterial?: boolean } | null };
  return overrideMaterial?.isShadowPassMaterial === true;
}

function eyesOf(camera: Camera): [Camera, ...Camera[]] {
  return isArrayCamera(camera) && camera.cameras.length > 0
    ? (camera.cameras as Camera[] as [Camera])
    : [camera];
}

/** In degrees, or for an orthographic camera in world metres. */
export function lensOf(camera: Camera): { fov: number } | { span: number } {
  const { elements } = eyesOf(camera)[0].projectionMatrix;
  const span = 2 / Math.abs(elements[5]);
  return elements[11] === 0 ? { span } : { fov: (Math.atan(span / 2) * 360) / Math.PI };
}

/**
 * Undefined for a camera or a matrix that shows nothing, as one that holds NaN, which must not throw in the middle of a frame.
 * @param toWorld From the terrain's space.
 */
export function viewOf(camera: Camera, toWorld: Matrix4): MesherCamera | undefined {
  const [eyes, lens, matrix] = [eyesOf(camera), lensOf(camera), new Matrix4()];
  const viewProjection = eyes.flatMap((eye) => {
    matrix.multiplyMatrices(eye.matrixWorldInverse, toWorld).premultiply(eye.projectionMatrix);
    if (eye.reversedDepth || eye.coordinateSystem === WebGPUCoordinateSystem) matrix.premultiply(FULL_DEPTH);
    return matrix.toArray();
  });
  const { x, y, z } = new Vector3()
    .setFromMatrixPosition(eyes[0].matrixWorld)
    .applyMatrix4(matrix.copy(toWorld).invert());
  const scale = new Vector3().setFromMatrixScale(toWorld).toArray();
  const lengths = [...scale, ...("fov" in lens ? [lens.fov, 180 - lens.fov] : [lens.span])];
  const isSound =
    toWorld.determinant() !== 0 &&
    [x, y, z, ...viewProjection, ...lengths].every(Number.isFinite) &&
    lengths.every((length) => length > 0);
  return isSound ? { x, y, z, ...lens, viewProjection, scale } : undefined;
}
