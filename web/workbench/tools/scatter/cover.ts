/** Ground cover, such as grass. It grows by rules wherever the camera is, so it has no brush: painting the ground moves it. */
import type { CoverRules } from "terrane";
import { groundMaterialOf, type GroundMaterialName, type PlantName } from "terrane/presets";
import { button, logSlider, slider, type Span } from "../../ui/controls.js";
import { element } from "../../ui/dom.js";
import { checkFields } from "../../ui/fields.js";
import { percent, plain } from "../../ui/format.js";
import { Signal } from "../../ui/signal.js";
import { RULE_LABELS, Rules } from "../rules.js";
import type { ToolMaker } from "../tool.js";
import { Prototypes, SCALES, type Prototype } from "./prototypes.js";

/** The materials on which each begins, if the terrain has any of them. */
const HABITATS: Partial<Record<PlantName, GroundMaterialName[]>> = {
  grass: ["grass"],
  "dry-grass": ["dry-grass"],
  flowers: ["grass"],
  fern: ["forest-floor", "needles", "moss"],
  stones: ["dirt", "scree", "gravel", "needles"],
};
const DENSITIES: Span = [0.01, 40];
const GREATEST_SCALE = 255 / 32;

const scalesOf = ({ scale = [0.8, 1.2] }: CoverRules): readonly [number, number] =>
  typeof scale === "number" ? [scale, scale] : scale;

export const cover: ToolMaker = (host) => {
  const [prototypes, rules] = [new Prototypes(host, "Cover"), new Rules(host)];
  const [density, size, clumps] = [new Signal(1), new Signal(1), new Signal(0)];
  const { chosen } = prototypes.gallery;

  /** Those of its layer, or those with which it would begin. */
  const rulesOf = (prototype: Prototype): CoverRules => {
    const { gap, slopeMax, plant } = prototype;
    const own = prototype.look().cover ?? {
      density: Number((1 / gap ** 2).toPrecision(2)),
      where: { slopeMax },
    };
    if (prototypes.layerOf(prototype)) return own;
    const habitat: (string | undefined)[] = (plant && HABITATS[plant]) ?? [];
    const on = host.terrain?.layers.filter((layer) =>
      habitat.includes(groundMaterialOf(layer) ?? layer.name),
    );
    return { ...own, where: { ...own.where, on: on?.map(({ name }) => name) } };
  };
  const stated = (prototype: Prototype): CoverRules => {
    const old = rulesOf(prototype);
    const [least, greatest] = scalesOf(old);
    const sized = (scale: number): number =>
      Math.min((scale * size.value) / ((least + greatest) / 2 || 1), GREATEST_SCALE);
    return {
      ...old,
      density: density.value,
      scale: [sized(least), sized(greatest)],
      clumping: clumps.value,
      where: rules.where,
    };
  };
  const change = (label: string, removes = false): void => {
    const prototype = chosen.value as Prototype;
    const fields = { cover: stated(prototype) };
    host.change(label, (editor) => {
      if (!removes) checkFields(settings);
      if (removes) editor.removeLayer(prototype.name);
      else if (prototypes.layerOf(prototype)) editor.updateLayer(prototype.name, fields);
      else prototypes.bring(editor, prototype, fields);
    });
  };

  const settings = element(
    "div",
    { className: "stack" },
    logSlider(
      "Density",
      density,
      new Signal(DENSITIES),
      (value) => `${plain(Number(value.toPrecision(2)))}/m²`,
    ),
    logSlider("Size", size, new Signal<Span>(SCALES), percent),
    slider("Clumps", clumps, [0, 1, 0.05], percent),
    rules.element,
  );
  settings.onchange = () => {
    if (!remove.hidden) change("Change the cover");
  };
  const grow = button("Grow this cover", () => {
    change("Grow this cover");
  });
  const remove = button("Remove this cover", () => {
    change("Remove this cover", true);
  });
  chosen.watch((prototype) => {
    if (!prototype) return;
    const own = rulesOf(prototype);
    const [least, greatest] = scalesOf(own);
    [density.value, size.value, clumps.value] = [own.density, (least + greatest) / 2, own.clumping ?? 0];
    rules.where = own.where ?? {};
    remove.hidden = !(grow.hidden = prototypes.layerOf(prototype) !== undefined);
  });

  return {
    name: "Cover",
    group: "Objects",
    key: "X",
    icon: "M3 21h18M12 21c0-7 1-12 4-17M12 21c0-6-2-10-5-13M7 21c0-3-1-6-4-8M17 21c0-3 1-7 4-9",
    hint: "Grass, flowers and stones grow by rules, and show from near by. To keep them off a place, paint a layer there that they avoid.",
    labels: { density: "Density", scale: "Size", ...RULE_LABELS },
    options: element("div", {}, prototypes.element, settings, grow, remove),
    enter() {
      prototypes.list();
      host.display.goOutdoors();
    },
  };
};
