import { seeded } from "../../support/random.js";
import { createEditor, generateHeightfield } from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { race } from "../harness/measure.js";
import { atLeast, duration } from "../harness/report.js";
import { erodeInJavaScript } from "../peers/droplets.js";

export const title = "100,000 droplets of erosion on 1025², the editor's with its undo record";

const [SIDE, DROPLETS] = [1025, 100_000];
/** In blocks of this side, two seeds of one implementation differ by up to 5% of the greatest. */
const BLOCK = 342;

/** The droplets fall on other spots, so the two can agree only in how much ground each block has moved. */
function moved(after, before) {
  const blocks = new Float64Array(Math.ceil(SIDE / BLOCK) ** 2);
  for (let i = 0; i < after.length; i++) {
    const [x, z] = [Math.floor((i % SIDE) / BLOCK), Math.floor(i / SIDE / BLOCK)];
    blocks[z * Math.ceil(SIDE / BLOCK) + x] += Math.abs(after[i] - before[i]);
  }
  return blocks;
}

export async function* rows() {
  const field = generateHeightfield({ seed: 3, resolution: SIDE, erosion: 0 });
  const fresh = () => field.heights.slice();
  const ours = async (heights) => {
    const editor = createEditor({ ...field, heights });
    await editor.applyAll({ tool: "erode", droplets: DROPLETS });
    editor.dispose();
    return heights;
  };
  const theirs = (heights) => {
    erodeInJavaScript(heights, SIDE, DROPLETS, seeded(1));
    return heights;
  };
  const expected = moved(theirs(fresh()), field.heights);
  agree("the ground moved", moved(await ours(fresh()), field.heights), expected, Math.max(...expected) / 10);

  const times = await race(
    { ours: { prepare: fresh, run: ours }, theirs: { prepare: fresh, run: theirs } },
    { rounds: 9 },
  );
  yield {
    label: "applyAll against a tuned JavaScript loop",
    cells: { Terrane: duration(times.ours), JavaScript: duration(times.theirs) },
    ratio: times.theirs / times.ours,
    must: atLeast(2),
  };
}
