import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { TerrainQuery, unpackTerrain } from "terrane";
import { needsBrowser } from "../support/browser.js";
import { commandFolder } from "../support/command.js";
import { needsData, readData } from "../support/data.js";
import { FEW_PIXELS, launchWorkbench } from "../support/workbench.js";

test(
  "Puget Sound is imported, sculpted, painted, planted, undone, redone, reloaded, exported and validated",
  { skip: needsBrowser.skip || needsData.skip },
  async (context) => {
    const files = { "puget.png": readData("grey16/puget_sound_1025.png") };
    const workbench = await launchWorkbench({ files, words: ["puget.png"], ...FEW_PIXELS });
    context.after(() => workbench.close());
    const { page } = workbench;
    const original = await workbench.bytes();

    const [hill, field, wood] = [
      await workbench.pointAt(0.42, 0.55),
      await workbench.pointAt(0.55, 0.55),
      await workbench.pointAt(0.5, 0.68),
    ];
    await workbench.choose("Raise");
    await workbench.stroke([0.42, 0.55], [0.44, 0.55]);
    await workbench.choose("Layers");
    await page.getByRole("radio", { name: "snow" }).check();
    await workbench.stroke([0.55, 0.55], [0.57, 0.55]);
    await workbench.choose("Scatter");
    await workbench.stroke([0.5, 0.68], [0.52, 0.68]);
    const edited = await workbench.bytes();

    const [before, after] = [unpackTerrain(original), unpackTerrain(edited)];
    const [was, is] = [new TerrainQuery(before), new TerrainQuery(after)];
    assert.ok(is.heightAt(hill.x, hill.z) > was.heightAt(hill.x, hill.z));
    assert.equal(is.heightAt(field.x, field.z), was.heightAt(field.x, field.z));
    const sample = (metres) => Math.round((metres / after.size + 0.5) * 1024);
    const snowAt = ({ x, z }) => after.surface.weights[4 * (sample(z) * 1025 + sample(x)) + 3];
    assert.ok(snowAt(field) > 128 && snowAt(hill) === 0);
    const [{ name, count, pos }] = after.layers;
    assert.ok(name === "Pine" && count > 5, `${count} of ${name}`);
    for (let i = 0; i < count; i++) {
      const [x, z] = [pos[3 * i], pos[3 * i + 2]].map((code) => (code / 65535 - 0.5) * after.size);
      assert.ok(Math.hypot(x - wood.x, z - wood.z) < after.size / 10);
    }

    for (let step = 0; step < 3; step++) await page.keyboard.press("Control+z");
    assert.ok(original.equals(await workbench.bytes()), "Undo gives the original bytes.");
    assert.equal(await page.getByRole("button", { name: "Undo" }).getAttribute("aria-disabled"), "true");
    await page.getByRole("button", { name: "Redo" }).click();
    await page.keyboard.press("Control+y");
    await page.keyboard.press("Control+Shift+Z");

    await workbench.saved();
    await page.reload();
    await workbench.settle();
    const path = await workbench.export("Terrane");
    assert.ok(edited.equals(readFileSync(path)), "Redo and a reload give the edited bytes.");
    const { status, stdout } = commandFolder(context).run("validate", path, "--format", "json");
    assert.deepEqual([status, JSON.parse(stdout).valid], [0, true]);
  },
);
