import { decode as decodeRgba8 } from "@jsquash/png/codec/pkg/squoosh_png.js";
import { decode } from "fast-png";
import sharp from "sharp";
import upng from "upng-js";
import { metresOf } from "../../support/imports.js";
import { readHeightmap } from "../../support/terrane.js";
import { fastest, mapValues, race } from "../harness/measure.js";
import { atLeast, duration, medianRow } from "../harness/report.js";
import { SIDE, terrainRgbTiles, toPng } from "../harness/terrain-rgb.js";
// It loads @jsquash/png's module.
import "../peers/png-decoders.js";

export const title =
  "a 512² Terrain-RGB PNG to metres; the fastest JavaScript or WebAssembly peer's time over ours";

function toMetres(pixels, channels) {
  const metres = new Float32Array(SIDE * SIDE);
  for (let i = 0, at = 0; i < metres.length; i++, at += channels)
    metres[i] = ((pixels[at] << 16) | (pixels[at + 1] << 8) | pixels[at + 2]) * 0.1 - 10000;
  return metres;
}

const peers = {
  "fast-png": (bytes, channels) => toMetres(decode(bytes).data, channels),
  "upng-js": (bytes, channels) => toMetres(upng.decode(bytes).data, channels),
  "@jsquash/png": (bytes) => toMetres(decodeRgba8(bytes).data, 4),
};

// The codec hands its pixels over in one of these.
globalThis.ImageData ??= class {
  constructor(data) {
    this.data = data;
  }
};

export async function* rows() {
  const ratios = [];
  for (const [name, rgb] of await terrainRgbTiles()) {
    for (const [channels, bytes] of [
      [3, rgb],
      [4, await toPng(sharp(rgb).ensureAlpha())],
    ]) {
      const label = `${name}, ${channels === 3 ? "RGB" : "RGBA"}`;
      const others = mapValues(peers, (peer) => () => peer(bytes, channels));
      const times = await race({ Terrane: () => readHeightmap(bytes), ...others }, { rounds: 15 });
      const ours = metresOf(readHeightmap(bytes));
      for (const [peer, run] of Object.entries(others)) {
        if (!run().every((metres, i) => Math.abs(metres - ours[i]) < 1e-3))
          throw new Error(`${label}: ${peer} gives other heights.`);
      }
      ratios.push(times[fastest(times, Object.keys(peers))] / times.Terrane);
      yield { label, cells: mapValues(times, duration), ratio: ratios.at(-1) };
    }
  }
  yield medianRow("tiles", ratios, { must: atLeast(3) });
}
