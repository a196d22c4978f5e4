import type { ToolOptions } from "terrane";
import { MathUtils } from "three";
import { runJob } from "../../files/jobs.js";
import { Signal } from "../../ui/signal.js";
import { fileButton, select, slider } from "../../ui/controls.js";
import { degrees, percent } from "../../ui/format.js";
import { Gallery } from "../../ui/gallery.js";
import { brushTool, SCULPT } from "../brush.js";
import type { Tool, ToolMaker } from "../tool.js";
import { builtInImages, fillingItsRange, StampImage } from "./stamp-images.js";

type Mode = ToolOptions["stamp"]["mode"];

const KEY_TURN = 15;

export const stamp: ToolMaker = (host): Tool => {
  const images = new Gallery<StampImage>("Shape");
  const [tallness, rotation, mode] = [new Signal(0.5), new Signal(0), new Signal<Mode>("add")];
  const radians = (): number => rotation.value * MathUtils.DEG2RAD;
  rotation.watch(host.redraw);
  const load = (file: File): void => {
    host.tasks.run(`Reading ${file.name}`, async (signal) => {
      const job = { kind: "decode", name: file.name, bytes: await file.arrayBuffer(), options: {} } as const;
      images.add(new StampImage(file.name, fillingItsRange((await runJob(job, signal)).asset)));
    });
  };
  const tool = brushTool(host, {
    name: "Stamp",
    group: SCULPT,
    key: "N",
    icon: "M4 21h16M5 17v-3h14v3zM10 14c0-3-2-4-2-7a4 4 0 0 1 8 0c0 3-2 4-2 7",
    hint: "Click to set down a landform, or with Ctrl to press it in. Any heightmap can be one.",
    falloff: 0.2,
    above: [images.element, fileButton("Add a heightmap…", "", load)],
    below: [
      slider("Height", tallness, [0.02, 1.5, 0.01], percent),
      slider("Rotation", rotation, [0, 359, 1], degrees),
      select<Mode>("Blend", mode, [
        ["add", "add"],
        ["subtract", "press in"],
        ["max", "keep the higher"],
        ["replace", "replace"],
      ]),
    ],
    enter() {
      if (!images.chosen.value) images.show(builtInImages());
    },
    use: ({ radius, inverted }) => ({
      tool: {
        tool: "stamp",
        image: (images.chosen.value as StampImage).field,
        strength: tallness.value * radius,
        mode: inverted ? (mode.value === "subtract" ? "add" : "subtract") : mode.value,
        rotation: radians(),
        shape: "round",
      },
    }),
  });
  return {
    ...tool,
    // A pen touches down lightly, and a stamp has only that one dab.
    press(at) {
      const stroke = tool.press?.({ ...at, pressure: 1 });
      return stroke && (at.shifted ? stroke : { ...stroke, move: () => undefined });
    },
    ring() {
      const texture = images.chosen.value?.texture;
      return { ...tool.ring(), picture: texture && { texture, rotation: radians() } };
    },
    adjust(dial, steps) {
      if (dial === "rotation")
        rotation.value = MathUtils.euclideanModulo(rotation.value + KEY_TURN * steps, 360);
      else if (dial === "strength")
        tallness.value = MathUtils.clamp(tallness.value + 0.05 * steps, 0.02, 1.5);
      else tool.adjust(dial, steps);
    },
  };
};
