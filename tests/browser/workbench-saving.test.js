import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { packTerrain, unpackTerrain } from "terrane";
import { contentsOf } from "../compatibility/contents.js";
import { needsBrowser } from "../support/browser.js";
import { makeField } from "../support/fields.js";
import { land } from "../support/imports.js";
import { storeWork } from "../support/stored-work.js";
import { FEW_PIXELS, launchWorkbench } from "../support/workbench.js";

/** Its heights take two of the pieces in which they are stored. */
const field = makeField(257, 385, (x, z) => 0.3 + 0.05 * land(x / 4, z / 4), { height: 100, chunkRes: 129 });
const files = {
  "plain.terrane": Buffer.from(packTerrain(field)),
  "cut.terrane": packTerrain(field).subarray(0, 500),
};

const FROZEN = new URL("../compatibility/autosaves/", import.meta.url);

async function raise(bench, across, down) {
  await bench.choose("Raise");
  await bench.stroke([across, down]);
}

/** As docs/workbench/saving.md specifies them. The second lacks a piece, and the third is from a later release. */
function workByHand() {
  const heights = Buffer.from(Float32Array.of(0, 0.25, 0.5, 1).buffer);
  const asset = {
    ...{ resolution: 2, size: 10, height: 8, chunkRes: 129, seaLevel: -1, biomeNames: [], layers: [] },
    ...{ colors: null, biome: null, water: null, heights: { arrayType: "Float32Array", length: 4 } },
  };
  const record = { version: 1, savedAt: 1, bytes: 16, revision: 1, pieceBytes: 12, asset };
  const ids = ["whole", "damaged", "later"];
  const piece = (id, index) => [
    [id, "heights", index],
    heights.toString("base64", 12 * index, 12 * index + 12),
  ];
  return {
    works: ids.map((id) => ({ ...record, id, name: id, version: id === "later" ? 4 : 1 })),
    pieces: ids.flatMap((id) => (id === "damaged" ? [piece(id, 0)] : [piece(id, 0), piece(id, 1)])),
  };
}

describe("work in the workbench is never lost", needsBrowser, () => {
  let first, bench, edited;
  before(
    async () => (first = bench = await launchWorkbench({ files, words: ["plain.terrane"], ...FEW_PIXELS })),
  );
  after(() => first.close());

  const press = (name, within = "body") =>
    bench.page.locator(within).getByRole("button", { name, exact: true }).click();

  test("a full disk is said, the page warns before it is left, and the edits are saved once there is room", async () => {
    const { page } = bench;
    const [session, { origin }] = [await page.context().newCDPSession(page), new URL(page.url())];
    // Chromium asks for the quota again only once it has used up the room that it last heard of.
    const { usage } = await page.evaluate(() => navigator.storage.estimate());
    const quotaSize = usage + Math.round(1.2 * field.heights.byteLength);
    await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize });
    assert.equal(await bench.text("#save-state"), "");
    await raise(bench, 0.5, 0.5);
    await bench.saved();
    await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
    await raise(bench, 0.45, 0.7);
    await page.waitForSelector("#save-state.failed");
    assert.match(await bench.text("#save-failure"), /could not be saved.*is full.*Export the terrain/);
    const warned = page.waitForEvent("dialog");
    await page.close({ runBeforeUnload: true });
    assert.equal((await warned).type(), "beforeunload");
    await (await warned).dismiss();
    edited = await bench.bytes();

    await session.send("Storage.overrideQuotaForOrigin", { origin });
    await press("Try again", "#save-failure");
    await bench.saved();
    assert.equal(await bench.text("#save-failure"), "");
  });

  test("a bad file leaves the edits alone, and they can still be undone", async () => {
    await raise(bench, 0.55, 0.45);
    await bench.drop("cut.terrane");
    assert.match(await bench.text("#problem"), /Could not open cut\.terrane/);
    await press("Dismiss");
    assert.notDeepEqual(await bench.bytes(), edited);
    await bench.page.keyboard.press("Control+z");
    assert.deepEqual(await bench.bytes(), edited);
  });

  test("a lost WebGL context is said, and then the terrain is drawn as before", async () => {
    await bench.page.mouse.move(0, 0);
    await bench.choose("Look");
    const colors = async () => {
      const picture = await bench.picture();
      return [0.35, 0.45, 0.55, 0.65].flatMap((across) => [0.5, 0.6].map((down) => picture.at(across, down)));
    };
    const before = await colors();
    const gpu = await bench.page.evaluateHandle(() =>
      document.querySelector("#canvas").getContext("webgl2").getExtension("WEBGL_lose_context"),
    );
    await gpu.evaluate((extension) => extension.loseContext());
    await bench.page.locator("#graphics").getByText("The terrain is unharmed").waitFor();
    await gpu.evaluate((extension) => extension.restoreContext());
    await bench.page.waitForSelector("#graphics:empty", { state: "attached" });
    bench.faults = bench.faults.filter((fault) => !/Context (Lost|Restored)/.test(fault));
    assert.deepEqual(await colors(), before);
    assert.ok(new Set(before.map(String)).size > 4);
  });

  test("a reload brings back the edits, those that had failed to be saved too", async () => {
    await raise(bench, 0.62, 0.5);
    await bench.saved();
    edited = await bench.bytes();
    await bench.page.reload();
    assert.match(await bench.text("#remark"), /plain\.terrane is restored/);
    assert.deepEqual(await bench.bytes(), edited);
    assert.notDeepEqual(edited, files["plain.terrane"]);
  });

  test("a second tab works on a copy, and cannot delete what the first has open", async () => {
    const other = await bench.tab();
    assert.match(await other.text("#remark"), /open in another tab.*saved as a copy/);
    await other.page.locator("#remark").getByText("OK").click();
    await raise(other, 0.5, 0.6);
    await other.saved();
    await other.showOpen();
    await other.page.locator("#recent").getByRole("button", { name: "Delete" }).click();
    await other.page.locator("#recent").getByText("Close it there first").waitFor();
    const names = await other.page.locator("#recent .work").allTextContents();
    assert.deepEqual(names, ["plain.terrane (copy)", "plain.terrane"]);
    await other.page.close();
  });

  test("after a tab is killed, the next opens the latest work, and not as a copy", async () => {
    const { page } = bench;
    await raise(bench, 0.4, 0.6);
    await bench.saved();
    edited = await bench.bytes();
    const [session, crashed] = [await page.context().newCDPSession(page), page.waitForEvent("crash")];
    session.send("Page.crash").catch(() => undefined);
    await crashed;
    bench = await bench.tab(new URL("/index.html", page.url()).href);
    assert.equal(await bench.text("#name"), "plain.terrane");
    assert.deepEqual(await bench.bytes(), edited);
    await press("Open the original");
    await bench.settle();
    assert.deepEqual(await bench.bytes(), files["plain.terrane"]);
  });

  test("a record of the documented form opens; one that is damaged or too new is refused, and can be deleted", async () => {
    await storeWork(bench.page, workByHand());
    for (const [name, problem] of [
      ["whole", /^$/],
      ["damaged", /piece 1 of its heights is missing/],
      ["later", /version 4.*later release/],
    ]) {
      await bench.showOpen();
      await press(name);
      assert.match(await bench.text("#problem"), problem);
      assert.match(await bench.text("#terrain"), /whole.*2 × 2.*0 m to 8 m/);
    }
    await bench.showOpen();
    const row = bench.page.locator("#recent li", { hasText: "damaged" });
    await row.getByRole("button", { name: "Delete", exact: true }).click();
    await press("Delete for good", "#recent");
    await press("Delete for good", "#question");
    await row.waitFor({ state: "detached" });
  });

  test("work is renamed, has a picture, and is restored whole after it was deleted", async () => {
    const { page } = bench;
    const row = (name) => page.locator("#recent li", { has: page.getByText(name, { exact: true }) });
    for (const [from, to] of [
      ["plain.terrane", "North field"],
      ["whole", "Small"],
    ]) {
      await row(from).getByText("Rename").click();
      await page.keyboard.insertText(to);
      await page.keyboard.press("Enter");
      await row(to).waitFor();
    }
    assert.equal(await bench.text("#name"), "Small");
    await bench.saved();
    // The terrain is half as long again as it is wide.
    await row("North field").locator("canvas[width='64'][height='96']").waitFor();
    await row("North field").getByText("Delete").click();
    await row("North field").getByText("Deleted just now").waitFor();
    await press("Restore");
    await press("North field");
    assert.deepEqual(await bench.bytes(), edited);

    const [work] = workByHand().works;
    await storeWork(page, {
      works: [{ ...work, id: "old", name: "old", deletedAt: Date.now() - 8 * 86_400_000 }],
      pieces: [],
    });
    await bench.showOpen();
    await page.locator("#recent li", { hasText: "North field" }).getByText("Open now").waitFor();
    assert.equal(await row("old").count(), 0);
  });

  test("work that was stored without a word on its sea has one at 0 m, until that is emptied", async () => {
    const { works, pieces } = workByHand();
    await storeWork(bench.page, {
      works: [{ ...works[0], id: "coast", name: "coast", asset: { ...works[0].asset, base: -2 } }],
      pieces: pieces
        .filter(([[id]]) => id === "whole")
        .map(([[, ...key], bytes]) => [["coast", ...key], bytes]),
    });
    const sea = bench.page.getByLabel("Sea, m");
    async function reopen(name) {
      await bench.page.keyboard.press("Escape");
      await bench.showOpen();
      await press(name);
      await bench.settle();
    }
    await reopen("coast");
    assert.equal(await sea.inputValue(), "0");
    await sea.fill("");
    await sea.press("Enter");
    await bench.saved();
    await reopen("Small");
    await reopen("coast");
    assert.equal(await sea.inputValue(), "");
  });

  for (const file of readdirSync(FROZEN)) {
    test(`the frozen autosave ${file} is restored whole`, async () => {
      const { exported, ...stored } = JSON.parse(readFileSync(new URL(file, FROZEN), "utf8"));
      await storeWork(bench.page, {
        ...stored,
        works: stored.works.map((work) => ({ ...work, name: file })),
      });
      await bench.page.keyboard.press("Escape");
      await bench.showOpen();
      await press(file);
      assert.equal(await bench.text("#name"), file);
      const found = contentsOf(unpackTerrain(await bench.bytes()));
      for (const [key, part] of Object.entries(exported)) assert.deepEqual(found[key], part, key);
    });
  }
});
