/** Checks the ranges of the numbers that `terrane/soil` is given. */
import { finite, refuse } from "../runtime/checks.js";

/** A number that may be Infinity, for "without limit". */
export function amount(value: unknown, name: string): number {
  return value === Infinity ? value : finite(value, name);
}

export function within(value: unknown, name: string, low: number, high: number): number {
  const number = finite(value, name);
  return number >= low && number <= high ? number : refuse(value, name, `from ${low} to ${high}`);
}
