/** Reads a terrain that another is to be compared with. */
import type { Terrain } from "../../../glue/check/diff.js";
import { measureHeightfield } from "../../../glue/field.js";
import { importArgs } from "../../../glue/image/options.js";
import { finite, knownOptions, object, refuse } from "../../../glue/runtime/checks.js";
import { noteAbout, type TerraneError } from "../../../glue/runtime/error.js";
import type { Note } from "../../../glue/runtime/types.js";
import { reachOf, search, type TerrainLocation } from "../../open/find.js";
import { HEIGHTMAP_OPTIONS } from "../../open/formats.js";
import { Found, reached } from "../../open/found.js";
import { CONTENT_OPTIONS, overrides } from "../../open/pyramid/pyramid.js";
import { optionsFor, readTerrain } from "../../open/read.js";
import type { StoredWorld } from "../../open/world/stored.js";
import { findSource, fitsInField } from "../../source/find.js";
import { openSource, TerrainSource } from "../../source/source.js";
import type { SourceInfo } from "../../source/types.js";
import { openStored } from "../../source/world-sheet.js";
import type { DiffInput, DiffOptions } from "./types.js";
import type { Windowed } from "./windows.js";

/** Notes are passed on or become findings, and every value of a pyramid counts. */
const HEIGHTMAP_SETTINGS = HEIGHTMAP_OPTIONS.filter((name) => name !== "onNote");
const PYRAMID_SETTINGS = CONTENT_OPTIONS.filter((name) => name !== "nodata");
/** The side of the largest square heightfield, so that a pyramid is read at its deepest zoom if it can be. */
const WIDEST = 11_585;

/** A terrain, and whether its lengths are stated or only guessed. */
export interface Input {
  terrain: Terrain;
  hasRange: boolean;
  hasSize: boolean;
}

/** One that is read a window at a time. */
export interface SourceInput extends Omit<Input, "terrain"> {
  terrain: SourceInfo;
  source: TerrainSource;
  /** Whether it was opened here, and not given. */
  isOwn: boolean;
  /** If it is one. */
  world?: StoredWorld;
}

export type AnyInput = Input | SourceInput;
type Range = Pick<Terrain, "base" | "height">;

type Reading = Omit<DiffOptions, "tolerance" | "align" | "picture">;

export function checkReadingOptions({ heightmap = {}, pyramid }: Reading): void {
  importArgs(knownOptions(object(heightmap, "heightmap"), HEIGHTMAP_SETTINGS));
  if (pyramid !== undefined) overrides(knownOptions(object(pyramid, "pyramid"), PYRAMID_SETTINGS));
}

export function checkTolerance(tolerance = 0): void {
  if (finite(tolerance, "tolerance") < 0) refuse(tolerance, "tolerance", "0 or more metres");
}

export function inputOf(terrain: Terrain, notes: readonly Note[]): Input {
  const lacks = (code: string): boolean => !notes.some((note) => note.code === code);
  return { terrain, hasRange: lacks("range_guessed"), hasSize: lacks("size_guessed") };
}

const isTerrain = (given: unknown): given is Terrain =>
  typeof given === "object" && given !== null && "heights" in given;

function sourceInput(source: TerrainSource, isOwn: boolean): SourceInput {
  const { info: terrain, noted } = source;
  return {
    terrain,
    source,
    isOwn,
    hasRange: !noted.has("range_guessed"),
    hasSize: !noted.has("size_guessed"),
  };
}

export function closeInput(input: AnyInput | undefined): void {
  if (input && "source" in input && input.isOwn) input.source.dispose();
  if (input) worldIn(input)?.dispose();
}

export const worldIn = (input: AnyInput): StoredWorld | undefined =>
  "source" in input ? input.world : undefined;

async function worldInput(given: Found, options: Reading): Promise<SourceInput> {
  const { signal, workers, createWorker, onNote } = options;
  const found = reached(given, reachOf(options));
  const world = await openStored(found, { signal, workers, createWorker, onNote });
  try {
    const source = await openSource(found.url ?? found.file.start, {
      fetch: found.fetch,
      signal,
      workers: 0,
    });
    return { ...sourceInput(source, true), world };
  } catch (error) {
    world.dispose();
    throw error;
  }
}

/** Worlds are read whole, with all that is on them, if both terrains can be. */
export async function wholeIfSmall(
  inputs: [AnyInput, AnyInput],
  signal: AbortSignal,
): Promise<[AnyInput, AnyInput]> {
  if (inputs.some((input) => "source" in input && !(input.world && fitsInField(input.terrain))))
    return inputs;
  const whole = async (input: AnyInput): Promise<AnyInput> => {
    const world = worldIn(input);
    return world ? inputOf(await world.read({ signal }), []) : input;
  };
  return [await whole(inputs[0]), await whole(inputs[1])];
}

const isNamed = (given: unknown): given is string | URL | (string | URL)[] =>
  [given].flat().every((each) => typeof each === "string" || each instanceof URL);

/** It is read whole if it can be, since a window holds only heights. */
export async function readInput(given: DiffInput, options: Reading): Promise<AnyInput> {
  if (given instanceof TerrainSource) return sourceInput(given, false);
  if (isTerrain(given)) {
    // It refuses a field that is not valid.
    measureHeightfield(given);
    return inputOf(given, []);
  }
  const { pyramid, fetch, signal, workers, createWorker, onNote } = options;
  const heightmap = options.heightmap ?? {};
  const reading = { heightmap, fetch, signal, workers, createWorker };
  const named = isNamed(given)
    ? await findSource(given, { fetch, signal, format: heightmap.format, width: heightmap.width })
    : undefined;
  // A file that turns out to be better read whole gives its notes again.
  const early: Note[] = [];
  const isWorld = named?.terrain?.kind === "world";
  const source = isWorld ? undefined : await named?.open({ ...reading, onNote: (note) => early.push(note) });
  if (source) {
    for (const note of early) onNote?.(note);
    return sourceInput(source, true);
  }
  const located = named?.terrain ?? given;
  const found =
    located instanceof Found
      ? located
      : await search(located as TerrainLocation, reachOf(options), heightmap);
  if (found.kind === "world") return worldInput(found, options);
  const notes: Note[] = [];
  const known =
    found.kind === "pyramid" ? { ...pyramid, maxResolution: WIDEST } : optionsFor(found, heightmap);
  const terrain = await readTerrain(found, {
    ...known,
    fetch,
    signal,
    workers,
    createWorker,
    onNote: (note) => notes.push(note),
  }).catch((error: unknown) => {
    if ((error as TerraneError).code !== "limit_exceeded" || found.kind === "asset" || !found.url)
      throw error;
  });
  if (!terrain) {
    const part = found.kind === "pyramid" ? pyramid : undefined;
    return sourceInput(
      await openSource(found.url as URL, { ...reading, fetch: found.fetch, pyramid: part, onNote }),
      true,
    );
  }
  for (const note of notes) onNote?.(note.file || !found.name ? note : noteAbout(found.name, note));
  return inputOf(terrain, notes);
}

/** A heightmap that states no range has that of the terrain that it is compared with. */
export const inRangeOf = ({ terrain, hasRange }: Input, { base, height }: Range): Terrain =>
  hasRange ? terrain : { ...terrain, base, height };

/** The metres of its lowest and highest codes, if it has any. */
export function rangeOf(input: AnyInput): Range | undefined {
  if (!("source" in input)) return input.terrain;
  const { range } = input.terrain;
  return range && { base: range[0], height: range[1] - range[0] };
}

/** @param range For a heightmap that states none. */
export async function windowedOf(
  input: AnyInput,
  range: Range | undefined,
  signal: AbortSignal,
): Promise<Windowed> {
  const own = rangeOf(input);
  const [from, to = from] = [own, input.hasRange ? own : range];
  // On this thread, a source of a field holds nothing that must be disposed of.
  const source = "source" in input ? input.source : await openSource(input.terrain, { workers: 0 });
  return {
    grid: input.terrain,
    rounding: 2 ** -23 * (to?.height ?? 0),
    async read(rect, step) {
      const field = await source.read({ rect, step, signal });
      if (!from || !to || from === to) return field;
      const scale = to.height / from.height;
      return {
        ...field,
        base: (to.base ?? 0) + ((field.base ?? 0) - (from.base ?? 0)) * scale,
        height: field.height * scale,
      };
    },
  };
}
