/** A slider of metres, whose range follows the open terrain. */
import { MathUtils } from "three";
import type { Outline } from "../scene/terrain/terrain.js";
import { Signal } from "../ui/signal.js";
import { logSlider, type Span } from "../ui/controls.js";
import { length } from "../ui/format.js";
import type { ToolHost } from "./tool.js";

export function lengthSlider(
  { editing }: ToolHost,
  label: string,
  suit: (outline: Outline) => [least: number, first: number, most: number],
): { metres: Signal<number>; control: HTMLElement } {
  const [metres, span] = [new Signal(1), new Signal<Span>([1, 2])];
  editing.settled.watch((settled) => {
    if (!settled) return;
    const [least, first, most] = suit(settled.outline);
    span.value = [least, most];
    metres.value = MathUtils.clamp(settled.isNew ? Number(first.toPrecision(2)) : metres.value, least, most);
  });
  return { metres, control: logSlider(label, metres, span, length) };
}
