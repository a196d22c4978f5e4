/** The work whose time and memory must scale, and a small and a large terrain to do it on. */
import {
  chunkCount,
  chunkMesh,
  decodePng16,
  makeTerrainAsset,
  packTerrain,
  unpackTerrain,
} from "../../support/terrane.js";
import { chunkLoops, emptyMesh } from "../peers/chunk-loops.js";
import { writePng, writerVersion } from "../peers/png-writer.js";
import { agree } from "./agree.js";
import { cached } from "./cache.js";
import { heightfieldOf, mainMap } from "./maps.js";

const SIDES = [1025, 8193];

function meshAll(field) {
  const count = chunkCount(field.resolution, field.chunkRes);
  let into;
  for (let cz = 0; cz < count; cz++) {
    for (let cx = 0; cx < count; cx++) into = chunkMesh(field, cx, cz, field.chunkRes, 0, 0, null, { into });
  }
  return into;
}

function checkLastChunk({ positions }, { field }) {
  const last = chunkCount(field.resolution, field.chunkRes) - 1;
  const expected = chunkLoops(field, emptyMesh()).whole["one pass"](last, last);
  agree("the last chunk's positions", positions, expected.positions, 1e-3);
}

const checkHeights = ({ heights }, { field }) => agree("unpacked heights", heights, field.heights);

/** `input` names the part of a terrain that `run` takes. `check` takes the output and the terrain. */
export const WORKLOADS = {
  decode: {
    input: "png",
    run: (png) => decodePng16(png),
    check: ({ samples }, { image }) => agree("decoded samples", samples, image.samples),
  },
  pack: {
    input: "asset",
    run: (asset) => packTerrain(asset),
    check: (bytes, { packed }) => agree("packed bytes", bytes, packed),
  },
  unpack: { input: "packed", run: (packed) => unpackTerrain(packed), check: checkHeights },
  mesh: { input: "field", run: meshAll, check: checkLastChunk },
};

/**
 * Mirrors a square image out to `side`. Each mirrored pair along x starts at another row: otherwise a row would repeat
 * within deflate's window, and the large PNG would be far easier to decode than real terrain.
 */
function mirrorOut({ width, samples: original }, side) {
  const period = 2 * (width - 1);
  const fold = (i) => Math.min(i % period, period - (i % period));
  const samples = new Uint16Array(side * side);
  for (let z = 0; z < side; z++) {
    for (let start = 0; start < side; start += period) {
      const row = fold(z + start / 4) * width;
      for (let x = start; x < Math.min(start + period, side); x++)
        samples[z * side + x] = original[row + fold(x)];
    }
  }
  return { width: side, height: side, samples };
}

async function makeTerrain(map, side) {
  const image = mirrorOut(map.image, side);
  const dependencies = [map.bytes, new URL(import.meta.url), ...writerVersion];
  const png = await cached(`mirrored_${side}.png`, dependencies, () => writePng(image));
  const field = heightfieldOf(image);
  const asset = makeTerrainAsset(field);
  return { name: `${side}²`, sampleCount: side * side, image, png, field, asset, packed: packTerrain(asset) };
}

let made;

/** The small terrain and the large one. Both PNGs come from one writer, so that only their size differs. */
export function terrains() {
  return (made ??= mainMap().then((map) => Promise.all(SIDES.map((side) => makeTerrain(map, side)))));
}
