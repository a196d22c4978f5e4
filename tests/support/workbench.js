/** The workbench in Chromium, as `terrane view` serves it, used as a person uses it. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { findChromium, launchOptions } from "../../wasm-bindings/toolchain/chromium.js";
import { launchBrowser, pictureOf } from "./browser.js";
import { folderOf, startView } from "./view.js";

/** With few pixels, as each is drawn in software. */
const SCREEN = { viewport: { width: 1080, height: 440 }, deviceScaleFactor: 0.5 };
/** For the tests that hardly look at the picture. */
export const FEW_PIXELS = { deviceScaleFactor: 0.2 };

class WorkbenchPage {
  /** Uncaught errors, faulty shaders, and whatever the Content-Security-Policy refused. */
  faults = [];

  constructor(page, folder) {
    this.page = page;
    this.folder = folder;
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on("console", (message) => {
      if (/THREE\.|Content Security Policy|GL_INVALID/.test(message.text())) this.faults.push(message.text());
    });
  }

  /** Waits until nothing is being opened, loaded or drawn. */
  async settle() {
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    await this.page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
    assert.deepEqual(this.faults, []);
  }

  async text(selector) {
    await this.settle();
    return this.page.textContent(selector);
  }

  async numbers(selector) {
    return ((await this.text(selector)).replace(/(?<=\d),(?=\d)/g, "").match(/-?[\d.]+/g) ?? []).map(Number);
  }

  async eye() {
    const [x, z, y] = await this.numbers("#eye");
    return { x, y, z };
  }

  /** Of the page, from shares of the canvas. */
  async place(across, down) {
    const { x, y, width, height } = await this.page.locator("#canvas").boundingBox();
    return [x + across * width, y + down * height];
  }

  async pointAt(across, down) {
    await this.page.mouse.move(...(await this.place(across, down)));
    const [x, z, y, slope] = await this.numbers("#readout");
    return { x, y, z, slope };
  }

  async drag(from, to, button = "left") {
    await this.page.mouse.move(...(await this.place(...from)));
    await this.page.mouse.down({ button });
    await this.page.mouse.move(...(await this.place(...to)));
    await this.page.mouse.up({ button });
  }

  async choose(tool) {
    await this.page.locator("#palette").getByRole("radio", { name: tool, exact: true }).check();
  }

  /** Presses a button that asks for files, and gives it these. */
  async give(button, ...paths) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.page.getByRole("button", { name: button }).click();
    await (await chooser).setFiles(paths.map((path) => join(this.folder, path)));
  }

  /** @param camera As in the page's address: its mode, x, y, z, bearing and pitch. */
  async look(...camera) {
    await this.page.evaluate((hash) => {
      location.hash = hash;
      return new Promise((resolve) => addEventListener("hashchange", () => resolve(), { once: true }));
    }, `camera=${camera}`);
    await this.settle();
  }

  async stroke(from, to = from) {
    await this.drag(from, to);
    await this.settle();
  }

  /** Of the open terrain, as a .terrane file. */
  async bytes() {
    await this.settle();
    const path = await this.export("Terrane");
    await this.page.keyboard.press("Escape");
    return readFileSync(path);
  }

  async showOpen() {
    await this.page.getByRole("button", { name: "Open", exact: true }).click();
  }

  /** Gives the path of the file that is downloaded, and leaves the dialog open. `choose` may set options in it. */
  async export(format, choose) {
    const dialog = this.page.locator("#export");
    if (await dialog.isHidden()) await this.page.locator("#bar").getByText("Export").click();
    await dialog.getByRole("radio", { name: format }).check();
    await choose?.(dialog);
    const started = this.page.waitForEvent("download");
    await dialog.getByRole("button", { name: "Export" }).click();
    const download = await started;
    const path = join(this.folder, "exported", download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  /** Waits until autosave has stored every edit. */
  async saved() {
    await this.settle();
    await this.page.waitForSelector("#save-state.saved");
  }

  /** Another tab of the same browser profile. */
  async tab(url = this.page.url()) {
    const other = new WorkbenchPage(await this.page.context().newPage(), this.folder);
    await other.page.goto(url);
    await other.settle();
    return other;
  }

  async pick(...paths) {
    await this.showOpen();
    await this.give("Open files", ...paths);
    await this.settle();
  }

  /** As from a file manager, so folders too. */
  async drop(...paths) {
    const [session, [x, y]] = [
      await this.page.context().newCDPSession(this.page),
      await this.place(0.5, 0.5),
    ];
    const data = { items: [], files: paths.map((path) => join(this.folder, path)), dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, x, y, data });
    await this.page.waitForSelector("#drop", { state: "hidden" });
    await this.settle();
  }

  async load(address) {
    await this.showOpen();
    await this.page.getByLabel("Address of a terrain").fill(address);
    await this.page.keyboard.press("Enter");
    await this.page.locator("#canvas").focus();
    await this.settle();
  }

  /** The canvas with whatever lies over it. Places are shares of it. */
  async picture() {
    await this.settle();
    const clip = await this.page.locator("#canvas").boundingBox();
    const { width, height, at, share } = pictureOf(await this.page.screenshot({ clip }));
    return { at: (across, down) => at(Math.floor(across * width), Math.floor(down * height)), share };
  }
}

/** @param context Has `after`, as a test has. */
async function openWorkbench(
  context,
  browser,
  { files = {}, words = [], path = "", quality, patience = 120_000, ...options } = {},
) {
  const folder = folderOf(context, files);
  const { url, stderr } = await startView(context, [...words, "--port", "0"], { cwd: folder });
  assert.ok(url, stderr());
  const profile = await browser.newContext({ ...SCREEN, ...options });
  context.after(() => profile.close());
  // Software rendering on a busy machine is slow.
  profile.setDefaultTimeout(patience);
  if (quality) await profile.addInitScript((name) => localStorage.setItem("terrane-quality", name), quality);
  const page = await profile.newPage();
  const workbench = new WorkbenchPage(page, folder);
  await page.goto(url + path);
  await workbench.settle();
  return workbench;
}

/** For a suite's `before`: a browser with one page for all its tests, as compiling shaders in software is slow. */
export async function launchWorkbench(options, launch = launchBrowser) {
  const browser = await launch();
  const ends = [() => browser.close()];
  const close = async () => {
    for (const end of ends) await end();
  };
  try {
    return Object.assign(await openWorkbench({ after: (end) => ends.unshift(end) }, browser, options), {
      close,
    });
  } catch (error) {
    await close();
    throw error;
  }
}

/** For the manual's pictures, which have the multisampling that the tests do without. */
export function launchForPicture(viewport, path, quality = "High") {
  return launchWorkbench({ viewport, path, deviceScaleFactor: 1, quality, patience: 0 }, async () => {
    const { args, ...options } = launchOptions(await findChromium());
    return chromium.launch({ ...options, args: args.filter((arg) => !arg.includes("msaa")) });
  });
}
