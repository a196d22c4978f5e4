import { launchBrowser, needsBrowser, openProbes } from "../../support/browser.js";
import { atMost } from "../harness/report.js";

export const title =
  "a frame of a million trees on 8 km from the ground, at 1920 x 1080, as WebGLRenderer counts it";

const FORMS = { asset: {}, world: { isWorld: true } };
const PLACES = { "from the middle": [13, 7], "from the edge": [13, 3900] };

export async function* rows() {
  if (needsBrowser.skip) return yield { label: needsBrowser.skip };
  const [browser, ends] = [await launchBrowser(), []];
  try {
    const probe = await openProbes(
      { after: (end) => ends.push(end) },
      browser,
      "../bench/harness/forest-page.js",
    );
    for (const [kind, form] of Object.entries(FORMS)) {
      const frames = await probe("frames", form, Object.values(PLACES));
      for (const [i, place] of Object.keys(PLACES).entries()) {
        const row = (what, k, unit, must, aim) => {
          const { all, plants, shadowed } = frames[i];
          const cells = {
            plants: String(plants[k]),
            ground: String(all[k] - plants[k]),
            "shadows add": String(shadowed[k] - all[k]),
          };
          return {
            label: `${kind} ${place}, ${what}`,
            cells,
            ratio: all[k] / unit,
            must: atMost(must),
            aim: atMost(aim),
          };
        };
        yield row("million triangles", 0, 1e6, 3, 1.5);
        yield row("draw calls", 1, 1, 150, 60);
      }
    }
  } finally {
    for (const end of ends.reverse()) await end();
    await browser.close();
  }
}
