import { launchBrowser, needsBrowser, openProbes } from "../../support/browser.js";
import { createMesher, generateHeightfield, openWorld } from "../../support/terrane.js";
import { race } from "../harness/measure.js";
import { atMost, duration, mebibytes } from "../harness/report.js";
import { benchWorld, DRESSING, KILOMETRES } from "../harness/world.js";

export const title = "the ground's texture reads a pixel, and what its maps cost";

/** Equal shares are rounded in favour of the earlier layer, which moves a few pixels across a threshold. */
const SAME = 1.001;

async function* readRows() {
  if (needsBrowser.skip) return yield { label: needsBrowser.skip };
  const [browser, cleanups] = [await launchBrowser(), []];
  try {
    const probe = await openProbes(
      { after: (cleanup) => cleanups.push(cleanup) },
      browser,
      "ground-reads.js",
    );
    const [few, many] = [await probe("countReads", 4, 1280, 720), await probe("countReads", 32, 1280, 720)];
    const row = (label, of) => ({
      label: `Reads ${label}, 32 layers over 4`,
      cells: { this: of(many).toFixed(1), against: of(few).toFixed(1) },
      ratio: of(many) / of(few),
      must: atMost(SAME),
    });
    yield row("in the shader's text", ({ inText }) => inText);
    for (const view of Object.keys(few.views)) {
      yield row(`${view}, mean`, ({ views }) => views[view].mean);
      yield row(`${view}, most`, ({ views }) => views[view].most);
    }
  } finally {
    for (const cleanup of cleanups) await cleanup();
    await browser.close();
  }
}

async function* mapRows() {
  const field = generateHeightfield({ seed: 1, resolution: 513, size: 1024, height: 300, island: 0 });
  const mesher = createMesher({ ...field, surface: DRESSING.surface });
  const chunks = Array.from({ length: 16 }, (_, i) => [i % 4, i >> 2]);
  const maps = (level) => () => chunks.forEach(([cx, cz]) => mesher.maps(cx, cz, level));
  const mesh = () =>
    chunks.forEach(([cx, cz]) => mesher.withMesh(cx, cz, 0, { colors: "rgb" }, () => undefined));
  const times = await race({ mesh, ...[0, 1, 2, 3].map(maps) }, { rounds: 9 });
  mesher.dispose();
  for (const level of [0, 1, 2, 3]) {
    const cells = { this: duration(times[level] / 16), against: duration(times.mesh / 16) };
    yield {
      label: `A 129² chunk's maps of level ${level}, over its finest painted mesh`,
      cells,
      ratio: times[level] / times.mesh,
    };
  }
}

async function firstView(keepsMaps) {
  const world = Object.assign(await openWorld(await benchWorld()), { keepsMaps });
  const start = process.cpuUsage();
  world.update({ x: 0, z: 0 });
  await world.idle();
  const [{ user, system }, { stats }] = [process.cpuUsage(start), world];
  world.dispose();
  return { ...stats, time: (user + system) / 1000 };
}

async function* worldRows() {
  await firstView(true);
  const [without, kept] = [await firstView(false), await firstView(true)];
  for (const [label, key, format] of [
    ["CPU time", "time", duration],
    ["bytes fetched", "fetchedBytes", mebibytes],
    ["memory", "bytes", mebibytes],
  ]) {
    const cells = { this: format(kept[key]), against: format(without[key]) };
    yield {
      label: `The first view of ${KILOMETRES} km with maps, over without: ${label}`,
      cells,
      ratio: kept[key] / without[key],
    };
  }
}

export async function* rows() {
  yield* mapRows();
  yield* worldRows();
  yield* readRows();
}
