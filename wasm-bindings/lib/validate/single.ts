/** Checks a terrain that is one file: an asset, or a heightmap. */
import type { TerrainAsset } from "../../glue/asset/types.js";
import {
  checkContents,
  checkCoverage,
  checkField,
  checkLayers,
  OF_ANY_LAYER,
} from "../../glue/check/terrain.js";
import type { Gauge, Verdict } from "../../glue/check/verdicts.js";
import { gridStep } from "../../glue/field.js";
import type { CheckCode } from "../../glue/generated/checks.js";
import { TerraneError } from "../../glue/runtime/error.js";
import type { Heightfield, Note } from "../../glue/runtime/types.js";
import { reached, type Found } from "../open/found.js";
import { readHeights } from "../open/heightmap.js";
import { optionsFor, readAsset } from "../open/read.js";
import { compareFile } from "./against.js";
import { Joining } from "./build.js";
import { originOf } from "./diff/align.js";
import { inputOf, type Input } from "./diff/input.js";
import { earthLimits, expectedLimits, isOnEarth, logUnmeasured } from "./limits.js";
import type { Log } from "./log.js";
import { checkLooks } from "./looks.js";
import type { Run } from "./run.js";
import { word, type Subject } from "./wording.js";

/** The readers' notes that say something of the file. Nothing is wrong with one that states no size or range. */
const NOTE_CODES: Record<string, CheckCode | undefined> = {
  voids_guessed: "undeclared_voids",
  low_precision: "low_precision",
  read_as_grey: "read_as_grey",
  layout_guessed: "import_guess",
  byte_order_guessed: "import_guess",
  format_guessed: "import_guess",
  unit_guessed: "import_guess",
  metadata_ignored: "import_guess",
  tiling_guessed: "import_guess",
  lossy_image: "low_precision",
};

function logAll(log: Log, field: Heightfield, verdicts: Verdict[], subject: Subject): void {
  const [x, z] = originOf(field);
  for (const verdict of verdicts) {
    const { code, sample } = verdict;
    log.add(
      code,
      word(verdict, subject),
      sample && { sample, position: [x + sample[0] * gridStep(field), z + sample[1] * gridStep(field, "z")] },
    );
  }
}

const rangeOf = ({ base = 0, height }: Heightfield): Gauge["range"] => ({ base, height });

function gaugeOf(run: Run, { terrain, hasRange, hasSize }: Input, isCoded: boolean): Gauge {
  const limits = expectedLimits(run) ?? (terrain.geo && earthLimits());
  return {
    range: hasRange ? rangeOf(terrain) : undefined,
    step: hasSize ? gridStep(terrain) : 0,
    isCoded,
    limits,
  };
}

async function checkHeights(run: Run, log: Log, input: Input, gauge: Gauge): Promise<void> {
  const field = input.terrain;
  const verdicts = checkField(field, gauge);
  const isEarthly = verdicts.some(({ code }) => code === "implausible_heights") && (await isOnEarth(field));
  logAll(
    log,
    field,
    verdicts.filter(({ code }) => isEarthly || code !== "implausible_heights"),
    { gauge },
  );
  if (!gauge.range) logUnmeasured(run, log);
  if (run.options.requireCoverage) logAll(log, field, checkCoverage(field), { gauge });
  if (run.source)
    logAll(log, field, await compareFile(run, log, input, run.source), {
      gauge: { ...gauge, range: rangeOf(field) },
    });
  if (run.options.overview) log.terrain.overview = { ...field, origin: originOf(field) };
}

export async function checkAsset(run: Run, log: Log, found: Found): Promise<void> {
  let asset: TerrainAsset;
  try {
    asset = await readAsset(found);
  } catch (error) {
    if (!(error instanceof TerraneError)) throw error;
    const isDamaged = error.code === "terrane_truncated" || error.code === "terrane_checksum";
    log.refusal(error, isDamaged ? "asset_damaged" : "asset_invalid");
    return;
  }
  const input = inputOf(asset, []);
  const gauge = gaugeOf(run, input, true);
  const { layers, surface } = asset;
  await checkHeights(run, log, input, gauge);
  logAll(log, asset, checkContents(asset), { gauge, layers });
  await checkLooks(run, log, asset);
  const splats = surface?.weightLayers ? OF_ANY_LAYER : Number(surface?.weights !== undefined);
  logAll(log, asset, checkLayers(surface, gauge, splats), { gauge, layers: surface?.layers });
}

function logNote({ options }: Run, log: Log, note: Note, joining: Joining): void {
  const finding = NOTE_CODES[note.code];
  if (finding === "undeclared_voids") {
    const advice =
      `${note.advice ?? ""} Other programs will take them as heights: declare it in the file.`.trim();
    log.problem(finding, note, { advice });
  } else if (finding) {
    log.problem(finding, note);
  } else if (note.code === "borders_differ" && !joining.sharesBorders) {
    log.problem("tile_step", note, {
      file: joining.fileOf(note.file),
      advice: "Export them all from one build.",
    });
  } else if (note.code === "tile_missing") {
    if (options.allowMissing) log.problem("tiles_absent", note);
    else log.problem("tile_missing", note, { advice: "If the build is sparse, set {allowMissing}." });
  }
}

export async function checkHeightmap(run: Run, log: Log, found: Found): Promise<void> {
  const notes: Note[] = [];
  const onNote = (note: Note): void => void notes.push(note);
  const joining = new Joining();
  const watched = found.build
    ? Object.assign(reached(found, found.reach), { build: { ...found.build, onJoin: joining.onJoin } })
    : found;
  let field: Heightfield;
  try {
    // One set of options serves files of every format.
    field = await readHeights(watched, { ...optionsFor(found, run.options.heightmap ?? {}), onNote });
  } catch (error) {
    if (!(error instanceof TerraneError)) throw error;
    log.refusal(error, "heightmap_invalid");
    return;
  }
  for (const note of notes) logNote(run, log, note, joining);
  const lacks = (code: string): boolean => !notes.some((note) => note.code === code);
  const storesCodes = /^(png|webp|raw|pgm)$/.test(await found.format()) && lacks("unit_guessed");
  const input = inputOf(field, notes);
  joining.report(run, log, field, input.hasRange);
  await checkHeights(run, log, input, gaugeOf(run, input, storesCodes && lacks("low_precision")));
}
