import { buildTerrainMeshes, createEditor, rebuildTerrainRect } from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { repeatedAsset } from "../harness/assets.js";
import { mainMap } from "../harness/maps.js";
import { race } from "../harness/measure.js";
import { atMost, duration } from "../harness/report.js";

export const title =
  "One dab of radius 32 samples on a corner of four chunks, with its undo record and 12 meshes";

const MOST_MILLISECONDS = 3;
/** The same, to within the noise of a run. */
const SAME = 1.1;

/** Each dab starts from the same ground. */
function contender(asset, editor, tool) {
  const step = asset.size / (asset.resolution - 1);
  const corner = 256 * step - asset.size / 2;
  const brush = { tool, x: corner, z: corner, radius: 32 * step };
  return {
    prepare: () => editor.undo(),
    run: () => rebuildTerrainRect(asset, "t", editor.apply(brush).rect),
  };
}

export async function* rows() {
  const { image } = await mainMap();
  const assets = [513, 4097].map((side) => repeatedAsset(image, side));
  const editors = assets.map((asset) => createEditor(asset));
  for (const tool of ["raise", "smooth", "erode"]) {
    const [small, large] = assets.map((asset, i) => contender(asset, editors[i], tool));
    for (const { prepare } of [small, large]) prepare();
    const results = [small.run(), large.run()];
    const whole = new Map([...buildTerrainMeshes(assets[0], "t")].map(({ id, data }) => [id, data]));
    for (const meshes of results) {
      agree("the number of meshes", [meshes.length], [4 * 3]);
      for (const { id, data } of meshes) agree(id, data.positions, whole.get(id).positions);
    }
    const times = await race({ small, large }, { rounds: 51 });
    yield {
      label: `${tool}: 4097² over ${MOST_MILLISECONDS} ms`,
      cells: { time: duration(times.large) },
      ratio: times.large / MOST_MILLISECONDS,
      must: atMost(1),
    };
    yield {
      label: `${tool}: 4097² over 513²`,
      cells: { time: duration(times.large), against: duration(times.small) },
      ratio: times.large / times.small,
      must: atMost(SAME),
    };
  }
  for (const editor of editors) editor.dispose();
}
