/** The rows of vegetation. */
import { box, flag, imageOf, onePart } from "../plants.js";
import { none } from "./handles.js";
import { asset, copies, rect } from "./inputs.js";

const look = copies(() => {
  const material = { color: [1, 1, 1], textures: { color: flag() }, alphaCutoff: 0.5, doubleSided: true };
  const level = onePart(box([-1, 0, -1], [1, 2, 1]), material);
  return { ...level, doubleSided: false, levels: [{ ...level, distance: 3 }] };
});

function planted(fields) {
  const { layers, ...ground } = asset();
  const distances = { instanced: true, impostorDistance: 6, cullDistance: 40, wind: 0.1 };
  return { ...ground, layers: [{ ...layers[1], ...look(), ...distances, ...fields }] };
}

const camera = () => ({ x: 1, y: 9, z: 1, fov: 50, viewHeight: 600, detail: 1 });

const HANDLE = {
  use: (vegetation) => vegetation.select(camera()),
  members: { select: () => [camera(), {}], invalidate: [() => [rect()], none] },
};

export const PLANTS = {
  createVegetation: [
    { ...HANDLE, args: () => [planted(), 0] },
    { ...HANDLE, args: () => [planted({ cover: { density: 0.1 }, cullDistance: 6 }), 0], isCostly: true },
  ],
  plantParts: () => [look()],
  bakeImpostor: { args: () => [look(), { resolution: 16 }], isCostly: true },
  cutoutMipmaps: () => [imageOf(3, 2, (x) => [9, 9, 9, 100 * x]), 0.5, { colorSpace: "linear" }],
};
