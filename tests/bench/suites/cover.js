import { TREE } from "../../support/editing.js";
import { island, storeOf } from "../../support/island.js";
import { coverInstances, createEditor, openWorld } from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { race } from "../harness/measure.js";
import { atMost, duration } from "../harness/report.js";

export const title = "Cover for one 32 m square at 20 a square metre, over 1 ms";

const RULES = {
  plain: { density: 20 },
  ruled: {
    density: 20,
    align: 0.5,
    where: { on: ["grass", "rock", "snow"], slopeMax: 0.6, biomes: ["east"] },
  },
  patchy: { density: 20, align: 0.5, where: { on: ["grass", "rock", "snow"] }, clumping: 0.5 },
};
/** Dry hillside, where four leaves meet. */
const BOX = [240, 240, 272, 272];

export async function* rows() {
  const editor = createEditor(island({ columns: 451, rows: 451, step: [1, 1], origin: [0, 0], trees: 0 }));
  for (const [name, cover] of Object.entries(RULES)) editor.addLayer({ name, proto: TREE, cover });
  editor.dispose();
  const { asset } = editor;
  const world = await openWorld(await storeOf(asset, {}), { workers: 0 });
  await world.load([200, 200, 300, 300]);
  agree("the count", [coverInstances(asset, "plain", BOX).count], [20 * 32 * 32]);
  agree("the world's cover", ...[world, asset].map((each) => coverInstances(each, "patchy", BOX).places));
  const cases = [
    ["on dry ground", asset, "plain"],
    ["by layers, slope and biome", asset, "ruled"],
    ["by layers, in patches", asset, "patchy"],
    ["by layers, slope and biome, on a world", world, "ruled"],
  ];
  for (const [label, terrain, layer] of cases) {
    const into = coverInstances(terrain, layer, BOX);
    const times = await race({
      fresh: () => coverInstances(terrain, layer, BOX),
      reused: () => coverInstances(terrain, layer, BOX, { into }),
    });
    yield {
      label,
      cells: {
        instances: String(into.count),
        time: duration(times.fresh),
        "with into": duration(times.reused),
      },
      ratio: times.fresh,
      must: atMost(1),
      aim: atMost(0.3),
    };
  }
  world.dispose();
}
