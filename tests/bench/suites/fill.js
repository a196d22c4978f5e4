import { fillHoles } from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { repeatedAsset } from "../harness/assets.js";
import { mainMap } from "../harness/maps.js";
import { mapValues, race } from "../harness/measure.js";
import { duration } from "../harness/report.js";

export const title =
  "filling 62% holes in 3201²; our time over that of one pass of plain relaxation in JavaScript";

const SIDE = 3201;

/** From the centre, in sides. */
const SHAPES = {
  "round a turned sheet": (x, z) => Math.abs(0.9 * x + 0.4 * z) > 0.31 || Math.abs(0.9 * z - 0.4 * x) > 0.297,
  "one round lake": (x, z) => x * x + z * z < 0.1974,
};

/** Gives each inner hole the mean of its neighbours, and returns the largest change. Holes this wide need millions of passes. */
function relax(heights, holes) {
  let largest = 0;
  for (let z = 1; z < SIDE - 1; z++) {
    for (let i = z * SIDE + 1, end = i + SIDE - 2; i < end; i++) {
      if (!holes[i]) continue;
      const mean = (heights[i + 1] + heights[i - SIDE] + heights[i + SIDE] + heights[i - 1]) / 4;
      largest = Math.max(largest, Math.abs(mean - heights[i]));
      heights[i] = mean;
    }
  }
  return largest;
}

export async function* rows() {
  const { resolution, size, height, heights } = repeatedAsset((await mainMap()).image, SIDE);
  for (const [label, isHole] of Object.entries(SHAPES)) {
    const holes = new Uint8Array(SIDE * SIDE).map((_, i) =>
      isHole((i % SIDE) / SIDE - 0.5, Math.floor(i / SIDE) / SIDE - 0.5),
    );
    const fill = () => fillHoles({ resolution, size, height, heights, holes }).heights;
    const filled = fill();
    agree(`${label}: what relaxing still changes`, [relax(filled, holes)], [0], 1e-6);
    const times = await race({ Terrane: fill, "one pass": () => relax(filled, holes) }, { rounds: 3 });
    yield { label, cells: mapValues(times, duration), ratio: times.Terrane / times["one pass"] };
  }
}
