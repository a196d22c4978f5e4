/** The coordinate system in a GeoTIFF's keys (OGC 19-008r4). */
import { projectionOf } from "../../../glue/crs/methods.js";
import { codeOf, idsOf } from "../../../glue/crs/read.js";
import {
  ellipsoidOfAxes,
  exactLength,
  type Datum,
  type System,
  type Vertical,
} from "../../../glue/crs/system.js";
import {
  conversionOf,
  datumOf,
  ellipsoidOf,
  identify,
  meridianOf,
  systemOf,
  unitOf,
  verticalOf,
  withDatum,
} from "./registry.js";
import { resolve } from "./resolve.js";
import { writeWkt } from "./write.js";

/** By their names in GeoTIFF 1.0. */
export type GeoKeys = Partial<Record<string, unknown>>;

const [PROJECTED, GEOGRAPHIC] = [1, 2];
const USER_DEFINED = 32767;

/** By the value of ProjCoordTransGeoKey. */
// prettier-ignore
const METHODS: Partial<Record<number, string>> = {
  1: "Transverse_Mercator", 3: "Hotine_Oblique_Mercator", 4: "Laborde_Oblique_Mercator", 7: "Mercator",
  8: "Lambert_Conformal_Conic", 9: "Lambert_Conformal_Conic", 10: "Lambert_Azimuthal_Equal_Area", 11: "Albers",
  12: "Azimuthal_Equidistant", 13: "Equidistant_Conic", 14: "Stereographic", 15: "Polar_Stereographic",
  16: "Oblique_Stereographic", 17: "Equirectangular", 18: "Cassini", 20: "Miller_Cylindrical", 21: "Orthographic",
  22: "Polyconic", 23: "Robinson", 24: "Sinusoidal", 26: "New_Zealand_Map_Grid",
  27: "Transverse_Mercator_South_Orientated", 28: "Cylindrical_Equal_Area", 9815: "Oblique_Mercator",
};

class Keys {
  readonly #keys: GeoKeys;

  constructor(keys: GeoKeys) {
    this.#keys = keys;
  }

  /** The first of these keys that is there. Writers disagree on which holds a parameter. */
  number(...names: string[]): number | undefined {
    return names.map((name) => this.#keys[`${name}GeoKey`]).find((value) => typeof value === "number");
  }

  code(name: string): number | undefined {
    const code = this.number(name);
    return code === 0 || code === USER_DEFINED ? undefined : code;
  }

  text(name: string): string {
    const value = this.#keys[`${name}GeoKey`];
    return typeof value === "object"
      ? Array.from(value as ArrayLike<number>).join()
      : typeof value === "string"
        ? value
        : "";
  }

  get metres(): number | undefined {
    const size = this.number("ProjLinearUnitSize");
    return unitOf(this.code("ProjLinearUnits")) ?? (size && size > 0 ? exactLength(size) : undefined);
  }

  get degrees(): number | undefined {
    const radians = this.number("GeogAngularUnitSize");
    return (
      unitOf(this.code("GeogAngularUnits")) ??
      (radians && radians > 0 ? (radians * 180) / Math.PI : undefined)
    );
  }
}

function datumIn(keys: Keys): Datum {
  const base = systemOf(keys.code("GeographicType") ?? 0)?.datum;
  const coded = base ?? datumOf(keys.code("GeogGeodeticDatum"));
  const towgs84 = keys.text("GeogTOWGS84");
  const [radius, polar, inverse] = ["GeogSemiMajorAxis", "GeogSemiMinorAxis", "GeogInvFlattening"].map(
    (name) => keys.number(name),
  );
  const spelt = radius
    ? inverse
      ? { radius, inverseFlattening: inverse }
      : ellipsoidOfAxes(radius, polar ?? radius)
    : undefined;
  const longitude = keys.number("GeogPrimeMeridianLong");
  // GDAL keeps the names of what has no code in the citation, and ESRI its own name for the geographic system.
  const name = /Datum = ([^|]*)/.exec(keys.text("GeogCitation"))?.[1] ?? "";
  const unlisted = keys.code("GeographicType") ?? keys.code("GeogGeodeticDatum");
  return {
    ...(coded ?? {
      name: unlisted ? codeOf(unlisted) : name,
      ellipsoid: spelt ?? ellipsoidOf(keys.code("GeogEllipsoid")),
    }),
    meridian:
      base?.meridian ??
      meridianOf(keys.code("GeogPrimeMeridian")) ??
      coded?.meridian ??
      (longitude ?? 0) * (keys.degrees ?? 1),
    shift: towgs84 ? { towgs84 } : undefined,
  };
}

function projectedIn(keys: Keys, datum: Datum): System | undefined {
  const [method, unit = 1] = [keys.code("ProjCoordTrans"), keys.metres];
  const system: System = { kind: "projected", datum, unit };
  const coded = conversionOf(keys.code("Projection"), datum.ellipsoid);
  if (coded) return { ...system, ...coded };
  if (method === undefined) return undefined;
  // The specification has angles in the geographic system's unit, but GDAL and libgeotiff write degrees.
  const parameters = {
    latitude: keys.number("ProjFalseOriginLat", "ProjNatOriginLat", "ProjCenterLat"),
    longitude: keys.number(
      "ProjStraightVertPoleLong",
      "ProjFalseOriginLong",
      "ProjNatOriginLong",
      "ProjCenterLong",
    ),
    easting: unit * (keys.number("ProjFalseOriginEasting", "ProjFalseEasting", "ProjCenterEasting") ?? 0),
    northing: unit * (keys.number("ProjFalseOriginNorthing", "ProjFalseNorthing", "ProjCenterNorthing") ?? 0),
    scale: keys.number("ProjScaleAtNatOrigin", "ProjScaleAtCenter"),
    parallel1: keys.number("ProjStdParallel1"),
    parallel2: keys.number("ProjStdParallel2"),
    azimuth: keys.number("ProjAzimuthAngle"),
    rotation: keys.number("ProjRectifiedGridAngle"),
  };
  return {
    ...system,
    ...projectionOf(METHODS[method] ?? `GeoTIFF's number ${method}`, parameters, datum.ellipsoid),
  };
}

function verticalIn(keys: Keys): Vertical | undefined {
  const [coded, unit] = [verticalOf(keys.code("VerticalCSType")), unitOf(keys.code("VerticalUnits"))];
  return unit ? { unit, isDepth: coded?.isDepth ?? false } : coded;
}

/** A system that is spelt out is called by its code if it has one, and otherwise by its WKT. */
function named(system: System): [string, System] {
  const id = identify(system);
  return [id === undefined ? writeWkt({ ...system, id, vertical: undefined }) : codeOf(id), system];
}

function horizontalIn(keys: Keys): [text: string, system: Partial<System>] {
  // ESRI's programs and GDAL put WKT here for what the keys cannot say.
  const [, wkt] =
    /ESRI PE String = (.*[\])])/s.exec(keys.text("PCSCitation") + keys.text("GTCitation")) ?? [];
  const model = keys.number("GTModelType");
  const isProjected =
    model === PROJECTED ||
    (model !== GEOGRAPHIC && Boolean(keys.number("ProjectedCSType", "ProjCoordTrans") ?? wkt));
  const isGeographic = !isProjected && (model === GEOGRAPHIC || keys.number("GeographicType") !== undefined);
  const [code, unit] = isGeographic
    ? [keys.code("GeographicType"), keys.degrees]
    : [keys.code("ProjectedCSType"), keys.metres];
  const stated: Partial<System> = isGeographic ? { kind: "geographic", unit: unit ?? 1 } : { unit };
  if (code !== undefined && !keys.text("GeogTOWGS84")) {
    const text = codeOf(idsOf(codeOf(code))?.[0] ?? code);
    const system = resolve(text);
    // A file may restate the unit of its code, and means it.
    const differs = system && !isGeographic && unit && Math.abs(unit / system.unit - 1) > 1e-8;
    return differs ? named({ ...system, unit }) : [text, system ?? stated];
  }
  const datum = datumIn(keys);
  const coded = code === undefined ? undefined : systemOf(code);
  const system =
    (wkt === undefined ? undefined : resolve(wkt)) ??
    (coded && { ...coded, unit: unit ?? coded.unit, datum: { ...coded.datum, shift: datum.shift } }) ??
    (isGeographic ? { kind: "geographic" as const, datum, unit: unit ?? 1 } : projectedIn(keys, datum));
  if (!system || (isGeographic && !datum.name && !datum.ellipsoid)) return ["", stated];
  const [text, whole] = named(withDatum(system));
  return [wkt !== undefined && !idsOf(text) ? wkt : text, whole];
}

/** A compound system is named by both its codes, or else by its WKT. */
function withVertical(text: string, vertical: Vertical | undefined): string {
  if (!vertical) return text;
  const [system, [id] = []] = [resolve(text), idsOf(text)];
  if (!system || system.vertical || id === vertical.id) return text;
  if (id !== undefined) return `${text}+${String(vertical.id)}`;
  // Only its own text describes a projection that is not known.
  return system.kind === "projected" && !system.projection ? text : writeWkt({ ...system, vertical });
}

/** @returns The text for `geo.crs`, which is empty if the keys name no system, and what is known of that system. */
export function readGeoKeys(given: GeoKeys): [text: string, system: Partial<System>] {
  const keys = new Keys(given);
  const [text, system] = horizontalIn(keys);
  const whole = { ...system, vertical: verticalIn(keys) ?? system.vertical };
  return [withVertical(text, verticalOf(keys.code("VerticalCSType"))), whole];
}
