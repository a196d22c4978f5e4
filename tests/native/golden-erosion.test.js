import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createEditor } from "terrane";

test("erosion in WebAssembly has the golden hash that native C has", async () => {
  const [, golden] = /GOLDEN = (\w+)/.exec(readFileSync(new URL("edit.test.c", import.meta.url), "utf8"));
  const heights = Float32Array.from({ length: 129 * 101 }, (_, i) => {
    const [x, z] = [(i % 129) - 60, Math.floor(i / 129) - 45];
    return (12000 - x * x - z * z + ((i * 7) % 31)) / 16384;
  });
  const editor = createEditor({
    resolution: 129,
    resolutionZ: 101,
    size: 128,
    sizeZ: 150,
    height: 100,
    heights,
  });
  const [rain, at] = [
    { tool: "erode", seed: "", droplets: 600 },
    { x: 40.3, z: -7.1, radius: 35 },
  ];
  await editor.applyAll(rain);
  editor.apply({ ...rain, ...at });
  editor.apply({ tool: "thermal", talusDegrees: 20, ...at });
  editor.dispose();
  const hash = new Uint8Array(heights.buffer).reduce(
    (sum, byte) => Math.imul(sum ^ byte, 0x01000193) >>> 0,
    0x811c9dc5,
  );
  assert.equal(hash, Number(golden));
});
