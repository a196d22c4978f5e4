/** Paints the surface's layers, and edits their colours and automatic bands. */
import type { Surface } from "terrane";
import { Signal } from "../../ui/signal.js";
import { colorField, field, fold } from "../../ui/controls.js";
import { element } from "../../ui/dom.js";
import { checkFields } from "../../ui/fields.js";
import { Gallery, swatch, type Exhibit } from "../../ui/gallery.js";
import { layerColor } from "../../scene/views/layer-color.js";
import { layers as layersView } from "../../scene/views/layers.js";
import { brushTool } from "../brush.js";
import { splatControls } from "../masks.js";
import { Band, Rules } from "../rules.js";
import type { ToolHost, ToolMaker } from "../tool.js";
import { coverOf } from "./cover.js";

type Layer = Surface["layers"][number];
type LayerChoice = Exhibit & { index: number; layer: Layer };

/** The number of surface layers that have weights, and so can be painted. */
const PAINTABLE = 4;

/** The terrain's own, or those that it gets with its first stroke. */
const layersOf = ({ terrain }: ToolHost): Surface["layers"] => (terrain ? coverOf(terrain) : []);

function layerEditor(host: ToolHost, chosen: Signal<LayerChoice | undefined>): HTMLElement {
  const [name, color, band] = [element("input", { type: "text" }), new Signal("#000000"), new Band()];
  const about = element("p", { className: "hint" }, "Where nothing is painted, it covers this ground:");
  const made = fold(
    "Edit this layer",
    field("Name", name),
    colorField("Colour", color),
    about,
    ...band.controls,
  );
  chosen.watch((choice) => {
    if (!choice) return;
    [name.value, color.value, band.limits] = [choice.name, layerColor(choice.layer), choice.layer.auto ?? {}];
  });
  made.onchange = () => {
    const { limits } = band;
    const fields = {
      name: name.value.trim(),
      color: color.value,
      auto: Object.keys(limits).length > 0 ? limits : undefined,
    };
    const layers = layersOf(host).map((layer, index) =>
      index === chosen.value?.index ? { ...layer, ...fields } : layer,
    );
    host.change("Edit this layer", (editor) => {
      checkFields(made);
      if (!fields.name) throw new Error('"Name" must not be empty.');
      editor.set({ surface: { ...host.editing.outline?.surface, layers } });
    });
  };
  return made;
}

export const layers: ToolMaker = (host) => {
  const [gallery, rules] = [new Gallery<LayerChoice>("Layer"), new Rules(host)];
  const isChosen = (): boolean => host.toolbox.chosen.value === tool;
  const list = (): void => {
    const paintable = layersOf(host).slice(0, PAINTABLE);
    gallery.show(
      paintable.map((layer, index) => ({
        name: layer.name,
        picture: swatch(layerColor(layer)),
        index,
        layer,
      })),
    );
  };
  const splats = splatControls(
    host,
    (asset) => ({ ...asset, surface: { layers: layersOf(host) } }),
    () => (host.display.view.value = layersView),
  );
  const tool = brushTool(host, {
    name: "Layers",
    group: "Paint",
    key: "C",
    icon: "m12 3 9 5-9 5-9-5zM3 12l9 5 9-5M3 16l9 5 9-5",
    hint: "Paints what covers the ground. Unpainted, it is covered by height and slope.",
    ways: ["Paint", "Unpaint"],
    strength: 0.6,
    falloff: 0.6,
    flows: true,
    labels: { surface: { phrase: "The layer" } },
    above: [gallery.element],
    below: [rules.element, layerEditor(host, gallery.chosen)],
    whole: { labels: ["Paint the whole terrain", "Unpaint the whole terrain"], strength: 1 },
    mask: { label: "Paint this layer by a mask…", more: splats },
    enter() {
      list();
      if (host.terrain?.colored) host.display.view.value = layersView;
    },
    use: ({ strength, inverted }) => ({
      tool: {
        tool: "weights",
        layer: inverted ? null : (gallery.chosen.value?.index ?? 0),
        strength,
        where: rules.where,
      },
      prepare(editor) {
        if (!host.editing.outline?.surface?.layers.length)
          editor.set({ surface: { layers: layersOf(host) } });
        host.display.view.value = layersView;
      },
      obstacle: rules.obstacle,
    }),
  });
  host.editing.settled.watch(() => {
    if (isChosen()) list();
  });
  return tool;
};
