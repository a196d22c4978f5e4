import {
  chunkCount,
  describeWorld,
  gridStep,
  measureHeightfield,
  parseDescriptor,
  redactUrl,
  TerraneError,
  type Descriptor,
  type Geo,
  type HeightfieldStats,
  type Note,
} from "terrane";
import type { Arguments, Command } from "../command.js";
import { IMPORT_FLAGS } from "../import-flags.js";
import {
  describeLayer,
  describeSurfaceLayer,
  layerFacts,
  surfaceLayerFacts,
  type LayerFacts,
  type SurfaceLayerFacts,
} from "../layer-facts.js";
import {
  explained,
  explaining,
  findInputs,
  loadTerrain,
  openInputs,
  type Input,
  type Loaded,
} from "../load.js";
import { formatBytes, printLines, printNote, redactTemplate, table } from "../output.js";
import { describePyramid, examinePyramid } from "../pyramid-info.js";
import { openWindowed, type Windowed } from "../windowed.js";
import { samplesOf } from "../world-input.js";

/** What `--json` prints. Pairs are along x and z. */
interface Report extends HeightfieldStats {
  file: string;
  format: string;
  /** Of a tiled build, those of its first tile. */
  bytes: number;
  /** Only a tiled build has it. */
  tiles?: number;
  resolution: number[];
  size: number[];
  step: number[];
  base: number;
  height: number;
  chunkRes: number;
  chunks: number[];
  origin: number[] | null;
  geo: Geo | null;
  colors: boolean;
  surface: { layers: SurfaceLayerFacts[]; weights: boolean } | null;
  soil: boolean;
  biomeNames: string[];
  water: boolean;
  seaLevel: number | null;
  layers: LayerFacts[];
  extraSections: { tag: string; bytes: number }[];
  notes: Note[];
}

async function report({ path, found, bytes }: Input, { asset, notes }: Loaded): Promise<Report> {
  const resolution = [asset.resolution, asset.resolutionZ ?? asset.resolution] as const;
  const axes = ["x", "z"] as const;
  return {
    file: redactUrl(path),
    format: await found.format(),
    bytes: bytes.length,
    ...(found.tileCount > 0 && { tiles: found.tileCount }),
    resolution: [...resolution],
    size: [asset.size, asset.sizeZ ?? asset.size],
    step: axes.map((axis) => gridStep(asset, axis)),
    base: asset.base ?? 0,
    height: asset.height,
    ...measureHeightfield(asset),
    chunkRes: asset.chunkRes,
    chunks: axes.map((axis) => chunkCount(resolution, asset.chunkRes, axis)),
    origin: asset.origin ?? null,
    geo: asset.geo ?? null,
    colors: asset.colors !== null,
    surface: asset.surface
      ? { layers: asset.surface.layers.map(surfaceLayerFacts), weights: Boolean(asset.surface.weights) }
      : null,
    soil: asset.soil !== undefined,
    biomeNames: asset.biomeNames,
    water: asset.water !== null,
    seaLevel: asset.seaLevel < 0 ? null : asset.seaLevel,
    layers: asset.layers.map(layerFacts),
    extraSections: (asset.extraSections ?? []).map(({ tag, bytes }) => ({ tag, bytes: bytes.length })),
    notes,
  };
}

const short = (value: number | null): string => String(Number(value?.toPrecision(7)));
const both = (pair: number[]): string => pair.map(short).join(" x ");

/** A heading and its text. One without any is left out. */
type Row = [string, string | false | null | undefined];

function describe(facts: Report): Row[] {
  const { base, height, min, max, mean, holes, origin, geo, seaLevel, surface } = facts;
  return [
    [
      "File",
      `${facts.file} (${facts.format}, ${facts.tiles ? `${facts.tiles} tiles` : formatBytes(facts.bytes)})`,
    ],
    ["Samples", both(facts.resolution)],
    ["Size", `${both(facts.size)} m, in steps of ${both(facts.step)} m`],
    ["Range", `${short(base)} to ${short(base + height)} m`],
    ["Heights", min !== null && `${short(min)} to ${short(max)} m, mean ${short(mean)} m`],
    ["Holes", holes > 0 && `${holes} samples`],
    ["Chunks", `${both(facts.chunks)}, of ${facts.chunkRes} samples a side`],
    ["Origin", origin?.join(", ")],
    ["Place", geo && `${geo.bounds.join(", ")} in ${geo.crs}`],
    [
      "Maps",
      [
        facts.colors && "colours",
        surface?.weights && "surface weights",
        facts.water && "water",
        facts.soil && "soil",
      ]
        .filter(Boolean)
        .join(", "),
    ],
    ["Surface", surface && (surface.layers.map(describeSurfaceLayer).join(", ") || "shaded by height")],
    ["Biomes", facts.biomeNames.join(", ")],
    ["Sea level", seaLevel !== null && `${short(seaLevel)} of the range`],
    ...facts.layers.map((layer): Row => ["Layer", describeLayer(layer)]),
    ...facts.extraSections.map(({ tag, bytes }): [string, string] => [
      "Extra",
      `${tag}: ${formatBytes(bytes)}`,
    ]),
  ];
}

function describeTiles({
  name,
  gridSize,
  tileResolution,
  chunkSize,
  tiles,
  lod,
  streaming,
  ...rest
}: Descriptor): Row[] {
  const bands = lod.distanceBands.slice(0, lod.levels - 1);
  return [
    ["Name", name],
    ["Tiles", `${gridSize.join(" x ")}, of ${tileResolution} samples and ${short(chunkSize)} m a side`],
    ["Files", [tiles.heightUrl, tiles.splatUrl].filter(Boolean).join(", ")],
    [
      "Levels",
      `${lod.levels}${bands.length > 0 ? `, changing at ${bands.map(short).join(", ")} m` : ""}${lod.skirts ? "" : ", without skirts"}`,
    ],
    [
      "Streaming",
      `loads within ${streaming.loadRadius} chunks and keeps within ${streaming.unloadRadius}; up to ${streaming.maxResidentTiles} tiles and ${streaming.maxConcurrentLoads} requests`,
    ],
    ["Collision", rest.collision.enabled && "enabled"],
    ["Unit", rest.metersPerUnit !== undefined && `${rest.metersPerUnit} m`],
  ];
}

/** What a descriptor says by itself, where its tiles cannot be stitched. */
function unstitched(
  { path, found: { kind: format }, bytes }: Input,
  descriptor: Descriptor,
  notes: Note[],
): [object, Row[]] {
  const {
    gridSize,
    chunkSize,
    tileResolution,
    origin,
    layers,
    height: { min, max },
  } = descriptor;
  const size = gridSize.map((chunks) => chunks * chunkSize);
  const resolution = gridSize.map((chunks) => chunks * (tileResolution - 1) + 1);
  const facts = {
    file: path,
    format,
    bytes: bytes.length,
    resolution,
    size,
    base: min,
    height: max - min,
    origin,
    notes,
  };
  return [
    { ...facts, chunkRes: tileResolution, chunks: gridSize },
    [
      ["File", `${path} (${format}, ${formatBytes(bytes.length)})`],
      ["Size", `${both(size)} m`],
      ["Range", `${short(min)} to ${short(max)} m`],
      ["Origin", origin.join(", ")],
      ["Surface", layers.map(({ name }) => name).join(", ")],
    ],
  ];
}

/** Tiles that are not there, or too many, leave something to say. Any other error is thrown. */
function unmeasured(error: unknown): Note {
  if (!(error instanceof TerraneError && ["not_found", "limit_exceeded"].includes(error.code))) throw error;
  return { code: "tiles_not_read", message: `The heights were not measured. ${error.message}` };
}

async function examine(input: Input, args: Arguments): Promise<[facts: object, rows: Row[]]> {
  const loaded = await loadTerrain(input, args);
  const facts = await report(input, loaded);
  facts.notes.forEach(printNote);
  return [facts, describe(facts)];
}

async function examineTiled(input: Input, args: Arguments): Promise<[facts: object, rows: Row[]]> {
  const notes: Note[] = [];
  const onNote = (note: Note): void => void notes.push(note);
  const descriptor = explaining(input, args, () => parseDescriptor(input.bytes, { onNote }));
  const { tiles } = descriptor;
  tiles.heightUrl = redactTemplate(tiles.heightUrl);
  if (tiles.splatUrl !== undefined) tiles.splatUrl = redactTemplate(tiles.splatUrl);
  const [facts, rows] = await examine(input, args).catch((error: unknown) => {
    onNote(unmeasured(error));
    notes.forEach(printNote);
    return unstitched(input, descriptor, notes);
  });
  return [{ ...facts, descriptor }, [...rows, ...describeTiles(descriptor)]];
}

/** Samples along a side of the zoom whose heights are measured. */
const MEASURED_SIDE = 2049;

async function examineMap(input: Input, args: Arguments): Promise<[facts: object, rows: Row[]]> {
  const pyramid = await examinePyramid(input.found, args).catch((error: unknown) => {
    throw explained(error, input, args);
  });
  const rows: Row[] = [["File", input.path], ...describePyramid(pyramid)];
  try {
    const facts = await report(input, await loadTerrain(input, args, { maxResolution: MEASURED_SIDE }));
    facts.notes.forEach(printNote);
    const measured = describe(facts).filter(([heading]) => /^(Samples|Size|Heights|Holes)$/.test(heading));
    return [{ ...facts, bytes: undefined, pyramid }, [...rows, ...measured]];
  } catch (error) {
    const note = unmeasured(error);
    printNote(note);
    return [{ file: input.path, format: input.found.kind, notes: [note], pyramid }, rows];
  }
}

/** Without overviews, measuring several sheets would read them all. */
const MOST_MEASURED_SAMPLES = 2 ** 30;

async function examineSource(source: Windowed): Promise<[facts: object, rows: Row[]]> {
  const { path, info, notes } = source;
  const [resolution, size] = [
    [info.resolution, info.resolutionZ],
    [info.size, info.sizeZ],
  ];
  const step = [info.size / (info.resolution - 1), info.sizeZ / (info.resolutionZ - 1)];
  const { sheets, origin = null, geo = null } = info;
  let stats: Partial<HeightfieldStats> = {};
  if (sheets === 1 || info.resolution * info.resolutionZ <= MOST_MEASURED_SAMPLES) {
    const { asset, step: every } = await source.load({ mostSide: MEASURED_SIDE });
    stats = { ...measureHeightfield(asset), ...(every > 1 && { holes: undefined }) };
    if (every > 1)
      notes.push({
        code: "heights_sampled",
        message: `The heights were measured at 1/${every} of the resolution, so the true extremes may lie beyond them.`,
      });
  } else {
    source.close();
    notes.push({
      code: "tiles_not_read",
      message: "The heights were not measured, as that could take long.",
    });
  }
  notes.forEach(printNote);
  const { min = null, max = null, mean = null, holes = 0 } = stats;
  return [
    { file: path, format: "sheets", sheets, resolution, size, step, ...stats, origin, geo, notes },
    [
      ["File", `${path} (${sheets} ${sheets === 1 ? "sheet" : "sheets"})`],
      ["Samples", both(resolution)],
      ["Size", `${both(size)} m, in steps of ${both(step)} m`],
      ["Heights", min !== null && `${short(min)} to ${short(max)} m, mean ${short(mean)} m`],
      ["Holes", holes > 0 && `${holes} samples`],
      ["Origin", origin?.join(", ")],
      ["Place", geo && `${geo.bounds.join(", ")} in ${geo.crs}`],
    ],
  ];
}

/** A world up to so many samples a side is read whole. */
const WHOLE_WORLD_SIDE = 4097;

/** The extremes and the number of instances are in the manifest. The rest is measured on the level that is read. */
async function examineWorld(input: Input, args: Arguments): Promise<[facts: object, rows: Row[]]> {
  const world = await describeWorld(input.found).catch((error: unknown) => {
    throw explained(error, input, args);
  });
  const { id, isEdited, rect, levels, tileCells, precision, instances, min, max, base, height, sea } = world;
  const [resolution, size] = [samplesOf(world), [world.size, world.sizeZ]];
  const isWhole = Math.max(...resolution) <= WHOLE_WORLD_SIDE;
  const loaded = await loadTerrain(input, args, { maxResolution: isWhole ? undefined : MEASURED_SIDE });
  const measured = await report(input, loaded);
  const exact = {
    ...{ resolution, size, base, height, min, max, origin: world.origin ?? null, geo: world.geo ?? null },
    step: size.map((metres, axis) => metres / ((resolution[axis] as number) - 1)),
    chunks: resolution.map((samples) => Math.ceil((samples - 1) / (measured.chunkRes - 1))),
    seaLevel: sea === null ? null : (sea - base) / height,
  };
  const facts = { ...measured, ...exact };
  if (!isWhole) {
    const message =
      "The mean was measured on an upper level, and the holes and each layer's instances were not counted.";
    facts.notes.push({ code: "heights_sampled", message });
  }
  facts.notes.forEach(printNote);
  const names = world.layers.map(({ name }) => name);
  const uncounted = !isWhole && { holes: undefined, layers: names.map((name) => ({ name })) };
  return [
    {
      ...facts,
      ...uncounted,
      bytes: undefined,
      world: { id, isEdited, rect, levels, tileCells, precision, instances },
    },
    [
      ["File", `${facts.file} (world${isEdited ? ", edited" : ""})`],
      ...describe(isWhole ? facts : { ...facts, holes: 0, layers: [] }).slice(1),
      ["Layers", !isWhole && names.length > 0 && `${names.join(", ")}: ${instances} instances`],
      ["Levels", `${levels}, in tiles of ${tileCells} cells a side`],
      ["Precision", `${Number(precision.toPrecision(3))} m`],
      ["Id", id],
    ],
  ];
}

async function examineInputs(args: Arguments): Promise<[facts: object, rows: Row[]]> {
  const inputs = await findInputs(args.operands, args);
  const source = await openWindowed(inputs, args);
  if (source) return examineSource(source);
  const input = await openInputs(inputs, args);
  const examiners = {
    world: examineWorld,
    descriptor: examineTiled,
    pyramid: examineMap,
    asset: examine,
    heightmap: examine,
  };
  return examiners[input.found.kind](input, args);
}

export const info: Command = {
  summary: "Describe a heightmap, an asset, a world, a descriptor, a pyramid or a set of sheets",
  operands: ["FILE..."],
  flags: { json: { help: "print one JSON object" }, ...IMPORT_FLAGS },
  async run(args) {
    const [facts, rows] = await examineInputs(args);
    const stated = rows.filter((row): row is [string, string] => Boolean(row[1]));
    printLines(args.has("json") ? JSON.stringify(facts, null, 2).split("\n") : table(stated));
  },
};
