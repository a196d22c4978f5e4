/** What the editor's tools have in common: the ring, the sliders and the stroke. */
import { MathUtils } from "three";
import type { Outline } from "../scene/terrain/terrain.js";
import { Signal, watchAll } from "../ui/signal.js";
import { choices, logSlider, slider } from "../ui/controls.js";
import { element, type Child } from "../ui/dom.js";
import { length, percent } from "../ui/format.js";
import { brushStroke, type Work } from "./brush-stroke.js";
import { maskControls } from "./masks.js";
import { RULE_LABELS } from "./rules.js";
import type { Tool, ToolHost } from "./tool.js";
import { coverButton } from "./whole.js";

const WEAKEST = 0.01;
const STRENGTH_STEP = 0.05;

/** How a tool is used. */
export interface Use {
  outline: Outline;
  /** From 0 to 1. */
  strength: number;
  radius: number;
  inverted: boolean;
}

export interface BrushSpec extends Pick<
  Tool,
  "name" | "group" | "key" | "icon" | "hint" | "labels" | "enter" | "leave"
> {
  /** The first values of their sliders. A tool that has no degrees has neither. */
  strength?: number;
  falloff?: number;
  /** The names of the tool and of its opposite, for those who have no Ctrl key. */
  ways?: readonly [string, string];
  /** Whether it goes on working under a pointer at rest. */
  flows?: boolean;
  /** Controls before the brush's own, and after them. */
  above?: Child[];
  below?: Child[];
  /** A button that paints or plants everywhere: its label for each of `ways`, and any strength in place of the slider's. */
  whole?: { labels: readonly string[]; strength?: number };
  /** The label of a button that uses the tool, and never its opposite, through an image; and controls that go with that. */
  mask?: { label: string; more?: Child[] };
  use(use: Use): Work;
}

export const SCULPT = "Sculpt";

/** Metres that one dab adds. A hill has the same shape at any size, until its radius dwarfs the terrain's heights. */
export function dabHeight({ strength, radius, outline }: Use): number {
  return 0.05 * strength * Math.min(radius, outline.height);
}

export function brushTool(host: ToolHost, spec: BrushSpec): Tool & Required<Pick<Tool, "ring" | "adjust">> {
  const { brushSize, editing, redraw } = host;
  const [strength, falloff] = [new Signal(spec.strength ?? 1), new Signal(spec.falloff ?? 0)];
  const ways = (spec.ways ?? []).map((name) => ({ name }));
  const way = new Signal(ways[0] ?? { name: "" });
  watchAll([brushSize.radius, falloff], redraw);
  const use = (changes: Partial<Use>): Work =>
    spec.use({
      outline: editing.outline as Outline,
      strength: strength.value,
      radius: brushSize.radius.value,
      inverted: way.value === ways[1],
      ...changes,
    });
  const { whole, mask } = spec;
  const everywhere =
    whole && coverButton(host, "", () => use({ strength: whole.strength ?? strength.value }));
  way.watch((chosen) => everywhere?.replaceChildren(whole?.labels[Number(chosen === ways[1])] ?? ""));
  const options = element(
    "div",
    {},
    spec.ways && choices("Action", way, ways),
    ...(spec.above ?? []),
    logSlider("Radius", brushSize.radius, brushSize.span, length),
    spec.strength !== undefined && slider("Strength", strength, [WEAKEST, 1, 0.01], percent),
    spec.falloff !== undefined && slider("Softness", falloff, [0, 1, 0.01], percent),
    ...(spec.below ?? []),
    everywhere,
    mask && maskControls(host, mask.label, () => use({ strength: 1, inverted: false }), ...(mask.more ?? [])),
  );
  return {
    ...spec,
    labels: { radius: "Radius", strength: "Strength", falloff: "Softness", ...RULE_LABELS, ...spec.labels },
    options,
    ring: () => ({ radius: brushSize.radius.value, falloff: falloff.value }),
    adjust(dial, steps) {
      if (dial === "radius") brushSize.adjust(steps);
      if (dial === "strength" && spec.strength !== undefined)
        strength.value = MathUtils.clamp(strength.value + steps * STRENGTH_STEP, WEAKEST, 1);
    },
    press(at) {
      const smooths = at.shifted && spec.group === SCULPT;
      const { tool, ...rest }: Work = smooths
        ? { tool: { tool: "smooth", strength: strength.value } }
        : use({ inverted: at.inverted !== (way.value === ways[1]) });
      const work = { ...rest, tool: { ...tool, falloff: falloff.value } };
      return brushStroke(host, smooths ? "Smooth" : spec.name, work, at, smooths || spec.flows);
    },
  };
}
