import { buildTerrainMeshes, rebuildTerrainRect } from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { repeatedAsset } from "../harness/assets.js";
import { mainMap } from "../harness/maps.js";
import { race } from "../harness/measure.js";
import { atMost, duration } from "../harness/report.js";

export const title = "rebuildTerrainRect for 32² samples over a corner of four chunks, with colours";

const RECT = { x0: 240, z0: 240, x1: 271, z1: 271 };
const ARRAYS = ["positions", "normals", "colors", "indices"];

/** The same, to within the noise of a run. */
const SAME = 1.1;

export async function* rows() {
  const { image } = await mainMap();
  const [small, large] = [513, 4097].map((side) => repeatedAsset(image, side));
  const rebuild = (asset) => rebuildTerrainRect(asset, "t", RECT);

  const whole = new Map([...buildTerrainMeshes(small, "t")].map(({ id, data }) => [id, data]));
  const results = rebuild(small);
  for (const meshes of [results, rebuild(large)]) {
    agree("the number of meshes", [meshes.length], [4 * 3]);
    for (const { id, data } of meshes)
      for (const key of ARRAYS) agree(`${id}: ${key}`, data[key], whole.get(id)[key]);
  }

  const times = await race(
    {
      "513²": () => rebuild(small),
      "4097²": () => rebuild(large),
      "a copy of its results": () => results.map(({ data }) => ARRAYS.map((key) => data[key].slice())),
    },
    { rounds: 51 },
  );
  const over = (name, other, must) => ({
    label: `${name} over ${other}`,
    cells: { time: duration(times[name]), against: duration(times[other]) },
    ratio: times[name] / times[other],
    must,
  });
  yield over("4097²", "513²", atMost(SAME));
  for (const name of ["513²", "4097²"]) yield over(name, "a copy of its results", atMost(2));
}
