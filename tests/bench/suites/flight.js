import { launchBrowser, needsBrowser, openPage } from "../../support/browser.js";
import { serveTiles } from "../../support/tile-server.js";
import { median } from "../harness/measure.js";
import { atMost, duration } from "../harness/report.js";
import { servePyramid } from "../harness/pyramid.js";
import { LAYERS, mainTiles } from "../harness/tiles.js";

export const title =
  "the main thread's tasks in Chromium, as a StreamObject flies over HTTP with nothing drawn; the longest, in ms of CPU";

const FRAMES = 600;
const FLIGHTS = 3;

/** In the page. Like a program that shows a loading screen, it waits for the first view. */
async function takeOff({ opener, location, options, from }) {
  const [terrane, { StreamObject }, three] = await Promise.all(
    ["terrane", "terrane/three", "three"].map((name) => import(name)),
  );
  const stream = await terrane[opener](location, options);
  const [object, camera] = [new StreamObject(stream), new three.PerspectiveCamera(60)];
  const scene = new three.Scene().add(object);
  // All that a renderer does with the object before it draws.
  globalThis.frame = (position) => {
    camera.position.set(...position);
    scene.updateMatrixWorld();
    object.update(camera);
  };
  globalThis.stream = stream;
  globalThis.frame(from);
  await stream.idle();
  globalThis.frame(from);
}

async function fly({ from, step, frames }) {
  const { stream, frame } = globalThis;
  let loads = 0;
  stream.on("load", () => loads++);
  for (let i = 1; i <= frames; i++) {
    await new Promise(requestAnimationFrame);
    frame(from.map((start, axis) => start + i * step[axis]));
  }
  await stream.idle();
  if (stream.failed.length > 0) throw stream.failed[0].error;
  return loads;
}

/**
 * The milliseconds of each task, longest first, with and without the garbage collector's pauses in it. A task's wall-clock
 * time would count the workers and the server, which share this machine's cores with it.
 */
function mainThreadTasks(trace) {
  const all = JSON.parse(trace).traceEvents;
  const { pid, tid } = all.find(({ name }) => name === "FireAnimationFrame");
  const events = all.filter((event) => event.pid === pid && event.tid === tid && event.tdur);
  const tasks = events.filter(({ name }) => name === "RunTask");
  const pauses = events.filter(({ name }) =>
    /^(M..orGC|CppGC.IncrementalSweep|V8.GCIncrementalMarking(Start)?)$/.test(name),
  );
  const paused = ({ ts, dur }) =>
    pauses.reduce((sum, pause) => sum + (pause.ts >= ts && pause.ts < ts + dur ? pause.tdur : 0), 0);
  const sorted = (microseconds) => tasks.map((task) => microseconds(task) / 1000).sort((a, b) => b - a);
  return { tasks: sorted(({ tdur }) => tdur), unpaused: sorted((task) => task.tdur - paused(task)) };
}

/** The grid's flight crosses a tile every 12 frames. The pyramid's goes at 1,500 m/s, 1 km above the peaks. */
export async function routes(scope) {
  const { descriptor, fileOf } = await mainTiles();
  const { chunkSize } = descriptor;
  const lod = { distanceBands: [1.5, 2.5].map((chunks) => chunks * chunkSize) };
  const text = JSON.stringify({ ...descriptor, gridSize: [2 ** 20, 2 ** 20], layers: LAYERS, lod });
  const grid = await serveTiles(scope, { file: (name) => (name.endsWith(".json") ? text : fileOf(name)) });
  const pyramid = await servePyramid(scope);
  return {
    grid: {
      opener: "openTerrain",
      location: grid.url,
      from: [10 * chunkSize, 5000, 10 * chunkSize],
      step: [chunkSize / 15, 0, chunkSize / 20],
    },
    pyramid: { opener: "openPyramid", ...pyramid, from: [0, 3700, 0], step: [20, 0, 15] },
  };
}

export async function traceFlight(scope, browser, route, workers) {
  const page = await openPage(scope, browser);
  await page.evaluate(takeOff, { ...route, options: { ...route.options, workers } });
  await browser.startTracing(page, {
    categories: ["devtools.timeline", "disabled-by-default-devtools.timeline", "cppgc"],
  });
  const loads = await page.evaluate(fly, { ...route, frames: FRAMES });
  const trace = await browser.stopTracing();
  await page.close();
  return { loads, trace };
}

export async function* rows() {
  if (needsBrowser.skip) {
    yield { label: needsBrowser.skip };
    return;
  }
  const cleanups = [];
  const scope = { after: (cleanup) => cleanups.push(cleanup) };
  const browser = await launchBrowser();
  try {
    for (const [name, route] of Object.entries(await routes(scope))) {
      for (const workers of [2, 0]) {
        const flights = [];
        while (flights.length < (workers > 0 ? FLIGHTS : 1)) {
          const { loads, trace } = await traceFlight(scope, browser, route, workers);
          flights.push({ loads, ...mainThreadTasks(trace) });
        }
        const middle = (measure) => median(flights.map(({ tasks }) => measure(tasks)));
        yield {
          label: `${name}, ${workers} workers, ${flights[0].loads} loads`,
          cells: {
            "each flight": flights.map(({ tasks }) => tasks[0].toFixed(1)).join(" "),
            "without GC": median(flights.map(({ unpaused }) => unpaused[0])).toFixed(1),
            "over 2 ms": `${middle((tasks) => tasks.filter((time) => time > 2).length)} of ${middle(({ length }) => length)}`,
            "99.9%": duration(middle((tasks) => tasks[Math.floor(tasks.length / 1000)])),
            "a frame": duration(middle((tasks) => tasks.reduce((sum, time) => sum + time)) / FRAMES),
          },
          ratio: middle(([longest]) => longest),
          ...(workers > 0 && { must: atMost(4), aim: atMost(2) }),
        };
      }
    }
  } finally {
    for (const cleanup of cleanups) await cleanup();
    await browser.close();
  }
}
