/** The library's output formats as the export dialog offers them: the controls for each one's options. */
import {
  OUTPUT_FORMATS,
  tileTerrain,
  type Note,
  type OutputFormat,
  type TerrainAsset,
  type WriteTerrainOptions,
} from "terrane";
import { ENGINES, type EngineName } from "terrane/presets";
import { BOOKS_TAG } from "../../earthworks/books.js";
import type { ExportRequest } from "../../files/encode.js";
import type { Outline, Terrain } from "../../scene/terrain/terrain.js";
import { coverOf } from "../../tools/paint/cover.js";
import { Signal } from "../../ui/signal.js";
import { select } from "../../ui/controls.js";
import { numberField, optionalNumber } from "../../ui/fields.js";
import type { Child } from "../../ui/dom.js";
import { length } from "../../ui/format.js";

export const EXPORT_LABELS = {
  maxError: "Error, m",
  layers: "Objects",
  tileResolution: "Tile samples",
  fit: "Uneven edge",
  fill: "Holes at, m",
  preset: "Fit to",
  tiles: "Tiles",
  maps: "Layers and holes",
};

/** An asset, or a region of a world, with the terrain that it is of. */
export type Exportable = Pick<Terrain, "colored" | "layers" | "bounds" | "seaLevel"> & {
  asset: TerrainAsset;
};

type Facts = [label: string, value: string][];

/** The controls of some options. */
interface Section {
  /** Those that have a use for this terrain, with the others as they are set. */
  controls(terrain: Exportable): Child[];
  options(terrain: Exportable): WriteTerrainOptions;
  /** What is written in place of the terrain's own asset. */
  asset?(terrain: Exportable): TerrainAsset;
  /** What it would do to this terrain, to be said before it is written. */
  foresee?(asset: TerrainAsset): Note[];
  /** Sets its options for a terrain that has been opened. */
  suit?(outline: Outline): void;
}

/** For a format that has no holes: the height that takes their place, if the terrain has any. */
function filling(): (format: OutputFormat) => Section {
  const height = new Signal<number | undefined>(undefined);
  let shown: TerrainAsset | undefined;
  const field = optionalNumber(EXPORT_LABELS.fill, height, "as the ground round them", () => {
    const { base = 0, height: range = 0 } = shown ?? {};
    return { least: base, most: base + range };
  });
  return (format) => ({
    controls: ({ asset }) => [format.leavesOut((shown = asset)).includes("holes") && field],
    options: () => ({ fill: field.isConnected ? height.value : undefined }),
  });
}

function heightmap({ extensions }: OutputFormat): Section {
  const engines = Object.entries(ENGINES).filter(([, engine]) =>
    engine.extensions.some((each) => extensions.includes(each)),
  );
  const [preset, tiles] = [
    new Signal<EngineName | undefined>(undefined),
    new Signal<number | undefined>(undefined),
  ];
  const [maps, engineMaps] = [
    new Signal<"rgba" | "grey" | "none">("none"),
    new Signal<"none" | undefined>(undefined),
  ];
  const fitting = select(EXPORT_LABELS.preset, preset, [
    [undefined, "Nothing: every sample as it is"],
    ...engines.map(([name, { title }]) => [name as EngineName, title] as const),
  ]);
  const tiling = select(EXPORT_LABELS.tiles, tiles, [
    [undefined, "One"],
    ...[2, 3, 4, 8].map((count) => [count, `${count} along the longer side`] as const),
  ]);
  const mapping = select<"rgba" | "grey" | "none">(EXPORT_LABELS.maps, maps, [
    ["none", "Left out"],
    ["rgba", "Images of four layers each"],
    ["grey", "An image for each layer"],
  ]);
  const engineMapping = select<"none" | undefined>(EXPORT_LABELS.maps, engineMaps, [
    [undefined, "As the engine takes them"],
    ["none", "Left out"],
  ]);
  const isTiled = (): boolean => preset.value !== undefined && ENGINES[preset.value].tiling !== undefined;
  return {
    controls: ({ asset }) => [
      engines.length > 0 && fitting,
      isTiled() && tiling,
      Boolean(asset.surface?.layers.length || asset.holes) && (preset.value ? engineMapping : mapping),
    ],
    options: () => ({
      preset: preset.value,
      tiles: isTiled() ? tiles.value : undefined,
      maps: (preset.value ? engineMaps : maps).value,
    }),
  };
}

function glb(): Section {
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
    controls: ({ colored }) => [...controls, !colored && colors],
    options: () => ({ maxError: maxError.value || undefined, layers: layers.value }),
    asset: (terrain) =>
      !terrain.colored && isCovered.value
        ? { ...terrain.asset, surface: { layers: coverOf(terrain) } }
        : terrain.asset,
    suit: ({ height }) => (maxError.value = Number((height / 2000).toPrecision(1))),
  };
}

function tileSet(): Section {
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
  const options = () => ({ tileResolution: tileResolution.value, fit: fit.value }) as const;
  return {
    controls: () => controls,
    options,
    foresee(asset) {
      const notes: Note[] = [];
      // This only plans the tiles. Holes get one height, which is quick.
      tileTerrain(asset, { ...options(), fill: asset.base ?? 0, onNote: (note) => notes.push(note) });
      return notes.filter(({ code }) => code.startsWith("grid_"));
    },
  };
}

/** By an option that it sets. */
const SECTIONS = Object.entries({ maps: heightmap, maxError: glb, tileResolution: tileSet });

/** What a reader must be told. In full, and under the labels of the form that asks for them when the file is opened. */
function factsOf(asset: TerrainAsset, extension: string): Facts {
  const { resolution, base = 0, height, size, sizeZ = size } = asset;
  const range: Facts = [
    ["Metres at black", String(base)],
    ["Metres at white", String(base + height)],
  ];
  const across: Facts = [["Metres across", [...new Set([size, sizeZ])].join("x")]];
  const raw = (type: string): Facts => [
    ["Samples in a row", String(resolution)],
    ["Sample type", type],
    ["Byte order", "little"],
  ];
  const facts: Partial<Record<string, Facts>> = {
    ".terrane": [["Height step", length(height / 65535)]],
    ".png": [...range, ...across],
    ".r16": [...range, ...across, ...raw("uint16")],
    ".r32": [...across, ...raw("float32")],
    ".exr": across,
    ".zip": range,
  };
  return facts[extension] ?? [];
}

export class ExportFormat {
  readonly name: string;
  readonly summary: string;
  readonly #format: OutputFormat;
  readonly #sections: Section[];

  constructor(format: OutputFormat, fill: Section) {
    ({ title: this.name, summary: this.summary } = this.#format = format);
    const own = SECTIONS.flatMap(([option, make]) => (format.options.includes(option) ? [make(format)] : []));
    this.#sections = [...own, fill];
  }

  controls(terrain: Exportable): Child[] {
    return this.#sections.flatMap((section) => section.controls(terrain));
  }

  /** What is to be written, with the controls as they are. */
  request(terrain: Exportable, stem: string): ExportRequest {
    const options = this.#sections.reduce<WriteTerrainOptions>(
      (all, each) => ({ ...all, ...each.options(terrain) }),
      {},
    );
    const { extensions } = this.#format;
    const extension = extensions.find(
      (each) => !options.preset || ENGINES[options.preset].extensions.includes(each),
    );
    const asset = this.#sections.find((section) => "asset" in section)?.asset?.(terrain) ?? terrain.asset;
    return { asset, name: `${stem}${extension ?? ""}`, options };
  }

  /** What this terrain has and the export would not. The books of a building site are the workbench's own. */
  partsLost(terrain: Exportable): string[] {
    const { asset, options } = this.request(terrain, "");
    const extraSections = asset.extraSections?.filter(({ tag }) => tag !== BOOKS_TAG);
    return this.#format.leavesOut({ ...asset, extraSections }, options);
  }

  /** For an engine, the numbers come with the file. */
  facts(terrain: Exportable): Facts {
    const { name, options } = this.request(terrain, "");
    return options.preset ? [] : factsOf(terrain.asset, name);
  }

  foresee(asset: TerrainAsset): Note[] {
    return this.#sections.flatMap((section) => section.foresee?.(asset) ?? []);
  }

  suit(outline: Outline): void {
    for (const section of this.#sections) section.suit?.(outline);
  }
}

export function exportFormats(): [ExportFormat, ...ExportFormat[]] {
  const fill = filling();
  return OUTPUT_FORMATS.map((format) => new ExportFormat(format, fill(format))) as [ExportFormat];
}
