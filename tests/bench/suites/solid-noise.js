import FastNoiseLite from "fastnoise-lite";
import { createNoise3D } from "simplex-noise";
import { randomDirection } from "../../support/bodies.js";
import { seeded } from "../../support/random.js";
import { planet } from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { fastest, mapValues, race } from "../harness/measure.js";
import { atLeast, duration } from "../harness/report.js";

export const title = "3D fBm at 100,002 points on a sphere, in time a point; the ratio is to the faster peer";

const FREQUENCY = 1.4;

function simplexNoise(points, octaves, values) {
  const noise = createNoise3D(seeded(1));
  const total = 2 - 2 ** (1 - octaves);
  return () => {
    for (let i = 0; i < values.length; i++) {
      const [x, y, z] = [points[3 * i], points[3 * i + 1], points[3 * i + 2]];
      let sum = 0;
      for (let k = 0, frequency = FREQUENCY, amplitude = 1; k < octaves; k++, frequency *= 2, amplitude /= 2)
        sum += amplitude * noise(x * frequency, y * frequency, z * frequency);
      values[i] = sum / total;
    }
    return values;
  };
}

function fastNoiseLite(points, octaves, values) {
  const noise = new FastNoiseLite(1);
  noise.SetNoiseType(FastNoiseLite.NoiseType.OpenSimplex2);
  noise.SetFrequency(FREQUENCY);
  noise.SetFractalType(octaves > 1 ? FastNoiseLite.FractalType.FBm : FastNoiseLite.FractalType.None);
  noise.SetFractalOctaves(octaves);
  return () => {
    for (let i = 0; i < values.length; i++)
      values[i] = noise.GetNoise(points[3 * i], points[3 * i + 1], points[3 * i + 2]);
    return values;
  };
}

function terrane(points, noiseOctaves, into) {
  return () => planet.sampleNoise(points, { noiseScale: FREQUENCY, noiseOctaves, into });
}

/** Each has its own gradients, so their values differ. Their spread must not. */
const spread = (values) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);

export async function* rows() {
  const body = planet.createBody({ subdivisions: 100 });
  body.dispose();
  const random = seeded(2);
  // Neighbouring points take the same branches, which helps the peers.
  const orders = {
    "in order": body.centers,
    scattered: Float32Array.from(Array.from(body.bands, () => randomDirection(random)).flat()),
  };
  for (const [octaves, order] of [
    [1, "in order"],
    [6, "in order"],
    [6, "scattered"],
  ]) {
    const makers = { terrane, "simplex-noise": simplexNoise, "fastnoise-lite": fastNoiseLite };
    const contenders = mapValues(makers, (make) =>
      make(orders[order], octaves, new Float32Array(body.tileCount)),
    );
    const spreads = Object.values(contenders).map((run) => spread(run()));
    agree(
      "the spreads",
      spreads.map((each) => each / spreads[0]),
      [1, 1, 1],
      0.4,
    );
    const times = await race(contenders, { rounds: 11 });
    yield {
      label: `${octaves} ${octaves > 1 ? "octaves" : "octave"}, ${order}`,
      cells: mapValues(times, (time) => duration(time / body.tileCount)),
      ratio: times[fastest(times, ["simplex-noise", "fastnoise-lite"])] / times.terrane,
      must: atLeast(4),
      aim: atLeast(8),
    };
  }
}
