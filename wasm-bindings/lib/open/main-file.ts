/** Which of several files stands for the terrain that they make up. */
import { sniffJson } from "../../glue/descriptor/sniff.js";
import { TerraneError } from "../../glue/runtime/error.js";
import { TERRAIN_NAMES } from "./formats.js";
import { buildsAmong, type NamedBuild } from "./tiled/names.js";
import { isManifestPath } from "./world/keys.js";
import { isManifest, WORLD_NAME } from "./world/signature.js";

/** Its group is the folder that holds the zooms. */
const MAP_TILE = /^(.*\/|)\d{1,2}\/\d+\/\d+(?:@\dx)?\.(?:png|webp)$/i;
/** Hidden files, macOS's copies in a zip, sidecars and read-me files. */
export const ASIDE = /(^|\/)(\.|read_?me|licen[cs]e)[^/]*$|\.(prj|aux\.xml|hdr|stx|wld|(?!raw)[a-z]{2,4}w)$/i;
/** Exporters put masks and textures beside the heights. */
const SAYS_HEIGHTS = /(height|elevation|(?<![a-z])(dem|dtm|dsm)(?![a-z]))[^/]*$/i;
export const SAYS_OTHERWISE = /(mask|splat|weight|normal|colou?r|preview|thumb|shade|holes)[^/]*$/i;

/** A file, a folder with its "/", or a tiled build. */
export type Choice = string | NamedBuild;

const pathOf = (choice: Choice): string => (typeof choice === "string" ? choice : choice.template);
const depthOf = (choice: Choice): number => pathOf(choice).split("/").length;
const wordsOf = (choice: Choice): string[] =>
  pathOf(choice)
    .replace(/\.\w+$/, "")
    .split(/[_ .-]/);

/** The maps that go with a build have its name, with a word added. */
function isNamesake(build: Choice, other: Choice): boolean {
  const [own, others] = [wordsOf(build), wordsOf(other)];
  return (
    typeof build !== "string" && others.length > own.length && own.every((word) => others.includes(word))
  );
}

/** Of those nearest the top, the only one, or the only one whose name says that it holds the heights. */
export function likeliest(choices: readonly Choice[]): Choice {
  const top = choices.reduce((least, choice) => Math.min(least, depthOf(choice)), Infinity);
  const all = choices.filter((choice) => depthOf(choice) === top);
  const plain = all.filter((choice) => !SAYS_OTHERWISE.test(pathOf(choice)));
  const [only] =
    [
      all,
      plain,
      plain.filter((choice) => SAYS_HEIGHTS.test(pathOf(choice))),
      plain.filter((choice) => plain.every((other) => other === choice || isNamesake(choice, other))),
    ].find(({ length }) => length === 1) ?? [];
  if (only !== undefined) return only;
  const some = all.map(pathOf).sort().slice(0, 3).join(", ") + (all.length > 3 ? " and more" : "");
  throw new TerraneError(
    "invalid_argument",
    `Expected one file, one tiled build, or one descriptor with its tiles, but found ${some || "no file"}.`,
    { advice: some && "Open one of them by itself." },
  );
}

/** The files that have the likeliest kind of name, with the tiles of each build as one. */
export function terrainsAmong(paths: readonly string[]): Choice[] {
  const shown = paths.filter((path) => !ASIDE.test(path));
  const named =
    TERRAIN_NAMES.map((name) => shown.filter((path) => name.test(path))).find(({ length }) => length > 0) ??
    shown;
  const builds = buildsAmong(named);
  const tiles = new Set(builds.flatMap((build) => build.tiles.map(({ file }) => file)));
  return [...builds, ...named.filter((path) => !tiles.has(path))];
}

/**
 * The only file; or else a world's manifest, the descriptor nearest the top, a folder of map tiles, or the likeliest file or build nearest the top.
 * @param readStart Gives a file's first bytes.
 */
export async function mainFile(
  all: string[],
  readStart: (path: string) => Promise<Uint8Array>,
): Promise<Choice> {
  if (all.length === 1) return all[0] as string;
  const paths = all.filter((path) => !ASIDE.test(path));
  const manifests: string[] = [];
  for (const path of paths.filter(isManifestPath))
    if (WORLD_NAME.test(path) || isManifest(await readStart(path))) manifests.push(path);
  if (manifests.length > 0) return likeliest(manifests);
  const [descriptors, jsons]: [string[], string[]] = [[], []];
  for (const path of paths.filter((each) => /\.json$/i.test(each))) {
    const kind = sniffJson(await readStart(path));
    if (kind !== "other" && kind !== "broken") (kind === "descriptor" ? descriptors : jsons).push(path);
  }
  const [folder, ...more] = paths.flatMap((path) => MAP_TILE.exec(path)?.[1] ?? []);
  if (descriptors.length === 0 && folder !== undefined && more.includes(folder)) return folder;
  return likeliest([descriptors, jsons].find(({ length }) => length > 0) ?? terrainsAmong(paths));
}
