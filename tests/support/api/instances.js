/** The rows of cover, and of single instances. */
import { asset, proto } from "./inputs.js";

function covered() {
  const where = { heightMin: -99, slopeMax: 1, biomes: ["heath", 1], ground: "any", notOn: [1] };
  const cover = { density: 0.2, where, scale: [1, 2], color: [1, 1, 1], patchiness: 0.5 };
  return { ...asset(), layers: [{ name: "grass", proto: proto(), cover }] };
}

export const INSTANCES = {
  coverInstances: () => [
    covered(),
    "grass",
    [-9, -9, 9, 9],
    { share: 0.9, into: { attr: new Uint8Array(999) } },
  ],
};
