/** The rules of ground cover, which a file keeps as JSON. */
import { TRN_WETNESSES } from "../generated/lists.js";
import { choice, finite, list, numbers, record, refuse } from "../runtime/checks.js";
import type { EditRules } from "./rules.js";

/** How a layer of ground cover grows. Its instances are made round the viewer, and are never stored. */
export interface CoverRules {
  /** Instances a square metre, up to 1,024. */
  density: number;
  /** Where it grows. A name that the terrain lacks matches nothing. */
  where?: EditRules;
  /** A number or a name. Default: 0. */
  seed?: number | string;
  /** One scale, or the least and the greatest, up to 7.97. Default: `[0.8, 1.2]`. */
  scale?: number | readonly [least: number, greatest: number];
  /** Linear multipliers from 0 to 2. Default: `[1, 1, 1]`. */
  color?: readonly [red: number, green: number, blue: number];
  /** 0 to 1: the share by which an instance may be lighter or darker. Default: 0.1. */
  variation?: number;
  /** From 0, upright, to 1, along the ground's normal. Default: 0. */
  align?: number;
  /** Metres above the ground; negative sinks them. Default: 0. */
  offset?: number;
  /** From 0, an even cover, to 1, clumps with bare ground between them. Default: 0. */
  clumping?: number;
  /** Metres across a clump, from 0.5 to 1,000. Default: 6. */
  clumpSize?: number;
}

/** Gives a copy of a sound value. */
type Check = (value: unknown, name: string) => unknown;

const within =
  (least: number, greatest: number) =>
  (value: unknown, name: string): number =>
    finite(value, name) >= least && (value as number) <= greatest
      ? (value as number)
      : refuse(value, name, `from ${least} to ${greatest}`);

const names: Check = (value, name) =>
  list(value as unknown[], name).map((each, i) =>
    typeof each === "string" || (Number.isInteger(each) && (each as number) >= 0)
      ? each
      : refuse(each, `${name}[${i}]`, "an index or a name"),
  );

function spread(value: unknown, name: string): unknown {
  const check = within(0, 7.97);
  if (typeof value !== "object") return check(value, name);
  const [least = 0, greatest = 0] = numbers(value, name, 2).map((each) => check(each, name));
  return least <= greatest ? [least, greatest] : refuse(value, name, "the least and then the greatest");
}

/** Its keys come in the order of the checks, so equal rules make equal JSON. */
function checked(value: unknown, name: string, checks: Record<string, Check>): object {
  const given = record(value as Record<string, unknown>, name, Object.keys(checks));
  const stated = Object.entries(checks).filter(([key]) => given[key] != null);
  return Object.fromEntries(stated.map(([key, check]) => [key, check(given[key], `${name}.${key}`)]));
}

function where(value: unknown, name: string): EditRules {
  const rules: EditRules = checked(value, name, {
    heightMin: finite,
    heightMax: finite,
    slopeMin: within(0, 1),
    slopeMax: within(0, 1),
    biomes: names,
    ground: (each, at) => TRN_WETNESSES[choice(each, at, TRN_WETNESSES)],
    on: names,
    notOn: names,
  } satisfies Record<keyof EditRules, Check>);
  for (const kind of ["height", "slope"] as const) {
    const [least = -Infinity, greatest = Infinity] = [rules[`${kind}Min`], rules[`${kind}Max`]];
    if (least > greatest) refuse(least, `${name}.${kind}Min`, `at most ${kind}Max`);
  }
  return rules;
}

/** A copy of sound rules, with only what they state. */
export function checkCover(value: CoverRules, name: string): CoverRules {
  const rules = checked(value, name, {
    density: within(0, 1024),
    where,
    seed: (each, at) => (typeof each === "string" ? each : finite(each, at)),
    scale: spread,
    color: (each, at) => numbers(each, at, 3).map((channel) => within(0, 2)(channel, at)),
    variation: within(0, 1),
    align: within(0, 1),
    offset: within(-1e13, 1e13),
    clumping: within(0, 1),
    clumpSize: within(0.5, 1000),
  } satisfies Record<keyof CoverRules, Check>) as CoverRules;
  return rules.density > 0 ? rules : refuse(rules.density, `${name}.density`, "a number above 0");
}
