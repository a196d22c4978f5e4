import { planet } from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { race } from "../harness/measure.js";
import { atMost, duration } from "../harness/report.js";

export const title = "Bodies with six octaves; the ratio is milliseconds unless stated";

const PROFILE = { name: "Terra", noiseOctaves: 6, liquidCoverage: 0.6 };
/** The subdivisions for 100,002 tiles, and for 1,004,892. */
const [SMALL, LARGE] = [100, 317];
const tileCount = (subdivisions) => 10 * subdivisions ** 2 + 2;

function build(subdivisions, continentAmount) {
  const body = planet.createBody({ ...PROFILE, subdivisions, continentAmount });
  body.dispose();
  return body;
}

export async function* rows() {
  for (const [kind, amount] of [
    ["no continents", 0],
    ["continents", 0.8],
  ]) {
    for (const subdivisions of [SMALL, LARGE]) {
      const wet = build(subdivisions, amount).submerged.reduce((sum, each) => sum + each, 0);
      agree("the submerged tiles", [wet], [Math.round(0.6 * tileCount(subdivisions))]);
    }
    const { small, large } = await race(
      { small: () => build(SMALL, amount), large: () => build(LARGE, amount) },
      { rounds: 7 },
    );
    yield {
      label: `100,002 tiles, ${kind}`,
      cells: { time: duration(small) },
      ratio: small,
      must: atMost(100),
    };
    yield {
      label: `1,004,892 tiles, ${kind}: time a tile over that at 100,002`,
      cells: { time: duration(large) },
      ratio: large / tileCount(LARGE) / (small / tileCount(SMALL)),
      must: atMost(1.5),
      aim: atMost(1.1),
    };
  }

  const body = planet.createBody({ ...PROFILE, subdivisions: SMALL, continentAmount: 0.8 });
  const times = await race(
    {
      "prisms of 100,002 tiles": () => body.mesh({ sea: true }),
      "their smooth mesh": () => body.mesh({ sea: true, style: "smooth" }),
      "an ocean mask of 6 x 256²": () => body.oceanMask(256),
    },
    { rounds: 7 },
  );
  body.dispose();
  for (const [label, time] of Object.entries(times))
    yield { label, cells: { time: duration(time) }, ratio: time };
}
