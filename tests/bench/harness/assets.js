import { makeTerrainAsset } from "../../support/terrane.js";
import { heightfieldOf } from "./maps.js";

/** The map, repeated out to `side`, with colours. All sizes have the same ground in their north-west. */
export function repeatedAsset({ width, samples }, side) {
  const sampleAt = (i) => samples[(Math.floor(i / side) % width) * width + ((i % side) % width)];
  const image = {
    width: side,
    height: side,
    samples: new Uint16Array(side * side).map((_, i) => sampleAt(i)),
  };
  const colors = new Uint8Array(3 * side * side).map(
    (_, i) => image.samples[Math.floor(i / 3)] >> (4 * (i % 3)),
  );
  return makeTerrainAsset({ ...heightfieldOf(image), colors });
}
