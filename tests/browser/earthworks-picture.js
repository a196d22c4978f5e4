/** Takes the picture in docs/workbench/earthworks.md. */
import { fileURLToPath } from "node:url";
import { launchForPicture } from "../support/workbench.js";

const bench = await launchForPicture({ width: 1280, height: 760 }, "?landscape=site&seed=3");
const { page } = bench;
await page.mouse.move(...(await bench.place(0.5, 0.5)));
await page.mouse.wheel(0, -350);
for (const [tool, settings, from, to] of [
  ["Dig", { Depth: "4" }, [0.48, 0.72], [0.7, 0.78]],
  ["Dump", { Load: "300" }, [0.3, 0.62]],
  ["Crater", {}, [0.45, 0.35]],
  ["Tunnel", { Depth: "4.5" }, [0.56, 0.9], [0.59, 0.6]],
  ["Level", {}, [0.58, 0.48], [0.7, 0.48]],
]) {
  await bench.choose(tool);
  for (const [label, text] of Object.entries(settings))
    await page.locator("#tool").getByLabel(label).fill(text);
  await bench.stroke(from, to);
}
const path = fileURLToPath(new URL("../../docs/workbench/earthworks.jpg", import.meta.url));
await page.screenshot({ path, quality: 80, timeout: 0 }).finally(bench.close);
