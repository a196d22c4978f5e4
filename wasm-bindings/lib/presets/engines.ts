/** Heightmaps that a game engine takes as they are, and the numbers to type into its importer. */
import { regridTerrain } from "../../glue/asset/regrid.js";
import type { TerrainAsset } from "../../glue/asset/types.js";
import { measureHeightfield } from "../../glue/field.js";
import { callback, choice, knownOptions, refuse } from "../../glue/runtime/checks.js";
import { TerraneError } from "../../glue/runtime/error.js";
import type { Heightfield, NoteOptions } from "../../glue/runtime/types.js";

/** Metres, with every default filled in. */
interface Placed {
  samples: [x: number, z: number];
  size: [x: number, z: number];
  origin: [x: number, z: number];
  base: number;
  height: number;
}

interface Engine {
  extensions: string[];
  /** The samples along the longer side that it takes, in rising order. */
  sides: number[];
  samples(side: number, size: Placed["size"]): Placed["samples"];
  southFirst: boolean;
  /** Throws if the engine cannot hold a terrain of that size. */
  check?(terrain: Placed): void;
  importer: string;
  settings(terrain: Placed): string[][];
}

const xyz = (...values: number[]): string =>
  values.map((value, axis) => `${"XYZ".charAt(axis)} ${Number(value.toPrecision(9))}`).join("  ");

/** Unreal's components have 2 x 2 sections of this many cells a side. */
const sectionCells = (side: number): number => (side > 4033 ? 127 : 63);

/** Metres at which Unity's terrain inspector clamps a terrain's size. */
const UNITY = { side: 100_000, height: 10_000 };

/** A game engine that has a preset. */
export type EngineName = "unity" | "unreal";

/** The sizes and file extensions that each game engine accepts. */
export const ENGINES: Record<EngineName, Engine> = {
  unity: {
    // Its file dialog shows no other.
    extensions: [".raw"],
    sides: [33, 65, 129, 257, 513, 1025, 2049, 4097],
    samples: (side) => [side, side],
    // Its first row is at z = 0, and its z points north when x points east.
    southFirst: true,
    check({ size, height }) {
      const metres = (value: number): string => `${Math.ceil(value).toLocaleString("en")} m`;
      if (Math.max(...size) > UNITY.side) {
        const message = `A Unity terrain may be ${metres(UNITY.side)} a side, but this one is ${size.map(metres).join(" by ")}.`;
        throw new TerraneError("limit_exceeded", `${message} Crop it, or export it in parts.`);
      }
      if (height > UNITY.height) {
        const message = `A Unity terrain's height range may be ${metres(UNITY.height)}, but this one's is ${metres(height)}.`;
        throw new TerraneError("limit_exceeded", `${message} Give it a narrower range.`);
      }
    },
    importer: "In Unity's Terrain Settings, Import Raw",
    settings: ({ samples, size, origin, base, height }) => [
      ["Depth", "Bit 16"],
      ["Resolution", String(samples[0])],
      ["Byte Order", "Windows"],
      ["Flip Vertically", "off"],
      // It divides codes by 65536.
      ["Terrain Size", xyz(size[0], Math.min((height * 65536) / 65535, UNITY.height), size[1])],
      ["Position", `${xyz(origin[0], base, -origin[1] - size[1])}  (in its Transform; +Z is north)`],
    ],
  },
  unreal: {
    extensions: [".png", ".r16", ".raw"],
    sides: [127, 253, 505, 1009, 2017, 4033, 8129],
    samples(side, [x, z]) {
      const component = 2 * sectionCells(side);
      const along = (length: number): number =>
        Math.max(Math.round(((side - 1) * length) / Math.max(x, z) / component), 1) * component + 1;
      return [along(x), along(z)];
    },
    southFirst: false,
    importer: "In Unreal's Landscape mode, Import from File",
    settings({ samples: [x, z], size, base, height }) {
      const cells = sectionCells(Math.max(x, z));
      // Units are centimetres, and a code stands (code - 32768) / 128 units of Z scale above the actor.
      const perCode = (100 * height) / 65535;
      return [
        ["Section Size", `${cells}x${cells} Quads`],
        ["Sections Per Component", "2x2 Sections"],
        ["Number of Components", `${(x - 1) / (2 * cells)} x ${(z - 1) / (2 * cells)}`],
        ["Overall Resolution", `${x} x ${z}`],
        ["Scale", xyz((100 * size[0]) / (x - 1), (100 * size[1]) / (z - 1), 128 * perCode)],
        ["Location", `Z ${Number((100 * base + 32768 * perCode).toPrecision(9))}  (+Y is south)`],
      ];
    },
  },
};

function placed(field: Heightfield): Placed {
  const { resolution, resolutionZ = resolution, size, sizeZ = size, base = 0, height } = field;
  const { origin = [-size / 2, -sizeZ / 2] } = field;
  return { samples: [resolution, resolutionZ], size: [size, sizeZ], origin, base, height };
}

/** A terrain that is fitted to a game engine, with the settings for its importer. */
export interface EngineFit {
  asset: TerrainAsset;
  /** Where the settings go. */
  importer: string;
  /** Pairs of a label and what to type in. */
  settings: string[][];
}

/** Options of `fitEngine`. */
export interface FitEngineOptions extends NoteOptions {
  /** One of the engine's `sides`. Default: the least that keeps nearly every sample. */
  side?: number;
}

/** Resamples an asset to a size that a game engine accepts, and gives the settings for its importer. */
export function fitEngine(source: TerrainAsset, name: EngineName, options: FitEngineOptions = {}): EngineFit {
  const { side, onNote } = knownOptions(options, ["side", "onNote"]);
  choice(name, "name", Object.keys(ENGINES));
  const engine = ENGINES[name];
  if (onNote !== undefined) callback(onNote, "onNote");
  if (side !== undefined && !engine.sides.includes(side)) refuse(side, "side", engine.sides.join(" or "));
  // Refuses what is no heightfield, before its sizes are used.
  measureHeightfield(source);
  engine.check?.(placed(source));
  const { samples, size } = placed(source);
  // A little may go, or 1025 samples would become 2017 rather than 1009.
  const enough = engine.sides.find((each) => each >= 0.95 * Math.max(...samples));
  const resolution = engine.samples(side ?? enough ?? Math.max(...engine.sides), size);
  const asset = regridTerrain(source, { resolution, flipZ: engine.southFirst });
  if (String(resolution) !== String(samples)) {
    onNote?.({
      code: "grid_resampled",
      message: `For ${name.charAt(0).toUpperCase()}${name.slice(1)}, the terrain was resampled from ${samples.join(" x ")} to ${resolution.join(" x ")} samples.`,
    });
  }
  return { asset, importer: engine.importer, settings: engine.settings(placed(asset)) };
}
