/** "terrane/validate". The rules are the core's; this finds the files, and words what is found. */
import { checkFile } from "../../glue/check/terrain.js";
import { abortable } from "../../glue/runtime/abort.js";
import { isBytes, list, refuse, toBytes } from "../../glue/runtime/checks.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { init } from "../io/loader.js";
import { locate, show } from "../io/request.js";
import { Search } from "../open/find.js";
import { Found, reachBy, reached } from "../open/found.js";
import { checkDescriptor } from "./descriptor.js";
import { readInput } from "./diff/input.js";
import { holdsBuild, terrainsIn } from "./folder.js";
import { localPath, paths } from "./local.js";
import { Log } from "./log.js";
import { checkPyramid } from "./pyramid/check.js";
import { Run } from "./run.js";
import { checkAsset, checkHeightmap } from "./single.js";
import type { Finding, ValidateInput, ValidateOptions, Validation } from "./types.js";
import { word } from "./wording.js";

export { CHECKS, type CheckCode } from "../../glue/generated/checks.js";
export { diffTerrains } from "./diff/index.js";
export type * from "./diff/types.js";
export type { CheckedTerrain, Finding, ValidateInput, ValidateOptions, Validation } from "./types.js";

type Input = URL | Uint8Array | Found;

const SEVERITIES = ["error", "warning", "info"] as const;

/** Its file may be larger than memory. */
const isTiled = ({ kind }: Found): boolean => kind === "pyramid" || kind === "world";

/** A file that cannot be had is a finding, so its error is a value. */
async function find(run: Run, source: Input): Promise<[Found, Uint8Array] | TerraneError> {
  const { signal, options } = run;
  const { name, format, width } = options.heightmap ?? {};
  const reach = { ...reachBy(options.fetch, signal), listings: run.listings };
  const search = new Search(reach, {
    format,
    width,
    name: source instanceof URL ? undefined : name,
  });
  try {
    const found =
      source instanceof Found ? reached(source, reach) : await abortable(search.find(source), signal);
    run.turnTo(found);
    return [found, isTiled(found) ? found.file.start : await found.bytes()];
  } catch (error) {
    if (error instanceof TerraneError && error.code !== "aborted") return error;
    throw error;
  }
}

async function checkFound(run: Run, log: Log, logOnce: Log, found: Found, bytes: Uint8Array): Promise<void> {
  log.isZip = logOnce.isZip = found.zip !== undefined;
  const verdicts = bytes.length > 0 || !isTiled(found) ? checkFile(bytes) : [];
  for (const verdict of verdicts) logOnce.add(verdict.code, word(verdict));
  if (verdicts[0]?.code === "lfs_pointer") return;
  const { base } = found.file;
  if (found.kind === "pyramid") await checkPyramid(run, log, logOnce, base ?? bytes);
  else if (found.kind === "descriptor") await checkDescriptor(run, log, logOnce, bytes, base);
  else if (log !== logOnce) return;
  else if (found.kind === "world") await (await import("./world/check.js")).checkWorld(run, log, found);
  else await (found.kind === "asset" ? checkAsset : checkHeightmap)(run, log, found);
}

/** Gathers the findings of each input in turn. */
class Checker {
  readonly issues: Finding[] = [];
  readonly #run: Run;
  #turn = 0;

  constructor(run: Run) {
    this.#run = run;
  }

  /** A terrain's log, and the one for what must be said only once. The shards take turns to say that. */
  #logs(file: string | undefined): [log: Log, logOnce: Log] {
    const [index, count] = this.#run.shard;
    const log = new Log(this.#run, file);
    return [log, this.#turn++ % count === index ? log : new Log(this.#run, file)];
  }

  #close(log: Log, isWorthTelling: boolean): void {
    const terrain = log.close();
    for (const issue of terrain.issues) this.issues.push(issue);
    if (isWorthTelling || terrain.tiles > 0 || terrain.issues.length > 0)
      this.#run.options.onTerrain?.(terrain);
  }

  async #file(source: Input): Promise<void> {
    const run = this.#run;
    run.stopIfAborted();
    const url = source instanceof URL ? source : undefined;
    const path = url && localPath(url);
    if (path !== undefined && run.seen.has(path)) return;
    if (path !== undefined) run.seen.add(path);
    const name = path === undefined ? url && show(url) : paths().show(path);
    const [log, logOnce] = this.#logs(
      name ?? (source instanceof Found ? source.name || undefined : undefined) ?? run.options.heightmap?.name,
    );
    const found = await find(run, source);
    if (found instanceof TerraneError) logOnce.refusal(found, "file_unreadable");
    else await checkFound(run, log, logOnce, ...found);
    this.#close(log, log === logOnce);
  }

  async #folder(path: string): Promise<void> {
    const [log, logOnce] = this.#logs(paths().show(path));
    let found = false;
    for await (const file of terrainsIn(this.#run, logOnce, path)) {
      found = true;
      await this.#file(paths().urlOf(file));
    }
    if (!found && (await holdsBuild(new Log(this.#run, undefined), path))) {
      await this.#file(paths().urlOf(path));
    } else if (!found) {
      const advice = 'To check loose heightmaps, set {include} to a glob such as "*.png".';
      logOnce.add("nothing_found", "The folder holds no descriptor, asset, pyramid, world or tiled build.", {
        advice,
      });
    }
    this.#close(log, false);
  }

  check(input: Input): Promise<void> {
    const folder = input instanceof URL && this.#run.fetcher.isFolder(input) ? localPath(input) : undefined;
    return folder === undefined ? this.#file(input) : this.#folder(folder);
  }
}

function summarize(all: Finding[], most: number): Validation {
  const counts = { error: 0, warning: 0, info: 0 };
  for (const { severity, count = 1 } of all) counts[severity] += count;
  const kept = new Set(
    SEVERITIES.flatMap((each) => all.filter(({ severity }) => severity === each)).slice(0, most),
  );
  return { valid: counts.error === 0, counts, issues: all.filter((issue) => kept.has(issue)) };
}

/**
 * Checks worlds, descriptors and pyramids with all their tiles, assets, heightmaps and, in Node, folders. Whatever is wrong with those is a
 * finding: it rejects only for a wrong argument, a source that cannot be read, an abort or a lack of memory. It calls `init()` for you.
 */
export async function validate(
  input: ValidateInput | readonly ValidateInput[],
  options: ValidateOptions = {},
): Promise<Validation> {
  const inputs = (
    Array.isArray(input) ? list(input as ValidateInput[], "The input") : [input as ValidateInput]
  ).map((each) =>
    each instanceof Found ? each : isBytes(each) ? toBytes(each, "The input") : locate(each as string | URL),
  );
  if (inputs.length === 0) refuse(input, "The input", "at least one URL, path or file");
  const run = new Run(options);
  try {
    await init();
    if (options.against !== undefined)
      run.source = await readInput(options.against, { ...options, pyramid: undefined, signal: run.signal });
    const checker = new Checker(run);
    for (const each of inputs) await checker.check(each);
    return summarize(checker.issues, run.maxIssues);
  } finally {
    await run.end();
  }
}
