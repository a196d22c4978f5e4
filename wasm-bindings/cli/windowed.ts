/** Reads an input that is made of sheets, or that may be larger than memory, by windows and overviews. */
import { availableParallelism } from "node:os";
import {
  createEditor,
  makeTerrainAsset,
  measureHeightfield,
  TerraneError,
  type Note,
  type SourceInfo,
  type TerrainAsset,
  type TerrainSource,
} from "terrane";
import { UsageError, type Arguments } from "./command.js";
import type { Guard } from "./guard.js";
import { importOptions } from "./import-flags.js";
import { explained, type Inputs, type Loaded } from "./load.js";
import { inputFlag, worded } from "./wording.js";

export interface Windowed {
  /** As messages show it. */
  path: string;
  source: TerrainSource;
  info: SourceInfo;
  /** So far. */
  notes: Note[];
  /**
   * Reads what --crop names, or else all of it, and closes the source. That flag then counts as not given.
   * It takes every so many samples to keep within `mostSide`.
   */
  load(options?: { mostSide?: number; isCroppedLater?: boolean }): Promise<Loaded & { step: number }>;
  close: () => void;
}

const MOST_WORKERS = 8;
/** The share of a height that 32-bit floats may have changed. */
const ROUNDING = 2 ** -20;

/** Gives a window the range of its file's codes, or that --min and --max ask for, as reading a whole file does. */
function widen(asset: TerrainAsset, { range }: SourceInfo, path: string, args: Arguments): void {
  const { min = range?.[0], max = range?.[1], heightUnit } = importOptions(args);
  if (min === undefined && max === undefined) return;
  const { min: lowest, max: highest } = measureHeightfield(asset);
  if (lowest === null || highest === null) return;
  const [base, top] = [Math.min(min ?? lowest, lowest), Math.max(max ?? highest, highest)];
  const excess = Math.max((min ?? base) - base, top - (max ?? top));
  // Normalised floats may overshoot their range.
  const hasUnit = asset.geo !== undefined && heightUnit !== "normalized";
  if (hasUnit && excess > ROUNDING * Math.max(-base, top)) {
    const heights = [lowest, highest].map((metres) => Number(metres.toPrecision(7))).join(" to ");
    const reason = `Its heights run from ${heights} m, which --min and --max must hold.`;
    throw new TerraneError("value_out_of_range", reason, { file: path });
  }
  if (!(base < top)) return;
  const editor = createEditor(asset);
  editor.setRange({ base, height: top - base });
  editor.dispose();
}

function windowedOf(source: TerrainSource, path: string, notes: Note[], args: Arguments): Windowed {
  const { info } = source;
  const close = (): void => {
    source.dispose();
  };
  async function load({ mostSide = Infinity, isCroppedLater = false } = {}): ReturnType<Windowed["load"]> {
    let loaded: Loaded & { step: number };
    try {
      const rect = isCroppedLater ? undefined : args.rect("crop");
      const sides = rect
        ? [rect.x1 - rect.x0, rect.z1 - rect.z0]
        : [info.resolution - 1, info.resolutionZ - 1];
      // Each overview has half the samples of the last.
      const fitting = 2 ** Math.max(Math.ceil(Math.log2(Math.max(...sides) / (mostSide - 1))), 0);
      const step = Math.max(Math.min(fitting, ...sides), 1);
      const asset = makeTerrainAsset(await source.read({ rect, step }));
      if (rect) args.forget("crop");
      loaded = { asset, notes, step };
    } catch (error) {
      if (!(error instanceof TerraneError)) throw error;
      if (error.option === "rect") throw new UsageError(`--crop ${String(error.reason)}`);
      if (!error.remedies?.includes("rect")) throw explained(error, { path }, args);
      const advice = `It has ${info.resolution} x ${info.resolutionZ} samples. Take a part with --crop, convert it to NAME.world, or make map tiles of it with terrane tile.`;
      throw new TerraneError(error.code, `${String(error.reason)} ${advice}`, { file: path });
    } finally {
      close();
    }
    widen(loaded.asset, info, path, args);
    return loaded;
  }
  return { path, source, info, notes, load, close };
}

/** Undefined for one terrain that is better read whole, with all that it holds besides heights. */
export async function openWindowed(
  inputs: Inputs,
  args: Arguments,
  { isAlone = true } = {},
): Promise<Windowed | undefined> {
  const { path, terrain } = inputs;
  // Any part of a world can be read with all that is on it.
  if (terrain?.kind === "world") return undefined;
  const notes: Note[] = [];
  const cores = Math.min(availableParallelism(), MOST_WORKERS);
  const source = await inputs
    .open({
      heightmap: importOptions(args),
      isCropped: args.has("crop"),
      workers: !terrain && cores > 2 ? cores : 0,
      onNote: (note) => notes.push({ code: note.code, message: worded(note, inputFlag) }),
    })
    .catch((error: unknown) => {
      if (!(error instanceof TerraneError && error.remedies?.includes("center")))
        throw explained(error, { path }, args);
      throw new TerraneError(
        error.code,
        `${String(error.reason)} Make a pyramid of them with terrane tile, whose --center or --bounds places it.`,
      );
    });
  if (!source) return undefined;
  const needless = ["region", "zoom", "window"].find((flag) => args.has(flag));
  if (needless === undefined || !isAlone) return windowedOf(source, path, notes, args);
  source.dispose();
  throw new UsageError(`--${needless} is not for sheets. Take a part of them with --crop.`);
}

/** Refuses an output that is one of its files, and then closes it. */
export function guardFiles({ source }: Windowed, guard: Guard, output: string): void {
  try {
    guard.including(source.files).check([output]);
  } catch (error) {
    source.dispose();
    throw error;
  }
}
