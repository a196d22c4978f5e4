/** The rules for heights, water and instances, on one leaf of a world at a time. */
import {
  checkContents,
  checkCoverage,
  checkField,
  checkLayers,
  OF_ANY_LAYER,
} from "../../../glue/check/terrain.js";
import type { Gauge, Verdict } from "../../../glue/check/verdicts.js";
import { shifted } from "../../../glue/runtime/rects.js";
import { spacing } from "../../../glue/world/grid.js";
import { groundOf } from "../../../glue/world/maps.js";
import type { WorldTile } from "../../../glue/world/types.js";
import type { ListedTile } from "../../open/world/snapshot.js";
import { logApart, partComparer } from "../against.js";
import { earthLimits, expectedLimits, isOnEarth } from "../limits.js";
import { word } from "../wording.js";
import { counted, indices } from "../words.js";
import { placeOf, type Subject } from "./subject.js";

/** The codes of an asset, and of a world that was written from one. */
const ASSET_STEPS = 65535;

/** These judge all of a terrain's range, of which one tile may rightly use little. */
const isAboutSpread = ({ code, sample }: Verdict): boolean =>
  code === "range_wasted" || (code === "eight_bit_data" && !sample);

export class Leaves {
  readonly #subject: Subject;
  readonly #compare: Awaited<ReturnType<typeof partComparer>> | undefined;
  #isOnEarth: Promise<boolean> | undefined;
  #hasMetSource = false;
  #hasWeights = false;
  #hasWeightLayers = false;

  private constructor(subject: Subject, compare: Awaited<ReturnType<typeof partComparer>> | undefined) {
    this.#subject = subject;
    this.#compare = compare;
  }

  static async of(subject: Subject): Promise<Leaves> {
    const { run, world } = subject;
    return new Leaves(
      subject,
      run.source && (await partComparer(run, world.gridOf(world.extent), run.source)),
    );
  }

  #gauge(range: Gauge["range"], isCoded: boolean): Gauge {
    const { run, world } = this.#subject;
    const limits = expectedLimits(run) ?? (world.grid.geo && earthLimits());
    return { range, step: spacing(world.grid)[0], isCoded, limits };
  }

  async check(listed: ListedTile, tile: WorldTile): Promise<void> {
    const { run, log, world } = this.#subject;
    const { grid, extent, shared } = world;
    const rect = groundOf(grid, tile);
    const asset = world.assetOf([{ tile, rect }], rect);
    const { base = 0, height, layers } = asset;
    const isInRange = base === grid.base && height === grid.height;
    const gauge = this.#gauge({ base, height }, isInRange && grid.steps === ASSET_STEPS);
    this.#hasWeights ||= tile.weights !== null;
    this.#hasWeightLayers ||= tile.weightLayers !== null;

    // Beyond the range that the world was written with, the top of a tile's range is only its highest ground.
    let verdicts = checkField(asset, gauge).filter(
      (each) => !isAboutSpread(each) && (isInRange || each.code !== "clipping"),
    );
    const isImplausible = ({ code }: Verdict): boolean => code === "implausible_heights";
    if (verdicts.some(isImplausible) && !(await (this.#isOnEarth ??= isOnEarth(asset))))
      verdicts = verdicts.filter((each) => !isImplausible(each));
    if (run.options.requireCoverage) verdicts.push(...checkCoverage(asset));
    if (tile.layers.length > 0 || tile.water) verdicts.push(...checkContents(asset));
    const differences = await this.#compare?.(asset, shifted(rect, -extent.x0, -extent.z0));
    this.#hasMetSource ||= differences !== undefined;
    for (const { sample: at, ...verdict } of [...verdicts, ...(differences ?? [])]) {
      const sample = at && ([at[0] + tile.rect.x0, at[1] + tile.rect.z0] as [number, number]);
      const message = `Tile ${indices(listed)}: ${word({ ...verdict, sample }, { gauge, layers })}`;
      log.add(verdict.code, message, placeOf(this.#subject, listed, sample));
    }

    const kept = tile.layers.reduce(
      (sum, { layer, order }) => sum + (shared.layerIds.includes(layer) ? order.length : 0),
      0,
    );
    const astray = layers.reduce((left, { count }) => left - count, kept);
    if (astray > 0) {
      const message = `Tile ${indices(listed)} has ${counted(astray, "instance")} outside its own ground, where nothing would look for one.`;
      log.add("world_invalid", message, placeOf(this.#subject, listed));
    }
  }

  /** What can be said only of all the leaves. */
  finish(): void {
    const { log, world } = this.#subject;
    const {
      grid,
      shared: { surface },
      relief: [min, max] = [grid.base, grid.base],
    } = world;
    if (this.#compare && !this.#hasMetSource) logApart(log);
    const base = Math.min(grid.base, min);
    const gauge = this.#gauge({ base, height: Math.max(grid.base + grid.height, max) - base }, false);
    const { maps } = world.snapshot.manifest;
    const splats =
      this.#hasWeightLayers || maps.includes("weightLayers")
        ? OF_ANY_LAYER
        : Number(this.#hasWeights || maps.includes("weights"));
    for (const verdict of checkLayers(surface, gauge, splats))
      log.add(verdict.code, word(verdict, { gauge, layers: surface?.layers }));
  }
}
