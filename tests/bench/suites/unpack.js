import {
  decodePng16,
  makeTerrainAsset,
  packTerrain,
  readHeightmap,
  unpackTerrain,
} from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { allMaps, heightfieldOf } from "../harness/maps.js";
import { mapValues, race } from "../harness/measure.js";
import { atLeast, duration, medianRow } from "../harness/report.js";

export const title = "our decode of the original PNG over our unpack";

export async function* rows() {
  const [overDecode, overRead] = [[], []];
  for (const { name, bytes, image } of await allMaps()) {
    const field = heightfieldOf(image);
    const packed = packTerrain(makeTerrainAsset(field));
    const contenders = {
      unpackTerrain: () => unpackTerrain(packed),
      decodePng16: () => decodePng16(bytes),
      readHeightmap: () => readHeightmap(bytes, { min: 0, max: field.height, size: field.size }),
    };
    const times = await race(contenders, { rounds: 15 });
    agree(`${name} unpacked`, contenders.unpackTerrain().heights, field.heights);
    agree(`${name} decoded`, contenders.decodePng16().samples, image.samples);
    agree(`${name} read`, contenders.readHeightmap().heights, field.heights);
    const ratio = times.decodePng16 / times.unpackTerrain;
    overDecode.push(ratio);
    overRead.push(times.readHeightmap / times.unpackTerrain);
    yield { label: name, cells: mapValues(times, duration), ratio };
  }
  yield medianRow("maps", overDecode, { must: atLeast(2), aim: atLeast(3) });
  yield medianRow("readHeightmap", overRead);
}
