/** One soil: its properties, how they cross, and its formulas, with g = 9.81 m/s². */
import { SOIL_SETTINGS } from "../generated/lists.js";
import type { Results } from "../runtime/call.js";
import { finite, knownOptions, object, positive } from "../runtime/checks.js";
import { optionsOf } from "../runtime/values.js";
import { within } from "./checks.js";
import { call } from "./module.js";

/** A soil or a rock. */
export interface Soil {
  /** kg/m³, dry and in place. */
  density: number;
  /** The angle of internal friction, which is the angle of repose of its heap. */
  friction: number;
  /** Pa; 0 for dry sand and gravel. */
  cohesion: number;
  /** J to dig a cubic metre. */
  hardness: number;
  /** Its volume as heap, over its volume in place. */
  bulking: number;
  /** Pa that it carries without sinking. */
  bearing: number;
  /** Beyond the bearing, pressure grows as k·zⁿ with the sinkage z (Bekker). Without this the ground is rigid. */
  sinkage?: { k: number; n: number };
  /** Pa·s/m, against a sinking body. */
  damping?: number;
  /** The values when saturated. Moisture blends the dry ones into them. */
  wet?: { cohesion?: number; density?: number };
}

/** A soil as the core has it, with every default filled in. */
type SoilNumbers = Record<keyof typeof SOIL_SETTINGS, number>;
const NUMBERS = /* @__PURE__ */ optionsOf(SOIL_SETTINGS);

export function soilArgs(soil: Soil): number[] {
  const {
    density,
    friction,
    cohesion,
    hardness,
    bulking,
    bearing,
    sinkage,
    damping = 0,
    wet = {},
  } = object(soil, "The soil");
  knownOptions(object(wet, "wet"), ["cohesion", "density"]);
  const numbers: SoilNumbers = {
    density: finite(density, "density"),
    friction: finite(friction, "friction"),
    cohesion: finite(cohesion, "cohesion"),
    hardness: finite(hardness, "hardness"),
    bulking: finite(bulking, "bulking"),
    bearing: finite(bearing, "bearing"),
    stiffness: sinkage === undefined ? 0 : positive(object(sinkage, "sinkage").k, "sinkage.k"),
    exponent: sinkage === undefined ? 1 : finite(sinkage.n, "sinkage.n"),
    damping: finite(damping, "damping"),
    wetCohesion: finite(wet.cohesion ?? cohesion, "wet.cohesion"),
    wetDensity: finite(wet.density ?? density, "wet.density"),
  };
  return NUMBERS.map((name) => numbers[name]);
}

/** A property that has its default is left out. */
export function readSoil(results: Results): Soil {
  const numbers = Object.fromEntries(NUMBERS.map((name) => [name, results.number()])) as SoilNumbers;
  const { stiffness: k, exponent: n, damping, wetCohesion, wetDensity, ...dry } = numbers;
  const { density, cohesion } = dry;
  const wet = {
    ...(wetCohesion !== cohesion && { cohesion: wetCohesion }),
    ...(wetDensity !== density && { density: wetDensity }),
  };
  return {
    ...dry,
    ...(k > 0 && { sinkage: { k, n } }),
    ...(damping > 0 && { damping }),
    ...(Object.keys(wet).length > 0 && { wet }),
  };
}

/** Checks the soil, and works out all of its formulas. */
export function evaluate(
  soil: Soil,
  {
    moisture = 0,
    degrees = 90,
    pressure = 0,
  }: Partial<Record<"moisture" | "degrees" | "pressure", unknown>> = {},
): Record<"cohesion" | "density" | "height" | "sinkage", number> {
  const results = call("soil_formulas", [
    ...soilArgs(soil),
    within(moisture, "moisture", 0, 1),
    within(degrees, "betaDeg", 0, 90),
    finite(pressure, "pressure"),
  ]);
  const [cohesion, density, height] = results.vector();
  return { cohesion, density, height, sinkage: results.number() };
}

/** Cohesion and density at a moisture from 0 (dry) to 1 (saturated). */
export function effective(s: Soil, moisture: number): { cohesion: number; density: number } {
  const { cohesion, density } = evaluate(s, { moisture: finite(moisture, "moisture") });
  return { cohesion, density };
}

/** The height to which a vertical cut stands: (4c/γ)·tan(45° + φ/2). */
export function criticalHeight(s: Soil, moisture = 0): number {
  return evaluate(s, { moisture }).height;
}

/** The height to which a face at β degrees stands: (4c/γ)·sinβ·cosφ / (1 − cos(β − φ)). Infinity up to φ. */
export function culmannHeight(s: Soil, betaDeg: number, moisture = 0): number {
  return evaluate(s, { moisture, degrees: finite(betaDeg, "betaDeg") }).height;
}

/** How far a pressure in Pa sinks: ((p − bearing)/k)^(1/n), or 0 up to the bearing and in a soil without `sinkage`. */
export function sinkageDepth(s: Soil, pressure: number): number {
  return evaluate(s, { pressure: finite(pressure, "pressure") }).sinkage;
}
