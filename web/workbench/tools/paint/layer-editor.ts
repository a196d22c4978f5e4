/** Adds a layer to the surface, and edits one: its name, material, size and automatic band. */
import { GROUND_MATERIALS, groundMaterialOf } from "terrane/presets";
import { layerColor } from "../../scene/views/layer-color.js";
import { layers as layersView } from "../../scene/views/layers.js";
import type { TerrainEditor } from "../../scene/terrain/terrain.js";
import { button, checkbox, colorField, field, fold } from "../../ui/controls.js";
import { element } from "../../ui/dom.js";
import { checkFields, LENGTH, optionalNumber } from "../../ui/fields.js";
import { Signal, type ReadonlySignal } from "../../ui/signal.js";
import { Band } from "../rules.js";
import type { ToolHost } from "../tool.js";
import { coverOf } from "./cover.js";
import { chooseMaterial, type Layer } from "./materials.js";
import { readTextures } from "./texture-files.js";

const MOST_LAYERS = 256;
/** Metres that a repeat of the user's own textures spans at first. */
const FIRST_SIZE = 2;

/** The terrain's own, or those that it gets with its first stroke. */
export const layersOf = ({ terrain }: ToolHost): Layer[] => (terrain ? coverOf(terrain) : []);

function setLayers({ editing }: ToolHost, editor: TerrainEditor, layers: Layer[]): void {
  editor.set({ surface: { ...editing.outline?.surface, layers } });
}

/** Ground cover names the layers that it grows on. */
function followName({ editing }: ToolHost, editor: TerrainEditor, from: string, to: string): void {
  for (const [index, { cover }] of (editing.outline?.layers ?? []).entries()) {
    const { on, notOn } = cover?.where ?? {};
    if (!cover || ![on, notOn].flat().includes(from)) continue;
    const [own, others] = [on, notOn].map((names) => names?.map((name) => (name === from ? to : name)));
    editor.updateLayer(index, { cover: { ...cover, where: { ...cover.where, on: own, notOn: others } } });
  }
}

/** Asks for a material, and makes one step with it. */
function withMaterial(
  host: ToolHost,
  label: string,
  notes: HTMLElement,
  change: (material: Layer) => Layer[],
  then?: () => void,
): void {
  chooseMaterial(label, (choice) => {
    host.tasks.queue(label, async () => {
      const terrain = host.terrain;
      const { leftOut, ...material } = Array.isArray(choice)
        ? await readTextures(choice)
        : { ...choice, leftOut: [] };
      if (terrain !== host.terrain) return;
      notes.textContent = leftOut.length > 0 ? `Not used: ${leftOut.join(", ")}.` : "";
      host.editing.step(label, (editor) => {
        setLayers(host, editor, change(material));
      });
      host.display.view.value = layersView;
      then?.();
    });
  });
}

/** @param choose Is given the new layer's name. */
export function addLayerControls(host: ToolHost, choose: (name: string) => void): HTMLElement[] {
  const notes = element("p", { className: "hint", role: "status" });
  let name = "";
  const added = (material: Layer): Layer[] => {
    const layers = layersOf(host);
    if (layers.length >= MOST_LAYERS)
      throw new Error(`A terrain can have ${MOST_LAYERS} layers, and this has them all.`);
    name = material.name;
    for (let n = 2; layers.some((layer) => layer.name === name); n++) name = `${material.name} ${n}`;
    return [...layers, { size: FIRST_SIZE, ...material, name, paintOnly: true }];
  };
  const add = button("Add a layer…", () => {
    withMaterial(host, "Add a layer", notes, added, () => {
      choose(name);
    });
  });
  host.opened.watch(() => (notes.textContent = ""));
  return [add, notes];
}

function describe(layer: Layer): string {
  const name = groundMaterialOf(layer);
  if (layer.textures) return `It has textures of its own: ${Object.keys(layer.textures).join(", ")}.`;
  return name
    ? `Its material is the built-in ${GROUND_MATERIALS[name].title.toLowerCase()}.`
    : "It has only a colour.";
}

export function layerEditor(
  host: ToolHost,
  chosen: ReadonlySignal<{ index: number; layer: Layer } | undefined>,
): HTMLElement {
  const [name, color, band] = [element("input", { type: "text" }), new Signal("#000000"), new Band()];
  const [size, isPaint] = [new Signal<number | undefined>(undefined), new Signal(false)];
  const [about, notes] = [
    element("p", { className: "hint" }),
    element("p", { className: "hint", role: "status" }),
  ];
  const edited = (index: number | undefined, change: (layer: Layer) => Partial<Layer>): Layer[] =>
    layersOf(host).map((layer, i) => (i === index ? { ...layer, ...change(layer) } : layer));

  // Files go on top of those that it has, so that a normal map can follow its colour.
  const redress = button("Change its material…", () => {
    const index = chosen.value?.index;
    withMaterial(host, "Change the material", notes, ({ textures, materialRef, color, size }) =>
      edited(index, (layer) => ({
        materialRef,
        textures: textures && { ...layer.textures, ...textures },
        color: color ?? layer.color,
        size: size ?? layer.size ?? FIRST_SIZE,
      })),
    );
  });
  const bands = element(
    "div",
    { className: "stack" },
    element("p", { className: "hint" }, "Where nothing is painted, it covers this ground:"),
    ...band.controls,
  );
  const [tint, paintOnly] = [colorField("Colour", color), checkbox("Paint only", isPaint)];
  const made = fold(
    "Edit this layer",
    field("Name", name),
    about,
    redress,
    notes,
    tint,
    optionalNumber("Repeat, m", size, "by its tiling", LENGTH),
    paintOnly,
    bands,
  );
  isPaint.watch((value) => (bands.hidden = value));
  chosen.watch((choice) => {
    if (!choice) return;
    const { layer } = choice;
    [name.value, color.value, band.limits] = [layer.name, layerColor(layer), layer.auto ?? {}];
    [size.value, isPaint.value, about.textContent] = [layer.size, layer.paintOnly ?? false, describe(layer)];
    tint.hidden = layer.textures?.color !== undefined;
  });
  made.onchange = ({ target }) => {
    const [{ limits }, { index, layer: old } = {}] = [band, chosen.value];
    const auto = !isPaint.value && Object.keys(limits).length > 0 ? limits : undefined;
    // Without a band it would cover all the ground at once, so that waits for one.
    const awaitsBand = old?.paintOnly === true && !isPaint.value && !auto;
    if (awaitsBand && paintOnly.contains(target as Node)) return;
    const fields = {
      name: name.value.trim(),
      color: color.value,
      size: size.value,
      paintOnly: isPaint.value || awaitsBand || undefined,
      auto,
    };
    const layers = edited(index, () => fields);
    host.change("Edit this layer", (editor) => {
      checkFields(made);
      if (!fields.name) throw new Error('"Name" must not be empty.');
      setLayers(host, editor, layers);
      if (old && !layers.some((layer) => layer.name === old.name))
        followName(host, editor, old.name, fields.name);
    });
  };
  return made;
}
