import { createNoise3D } from "simplex-noise";
import { seeded } from "../../support/random.js";
import { planet } from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { race } from "../harness/measure.js";
import { atMost, duration } from "../harness/report.js";

export const title = "Endless zoom on a 40,000 km planet; the ratio is milliseconds";

const PLACE = { lon: 21.3, lat: -13.7 };
/** Where three faces of the lattice's cube meet. */
const CORNER = { lon: 45, lat: 35.26439 };

const viewOf = (place, level) => ({ ...place, edge: 4e7 / 2 ** level });

/** Before each call, the view goes back to where the level is dropped and its parent is resident. */
function newLevel(zoom, place, level) {
  return {
    prepare: () => zoom.update(viewOf(place, level - 1)),
    run: () => zoom.update(viewOf(place, level)).at(-1),
  };
}

function plainOctave(count) {
  const [noise, heights, side] = [
    createNoise3D(seeded(1)),
    new Float32Array(count),
    Math.round(Math.sqrt(count)),
  ];
  return () => {
    for (let i = 0; i < count; i++) heights[i] = noise((i % side) / 4.2, Math.floor(i / side) / 4.2, 0.5);
  };
}

export async function* rows() {
  const zooms = [];
  const fresh = (settings) => zooms[zooms.push(planet.createZoomMap(settings)) - 1];
  const jobs = [
    ...[1, 2, 4, 8, 16, 25, 32].map((level) => [`level ${level} from its parent`, PLACE, level]),
    ["level 25 from its parent, over a corner of the cube", CORNER, 25],
  ].map(([label, place, level]) => {
    const [job, alone] = [newLevel(fresh(), place, level), fresh({ maxMaps: 2 })];
    job.prepare();
    agree(label, job.run().heights, alone.update(viewOf(place, level)).at(-1).heights);
    return [label, job, { must: atMost(2), aim: atMost(1) }];
  });
  const [cold, deep] = [fresh(), fresh()];
  const map = deep.update(viewOf(PLACE, 25)).at(-1);
  jobs.push(
    [
      "all levels down to 25",
      { prepare: () => cold.update(viewOf(PLACE, 0)), run: () => cold.update(viewOf(PLACE, 25)) },
    ],
    ["for comparison, one octave of simplex-noise at as many points", plainOctave(map.heights.length)],
    ["an update that makes no map", () => deep.update(viewOf(PLACE, 25))],
    ["heightAt in the view", () => deep.heightAt(PLACE.lon, PLACE.lat)],
    ["heightAt far from any map", () => deep.heightAt(-150, 20)],
    ["a map's slopes", () => deep.slopes(map)],
    ["the view as a 257² heightfield", () => deep.toHeightfield()],
  );
  const times = await race(Object.fromEntries(jobs));
  for (const zoom of zooms) zoom.dispose();
  for (const [label, , targets] of jobs)
    yield { label, cells: { result: duration(times[label]) }, ratio: times[label], ...targets };
}
