import { readdirSync, readFileSync } from "node:fs";
import decode, { init } from "@jsquash/webp/decode.js";
import sharp from "sharp";
import { dataPath, needsData, readData } from "../../support/data.js";
import { ENCODERS, metresOf } from "../../support/imports.js";
import { readHeightmap } from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { mapValues, race } from "../harness/measure.js";
import { atLeast, duration, medianRow } from "../harness/report.js";
import { terrainRgbTiles } from "../harness/terrain-rgb.js";

export const title =
  "a lossless 512² WebP tile; the time of @jsquash/webp's decode alone, over ours to metres";

/** Published Terrarium tiles, and the Terrain-RGB ones as libwebp encodes them. */
async function* tiles() {
  const published = needsData.skip ? [] : readdirSync(dataPath("webp"), { recursive: true });
  for (const name of published.filter((each) => each.endsWith(".webp")).sort())
    yield [name, readData(`webp/${name}`), "terrarium"];
  for (const [name, png] of await terrainRgbTiles())
    yield [name, await sharp(png).webp({ lossless: true }).toBuffer(), "terrain-rgb"];
}

export async function* rows() {
  await init(
    await WebAssembly.compile(
      readFileSync(new URL(import.meta.resolve("@jsquash/webp/codec/dec/webp_dec.wasm"))),
    ),
  );
  const ratios = [];
  for await (const [name, bytes, encoding] of tiles()) {
    const times = await race(
      { Terrane: () => readHeightmap(bytes), "@jsquash/webp": () => decode(bytes) },
      { rounds: 15 },
    );
    const { data } = await decode(bytes);
    const codes = Array.from(
      { length: data.length / 4 },
      (_, i) => (data[4 * i] << 16) | (data[4 * i + 1] << 8) | data[4 * i + 2],
    );
    agree(name, metresOf(readHeightmap(bytes)).map(ENCODERS[encoding]), codes);
    ratios.push(times["@jsquash/webp"] / times.Terrane);
    yield { label: name, cells: mapValues(times, duration), ratio: ratios.at(-1) };
  }
  yield medianRow("tiles", ratios, { must: atLeast(1.2), aim: atLeast(1.5) });
}
