/** Whatever is passed to anything, it works or is a TerraneError; and then nothing has changed or leaked. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { memoryUsage, TerraneError } from "terrane";
import { CALLS } from "../support/api/calls.js";
import { isThorough, optionsOf, placesIn, replaceAt, spoilersOf, valueAt } from "../support/api/spoil.js";
import { seeded } from "../support/random.js";

/** Places where even NaN and a symbol may pass: questions whose answer is no, and what a call has no need to read. */
const UNREAD = new RegExp(
  [
    /^(isValidRect|SoilLibrary.has|Terrain.inside|\w+.(partOf|tileOf)) /,
    /^(init|colliderTriangles|TerrainQuery|StreamObject.update\w*) 0|^bakeLayerChunk#2 1|^instance\w+.\(\) 3/,
    /^\w+Object.(clone 0|copy 1)|^(terrain|createDemSource).attach 0\.|^createZoomMap.* 0.(body|frame)\./,
    /^openTerrain.update 0.y|\.(inPlace|id|lined|heightmap.(band|onNote))$/,
    /(into|proto|^(chunkMorphTargets|bakeInstances|toBufferGeometry) \d)\.bounds/,
  ]
    .map(({ source }) => source)
    .join("|"),
);
/** A three.js object can be drawn again, and Rapier's events may name a collider that has gone. */
const OUTLIVES = /^\w+Object\.|\.(partOf|tileOf)$/;

const metBefore = new Set();

/**
 * Unless TERRANE_THOROUGH is set, some places get a seeded few of the bad values: those of a costly call, and the parts
 * of a terrain, which scores of calls take, once they have been met.
 */
function choose(spoilers, call, part, random) {
  if (isThorough) return spoilers;
  if (metBefore.has(part)) return [random.pick(spoilers)];
  if (call.isCostly) return [random.pick(spoilers), random.pick(spoilers)];
  if (part) metBefore.add(part);
  return spoilers;
}

/** Returns what is wrong, if anything. `code` is that of the error that must come; "any" leaves it open. */
async function faultOf(call, prepare, code) {
  const { liveBytes } = memoryUsage();
  const fault = await call.stage(async (staged) => {
    const before = staged.state();
    const args = prepare(staged);
    try {
      await staged.run(args);
      if (code) return "is accepted";
    } catch (error) {
      if (!(error instanceof TerraneError)) return error?.stack.split("\n", 2).join("") ?? "throws nothing";
      if (code === "disposed" && error.code !== code) return `gives ${error.code}`;
      if (error.code !== "disposed" && !isDeepStrictEqual(staged.state(), before)) return "changes the state";
    }
  });
  return fault ?? (memoryUsage().liveBytes === liveBytes ? undefined : "leaks");
}

/** As [path, isPart, label, spoil]. A call need not check the parts of a terrain that it does not read. */
async function casesOf(call, random) {
  const paths = await call.stage(({ args }) => placesIn(args));
  for (const path of [...paths]) paths.push(...(await optionsOf(call, path)));
  const distinct = [...new Map(paths.map((path) => [path.join("."), path])).values()];
  return call.stage(({ args }) =>
    distinct.flatMap((path) => {
      const [index, ...keys] = path;
      const part = keys.length > 0 && args[index].heights && keys.join(".");
      const spoilers = choose(spoilersOf(valueAt(args, path)), call, part, random);
      return spoilers.map((spoiler) => [path, Boolean(part), ...spoiler]);
    }),
  );
}

async function* faultsOf(call, random) {
  // A row that was refused as it stands would prove nothing.
  await call.stage(({ run, args }) => run(args));
  for (const [path, isPart, label, spoil] of await casesOf(call, random)) {
    const mustFail =
      ["NaN", "Symbol(s)"].includes(label) && !isPart && !UNREAD.test(`${call.title} ${path.join(".")}`);
    const fault = await faultOf(call, ({ args }) => replaceAt(args, path, spoil), mustFail && "any");
    if (fault) yield `${call.title}, argument ${path.join(".")} ${label}: ${fault}`;
  }
  const isHandle = call.member && (await call.stage(({ subject }) => Boolean(subject.dispose)));
  const code = !OUTLIVES.test(call.title) && "disposed";
  const fault = isHandle && (await faultOf(call, ({ subject, args }) => (subject.dispose(), args), code));
  if (fault) yield `${call.title}, once disposed of: ${fault}`;
}

for (const [name, calls] of CALLS) {
  test(`${name} takes any arguments`, async () => {
    const [faults, random] = [[], seeded(name.length)];
    for (const call of calls) for await (const fault of faultsOf(call, random)) faults.push(fault);
    assert.deepEqual(faults, []);
  });
}
