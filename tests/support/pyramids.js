/** Pyramids whose tiles are made when they are asked for, from a formula. */
import { deflateSync } from "node:zlib";
import { writePmtiles } from "terrane";
import { GREY, headerChunk, joinChunks, RGB } from "./png-writer.js";

export const EQUATOR = 2 * Math.PI * 6378137;

export const toLonLat = (x, y) => [
  x * 360 - 180,
  (Math.atan(Math.sinh(Math.PI * (1 - 2 * y))) * 180) / Math.PI,
];
export const toMap = (lon, lat) => [
  (lon + 180) / 360,
  (1 - Math.asinh(Math.tan((lat * Math.PI) / 180)) / Math.PI) / 2,
];

/** Of `count` tiles each way. */
export function boundsOf([z, x, y], count = 1) {
  return [...toLonLat(x / 2 ** z, (y + count) / 2 ** z), ...toLonLat((x + count) / 2 ** z, y / 2 ** z)];
}

const CODES = {
  terrarium: (metres) => (metres + 32768) * 256,
  "terrain-rgb": (metres) => (metres + 10000) * 10,
  png16: (metres) => metres * 16,
};
export const PNG16_RANGE = { min: 0, max: 65535 / 16 };

/** `heightOf(x, y, zoom)` takes shares of the map. */
export function tilePng([z, x, y], { heightOf, side = 64, encoding = "terrarium" }) {
  const cells = 2 ** Math.floor(Math.log2(side));
  const bytes = encoding === "png16" ? 2 : 3;
  const rows = Buffer.alloc(side * (1 + bytes * side));
  const at = (tile, i) => (tile + (i + 0.5 - (side - cells) / 2) / cells) / 2 ** z;
  for (let row = 0, offset = 1; row < side; row++, offset++) {
    for (let column = 0; column < side; column++, offset += bytes)
      rows.writeUIntBE(Math.round(CODES[encoding](heightOf(at(x, column), at(y, row), z))), offset, bytes);
  }
  const layout = bytes === 2 ? { depth: 16, type: GREY } : { depth: 8, type: RGB };
  return joinChunks([
    headerChunk({ width: side, height: side, ...layout }),
    ["IDAT", deflateSync(rows, { level: 0 })],
    ["IEND", []],
  ]);
}

export const TEMPLATE = "https://tiles.invalid/{z}/{x}/{y}.png";

/**
 * A `fetch` for TEMPLATE, whose `asked` lists "z/x/y".
 * `answer(name, address, signal)` may give a Response, or a promise to wait for.
 */
export function tileFetch({ answer, ...tiles }) {
  const fetch = async (url, { signal }) => {
    const name = /(\d+\/\d+\/\d+)\.png/.exec(url)[1];
    const address = name.split("/").map(Number);
    fetch.asked.push(name);
    return (await answer?.(name, address, signal)) || new Response(tilePng(address, tiles));
  };
  return Object.assign(fetch, { asked: [] });
}

export const absent = () => new Response(null, { status: 404 });

/** One tile and its children, which hold a plane. */
export const SMALL = {
  bounds: boundsOf([9, 272, 179]),
  addresses: [
    [9, 272, 179],
    [10, 544, 358],
    [10, 545, 358],
    [10, 544, 359],
    [10, 545, 359],
  ],
  heightOf: (x, y) => 100 + (x * 1024 - 544) * 512 + (y * 1024 - 358) * 1024,
  side: 16,
};

/** Its files by path. */
export function smallFolder(folder, { tms = false, ...tiles } = {}) {
  const pathOf = (z, x, y) => `${folder}/${z}/${x}/${tms ? 2 ** z - 1 - y : y}.png`;
  return Object.fromEntries(
    SMALL.addresses.map((each) => [pathOf(...each), tilePng(each, { ...SMALL, ...tiles })]),
  );
}

export async function smallArchive() {
  const tiles = SMALL.addresses.map(([z, x, y]) => ({ z, x, y }));
  const tileJson = {
    minzoom: 9,
    maxzoom: 10,
    bounds: SMALL.bounds,
    center: [11.6, 47.2, 9],
    encoding: "terrarium",
  };
  const pngs = (order = tiles) =>
    [...order].map((tile) => [tile, tilePng([tile.z, tile.x, tile.y], { ...SMALL, side: 64 })]);
  const pieces = [];
  const length = await writePmtiles({ tileJson, tiles: () => tiles, pngs }, (...piece) => pieces.push(piece));
  const bytes = new Uint8Array(length);
  for (const [piece, offset] of pieces) bytes.set(piece, offset);
  return bytes;
}
