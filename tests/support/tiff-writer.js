/** Writes a TIFF of one strip, valid or not, from the specification alone. */
import { deflateSync } from "node:zlib";
import { bytesOf } from "./imports.js";

// prettier-ignore
const TAGS = {
  width: 256, height: 257, bits: 258, compression: 259, photometric: 262, offsets: 273, bands: 277, rowsPerStrip: 278,
  lengths: 279, predictor: 317, extraSamples: 338, sampleFormat: 339, pixelScale: 33550, tiepoint: 33922, transform: 34264,
  geoKeys: 34735, metadata: 42112, nodata: 42113,
};
// prettier-ignore
const KEYS = { model: 1024, raster: 1025, geographic: 2048, angleUnit: 2054, projected: 3072, unit: 3076, vertical: 4096, heightUnit: 4099 };
const FIELD_TYPES = { Uint8Array: 2, Uint16Array: 3, Uint32Array: 4, Float64Array: 12 };

function arrayOf(name, value) {
  if (typeof value === "string") return new Uint8Array(Buffer.from(`${value}\0`));
  if (["pixelScale", "tiepoint", "transform"].includes(name)) return Float64Array.from(value);
  const isLong = ["width", "height", "offsets", "lengths", "rowsPerStrip"].includes(name);
  return (isLong ? Uint32Array : Uint16Array).from([value].flat());
}

/** `samples` is a typed array; `keys` has geo keys, and the rest are tags, by the names above. */
export function writeTiff(samples, { width, bands = 1, order = "little", deflate = false, keys, ...rest }) {
  const strip = deflate ? deflateSync(bytesOf(samples, order)) : bytesOf(samples, order);
  const kind = samples.constructor.name;
  const entries = Object.entries(keys ?? {}).map(([name, value]) => [KEYS[name], 0, 1, value]);
  const tags = Object.entries({
    width,
    height: samples.length / width / bands,
    bits: Array(bands).fill(8 * samples.BYTES_PER_ELEMENT),
    compression: deflate ? 8 : 1,
    photometric: 1,
    offsets: 0,
    bands,
    lengths: strip.length,
    sampleFormat: Array(bands).fill(kind.startsWith("Float") ? 3 : kind.startsWith("Int") ? 2 : 1),
    ...(keys && { geoKeys: [1, 1, 0, entries.length, ...entries.flat()] }),
    ...rest,
  })
    .map(([name, value]) => [TAGS[name], arrayOf(name, value)])
    .sort(([a], [b]) => a - b);

  const [short, long] = [Uint16Array, Uint32Array].map((Type) => (value) => bytesOf(Type.of(value), order));
  const outside = tags.map(([, values]) => values).filter((values) => values.byteLength > 4);
  const offsetAfter = (count) =>
    outside.slice(0, count).reduce((sum, values) => sum + values.byteLength, 14 + 12 * tags.length);
  tags.find(([tag]) => tag === TAGS.offsets)[1][0] = offsetAfter(outside.length);
  return Buffer.concat([
    Buffer.from(order === "big" ? "MM" : "II"),
    ...[short(42), long(8), short(tags.length)],
    ...tags.flatMap(([tag, values]) => [
      ...[short(tag), short(FIELD_TYPES[values.constructor.name]), long(values.length)],
      outside.includes(values)
        ? long(offsetAfter(outside.indexOf(values)))
        : Buffer.concat([bytesOf(values, order)], 4),
    ]),
    long(0),
    ...outside.map((values) => bytesOf(values, order)),
    strip,
  ]);
}
