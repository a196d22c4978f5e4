/** Paints the surface's layers. */
import { Gallery, type Exhibit } from "../../ui/gallery.js";
import { layers as layersView } from "../../scene/views/layers.js";
import { brushTool } from "../brush.js";
import { splatControls } from "../masks.js";
import { Rules } from "../rules.js";
import type { ToolMaker } from "../tool.js";
import { addLayerControls, layerEditor, layersOf } from "./layer-editor.js";
import { layerPicture, type Layer } from "./materials.js";

type LayerChoice = Exhibit & { index: number; layer: Layer };

export const layers: ToolMaker = (host) => {
  const [gallery, rules] = [new Gallery<LayerChoice>("Layer"), new Rules(host)];
  const isChosen = (): boolean => host.toolbox.chosen.value === tool;
  const list = (chosen?: string): void => {
    const choices = layersOf(host).map((layer, index) => ({
      name: layer.name,
      picture: layerPicture(layer),
      index,
      layer,
    }));
    gallery.show(choices, chosen);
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
    labels: { surface: { phrase: "The layer" }, size: "Repeat, m" },
    above: [gallery.element, ...addLayerControls(host, list)],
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
