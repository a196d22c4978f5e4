/** The rows of terrane/planet. */
import { BODY_PALETTES } from "terrane/planet";
import { point } from "./handles.js";
import { mesh } from "./inputs.js";

const direction = () => [1, 2, 3];
const look = () => ({ sea: true, tiles: [0, 9], palette: structuredClone(BODY_PALETTES.earth) });

const view = () => ({ lon: 1, lat: 2, edge: 1e7 });

function layer(zoom) {
  const [{ level, frame }] = zoom.update(view());
  return [{ level, frame: structuredClone(frame) }];
}

export const PLANET = {
  sampleNoise: () => [Float32Array.of(1, 0, 0), { name: "a", into: new Float32Array(1) }],
  createZoomMap: {
    isCostly: true,
    args: () => [{ seed: 1, maxMaps: 2, body: { name: "a", noiseOctaves: 1 } }],
    state: (zoom) => zoom.maps.map(({ id }) => id),
    members: {
      update: () => [view()],
      heightAt: point,
      blendedHeightAt: point,
      directions: layer,
      slopes: layer,
      toHeightfield: () => [{ ...view(), resolution: 3 }],
    },
  },
  createBody: {
    isCostly: true,
    args: () => [{ name: "a", subdivisions: 1, bandCount: 5, liquidCoverage: 0.3 }],
    state: (body) => body.bands.slice(),
    members: {
      noiseAt: direction,
      tileAt: direction,
      pick: () => [[0, 1e9, 0], [0, -1, 0], { sea: true }],
      neighbors: () => [1],
      corners: () => [1],
      bandToNoiseThreshold: () => [1],
      bandRadius: () => [1],
      dig: () => [1, 1],
      mesh: () => [{ ...look(), into: mesh() }],
      toGlb: () => [{ ...look(), tiles: undefined, style: "smooth" }],
      oceanMask: () => [2],
      noiseCube: () => [2],
      noiseMap: () => [4],
    },
  },
};
