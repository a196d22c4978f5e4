import { Color } from "three";
import { Signal } from "../../ui/signal.js";
import { colorField } from "../../ui/controls.js";
import { Gallery, swatch, type Exhibit } from "../../ui/gallery.js";
import { layers } from "../../scene/views/layers.js";
import { brushTool } from "../brush.js";
import { Rules } from "../rules.js";
import type { ToolMaker } from "../tool.js";

const TINTS = { Straw: "#b49464", Rust: "#b0644c", Moss: "#5c7c58", Shade: "#50545c" };
/** Over layers, this colour changes nothing, so that a tint can lighten them as well. */
const NEUTRAL = new Color("#808080").r;
const BRIGHTEST = 2;

export const color: ToolMaker = (host) => {
  const [gallery, rules] = [new Gallery<Exhibit & { hex: string }>("Tint"), new Rules(host)];
  const hex = new Signal("#ffffff");
  gallery.show(Object.entries(TINTS).map(([name, each]) => ({ name, hex: each, picture: swatch(each) })));
  gallery.chosen.watch((tint) => (hex.value = tint?.hex ?? hex.value));
  return brushTool(host, {
    name: "Colour",
    group: "Paint",
    key: "C",
    icon: "M20 3c-4 2-8 6-10 10l2.5 2C16 12 19 7 20 3M10 13c-4 0-3 5-7 7 5 1.5 9.5 0 9.5-5",
    hint: "Tints the layers: mid grey changes nothing. Without layers, it is the ground's own colour.",
    ways: ["Paint", "Unpaint"],
    strength: 0.3,
    falloff: 0.8,
    flows: true,
    above: [gallery.element, colorField("Colour", hex)],
    below: [rules.element],
    enter() {
      if (host.terrain?.colored) host.display.view.value = layers;
    },
    use({ outline, strength, inverted }) {
      host.display.view.value = layers;
      const { r, g, b } = new Color(hex.value).multiplyScalar(outline.surface ? 1 / NEUTRAL : 1);
      const channel = (value: number): number => (inverted ? 1 : Math.min(value, BRIGHTEST));
      return {
        tool: { tool: "color", strength, color: [channel(r), channel(g), channel(b)], where: rules.where },
        obstacle: rules.obstacle,
      };
    },
  });
};
