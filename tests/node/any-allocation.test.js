/** Whichever allocation of any call fails, that is reported, nothing changes or leaks, and a second try works. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { createEditor, memoryUsage, TerraneError } from "terrane";
import { core } from "../../dist/glue/runtime/core.js";
import { core as adaptive } from "../../dist/glue/mesh/adaptive-module.js";
import { module as model } from "../../dist/glue/model.js";
import { core as nature } from "../../dist/glue/nature/module.js";
import { core as planet } from "../../dist/glue/planet/module.js";
import { loadQuadtree, module as quadtree } from "../../dist/glue/pyramid/module.js";
import { core as scenery } from "../../dist/glue/scenery/module.js";
import { core as soil } from "../../dist/glue/soil/module.js";
import { CALLS } from "../support/api/calls.js";
import { asset } from "../support/api/inputs.js";
import { placesIn, valueAt } from "../support/api/spoil.js";

await loadQuadtree();

/** Each module counts its own allocations. `least` is how many of them must have been failed in the end. */
const MODULES = [
  { name: "terrane", failAllocation: core().exports.fail_allocation, failures: 0, least: 500 },
  { name: "soil", failAllocation: soil().exports.fail_allocation, failures: 0, least: 50 },
  { name: "planet", failAllocation: planet().exports.fail_allocation, failures: 0, least: 50 },
  { name: "nature", failAllocation: nature().exports.fail_allocation, failures: 0, least: 5 },
  { name: "model", failAllocation: model().exports.fail_allocation, failures: 0, least: 50 },
  { name: "scenery", failAllocation: scenery().exports.fail_allocation, failures: 0, least: 50 },
  { name: "adaptive", failAllocation: adaptive().exports.fail_allocation, failures: 0, least: 10 },
  { name: "quadtree", failAllocation: quadtree().exports.fail_allocation, failures: 0, least: 10 },
];

/** Storage that is offered as `into` may be written to. */
function dataOf(args) {
  const values = placesIn(args).flatMap((path) => (path.includes("into") ? [] : [valueAt(args, path)]));
  return values.filter(ArrayBuffer.isView).map((array) => Buffer.from(array.slice().buffer));
}

/** The result of a call and the state after it. Of a handle, only that there was one. */
function asOutcome(result, { state }) {
  const isData = typeof result !== "function" && !result?.dispose && !result?.open;
  return [isData && result, state()];
}

const outcomeOf = async (staged) => asOutcome(await staged.run(staged.args), staged);

/** A call's outcome, and the modules in which it allocates. */
async function rehearse(staged) {
  const never = 2 ** 30;
  for (const { failAllocation } of MODULES) failAllocation(never);
  const result = await staged.run(staged.args);
  const used = MODULES.filter(({ failAllocation }) => failAllocation(0) < never);
  return { expected: asOutcome(result, staged), used };
}

/** Returns what is wrong, or false once the call has fewer than `nth` allocations in the module. */
async function faultOf(staged, module, nth, expected) {
  const { failAllocation } = module;
  const snapshot = () => [dataOf(staged.args), staged.state()];
  const before = snapshot();
  failAllocation(nth);
  const { result, error } = await staged.run(staged.args).then(
    (given) => ({ result: given }),
    (thrown) => ({ error: thrown }),
  );
  if (failAllocation(0) > 0) return false;
  module.failures++;
  // A tile that could not be read is read again.
  if (!error) return isDeepStrictEqual(asOutcome(result, staged), expected) ? undefined : "spoils the result";
  if (!(error instanceof TerraneError && error.code === "out_of_memory"))
    return `gives ${error.code} ${error.stack.split("\n", 2)}`;
  if (!isDeepStrictEqual(snapshot(), before)) return "changes the state";
  if (!isDeepStrictEqual(await outcomeOf(staged), expected)) return "spoils the next try";
}

for (const [name, calls] of CALLS) {
  test(`${name} survives the failure of each allocation`, async () => {
    const faults = [];
    for (const call of calls.filter(({ title }) => title !== "createEditor.hold")) {
      const { expected, used } = await call.stage(rehearse);
      for (const module of used) {
        for (let nth = 1, fault; fault !== false; nth++) {
          const { liveBytes } = memoryUsage();
          const place = `${call.title}, allocation ${nth} of ${module.name}`;
          fault = await call.stage((staged) => faultOf(staged, module, nth, expected));
          if (fault) faults.push(`${place}: ${fault}`);
          if (memoryUsage().liveBytes !== liveBytes) faults.push(`${place}: leaks`);
        }
      }
    }
    assert.deepEqual(faults, []);
  });
}

test("a stroke keeps the dabs that were made before a failure, and can still be cancelled", () => {
  const [{ failAllocation }] = MODULES;
  const dab = { tool: "raise", x: 0, z: 0, radius: 4 };
  for (const goOn of [(editor) => editor.hold(0.1), (editor) => editor.apply({ ...dab, x: 3 })]) {
    for (let nth = 1, hasFailed = true; hasFailed; nth++) {
      const { liveBytes } = memoryUsage();
      const editor = createEditor(asset());
      editor.begin();
      editor.apply(dab);
      failAllocation(nth);
      try {
        goOn(editor);
        hasFailed = false;
      } catch (error) {
        assert.equal(error.code, "out_of_memory");
      }
      assert.equal(failAllocation(0) > 0, !hasFailed);
      editor.cancel();
      assert.deepEqual(editor.asset, asset());
      editor.dispose();
      assert.equal(memoryUsage().liveBytes, liveBytes);
    }
  }
});

test("allocations did fail, in every module", () => {
  for (const { name, failures, least } of MODULES) assert.ok(failures > least, `${failures} in ${name}`);
});
