/** The terrain that a pyramid was made from, as the tiler would draw it. */
import type { MapTileDigest } from "../../../glue/check/map-tiles.js";
import { checkSource } from "../../../glue/check/terrain.js";
import type { Verdict } from "../../../glue/check/verdicts.js";
import { EQUATOR, toMapRect } from "../../../glue/pyramid/geography.js";
import type { GeoBounds, MapTile } from "../../../glue/pyramid/types.js";
import { TerraneError } from "../../../glue/runtime/error.js";
import type { Geo } from "../../../glue/runtime/types.js";
import type { PyramidInfo } from "../../open/pyramid/types.js";
import type { Box, Canvas, Drawn, Reading } from "../../source/heights.js";
import { Placement } from "../../source/placement.js";
import { SheetHeights } from "../../source/sheet-heights.js";
import { drawParts, partsOf, type Stitched } from "../../source/stitched.js";
import { canvasOf, overlaps } from "../../source/warps.js";
import { Pool } from "../../workers/pool.js";
import { logApart } from "../against.js";
import { resolutionOf, sizeOf } from "../diff/align.js";
import { inRangeOf, type AnyInput } from "../diff/input.js";
import type { Log } from "../log.js";
import type { Run } from "../run.js";

/** As `TRN_MAX_MAP_TILE`. */
const WIDEST_TILE = 1024;

/** A terrain that has no place fills the pyramid's bounds: evenly on the map if it has their shape there, and otherwise in degrees. */
function geoWithin(bounds: GeoBounds, [width, depth]: [number, number]): Geo {
  const [west, north, east, south] = toMapRect(bounds);
  if (Math.abs(((east - west) / (south - north)) * (depth / width) - 1) > 1e-3)
    return { crs: "EPSG:4326", bounds };
  return {
    crs: "EPSG:3857",
    bounds: [west - 0.5, 0.5 - south, east - 0.5, 0.5 - north].map(
      (share) => share * EQUATOR,
    ) as Geo["bounds"],
  };
}

/** A terrain on the map. A pixel in which a hole has a share gets no height. */
interface Painter {
  box: Box;
  draw(canvas: Canvas, reading: Reading): Promise<Drawn | undefined>;
}

async function painterOf(input: AnyInput, geo: Geo, { min, max }: PyramidInfo): Promise<Painter> {
  if ("source" in input)
    return SheetHeights.of(input.source.lentSheets, { fill: Infinity, ...(!input.terrain.geo && geo) });
  const field =
    min === undefined || max === undefined
      ? input.terrain
      : inRangeOf(input, { base: min, height: max - min });
  const [columns, rows] = resolutionOf(field);
  const placement = await Placement.of({ cells: [columns - 1, rows - 1], size: sizeOf(field), geo }, {});
  const whole = (): Promise<Stitched> => Promise.resolve({ field, corner: [0, 0] });
  return {
    box: placement.box,
    draw: (canvas, reading) => drawParts(partsOf(placement, canvas, whole), canvas, Infinity, reading),
  };
}

export class Original {
  readonly #run: Run;
  readonly #painter: Painter;
  /** The terrain is too large to post, so it is drawn on this thread. */
  readonly #pool = new Pool();

  private constructor(run: Run, painter: Painter) {
    this.#run = run;
    this.#painter = painter;
  }

  /** Undefined if the two cannot be compared, which is then a finding. */
  static async of(
    run: Run,
    log: Log,
    source: AnyInput,
    info: PyramidInfo,
    statesBounds: boolean,
  ): Promise<Original | undefined> {
    const { bounds } = info;
    const geo = source.terrain.geo ?? (statesBounds ? geoWithin(bounds, sizeOf(source.terrain)) : undefined);
    if (!geo) {
      log.add(
        "source_mismatch",
        "Its source does not say where it lies on Earth, and it states no bounds itself, so no height was compared.",
      );
      return undefined;
    }
    try {
      const painter = await painterOf(source, geo, info);
      const [[left, top, right, bottom], [west, north, east, south]] = [painter.box, toMapRect(bounds)];
      if (
        top < south &&
        north < bottom &&
        [-1, 0, 1].some((turn) => left + turn < east && west < right + turn)
      )
        return new Original(run, painter);
      logApart(log);
    } catch (error) {
      if (!(error instanceof TerraneError)) throw error;
      log.add(
        "source_mismatch",
        `Its source has no place on the map, so no height was compared. ${error.reason ?? error.message}`,
      );
    }
    return undefined;
  }

  async compare(address: MapTile, { field, rounding, size: stored }: MapTileDigest): Promise<Verdict[]> {
    if (!field || overlaps(this.#painter.box, address, field.resolution, 0).length === 0) return [];
    const size = field.resolution;
    if (size > WIDEST_TILE) {
      const detail = `Only tiles of up to ${WIDEST_TILE} pixels are compared with a source, but it has ${size}.`;
      return [{ code: "limit_exceeded", sample: undefined, evidence: [0, 0, 0, 0, 0, 0], detail }];
    }
    const drawn = await this.#painter.draw(canvasOf(address, size), {
      pool: this.#pool,
      signal: this.#run.signal,
    });
    if (!drawn) return [];
    const padding = Math.floor((stored - size) / 2);
    return checkSource(field, drawn.metres, rounding + (this.#run.options.tolerance ?? 0)).map((verdict) => ({
      ...verdict,
      sample: verdict.sample && [verdict.sample[0] + padding, verdict.sample[1] + padding],
    }));
  }
}
