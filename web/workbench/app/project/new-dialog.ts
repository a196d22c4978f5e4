/** Makes a terrain from one of the landscapes, with a map of what it will be. */
import { LANDSCAPE_NAMES, landscapeOf } from "terrane/presets";
import { isPlanted, SHAPE_LABELS, type Recipe } from "../../files/recipe.js";
import { wording } from "../../files/wording.js";
import { Signal, watchAll } from "../../ui/signal.js";
import { button, checkbox, choices, field, form, select, slider } from "../../ui/controls.js";
import { dialog } from "../../ui/dialog.js";
import { element } from "../../ui/dom.js";
import { checkFields, LENGTH, numberField } from "../../ui/fields.js";
import { count, length, percent } from "../../ui/format.js";
import type { Workbench } from "../workbench.js";
import { drawMap } from "./preview.js";

const RESOLUTIONS = [129, 257, 513, 1025, 2049, 4097, 8193, 16385, 32769];
/** More samples along a side make a world. */
const LARGEST_GRID = 4097;
const KINDS = [
  [false, "One grid"],
  [true, "A world"],
] as const;
const PRESETS = LANDSCAPE_NAMES.map((landscape) => ({ landscape, name: landscapeOf(landscape).title }));

const randomSeed = (): string => String(Math.ceil(Math.random() * 9999));

function newDialog({ opener }: Workbench): HTMLDialogElement {
  const preset = new Signal(PRESETS[0] as (typeof PRESETS)[number]);
  const seed = element("input", { type: "text", value: randomSeed(), required: true, spellcheck: false });
  const number = (): Signal<number> => new Signal(0);
  const shape = {
    resolution: number(),
    size: number(),
    height: number(),
    roughness: number(),
    ridges: number(),
    erosion: number(),
  };
  /** A share of the size, so that a larger terrain is the same landscape. */
  const features = number();
  const [world, plants] = [new Signal(false), new Signal(true)];
  const recipe = (): Recipe => ({
    landscape: preset.value.landscape,
    seed: seed.value,
    world: world.value,
    plants: plants.value,
    changes: {
      ...Object.fromEntries(Object.entries(shape).map(([name, { value }]) => [name, value])),
      featureSize: Number((features.value * shape.size.value).toPrecision(9)),
    },
  });

  const map = element("canvas", { role: "img", ariaLabel: "Map of the new terrain" });
  const caption = element("p", { role: "status" });
  const create = element("button", { className: "primary" }, "Create");
  let request = 0;
  const preview = (): void => {
    request ||= requestAnimationFrame(() => {
      request = 0;
      try {
        checkFields(grid);
        drawMap(map, recipe());
        caption.textContent = `Samples are ${length(shape.size.value / (shape.resolution.value - 1))} apart.${world.value ? " A world streams in tiles, and can grow." : ""}`;
        create.disabled = false;
      } catch (error) {
        caption.textContent = wording(error, SHAPE_LABELS);
        create.disabled = true;
      }
      caption.className = create.disabled ? "error" : "";
    });
  };
  const another = button("Another", () => {
    seed.value = randomSeed();
    preview();
  });
  seed.oninput = preview;

  const relief = element(
    "fieldset",
    {},
    element("div", { className: "seed" }, field("Seed", seed), another),
    slider(SHAPE_LABELS.featureSize, features, [0.05, 1.2, 0.01], percent),
    slider(SHAPE_LABELS.roughness, shape.roughness, [0, 1, 0.01], percent),
    slider(SHAPE_LABELS.ridges, shape.ridges, [0, 1, 0.01], percent),
    slider(SHAPE_LABELS.erosion, shape.erosion, [0, 1, 0.01], percent),
  );
  const gridFields = {
    resolution: select(
      SHAPE_LABELS.resolution,
      shape.resolution,
      RESOLUTIONS.map((side) => [side, `${count(side)} × ${count(side)}`]),
    ),
    size: numberField(SHAPE_LABELS.size, shape.size, LENGTH),
    height: numberField(SHAPE_LABELS.height, shape.height, LENGTH),
  };
  const planting = checkbox("Plants", plants);
  const grid = element(
    "fieldset",
    {},
    select<boolean>("Kind", world, KINDS),
    ...Object.values(gridFields),
    planting,
  );
  shape.resolution.watch((side) => {
    if (side > LARGEST_GRID) world.value = true;
  });
  world.watch((kind) => {
    if (!kind) shape.resolution.value = Math.min(shape.resolution.value, LARGEST_GRID);
  });
  /** What the user has chosen of the grid stays when the landscape changes, until the dialog is closed. */
  const chosen = new Set<string>();
  for (const [name, control] of Object.entries({ ...gridFields, planting }))
    control.oninput = () => chosen.add(name);
  preset.watch(({ landscape }) => {
    const { shape: own, flat = false } = landscapeOf(landscape);
    for (const [name, signal] of Object.entries(shape))
      if (!chosen.has(name)) signal.value = own[name as keyof typeof shape];
    if (!chosen.has("planting")) plants.value = isPlanted(landscape);
    features.value = own.featureSize / own.size;
    relief.disabled = flat;
  });
  watchAll([preset, world, features, ...Object.values(shape)], preview);

  const submit = (): void => {
    made.close();
    void opener.generate(recipe());
  };
  const sides = element(
    "div",
    { className: "sides" },
    element("figure", {}, map, caption),
    element("div", {}, relief, grid),
  );
  const made = dialog(
    "new",
    "New terrain",
    form(submit, choices("Landscape", preset, PRESETS), sides, create),
  );
  made.onclose = () => {
    chosen.clear();
  };
  return made;
}

export function newButton(workbench: Workbench): HTMLElement {
  let made: HTMLDialogElement | undefined;
  return button("New", () => {
    (made ??= newDialog(workbench)).showModal();
  });
}
