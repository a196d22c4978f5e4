/** A plain reader of .terrane files that follows docs/reference/format.md and shares nothing with the library. */
import assert from "node:assert/strict";
import { inflateRawSync } from "node:zlib";
import { paintArrays } from "./paint.js";
import { readBlock } from "./terrane-block.js";
import { Cursor, splitSections } from "./terrane-container.js";

const PIECE = 65536;
const CODECS = {
  GRID: "none",
  HGHT: "pred",
  HOLE: "defl",
  COLR: "pred",
  BIOM: "defl",
  WATR: "defl",
  SURF: "pred",
  SOIL: "defl",
  LAYR: "defl",
  IMAG: "none",
  STEX: "none",
  MODL: "defl",
  MOVE: "defl",
};

const heightOf = (code) => Math.fround(code / 65535);

/** `count` records, each of `each` elements of `Type`. */
export function readList(cursor, count, Type = Uint8Array, each = 1) {
  const size = each * Type.BYTES_PER_ELEMENT;
  const bytes = new Uint8Array(count * size);
  for (let first = 0; first < count; first += PIECE) {
    const records = Math.min(PIECE, count - first);
    const piece = inflateRawSync(cursor.sized());
    assert.equal(piece.length, records * size);
    piece.forEach((byte, i) => (bytes[(first + (i % records)) * size + Math.floor(i / records)] = byte));
  }
  return new Type(bytes.buffer);
}

/** Adds to `met` a word for each way of coding that it meets. */
export function readPlane(cursor, [columns, rows], met) {
  const [blockWidth, blockHeight] = [cursor.u16(), cursor.u16()];
  const palette = readList(cursor, cursor.u32(), Uint16Array);
  for (let i = 1; i < palette.length; i++) palette[i] += palette[i - 1] + 1;
  met.add(palette.length > 0 ? "palette" : "no palette");
  const codes = new Uint16Array(columns * rows);
  for (let top = 0; top < rows; top += blockHeight) {
    for (let left = 0; left < columns; left += blockWidth) {
      const [width, height] = [Math.min(blockWidth, columns - left), Math.min(blockHeight, rows - top)];
      const bytes = cursor.sized();
      met.add(`mode ${bytes[0]}`);
      if (left > 0 && top > 0) met.add("blocks both ways");
      readBlock(bytes, width, height).forEach((code, i) => {
        codes[(top + Math.floor(i / width)) * columns + left + (i % width)] =
          palette.length > 0 ? palette[code] : code;
      });
    }
  }
  return codes;
}

export function readGrid(cursor) {
  const [resolution, resolutionZ, chunkRes, flags] = [cursor.u32(), cursor.u32(), cursor.u32(), cursor.u32()];
  const [size, sizeZ, base, height] = cursor.doubles(4);
  const [origin, bounds, crs] = [cursor.doubles(2), cursor.doubles(4), cursor.text()];
  return {
    ...{ resolution, resolutionZ, size, sizeZ, base, height, chunkRes },
    ...(flags & 1 && { origin }),
    ...(flags & 2 && { geo: { crs, bounds } }),
  };
}

function readProto(cursor, flags, vertices, triangles) {
  const byVertex = (each) => readList(cursor, vertices, Float32Array, each);
  return {
    positions: byVertex(3),
    normals: byVertex(3),
    ...(flags & 4 && { uvs: byVertex(2) }),
    ...(flags & 8 && { colors: byVertex(3) }),
    indices: readList(cursor, triangles, flags & 16 ? Uint32Array : Uint16Array, 3),
  };
}

const readMany = (cursor, read) => Array.from({ length: cursor.u32() }, read);

function readStated(cursor, names) {
  const mask = cursor.u32();
  return Object.fromEntries(
    names.filter((_, i) => mask & (1 << i)).map((name) => [name, cursor.doubles(1)[0]]),
  );
}

function readTextures(cursor, images) {
  const slots = ["color", "normal", "roughness", "height"].map((slot) => [slot, images[cursor.u32() - 1]]);
  const given = slots.filter(([, image]) => image);
  return given.length > 0 && { textures: Object.fromEntries(given) };
}

function readParts(cursor, images) {
  const factors = ["red", "green", "blue", "roughness", "metalness", "alphaCutoff", "flutter", "sided"];
  const parts = readMany(cursor, () => {
    const [triangles, name] = [cursor.u32(), cursor.text()];
    const { red, green, blue, sided, ...material } = readStated(cursor, factors);
    Object.assign(
      material,
      name && { name },
      red >= 0 && { color: [red, green, blue] },
      sided >= 0 && { doubleSided: sided === 1 },
    );
    return { triangles, material: { ...material, ...readTextures(cursor, images) } };
  });
  return parts.length > 0 && { parts };
}

function readModel(cursor, images) {
  const flags = cursor.u32();
  const model = flags & 1 ? { instanced: true } : {};
  if (!(flags & 4)) return model;
  const [settings, cover] = [readStated(cursor, ["impostorDistance", "cullDistance", "wind"]), cursor.text()];
  Object.assign(model, settings, cover && { cover: JSON.parse(cover) }, readParts(cursor, images));
  const levels = readMany(cursor, () => ({
    distance: cursor.doubles(1)[0],
    proto: readProto(cursor, cursor.u32(), cursor.u32(), cursor.u32()),
    ...readParts(cursor, images),
  }));
  return levels.length > 0 ? { ...model, levels } : model;
}

function readLayer(cursor) {
  const [flags, collider, vertices, triangles] = [cursor.u32(), cursor.u32(), cursor.u32(), cursor.u32()];
  const [fade, radius, height] = cursor.doubles(3);
  const [count, name] = [cursor.u32(), cursor.text()];
  return {
    name,
    proto: readProto(cursor, flags, vertices, triangles),
    count,
    pos: readList(cursor, count, Uint16Array, 3),
    attr: readList(cursor, count, Uint8Array, 8),
    castShadow: Boolean(flags & 1),
    doubleSided: Boolean(flags & 2),
    collider: collider === 0 ? null : { kind: ["cylinder", "box"][collider - 1], radius, height },
    fade,
  };
}

function readSurfaceLayer(cursor) {
  const [flags, [tiling, ...bounds]] = [cursor.u32(), cursor.doubles(5)];
  const [size] = flags & 64 ? cursor.doubles(1) : [];
  const texts = ["name", "materialRef", "color"].map((key) => [key, cursor.text()]);
  const band = ["heightMin", "heightMax", "slopeMin", "slopeMax"].map((key, i) => [key, bounds[i]]);
  return {
    ...Object.fromEntries(texts.filter(([, text]) => text !== "")),
    tiling,
    ...(size && { size }),
    ...(flags & 32 && { paintOnly: true }),
    ...(flags & 16 && { auto: Object.fromEntries(band.filter((_, i) => flags & (1 << i))) }),
  };
}

/** One piece of paint, as `weights` and `weightLayers`. */
export function readPaint(cursor, width, rows) {
  const kinds = inflateRawSync(cursor.sized());
  const [length, values] = [cursor.u32(), new Cursor(inflateRawSync(cursor.sized()))];
  assert.deepEqual([kinds.length, values.left], [width * rows, length]);
  const samples = [];
  const pairsOf = ({ weights, weightLayers }) =>
    Array.from(weights, (weight, slot) => [weightLayers[slot], weight]).filter(([, weight]) => weight > 0);
  const near = (x, z) => {
    const pairs = x >= 0 && x < width && z >= 0 ? pairsOf(samples[z * width + x]) : [];
    return pairs.length > 0 ? pairs : undefined;
  };
  const weightIn = (pairs, layer) =>
    pairs.reduce((sum, pair) => sum + (pair[0] === layer ? pair[1] : 0), 0) % 256;
  for (const [i, kind] of kinds.entries()) {
    if (kind === 11) {
      samples.push({
        weights: values.take(4),
        weightLayers: values.take(4).map((byte, slot) => byte ^ slot),
      });
      continue;
    }
    const [x, z] = [i % width, Math.floor(i / width)];
    const west = near(x - 1, z) ?? near(x, z - 1) ?? [];
    const north = near(x, z - 1) ?? west;
    const [northWest, northEast] = [near(x - 1, z - 1) ?? north, near(x + 1, z - 1) ?? north];
    const known = kind === 0 ? [] : [...new Set([...west, ...north].map(([layer]) => layer))];
    const guesses = known.map((layer) => {
      const slope = weightIn(northEast, layer) - weightIn(northWest, layer);
      return Math.min(Math.max(weightIn(west, layer) + Math.ceil(slope / 2), 0), 255);
    });
    const pairs = Array.from({ length: kind === 0 ? 0 : (kind - 1) % 5 }, () => [...values.take(2)]);
    const implied = kind < 6 ? guesses.indexOf(Math.max(...guesses)) : -1;
    known.forEach((layer, k) => k !== implied && pairs.push([layer, (guesses[k] + values.take(1)[0]) % 256]));
    if (implied >= 0) pairs.push([known[implied], pairs.reduce((rest, [, weight]) => rest - weight, 255)]);
    samples.push(paintArrays(1, () => pairs));
  }
  assert.equal(values.left, 0);
  const all = (key) => samples.flatMap((sample) => [...sample[key]]);
  return { weights: all("weights"), weightLayers: all("weightLayers") };
}

function readSurface(cursor, codec, shape, met) {
  const layers = Array.from({ length: cursor.u32() }, () => readSurfaceLayer(cursor));
  if (cursor.left === 0) return { layers };
  if (codec === "pred" || cursor.take(1)[0] === 0) {
    const planes = [0, 1, 2, 3].map(() => readPlane(cursor, shape, met));
    return {
      layers,
      weights: Uint8Array.from({ length: 4 * planes[0].length }, (_, i) => planes[i % 4][i >> 2]),
    };
  }
  const [pieces, rows] = [[], Math.floor(2 ** 17 / shape[0])];
  for (let z = 0; z < shape[1]; z += rows)
    pieces.push(readPaint(cursor, shape[0], Math.min(rows, shape[1] - z)));
  const all = (key) => Uint8Array.from(pieces.flatMap((piece) => piece[key]));
  return { layers, weights: all("weights"), weightLayers: all("weightLayers") };
}

function readKnownSection(tag, codec, cursor, asset, met, images) {
  const shape = [asset.resolution, asset.resolutionZ];
  const samples = shape[0] * shape[1];
  if (tag === "GRID") Object.assign(asset, readGrid(cursor));
  if (tag === "HGHT") asset.heights = Float32Array.from(readPlane(cursor, shape, met), heightOf);
  if (tag === "HOLE") asset.holes = readList(cursor, samples);
  if (tag === "SURF") asset.surface = readSurface(cursor, codec, shape, met);
  if (tag === "SOIL") asset.soil = readList(cursor, cursor.u32());
  if (tag === "LAYR") asset.layers.push(readLayer(cursor));
  if (tag === "MOVE") asset.instanceMoves = readList(cursor, cursor.u32(), Uint8Array, 56);
  if (tag === "IMAG") images.push(...readMany(cursor, () => Uint8Array.from(cursor.sized())));
  if (tag === "STEX")
    for (const layer of asset.surface.layers) Object.assign(layer, readTextures(cursor, images));
  if (tag === "MODL") for (const layer of asset.layers) Object.assign(layer, readModel(cursor, images));
  if (tag === "COLR") {
    const [green, red, blue] = [0, 1, 2].map(() => readPlane(cursor, shape, met));
    asset.colors = new Uint8Array(3 * samples);
    green.forEach((g, i) => asset.colors.set([red[i] + g - 256, g, blue[i] + g - 256], 3 * i));
  }
  if (tag === "BIOM") {
    asset.biomeNames = Array.from({ length: cursor.u32() }, () => cursor.text());
    if (cursor.left > 0) asset.biome = readList(cursor, samples);
  }
  if (tag === "WATR") {
    [asset.seaLevel] = cursor.doubles(1);
    if (cursor.left === 0) return;
    const bytes = readList(cursor, samples, Uint8Array, 3);
    asset.water = Float32Array.from({ length: samples }, (_, i) =>
      bytes[3 * i] ? heightOf(bytes[3 * i + 1] + 256 * bytes[3 * i + 2]) : -1,
    );
  }
}

export function readTerrane(file, met = new Set()) {
  const asset = { colors: null, biome: null, biomeNames: [], water: null, seaLevel: -1, layers: [] };
  const images = [];
  for (const { tag, codec, flags, payload } of splitSections(file)) {
    if (Object.hasOwn(CODECS, tag)) {
      if (tag !== "SURF" || codec !== "many") assert.equal(codec, CODECS[tag]);
      const cursor = new Cursor(payload);
      readKnownSection(tag, codec, cursor, asset, met, images);
      assert.equal(cursor.left, 0, `bytes left in ${tag}`);
    } else {
      assert.equal(flags & 1, 0, `${tag} is required`);
      (asset.extraSections ??= []).push({
        tag,
        codec,
        gridBound: Boolean(flags & 2),
        bytes: Uint8Array.from(payload),
      });
    }
  }
  return asset;
}
