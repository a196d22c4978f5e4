import { generateHeightfield, memoryUsage, soil } from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { race } from "../harness/measure.js";
import { atMost, duration } from "../harness/report.js";

export const title = "Earthworks in dry sand, with their slumps; the ratio is milliseconds unless stated";

const { EXAMPLE_SOILS, SoilLibrary, Terrain } = soil;

const DEPTH = 10;
const TOOL = { power: Infinity, reach: Infinity };
const SLOPE = Math.tan((EXAMPLE_SOILS.sand.friction * Math.PI) / 180);

/** The same, to within the noise of a run. */
const SAME = 1.1;

const coneHeight = (volume) => Math.cbrt((3 * volume * SLOPE ** 2) / Math.PI);

function sand(side, cell) {
  const strata = [{ soil: "sand", thickness: DEPTH }];
  return new Terrain({ nx: side, nz: side, cell, soils: new SoilLibrary(), strata });
}

/** Each call gets untouched ground: the next of the plots, `apart` metres wide, in one corner of a terrain. */
function onFreshGround(side, cell, apart, work) {
  const across = Math.floor((256 * cell) / apart);
  let [ground, calls] = [null, 0];
  return {
    prepare() {
      const plot = calls++ % across ** 2;
      if (plot === 0) {
        ground?.dispose();
        ground = sand(side, cell);
      }
      return [ground, apart * ((plot % across) + 0.5), apart * (Math.floor(plot / across) + 0.5)];
    },
    run: (site) => work(...site),
    dispose: () => ground.dispose(),
  };
}

const dig = (ground, x, z) =>
  ground.dig({ footprint: { box: [x - 0.5, z - 0.5, x + 0.4, z + 0.4] }, depth: 1, tool: TOOL, dt: 1 }).slump;
const dump = (ground, x, z) => ground.dump([x, z], [{ soil: "sand", loose: 100 }]);

function collapse(ground, x, z) {
  ground.addLayer(...ground.col(x, z), "sand", 100 / ground.cell ** 2, true);
  return ground.slump();
}

/** One dig in sand that covers a steep island, which it sets sliding. */
function onIsland(resolution) {
  const island = generateHeightfield({ resolution, size: (resolution - 1) / 2, height: resolution / 8 });
  let ground;
  return {
    prepare() {
      ground?.dispose();
      ground = Terrain.fromHeightfield(island, {
        soils: new SoilLibrary(),
        strata: [{ soil: "sand", thickness: 2 }],
      });
    },
    run: () => ground.dig({ footprint: { box: [0, 0, 1, 0.5] }, depth: 1, tool: TOOL, dt: 1 }),
    dispose: () => ground.dispose(),
  };
}

async function* slides() {
  const islands = { 325: onIsland(325), 1025: onIsland(1025) };
  const times = await race(islands, { rounds: 7 });
  for (const [side, island] of Object.entries(islands)) {
    island.prepare();
    const { removed, slump } = island.run();
    agree(`the dig on ${side}²`, [removed, Number(slump.converged)], [1.5, 0], 1e-9);
    island.dispose();
    yield {
      label: `1.5 m³ dug on a sliding island, ${side}²`,
      cells: { result: duration(times[side]) },
      ratio: times[side],
    };
  }
  yield {
    label: "that on ten times the ground, over the smaller",
    ratio: times[1025] / times[325],
    must: atMost(2),
  };
}

export async function* rows() {
  const jobs = [
    [
      "1 m³ dug, 0.1 m cells, 257²",
      onFreshGround(257, 0.1, 3.2, dig),
      -1,
      { must: atMost(2), aim: atMost(0.5) },
    ],
    [
      "1 m³ dug, 0.1 m cells, 2049²",
      onFreshGround(2049, 0.1, 3.2, dig),
      -1,
      { must: atMost(2), aim: atMost(0.5) },
    ],
    ["100 m³ dumped, 0.25 m cells", onFreshGround(257, 0.25, 16, dump), 100, { must: atMost(16) }],
    ["100 m³ collapsing from one column", onFreshGround(257, 0.25, 16, collapse), 100, {}],
  ];
  for (const [label, job, volume] of jobs) {
    const [ground, x, z] = job.prepare();
    const before = ground.volume();
    agree(`${label}: converged`, [Number(job.run([ground, x, z]).converged)], [1]);
    agree(`${label}: the volume`, [ground.volume() - before], [volume], 1e-6);
    agree(`${label}: the cone`, [ground.heightAt(x, z) - DEPTH], [coneHeight(volume)], 0.1);
  }
  const times = await race(Object.fromEntries(jobs));
  for (const [label, job, , targets] of jobs) {
    job.dispose();
    yield { label, cells: { result: duration(times[label]) }, ratio: times[label], ...targets };
  }
  const [small, large] = Object.values(times);
  yield { label: "the dig on 2049² over that on 257²", ratio: large / small, must: atMost(SAME) };
  yield* slides();

  const before = memoryUsage().liveBytes;
  const untouched = sand(2049, 0.1);
  const ratio = (memoryUsage().liveBytes - before) / 2049 ** 2;
  untouched.dispose();
  yield { label: "bytes a column of an untouched 2049²", ratio, must: atMost(16) };
}
