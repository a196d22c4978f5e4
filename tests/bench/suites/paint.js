import { seeded } from "../../support/random.js";
import {
  createEditor,
  generateHeightfield,
  makeTerrainAsset,
  packTerrain,
  terrainAssetBytes,
  unpackTerrain,
} from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { atMost, kilobytes, mebibytes } from "../harness/report.js";

export const title = "the bytes of an asset with 32 layers over those of one with 4, after the same strokes";

const SIDE = 1025;

/** Soft strokes of up to 200 m, 8 to 80 m wide. The layers take turns, so all of them are painted equally often. */
function painted(field, layerCount, strokes) {
  const layers = Array.from({ length: layerCount }, (_, i) => ({ name: `layer ${i}`, paintOnly: i > 0 }));
  const [editor, random] = [createEditor(makeTerrainAsset({ ...field, surface: { layers } })), seeded(7)];
  for (let i = 0; i < strokes; i++) {
    const layer = i % layerCount;
    const [x, z, radius] = [random.between(-512, 512), random.between(-512, 512), random.between(4, 40)];
    editor.begin();
    editor.apply({ tool: "weights", layer, x, z, radius, strength: 0.5 });
    editor.apply({
      tool: "weights",
      layer,
      x: x + random.between(-140, 140),
      z: z + random.between(-140, 140),
      radius,
      strength: 0.5,
    });
    editor.end();
  }
  editor.dispose();
  return editor.asset;
}

const paintedShare = ({ surface: { weights } }) =>
  new Uint32Array(weights.buffer).reduce((count, word) => count + Number(word !== 0), 0) / SIDE ** 2;

export async function* rows() {
  const field = generateHeightfield({ seed: 1, resolution: SIDE, size: SIDE - 1, height: 150 });
  const bare = packTerrain(makeTerrainAsset(field)).length;
  for (const strokes of [32, 128, 512]) {
    const assets = [4, 32].map((count) => painted(field, count, strokes));
    const [few, many] = assets.map((asset) => packTerrain(asset));
    agree("the painted area", [paintedShare(assets[1])], [paintedShare(assets[0])]);
    agree("the layers unpacked", unpackTerrain(many).surface.weightLayers, assets[1].surface.weightLayers);
    const label = `${strokes} strokes, on ${Math.round(100 * paintedShare(assets[0]))}% of the ground`;
    const cells = (format, values) => ({ "4 layers": format(values[0]), "32 layers": format(values[1]) });
    yield {
      label: `${label}: the file`,
      cells: cells(kilobytes, [few.length, many.length]),
      ratio: many.length / few.length,
      must: atMost(1.2),
    };
    const surfaces = [few.length - bare, many.length - bare];
    yield { label: "its surface alone", cells: cells(kilobytes, surfaces), ratio: surfaces[1] / surfaces[0] };
    if (strokes < 512) continue;
    const held = assets.map(terrainAssetBytes);
    yield { label: "the arrays in memory", cells: cells(mebibytes, held), ratio: held[1] / held[0] };
  }
}
