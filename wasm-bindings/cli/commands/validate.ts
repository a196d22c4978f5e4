import { TerraneError } from "terrane";
import {
  validate as check,
  type CheckCode,
  type Finding,
  type ValidateOptions,
  type Validation,
} from "terrane/validate";
import { UsageError, type Arguments, type Command, type Flag } from "../command.js";
import { openCompared } from "../compared.js";
import { writeFiles } from "../files.js";
import { Guard } from "../guard.js";
import { IMPORT_FLAGS, importOptions } from "../import-flags.js";
import { explained } from "../load.js";
import { print, warn } from "../output.js";
import { pyramidOptions } from "../pyramid-flags.js";
import { holdsReport } from "../report/earlier.js";
import { htmlReport } from "../report/html.js";
import { json, mapOf, printInputNote, summaryOf, type Report } from "../report/report.js";
import { sarifReport } from "../report/sarif.js";
import { textReport } from "../report/text.js";
import { blamedOnFlags, inputFlag, reworded } from "../wording.js";

const FORMATS = ["text", "json", "sarif", "html"] as const;
const LEVELS = ["error", "warning", "info", "never"] as const;
/** A reader of a terminal needs only a few of each; a map can mark many. */
const REPEATS = { text: 5, json: undefined, sarif: undefined, html: 100 };

const FLAGS: Record<string, Flag> = {
  format: { value: FORMATS.join("|"), help: "of the report (default: text)" },
  output: { value: "FILE", help: "write the report there, not to stdout" },
  "fail-on": {
    value: "LEVEL",
    help: `the mildest finding that exits 1: ${LEVELS.join(", ")} (default: error)`,
  },
  ignore: { value: "CODE,...", help: "findings to leave out" },
  "max-issues": { value: "N", help: "the most findings to list (default: 1000)" },
  "max-repeats": {
    value: "N",
    help: "how many of one code a terrain lists before the rest are only counted",
  },
  include: { value: "GLOB", help: "in a folder, check these files as heightmaps; may be repeated" },
  exclude: { value: "GLOB", help: "in a folder, skip these paths; may be repeated" },
  "allow-missing": { help: "the tile set is sparse, so missing tiles are no error" },
  "allow-outside": { help: "let a descriptor name files outside its own folder" },
  "allow-network": { help: "let a local descriptor name tiles on the network" },
  "expect-range": { value: "MIN,MAX", help: "a height outside these metres is an error" },
  "require-coverage": {
    help: "a missing tile within a pyramid's or a world's bounds, or a hole, is an error",
  },
  against: {
    value: "SOURCE",
    help: "compare the heights with those of the terrain that they were made from",
  },
  tolerance: { value: "M", help: "with --against: by how much more than its rounding a height may differ" },
  shard: { value: "I/N", help: "do only the Ith of N shares of the work" },
  jobs: { value: "N", help: "threads that check tiles (default: 1)" },
};

function shardOf(text: string | undefined): ValidateOptions["shard"] {
  if (text === undefined) return undefined;
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  if (count === undefined) throw new UsageError(`--shard must be two numbers as in 1/4, but is "${text}".`);
  return [Number(index), Number(count)];
}

function optionsOf(args: Arguments, format: (typeof FORMATS)[number]): ValidateOptions {
  return {
    ignore: args.list("ignore").flatMap((codes) => codes.split(/[\s,]+/).filter(Boolean) as CheckCode[]),
    maxIssues: args.whole("max-issues", 0),
    maxRepeats: args.whole("max-repeats", 0) ?? REPEATS[format],
    include: args.list("include"),
    exclude: args.list("exclude"),
    allowMissing: args.has("allow-missing"),
    allowOutside: args.has("allow-outside"),
    allowNetwork: args.has("allow-network"),
    expectRange: args.numbers("expect-range", "MIN,MAX") as [number, number] | undefined,
    requireCoverage: args.has("require-coverage"),
    tolerance: args.number("tolerance"),
    shard: shardOf(args.text("shard")),
    workers: args.workers(),
    heightmap: { ...importOptions(args), scheme: pyramidOptions(args).scheme },
    pyramid: pyramidOptions(args),
    overview: format === "html",
    onNote: printInputNote,
  };
}

function fails({ counts }: Validation, level: (typeof LEVELS)[number]): boolean {
  if (level === "never") return false;
  return LEVELS.slice(0, LEVELS.indexOf(level) + 1).some((each) => each !== "never" && counts[each] > 0);
}

/** A report has whole messages, with flags in place of options. */
function reword(finding: Finding): void {
  finding.message = reworded(finding, inputFlag);
  finding.option = finding.reason = finding.advice = finding.remedies = undefined;
}

export const validate: Command = {
  summary: "Check worlds, descriptors and pyramids with their tiles, assets, heightmaps and folders",
  operands: ["PATH..."],
  flags: {
    ...FLAGS,
    ...Object.fromEntries(Object.entries(IMPORT_FLAGS).filter(([name]) => name !== "region")),
  },
  async run(args) {
    const format = args.choice("format", FORMATS) ?? "text";
    const level = args.choice("fail-on", LEVELS) ?? "error";
    const output = args.text("output");
    // A report is often kept in the folder that is checked, where the next run replaces it.
    const guard = new Guard([...args.operands, ...args.list("against")], {
      wholeFolders: output !== undefined && !holdsReport(output),
    });
    guard.check(output === undefined ? [] : [output]);
    const terrains: Report["terrains"] = [];
    const [options, against] = [optionsOf(args, format), args.text("against")];
    const source = against === undefined ? undefined : await openCompared(against, args, guard, output);
    const result = await check(args.operands, {
      ...options,
      against: source?.terrain,
      onTerrain({ overview, ...terrain }) {
        terrain.issues.forEach(reword);
        terrains.push({ ...terrain, map: overview && mapOf(overview) });
      },
    })
      .catch((error: unknown) => {
        throw source && error instanceof TerraneError && error.file
          ? explained(error, source, args)
          : blamedOnFlags(error);
      })
      .finally(source?.close);

    const report: Report = { ...result, terrains, failed: fails(result, level) };
    const formats = {
      text: () =>
        textReport(report, output === undefined && process.stdout.isTTY && process.stdout.hasColors()),
      json: () => json(result),
      sarif: () => json(sarifReport(report)),
      html: () => htmlReport(report),
    };
    const text = `${formats[format]()}\n`;
    if (output === undefined) {
      print(text);
    } else {
      await writeFiles(guard, [{ path: output, content: text }]);
      warn(summaryOf(report));
    }
    if (report.failed) process.exitCode = 1;
  },
};
