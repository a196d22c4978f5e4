/** Takes the pictures of docs/workbench: those that are named, such as `workbench`, or else all of them. */
import { fileURLToPath } from "node:url";
import { launchForPicture } from "../support/workbench.js";

const PICTURES = {
  workbench: { size: { width: 1600, height: 840 }, address: "#camera=walk,-227.7,0,2600.3,329,6" },
  worlds: {
    size: { width: 1280, height: 760 },
    address: "?seed=8&world=yes",
    // Until the last frame.
    quality: "Low",
    async prepare(bench) {
      await bench.choose("Raise");
      await bench.stroke([0.42, 0.6], [0.5, 0.62]);
      await bench.choose("Look");
      await bench.settle();
      await bench.page.getByRole("radio", { name: "High" }).dispatchEvent("change");
    },
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PICTURES)) {
  const { size, address, quality, prepare } = PICTURES[name];
  const bench = await launchForPicture(size, address, quality);
  try {
    await prepare?.(bench);
    await bench.settle();
    const path = fileURLToPath(new URL(`../../docs/workbench/${name}.jpg`, import.meta.url));
    await bench.page.screenshot({ path, quality: 88 });
  } finally {
    await bench.close();
  }
}
