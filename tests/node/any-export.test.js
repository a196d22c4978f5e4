/** The table that any-argument.test.js and any-allocation.test.js go by must leave nothing out. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { CALLS, describeMember } from "../support/api/calls.js";
import { TABLE } from "../support/api/table.js";

const { exports } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url)));
const entries = Object.keys(exports).filter((key) => exports[key].types && key !== "./worker");

/** Methods and setters, but not those that come from three.js or from the language. */
function callablesOf(value) {
  const names = [];
  for (let own = value; own && !["Object3D", "Function"].includes(own.constructor.name);) {
    if (own === Object.prototype) break;
    names.push(...Object.getOwnPropertyNames(own));
    own = Object.getPrototypeOf(own);
  }
  const isCallable = ({ value, set }) => typeof value === "function" || set !== undefined;
  return names.filter(
    (name) => !["constructor", "dispose"].includes(name) && isCallable(describeMember(value, name)),
  );
}

const staticsOf = (value) =>
  Object.getOwnPropertyNames(value).filter((key) => typeof value[key] === "function");

for (const specifier of entries.map((key) => key.replace(".", "terrane"))) {
  test(`all that ${specifier} exports, and each method of what that makes, has a row`, async () => {
    const callable = Object.entries(await import(specifier)).flatMap(([name, value]) => [
      ...(typeof value === "function" ? [name] : []),
      ...staticsOf(Object(value)).map((key) => `${name}.${key}`),
    ]);
    const expected = callable.filter((name) => !name.startsWith("TerraneError"));
    assert.deepEqual(Object.keys(TABLE[specifier] ?? {}).sort(), expected.sort());

    // A static method makes what its class does.
    for (const name of expected.filter((each) => !each.includes("."))) {
      const calls = CALLS.get(`${name} of ${specifier}`);
      const result = await calls[0].stage(({ run, args }) => run(args));
      const isMade = Object(result) === result && !Array.isArray(result) && !ArrayBuffer.isView(result);
      const missing = (isMade && !result.isBufferGeometry ? callablesOf(result) : []).filter(
        (member) => !calls.some((call) => call.member === member),
      );
      assert.deepEqual(missing, [], `methods of what ${name} gives`);
      if (result?.dispose && !result.isObject3D && !result.isBufferGeometry)
        assert.equal(typeof result[Symbol.dispose], "function", `using ${name}`);
    }
  });
}
