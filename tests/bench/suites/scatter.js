import { createEditor, makeTerrainAsset } from "../../support/terrane.js";
import { agree } from "../harness/agree.js";
import { race } from "../harness/measure.js";
import { duration } from "../harness/report.js";
import { flatField } from "../harness/scatter.js";

export const title =
  "a dab of radius 32 m on a planted layer, with its undo record; its time over a copy of the layer's arrays";

const BLADE = {
  positions: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0),
  normals: Float32Array.of(0, 0, 1, 0, 0, 1, 0, 0, 1),
  colors: new Float32Array(9).fill(1),
  indices: Uint32Array.of(0, 1, 2),
};

export async function* rows() {
  for (const side of [1025, 3201]) {
    const editor = createEditor(makeTerrainAsset(flatField(side)));
    editor.addLayer({ name: "grass", proto: BLADE });
    await editor.applyAll({ tool: "scatter", layer: 0, gap: 3, where: { ground: "any" } });
    editor.clearHistory();
    const [layer, brush] = [editor.asset.layers[0], { layer: 0, x: 0, z: 0, radius: 32, strength: 1 }];
    const [planted, positions] = [layer.count, layer.pos];
    // The two take turns, as in a stroke that goes back and forth.
    const dabs = () => {
      editor.apply({ ...brush, tool: "erase" });
      editor.apply({ ...brush, tool: "scatter", gap: 3, where: { ground: "any" } });
    };
    const times = await race({ dabs, copy: () => [layer.pos.slice(), layer.attr.slice()] }, { rounds: 15 });
    while (editor.canUndo) editor.undo();
    agree("the positions once all is undone", layer.pos, positions);
    editor.dispose();
    const cells = { "a dab": duration(times.dabs / 2), copy: duration(times.copy) };
    yield {
      label: `${side}², ${planted.toLocaleString("en")} instances`,
      cells,
      ratio: times.dabs / 2 / times.copy,
    };
  }
}
