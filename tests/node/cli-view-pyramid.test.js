import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadPyramid } from "terrane";
import { smallArchive, smallFolder, TEMPLATE } from "../support/pyramids.js";
import { folderOf, startView } from "../support/view.js";

const view = (context, folder, ...words) => startView(context, [...words, "--port", "0"], { cwd: folder });

test("it serves a folder, a template or an archive as TileJSON and XYZ tiles, and nothing else", async (t) => {
  const files = {
    ...smallFolder("dem", { tms: true }),
    "dem/secret.txt": "a",
    "a.pmtiles": await smallArchive(),
  };
  const folder = folderOf(t, files);
  symlinkSync(join(folder, "a.pmtiles"), join(folder, "dem/9/272/0.png"));
  const tms = [["--scheme", "tms"], { scheme: "tms" }];
  const cases = [
    ["dem", ...tms],
    ["dem/{z}/{x}/{y}.png", ...tms],
    ["a.pmtiles", [], {}],
  ];
  await Promise.all(
    cases.map(async ([path, flags, options]) => {
      const { url, stderr } = await view(t, folder, path, ...flags);
      assert.ok(url, stderr());
      const [served, own] = [
        await loadPyramid(`${url}terrain/tiles.json`),
        await loadPyramid(join(folder, path), options),
      ];
      assert.deepEqual(served.heights, own.heights);
      for (const other of ["secret.txt", "9/272/511", "9/272/512", "99/0/0", "a.pmtiles"])
        assert.equal((await fetch(`${url}terrain/${other}`)).status, 404, other);
    }),
  );
});

test("tiles on another server are left for the page to fetch", async (t) => {
  const folder = folderOf(t, { "far.json": JSON.stringify({ tiles: [TEMPLATE], scheme: "tms" }) });
  const [local, remote] = await Promise.all([
    view(t, folder, "far.json"),
    view(t, folder, TEMPLATE, "--window", "1,2,3,4"),
  ]);
  const { tiles, scheme } = await (await fetch(`${local.url}terrain/tiles.json`)).json();
  assert.deepEqual([tiles, scheme], [[TEMPLATE], "tms"]);
  assert.equal((await fetch(`${local.url}terrain/0/0/0`)).status, 404);
  const { searchParams } = new URL((await fetch(remote.url)).url);
  assert.deepEqual(Object.fromEntries(searchParams), { url: TEMPLATE, bounds: "1,2,3,4" });
});
