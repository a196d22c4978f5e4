import { decodePng16 } from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { allMaps } from "../harness/maps.js";
import { fastest, mapValues, race } from "../harness/measure.js";
import { atLeast, duration, medianRow } from "../harness/report.js";
import { decodeWithSharp, portableDecoders } from "../peers/png-decoders.js";

export const title = "a 16-bit PNG to samples; the fastest JavaScript or WebAssembly peer's time over ours";

const decoders = {
  Terrane: (bytes) => decodePng16(bytes).samples,
  ...portableDecoders,
  sharp: decodeWithSharp,
};

export async function* rows() {
  const [overPortable, overSharp] = [[], []];
  for (const { name, bytes, image } of await allMaps()) {
    const contenders = mapValues(decoders, (decode) => () => decode(bytes));
    const times = await race(contenders, { rounds: 9 });
    for (const [decoder, run] of Object.entries(contenders))
      agree(`${name} by ${decoder}`, await run(), image.samples);
    const ratio = times[fastest(times, Object.keys(portableDecoders))] / times.Terrane;
    overPortable.push(ratio);
    overSharp.push(times.sharp / times.Terrane);
    yield { label: name, cells: mapValues(times, duration), ratio };
  }
  yield medianRow("maps", overPortable, { must: atLeast(4), aim: atLeast(5) });
  yield medianRow("sharp on one thread", overSharp, { must: atLeast(1) });
}
