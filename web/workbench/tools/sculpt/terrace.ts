import { reshapeButton } from "../whole.js";
import { Signal } from "../../ui/signal.js";
import { slider } from "../../ui/controls.js";
import { percent } from "../../ui/format.js";
import { brushTool, SCULPT } from "../brush.js";
import { lengthSlider } from "../lengths.js";
import type { ToolMaker } from "../tool.js";

export const terrace: ToolMaker = (host) => {
  const step = lengthSlider(host, "Step", ({ height }) => [height / 500, height / 25, height / 4]);
  const sharpness = new Signal(0.6);
  const tool = () => ({ tool: "terrace", step: step.metres.value, sharpness: sharpness.value }) as const;
  return brushTool(host, {
    name: "Terrace",
    group: SCULPT,
    key: "T",
    icon: "M2 20h5v-5h5v-5h5V5h5",
    hint: "Cuts slopes into steps.",
    strength: 0.4,
    falloff: 0.5,
    flows: true,
    below: [
      step.control,
      slider("Level part", sharpness, [0, 1, 0.01], percent),
      reshapeButton(host, "Terrace the whole terrain", tool),
    ],
    use: ({ strength }) => ({ tool: { ...tool(), strength } }),
  });
};
