/** Opens terrains. The latest request wins, and one that fails leaves the open terrain alone. */
import { TerraneError, type Note, type TerrainAsset } from "terrane";
import { newDatabase, useDatabase } from "../files/world/databases.js";
import { HeldWorld } from "../files/world/held-world.js";
import type { WorldMaterial } from "../files/world/make.js";
import { WorldTerrain } from "../scene/terrain/world-terrain.js";
import { Signal } from "../ui/signal.js";
import { AssetTerrain, type AssetDetails } from "../scene/terrain/asset-terrain.js";
import { PyramidTerrain } from "../scene/terrain/pyramid-terrain.js";
import { StreamTerrain } from "../scene/terrain/stream-terrain.js";
import type { Terrain } from "../scene/terrain/terrain.js";
import {
  fieldsFor,
  IMPORT_LABELS,
  parseImportTexts,
  type ImportName,
  type ImportTexts,
} from "../files/import-options.js";
import { runJob } from "../files/jobs.js";
import { decodeFound, findWanted } from "../files/open.js";
import { pyramidOptions } from "../files/pyramid.js";
import { nameOf, recipeQuery, type Recipe } from "../files/recipe.js";
import { portable } from "../files/local-files.js";
import type { Wanted } from "../files/source.js";
import type { Failure } from "../ui/problems.js";
import { wording } from "../files/wording.js";

export interface OpenFailure extends Failure {
  /** The fields of the import form that could mend it, if there are any. */
  retry?: Import & { fields: ImportName[] };
  /** What was too large for one grid, and may do as a world. */
  tooLarge?: Import;
}

/** A heightmap with what was said about it. */
export interface Import {
  wanted: Wanted;
  texts: ImportTexts;
  /** Whether a world is to be made of it. */
  asWorld?: boolean;
}

/** How to get a terrain again as it was before any edit. */
export interface Origin {
  /** The query of the page's address, without its "?". */
  query: string;
  /** A digest of the file's bytes, which tells whether it is still the same file. */
  fingerprint?: string;
}

export interface Opened {
  terrain: Terrain;
  origin?: Origin;
  import?: Import;
  /** What a tile set or a pyramid was opened by. */
  streams?: Import;
  /** Whether it holds choices of the user's that its address does not, and so is saved before any edit. */
  isOwn?: boolean;
}

interface Adopted extends Pick<Opened, "origin" | "isOwn"> {
  content: TerrainAsset | HeldWorld;
  notes: readonly Note[];
  /** A name to use in place of the one under which the terrain was asked for. */
  name?: string;
}

type Asked = Pick<Opened, "import">;

export function fileQuery(url: string, texts: ImportTexts = {}): string {
  return new URLSearchParams({ url, ...texts }).toString();
}

function terrainOf(content: Adopted["content"], details: AssetDetails): Promise<Terrain> {
  return content instanceof HeldWorld
    ? WorldTerrain.open(content, details)
    : AssetTerrain.open(content, details);
}

export class Opener {
  readonly opened = new Signal<Opened | undefined>(undefined);
  /** What the open terrain is called, which the user may change. */
  readonly name = new Signal<string | undefined>(undefined);
  /** The name of what is being opened. */
  readonly busy = new Signal<string | undefined>(undefined);
  /** How far that has come, from 0 to 1, if it tells. */
  readonly progress = new Signal<number | undefined>(undefined);
  readonly problem = new Signal<OpenFailure | undefined>(undefined);
  /** Whether anything has been asked for since the page was loaded. */
  hasBeenAsked = false;
  #attempt: AbortController | undefined;

  async open(ask: () => Wanted | Promise<Wanted>, texts: ImportTexts = {}): Promise<void> {
    await this.#try("the terrain", async (signal, asked) => {
      const wanted = await ask();
      signal.throwIfAborted();
      this.busy.value = wanted.name;
      asked.import = { wanted, texts };
      const [{ address }, given] = [wanted, parseImportTexts(texts)];
      const { found, source, fingerprint } = await findWanted(wanted, given, signal);
      signal.throwIfAborted();
      const name = (this.busy.value = source.name);
      const query = address && fileQuery(address, found.kind === "descriptor" ? {} : texts);
      const origin = query ? { query, fingerprint } : undefined;
      if (found.kind === "world") {
        asked.import = undefined;
        const { url, fetch } = source;
        const held = await HeldWorld.open(
          address && !found.zip ? { url: url.href } : { location: url, fetch },
          signal,
        );
        const own = address && { query: fileQuery(address), fingerprint };
        return { terrain: await terrainOf(held, { name, source, notes: [] }), origin: own || undefined };
      }
      if (found.kind === "descriptor")
        return { terrain: await StreamTerrain.open(source, signal), origin, streams: asked.import };
      if (found.kind === "pyramid")
        return {
          terrain: await PyramidTerrain.open(source, pyramidOptions(given), signal),
          origin,
          import: asked.import,
          streams: asked.import,
        };
      const { asset, notes, isHeightmap } = await decodeFound(found, given, signal);
      const terrain = await terrainOf(asset, { name, source, notes });
      if (!isHeightmap) return { terrain, origin };
      return { terrain, origin, import: asked.import, isOwn: !origin && Object.keys(texts).length > 0 };
    });
  }

  async generate(recipe: Recipe): Promise<void> {
    await this.adopt(nameOf(recipe), async (signal) => {
      const origin = { query: recipeQuery(recipe) };
      if (recipe.world) return { ...(await this.#makeWorld({ recipe }, signal)), origin };
      const { asset, notes } = await runJob({ kind: "generate", recipe }, signal);
      return { content: asset, notes, origin };
    });
  }

  /** Makes a world of an asset, which stays as it is. */
  async enlarge(name: string, asset: TerrainAsset): Promise<void> {
    await this.adopt(`${name} (world)`, (signal) => this.#makeWorld({ asset }, signal));
  }

  /** Makes a world of a source of any size, which is read a window at a time. */
  async convert(ask: () => Wanted | Promise<Wanted>, texts: ImportTexts = {}): Promise<void> {
    await this.#try("the terrain", async (signal, asked) => {
      const wanted = await ask();
      signal.throwIfAborted();
      const name = (this.busy.value = wanted.name);
      asked.import = { wanted, texts, asWorld: true };
      const from = { source: await portable(wanted.location), options: parseImportTexts(texts) };
      const { content, notes, isOwn } = await this.#makeWorld(from, signal);
      return { terrain: await terrainOf(content, { name, notes }), import: asked.import, isOwn };
    });
  }

  async #makeWorld(from: WorldMaterial, signal: AbortSignal): Promise<Adopted> {
    const into = newDatabase();
    const release = await useDatabase(into);
    try {
      const onProgress = (share: number): void => {
        if (!signal.aborted) this.progress.value = share;
      };
      const { stored, notes } = await runJob({ kind: "makeWorld", from, into }, signal, onProgress);
      return { content: await HeldWorld.open(stored, signal), notes, isOwn: true };
    } finally {
      release();
    }
  }

  /** Opens an asset or a world that comes from elsewhere. */
  async adopt(name: string, make: (signal: AbortSignal) => Promise<Adopted>): Promise<void> {
    await this.#try(name, async (signal) => {
      const { content, notes, name: own = name, ...rest } = await make(signal);
      return { terrain: await terrainOf(content, { name: own, notes }), ...rest };
    });
  }

  cancel(): void {
    this.#attempt?.abort();
    this.busy.value = this.#attempt = undefined;
  }

  async #try(name: string, work: (signal: AbortSignal, asked: Asked) => Promise<Opened>): Promise<void> {
    this.hasBeenAsked = true;
    this.#attempt?.abort();
    const { signal } = (this.#attempt = new AbortController());
    this.problem.value = this.progress.value = undefined;
    this.busy.value = name;
    const asked: Asked = {};
    try {
      const opened = await work(signal, asked);
      const unwanted = signal.aborted ? opened : this.opened.value;
      if (!signal.aborted) [this.name.value, this.opened.value] = [opened.terrain.name, opened];
      unwanted?.terrain.dispose();
    } catch (error) {
      if (!signal.aborted) this.#report(this.busy.value, error, asked);
    }
    if (!signal.aborted) this.busy.value = this.#attempt = undefined;
  }

  #report(name: string, error: unknown, asked: Asked): void {
    const { code, issues } = error instanceof TerraneError ? error : {};
    const isTooLarge = code === "limit_exceeded" || code === "out_of_memory";
    const fields = issues ? [] : fieldsFor(error);
    const tooLarge = isTooLarge && !asked.import?.asWorld ? asked.import : undefined;
    // The button that makes a world takes the place of the advice for programmers.
    const told =
      tooLarge && error instanceof TerraneError && error.reason && error.advice?.includes("openSource")
        ? { message: error.reason, option: error.option, file: error.file }
        : error;
    this.problem.value = {
      title: `Could not open ${name}`,
      message: wording(told, asked.import && IMPORT_LABELS, name),
      code,
      issues,
      retry: asked.import && fields.length > 0 ? { ...asked.import, fields } : undefined,
      tooLarge,
    };
  }
}
