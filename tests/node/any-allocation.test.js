/** Whichever allocation of any call fails, that is reported, nothing changes or leaks, and a second try works. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { memoryUsage, TerraneError } from "terrane";
import { core } from "../../dist/loader.js";
import { CALLS } from "../support/api/calls.js";
import { placesIn, valueAt } from "../support/api/spoil.js";

const failAllocation = core().exports.fail_allocation;
let failures = 0;

/** Storage that is offered as `into` may be written to. */
function dataOf(args) {
  const values = placesIn(args).flatMap((path) => (path.includes("into") ? [] : [valueAt(args, path)]));
  return values.filter(ArrayBuffer.isView).map((array) => Buffer.from(array.slice().buffer));
}

/** The result of a call and the state after it. Of a handle, only that there was one. */
async function outcomeOf({ args, run, state }) {
  const result = await run(args);
  const isData = typeof result !== "function" && !result?.dispose;
  return [isData && result, state()];
}

/** Returns what is wrong, or false once the call has fewer than `nth` allocations. */
async function faultOf(staged, nth, expected) {
  const snapshot = () => [dataOf(staged.args), staged.state()];
  const before = snapshot();
  failAllocation(nth);
  const error = await staged.run(staged.args).then(
    () => undefined,
    (thrown) => thrown,
  );
  if (failAllocation(0) > 0) return false;
  failures++;
  if (!(error instanceof TerraneError && error.code === "out_of_memory"))
    return `gives ${error?.code} ${error?.stack.split("\n", 2)}`;
  if (!isDeepStrictEqual(snapshot(), before)) return "changes the state";
  if (!isDeepStrictEqual(await outcomeOf(staged), expected)) return "spoils the next try";
}

for (const [name, calls] of CALLS) {
  test(`${name} survives the failure of each allocation`, async () => {
    const faults = [];
    const t0 = process.cpuUsage().user,
      n0 = failures;
    for (const call of calls) {
      const expected = await call.stage(outcomeOf);
      for (let nth = 1, fault; fault !== false; nth++) {
        const { liveBytes } = memoryUsage();
        fault = await call.stage((staged) => faultOf(staged, nth, expected));
        if (fault) faults.push(`${call.title}, allocation ${nth}: ${fault}`);
        if (memoryUsage().liveBytes !== liveBytes) faults.push(`${call.title}, allocation ${nth}: leaks`);
      }
    }
    console.log("TIME", name, failures - n0, ((process.cpuUsage().user - t0) / 1000) | 0);
    for (const f of faults) console.log("FAULT", f);
    assert.equal(faults.length, 0);
  });
}

test("allocations did fail", () => assert.ok(failures > 1000, `${failures} failures`));
