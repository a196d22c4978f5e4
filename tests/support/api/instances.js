/** The rows of cover, and of single instances. */
import { createEditor, findInstances } from "terrane";
import { asset, copies, proto } from "./inputs.js";

export const anyId = (terrain) => findInstances(terrain, [-9, -9, 9, 9])[0].id;
export const instanceFields = () => ({ x: 1, z: 1, y: 2, scale: 2, yaw: 1, color: [1, 1, 1], align: 1 });

const moved = copies(() => {
  const editor = createEditor(asset());
  const id = anyId(editor.asset);
  editor.moveInstance(id, instanceFields());
  editor.dispose();
  return [editor.asset, id];
});

function covered() {
  const where = { heightMin: -99, slopeMax: 1, biomes: ["heath", 1], ground: "any", notOn: [1] };
  const cover = { density: 0.2, where, scale: [1, 2], color: [1, 1, 1], clumping: 0.5 };
  return { ...asset(), layers: [{ name: "grass", proto: proto(), cover }] };
}

export const INSTANCES = {
  getInstance: moved,
  locateInstance: moved,
  findInstances: [
    () => [asset(), [-9, -9, 9, 9], { layers: ["pines", 1] }],
    () => [asset(), { x: 1, z: 1, radius: 9 }],
  ],
  instanceTouching: () => [moved()[0], [1, 2, 1], 5],
  coverInstances: () => [
    covered(),
    "grass",
    [-9, -9, 9, 9],
    { share: 0.9, into: { attr: new Uint8Array(999) } },
  ],
};
