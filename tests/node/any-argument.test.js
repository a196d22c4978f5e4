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
    /^(isValidRect|SoilLibrary.has|Terrain.inside|\w+.(partOf|tileOf)) |\.instanceOf 0/,
    /^(init|colliderTriangles|TerrainQuery|StreamObject.update\w*) 0|^bakeLayerChunk#2 1|^instance\w+.\(\) 3/,
    /^\w+Object.(clone 0|copy 1)|^(terrain|createDemSource).attach 0\.|^createZoomMap.* 0.(body|frame)\./,
    /^openTerrain.update 0.y|\.(inPlace|id|lined|heightmap.(band|onNote))$/,
    /(into|proto|^(chunkMorphTargets|bakeInstances|toBufferGeometry) \d)\.bounds/,
  ]
    .map(({ source }) => source)
    .join("|"),
);
/** A three.js object can be drawn again, and Rapier's events may name a collider that has gone. */
const OUTLIVES = /^\w+Object\.|\.(partOf|tileOf|instanceOf)$/;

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

/**
 * Makes one call, and gives its `fault`, if any, and whether it `isRefused`. `code` is that of the error that must come;
 * "any" leaves it open. `before` is the state that a refusal must leave.
 */
async function attempt({ run, state, args }, before, code) {
  try {
    await run(args);
    return { fault: code && "is accepted" };
  } catch (error) {
    if (!(error instanceof TerraneError))
      return { fault: error?.stack.split("\n", 2).join("") ?? "throws nothing" };
    if (error.code === "disposed") return {};
    if (code === "disposed") return { fault: `gives ${error.code}` };
    return isDeepStrictEqual(state(), before) ? { isRefused: true } : { fault: "changes the state" };
  }
}

/** Gives the fault that `work` returns, or else any leak. */
async function faultOf(call, work) {
  const { liveBytes } = memoryUsage();
  return (await call.stage(work)) || (memoryUsage().liveBytes === liveBytes ? undefined : "leaks");
}

/** Staging a call costs more than refusing it, and a refusal changes nothing. So one stage serves until a value is taken. */
async function* faultsAt(call, { path, isPart, spoilers }) {
  const isRead = !isPart && !UNREAD.test(`${call.title} ${path.join(".")}`);
  for (const waiting = [...spoilers]; waiting.length > 0;) {
    const tried = [];
    const fault = await faultOf(call, async (staged) => {
      const [sound, before] = [valueAt(staged.args, path), staged.state()];
      for (;;) {
        const [label, spoil] = waiting.shift();
        tried.push(label);
        replaceAt(staged.args, path, () => spoil(sound));
        const mustFail = isRead && ["NaN", "Symbol(s)"].includes(label);
        const { fault, isRefused } = await attempt(staged, before, mustFail && "any");
        if (!isRefused || label === "disposed" || waiting.length === 0) return fault;
      }
    });
    if (fault)
      yield `${call.title}, argument ${path.join(".")} ${fault === "leaks" ? tried.join(" or ") : tried.at(-1)}: ${fault}`;
  }
}

/** Each has a `path` and its `spoilers`. A call need not check the parts of a terrain that it does not read. */
async function placesOf(call, random) {
  const paths = await call.stage(({ args }) => placesIn(args));
  for (const path of [...paths]) paths.push(...(await optionsOf(call, path)));
  const distinct = [...new Map(paths.map((path) => [path.join("."), path])).values()];
  return call.stage(({ args }) =>
    distinct.map((path) => {
      const [index, ...keys] = path;
      const part = keys.length > 0 && args[index].heights && keys.join(".");
      return {
        path,
        isPart: Boolean(part),
        spoilers: choose(spoilersOf(valueAt(args, path)), call, part, random),
      };
    }),
  );
}

async function* faultsOf(call, random) {
  // A row that was refused as it stands would prove nothing.
  await call.stage(({ run, args }) => run(args));
  for (const place of await placesOf(call, random)) yield* faultsAt(call, place);

  const isHandle = call.member && (await call.stage(({ subject }) => Boolean(subject.dispose)));
  if (!isHandle) return;
  const fault = await faultOf(call, async (staged) => {
    const before = staged.state();
    staged.subject.dispose();
    return (await attempt(staged, before, !OUTLIVES.test(call.title) && "disposed")).fault;
  });
  if (fault) yield `${call.title}, once disposed of: ${fault}`;
}

for (const [name, calls] of CALLS) {
  test(`${name} takes any arguments`, async () => {
    const [faults, random] = [[], seeded(name.length)];
    for (const call of calls) for await (const fault of faultsOf(call, random)) faults.push(fault);
    assert.deepEqual(faults, []);
  });
}
