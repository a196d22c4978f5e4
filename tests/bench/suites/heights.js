import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { seeded } from "../../support/random.js";
import { TerrainQuery } from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { heightfieldOf, mainMap } from "../harness/maps.js";
import { fastest, mapValues, race } from "../harness/measure.js";
import { atLeast, duration } from "../harness/report.js";

export const title = "a million random heights on 1025²; the fastest JavaScript loop's time over ours";

const COUNT = 1_000_000;

/** With the metres by which answers of that type may differ. */
const ARRAY_TYPES = [
  [Float64Array, 1e-6],
  [Float32Array, 1e-3],
];

/**
 * A query grows WebAssembly memory, after which V8 runs typed-array loops on that thread a tenth slower. So the loops
 * get a thread of their own, which runs only while this one waits.
 */
async function startLoops(workerData) {
  const worker = new Worker(new URL("../harness/heights-worker.js", import.meta.url), { workerData });
  const [names] = await once(worker, "message");
  const ask = async (message) => {
    worker.postMessage(message);
    return (await once(worker, "message"))[0];
  };
  return { worker, names, ask };
}

export async function* rows() {
  const field = heightfieldOf((await mainMap()).image);
  const query = new TerrainQuery(field);
  for (const [Type, tolerance] of ARRAY_TYPES) {
    const random = seeded(1);
    const points = Type.from({ length: 2 * COUNT }, () => random.between(-0.5, 0.5) * field.size);
    // One point off the grid and one on its far corner hold the loops to the same edge cases.
    points.set([field.size, 0, field.size / 2, field.size / 2]);
    const ours = new Type(COUNT);
    const { worker, names, ask } = await startLoops({ field, points });
    const loops = Object.fromEntries(names.map((name) => [name, { time: () => ask({ name }) }]));
    const times = await race(
      { Terrane: () => query.heightsAt(points, ours), ...loops },
      { rounds: 15, turnMilliseconds: 30 },
    );
    for (const name of names)
      agree(`heights by ${name}`, await ask({ name, wantAnswers: true }), ours, tolerance);
    await worker.terminate();
    const ratio = times[fastest(times, names)] / times.Terrane;
    yield { label: Type.name, cells: mapValues(times, duration), ratio, must: atLeast(1.8), aim: atLeast(3) };
  }
  query.dispose();
}
