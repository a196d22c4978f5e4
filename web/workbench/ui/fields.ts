/**
 * Fields for numbers. What one shows is what the next action uses: its signal follows every key, and is NaN while the text
 * is no number. An action calls `checkFields` first, so a value that will not do is refused in the words of its field.
 */
import { field } from "./controls.js";
import { element } from "./dom.js";
import { plain } from "./format.js";
import type { Signal } from "./signal.js";

export interface Limits {
  above?: number;
  least?: number;
  most?: number;
  whole?: boolean;
}

/** A function gives limits that follow the terrain, or another field. */
type Limiting = Limits | (() => Limits);

/** Metres. From a millimetre to well beyond the Earth. */
export const LENGTH: Limits = { least: 0.001, most: 1e9 };
export const HEIGHT: Limits = { least: -1e9, most: 1e9 };

/** For each field's input, what is wrong with its text. */
const faults = new WeakMap<Element, () => string | undefined>();

function unmet(
  value: number,
  { above = -Infinity, least = -Infinity, most = Infinity, whole }: Limits,
): string | false {
  if (whole && !Number.isInteger(value)) return "a whole number";
  if (value <= above) return `above ${plain(above)}`;
  if (value < least) return `at least ${plain(least)}`;
  return value > most && `at most ${plain(most)}`;
}

function numberInput(
  label: string,
  signal: Signal<number> | Signal<number | undefined>,
  limits: Limiting,
  placeholder = "",
): HTMLLabelElement {
  const input = element("input", { type: "number", step: "any", placeholder });
  const isLeftOut = (): boolean => placeholder !== "" && input.value === "" && !input.validity.badInput;
  const fault = (): string | undefined => {
    if (isLeftOut()) return undefined;
    if (input.value === "") return `"${label}" must be a number.`;
    const expected = unmet(input.valueAsNumber, typeof limits === "function" ? limits() : limits);
    return expected ? `"${label}" must be ${expected}, but is ${input.value}.` : undefined;
  };
  faults.set(input, fault);
  input.oninput = () => {
    (signal as Signal<number | undefined>).value = isLeftOut() ? undefined : input.valueAsNumber;
    input.ariaInvalid = String(fault() !== undefined);
  };
  signal.watch((value) => {
    // Half-typed text such as "1.0" or "-" is left as it is.
    if (Object.is(input.valueAsNumber, value)) return;
    input.value = value === undefined ? "" : String(Number(value.toPrecision(7)));
    input.ariaInvalid = null;
  });
  return field(label, input);
}

export function numberField(label: string, signal: Signal<number>, limits: Limiting): HTMLLabelElement {
  return numberInput(label, signal, limits);
}

/** @param placeholder What an empty field, which is undefined, stands for. */
export function optionalNumber(
  label: string,
  signal: Signal<number | undefined>,
  placeholder: string,
  limits: Limiting = HEIGHT,
): HTMLLabelElement {
  return numberInput(label, signal, limits, placeholder);
}

/** Throws for the first field within an element whose text will not do. A field that is folded away still counts. */
export function checkFields(within: Element): void {
  for (const input of within.querySelectorAll("input:not([hidden] *)")) {
    const fault = faults.get(input)?.();
    if (fault) throw new Error(fault);
  }
}

/** Has a field that is itself an edit, such as the sea's, make it now. A press on the view comes before its `change`. */
export function leaveField(): void {
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
}
