/** The formats that a terrain is exported in: what each holds, and what a reader of it must be told. */
import { measureHeightfield, tileTerrain, type Note, type TerrainAsset } from "terrane";
import type { EngineName } from "terrane/presets";
import { BOOKS_TAG } from "../../earthworks/books.js";
import type { AssetTerrain } from "../../scene/terrain/asset-terrain.js";
import { coverOf } from "../../tools/paint/cover.js";
import { Signal } from "../../ui/signal.js";
import { select } from "../../ui/controls.js";
import { numberField, optionalNumber } from "../../ui/fields.js";
import type { Child } from "../../ui/dom.js";
import { length } from "../../ui/format.js";
import type { Encoding } from "../../files/encode.js";

export const EXPORT_LABELS = {
  maxError: "Error, m",
  layers: "Objects",
  tileResolution: "Tile samples",
  fit: "Uneven edge",
  fill: "Holes at, m",
};

type Facts = [label: string, value: string][];

export interface Format {
  name: string;
  extension: string;
  holds: string;
  /** The parts of an asset that the format can store. */
  keeps: readonly AssetPart[];
  /** The controls that have a use for this terrain. */
  options(terrain: AssetTerrain): Child[];
  encoding(terrain: AssetTerrain): Encoding;
  facts(asset: TerrainAsset): Facts;
  /** What it would do to this terrain with the options as they are, to be said before it is written. */
  foresee?(asset: TerrainAsset): Note[];
  /** Sets its options for a terrain that has been opened. */
  suit?(asset: TerrainAsset): void;
}

const PARTS = {
  holes: (asset) => asset.holes && measureHeightfield(asset).holes > 0,
  "surface layers": ({ surface }) => surface,
  "painted colours": ({ colors }) => colors,
  biomes: ({ biome }) => biome,
  water: ({ water, seaLevel }) => water ?? seaLevel >= 0,
  "scattered objects": ({ layers }) => layers.some(({ count }) => count > 0),
  colliders: ({ layers }) => layers.some(({ count, collider }) => count > 0 && collider),
  "soil and tunnels": ({ soil }) => soil,
  "place on Earth": ({ geo }) => geo,
  "extra sections": ({ extraSections }) => extraSections?.some(({ tag }) => tag !== BOOKS_TAG),
} satisfies Record<string, (asset: TerrainAsset) => unknown>;

type AssetPart = keyof typeof PARTS;
const ALL_PARTS = Object.keys(PARTS) as AssetPart[];

/** What this terrain has and the format cannot hold. */
export function partsLost(asset: TerrainAsset, { keeps }: Format): string[] {
  return ALL_PARTS.filter((part) => !keeps.includes(part) && PARTS[part](asset));
}

function heightStep({ height }: TerrainAsset): Facts {
  return [["Height step", length(height / 65535)]];
}

/** In full, and under the labels of the form that asks for them when the file is opened. */
function range({ base = 0, height, size, sizeZ = size }: TerrainAsset): Facts {
  return [
    ["Metres at black", String(base)],
    ["Metres at white", String(base + height)],
    ["Metres across", [...new Set([size, sizeZ])].join("x")],
  ];
}

/** For a format that has no holes: the height that takes their place, if the terrain has any. */
class Filling {
  readonly #height = new Signal<number | undefined>(undefined);
  #asset: TerrainAsset | undefined;
  readonly #field = optionalNumber(EXPORT_LABELS.fill, this.#height, "as the ground round them", () => {
    const { base = 0, height = 0 } = this.#asset ?? {};
    return { least: base, most: base + height };
  });

  get height(): number | undefined {
    return this.#field.isConnected ? this.#height.value : undefined;
  }

  fieldFor(asset: TerrainAsset): Child {
    this.#asset = asset;
    return PARTS.holes(asset) && this.#field;
  }
}

function heightmap(
  format: "png" | "r16",
  engines: [EngineName, string][],
  filling: Filling,
  facts: Format["facts"],
): Pick<Format, "options" | "encoding" | "facts"> {
  const engine = new Signal<EngineName | undefined>(undefined);
  const choice = select("Fit to", engine, [[undefined, "Nothing: every sample as it is"], ...engines]);
  return {
    options: ({ asset }) => [choice, filling.fieldFor(asset)],
    encoding: () => ({ format, engine: engine.value, fill: filling.height }),
    // For an engine, the numbers come with the file.
    facts: (asset) => (engine.value ? [] : facts(asset)),
  };
}

function glb(): Pick<Format, "options" | "encoding" | "suit"> {
  const [maxError, isCovered] = [new Signal(0.25), new Signal(true)];
  const layers = new Signal<"baked" | "instanced">("instanced");
  const controls = [
    numberField(EXPORT_LABELS.maxError, maxError, { least: 0 }),
    select<"baked" | "instanced">(EXPORT_LABELS.layers, layers, [
      ["instanced", "Instanced: a small file"],
      ["baked", "Baked: for every reader"],
    ]),
  ];
  const colors = select("Colours", isCovered, [
    [true, "Made up from height and slope"],
    [false, "None"],
  ]);
  return {
    options: ({ colored }) => [...controls, !colored && colors],
    encoding: (terrain) => ({
      ...{ format: "glb", maxError: maxError.value, layers: layers.value },
      surface: !terrain.colored && isCovered.value ? { layers: coverOf(terrain) } : undefined,
    }),
    suit: ({ height }) => (maxError.value = Number((height / 2000).toPrecision(1))),
  };
}

function tileSet(filling: Filling): Pick<Format, "options" | "encoding" | "foresee"> {
  const [tileResolution, fit] = [
    new Signal<number | undefined>(undefined),
    new Signal<"pad" | "resample">("pad"),
  ];
  const controls = [
    select(EXPORT_LABELS.tileResolution, tileResolution, [
      [undefined, "As its chunks"],
      ...[129, 257, 513].map((side) => [side, String(side)] as const),
    ]),
    // The library's notes name the choices by these words.
    select<"pad" | "resample">(EXPORT_LABELS.fit, fit, [
      ["pad", "pad"],
      ["resample", "resample"],
    ]),
  ];
  const cutting = () => ({ tileResolution: tileResolution.value, fit: fit.value }) as const;
  return {
    options: ({ asset }) => [...controls, filling.fieldFor(asset)],
    encoding: () => ({ format: "tiles", ...cutting(), fill: filling.height }),
    foresee(asset) {
      const notes: Note[] = [];
      // This only plans the tiles. Holes get one height, which is quick.
      tileTerrain(asset, { ...cutting(), fill: asset.base ?? 0, onNote: (note) => notes.push(note) });
      return notes.filter(({ code }) => code.startsWith("grid_"));
    },
  };
}

export function exportFormats(): [Format, ...Format[]] {
  const filling = new Filling();
  return [
    {
      name: "Terrane",
      extension: ".terrane",
      holds: "All of the terrain, with heights in 16 bits. Use it to go on editing elsewhere.",
      keeps: ALL_PARTS,
      options: () => [],
      encoding: () => ({ format: "terrane" }),
      facts: heightStep,
    },
    {
      name: "PNG16",
      extension: ".png",
      holds:
        "The heights in 16-bit grey. Terrane finds the range and size in the file; other programs must be told them.",
      keeps: ["place on Earth"],
      ...heightmap("png", [["unreal", "Unreal"]], filling, range),
    },
    {
      name: "RAW",
      extension: ".r16",
      holds: "The heights in 16 bits, with no header. Keep these numbers: every reader must be told them.",
      keeps: [],
      ...heightmap(
        "r16",
        [
          ["unity", "Unity"],
          ["unreal", "Unreal"],
        ],
        filling,
        (asset) => [
          ...range(asset),
          ["Samples in a row", String(asset.resolution)],
          ["Sample type", "uint16"],
          ["Byte order", "little"],
        ],
      ),
    },
    {
      name: "GLB",
      extension: ".glb",
      holds:
        "A mesh in metres, with the ground's colours, for any 3D program. It cannot be opened here again.",
      keeps: ["holes", "surface layers", "painted colours", "scattered objects", "place on Earth"],
      ...glb(),
      facts: () => [],
    },
    {
      name: "Tile set",
      extension: ".zip",
      holds:
        "A zip of a molen descriptor and its PNG16 tiles, for streaming. The descriptor states the range.",
      keeps: ["surface layers"],
      ...tileSet(filling),
      facts: (asset) => range(asset).slice(0, 2),
    },
  ];
}
