/** Hands the flags of `generate` to a generator. */
import { TerraneError } from "terrane";
import { UsageError, type Arguments, type Flag } from "./command.js";

/** Those that are given, under their names in camelCase. A flag's placeholder tells its type. */
export function optionsFrom(args: Arguments, flags: Record<string, Flag>): Record<string, unknown> {
  const read = (name: string, { value }: Flag): unknown => {
    if (value === undefined) return true;
    return value === "S" ? args.text(name) : value.includes("XxZ") ? args.pair(name) : args.number(name);
  };
  const given = Object.entries(flags).filter(([name]) => args.has(name));
  return Object.fromEntries(
    given.map(([name, flag]) => [
      name.replace(/-(.)/, (_, letter: string) => letter.toUpperCase()),
      read(name, flag),
    ]),
  );
}

/** A generator has no input but the call, so whatever it refuses is a wrong call. */
export function asUsage<T>(generate: () => T): T {
  try {
    return generate();
  } catch (error) {
    throw error instanceof TerraneError && error.code !== "out_of_memory"
      ? new UsageError(error.message)
      : error;
  }
}
