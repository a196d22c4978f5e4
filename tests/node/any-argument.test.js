/** Whatever is passed to anything, it works or is a TerraneError; and then nothing has changed or leaked. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { memoryUsage, TerraneError } from "terrane";
import { CALLS } from "../support/api/calls.js";
import { isThorough, optionsOf, placesIn, replaceAt, spoilersOf, valueAt } from "../support/api/spoil.js";
import { seeded } from "../support/random.js";

const metBefore = new Set();

/**
 * Unless TERRANE_THOROUGH is set, some places get a seeded few of the bad values: those of a costly call, and the parts
 * of a terrain, which scores of calls take, once they have been met.
 */
function choose(spoilers, call, args, [index, ...keys], random) {
  if (isThorough) return spoilers;
  const part = keys.length > 0 && args[index].heights && keys.join(".");
  if (metBefore.has(part)) return [random.pick(spoilers)];
  if (call.isCostly) return [random.pick(spoilers), random.pick(spoilers)];
  if (part) metBefore.add(part);
  return spoilers;
}

/** Returns what is wrong, if anything. */
async function faultOf(call, prepare) {
  const { liveBytes } = memoryUsage();
  const fault = await call.stage(async (staged) => {
    const before = staged.state();
    const args = prepare(staged);
    try {
      await staged.run(args);
    } catch (error) {
      if (!(error instanceof TerraneError)) return error?.stack.split("\n", 2).join("") ?? "throws nothing";
      if (error.code !== "disposed" && !isDeepStrictEqual(staged.state(), before)) return "changes the state";
    }
  });
  return fault ?? (memoryUsage().liveBytes === liveBytes ? undefined : "leaks");
}

/** As [path, label, spoil]. */
async function casesOf(call, random) {
  const paths = await call.stage(({ args }) => placesIn(args));
  for (const path of [...paths]) paths.push(...(await optionsOf(call, path)));
  const distinct = [...new Map(paths.map((path) => [path.join("."), path])).values()];
  return call.stage(({ args }) =>
    distinct.flatMap((path) =>
      choose(spoilersOf(valueAt(args, path)), call, args, path, random).map((spoiler) => [path, ...spoiler]),
    ),
  );
}

async function* faultsOf(call, random) {
  // A row that was refused as it stands would prove nothing.
  await call.stage(({ run, args }) => run(args));
  for (const [path, label, spoil] of await casesOf(call, random)) {
    const fault = await faultOf(call, ({ args }) => replaceAt(args, path, spoil));
    if (fault) yield `${call.title}, argument ${path.join(".")} ${label}: ${fault}`;
  }
  const fault = call.member && (await faultOf(call, ({ subject, args }) => (subject.dispose?.(), args)));
  if (fault) yield `${call.title}, once disposed of: ${fault}`;
}

for (const [name, calls] of CALLS) {
  test(`${name} takes any arguments`, async () => {
    const [faults, random] = [[], seeded(name.length)];
    for (const call of calls) for await (const fault of faultsOf(call, random)) faults.push(fault);
    assert.deepEqual(faults, []);
  });
}
