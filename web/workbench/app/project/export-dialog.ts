/** Writes the open terrain to a file. */
import type { Note } from "terrane";
import { runJob } from "../../files/jobs.js";
import { wording } from "../../files/wording.js";
import { packWorld } from "../../files/world/pack.js";
import type { Progress } from "../../jobs/tasks.js";
import { AssetTerrain } from "../../scene/terrain/asset-terrain.js";
import type { Terrain } from "../../scene/terrain/terrain.js";
import { WorldTerrain } from "../../scene/terrain/world-terrain.js";
import { Signal } from "../../ui/signal.js";
import { choices, field, form, shortList, terms } from "../../ui/controls.js";
import { dialog } from "../../ui/dialog.js";
import { element, fill, type Child } from "../../ui/dom.js";
import { download } from "../../ui/download.js";
import { checkFields } from "../../ui/fields.js";
import { count, megabytes } from "../../ui/format.js";
import type { Workbench } from "../workbench.js";
import type { Exported } from "../../files/encode.js";
import { Region, REGION_LABELS } from "./export-region.js";
import { EXPORT_LABELS, ExportFormat, exportFormats, type Exportable } from "./formats.js";

const LISTED_NOTES = 10;
const LISTED_FILES = 6;

function receipt({ name, file, zipped, notes, importer }: Exported, foreseen: Note[]): Child[] {
  // The dialog has said these already.
  const news = notes.filter(
    ({ code }) => code !== "parts_left_out" && !foreseen.some((note) => note.code === code),
  );
  return [
    element("p", { className: "done" }, `Exported ${name}, ${megabytes(file.size)}.`),
    zipped.length > 0 &&
      element(
        "p",
        { className: "hint" },
        `It holds ${zipped.length} files: ${zipped.slice(0, LISTED_FILES).join(", ")}${zipped.length > LISTED_FILES ? ", …" : "."}`,
      ),
    news.length > 0 && shortList(news, LISTED_NOTES, (note) => [wording(note, EXPORT_LABELS)]),
    importer && element("p", {}, `${importer.title}:`),
    importer && element("dl", {}, ...terms(importer.settings.map(([label, value]) => [label, value]))),
  ];
}

const WORLD_FORMATS = [
  {
    name: "World archive",
    container: "archive",
    summary:
      "All of it as a world, in one .world.pmtiles file. It streams from any server that answers range requests.",
  },
  {
    name: "World folder",
    container: "zip",
    summary: "All of it as a world, in a zip of its folder. Unzipped, it streams from any static host.",
  },
] as const;
const LABELS = { ...EXPORT_LABELS, ...REGION_LABELS };

/** Gives the function that shows it. */
export function exportDialog(workbench: Workbench): () => void {
  const { editing, opener, tasks } = workbench;
  const formats = exportFormats();
  const format = new Signal<ExportFormat | (typeof WORLD_FORMATS)[number]>(formats[0]);
  const stem = element("input", { type: "text", required: true, spellcheck: false });
  const [about, result] = [
    element("div", { id: "about" }),
    element("div", { id: "exported", role: "status" }),
  ];
  const submit = element("button", { className: "primary" }, "Export");
  let attempt = new AbortController();

  const [facts, forecast, losses] = [
    element("dl"),
    element("p", { className: "warning" }),
    element("p", { className: "warning" }),
  ];
  const summary = element("p");
  const region = new Region(workbench, () => {
    reading.abort();
    pending = undefined;
    describe();
  });
  /** The region of a world as it was last read. Its controls stay in their places while another is being read. */
  let part: Exportable | undefined;
  /** The reading of the region that the fields now give, once that has been asked for. */
  let pending: Promise<void> | undefined;
  let reading = new AbortController();
  const exportable = (): Exportable | undefined =>
    editing.terrain instanceof AssetTerrain ? editing.terrain : part;
  let foreseen: Note[] = [];
  let shown: Child[] = [];

  /** One option may bring the control of another. */
  const update = (): void => {
    const [terrain, chosen] = [exportable(), format.value];
    const grid = terrain && chosen instanceof ExportFormat ? { terrain, chosen } : undefined;
    const controls = grid?.chosen.controls(grid.terrain) ?? [];
    if (
      !summary.isConnected ||
      controls.length !== shown.length ||
      controls.some((control, i) => control !== shown[i])
    ) {
      const focused = document.activeElement as HTMLElement | null;
      fill(about, summary, losses, ...(shown = controls), forecast, facts);
      if (about.contains(focused)) focused?.focus();
    }
    const lost = grid?.chosen.partsLost(grid.terrain) ?? [];
    losses.textContent =
      lost.length > 0
        ? `It cannot hold this terrain's ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(lost)}.`
        : "";
    losses.hidden = lost.length === 0;
    summary.textContent = chosen.summary;
    const { resolution = 0, resolutionZ = resolution } = terrain?.asset ?? {};
    const size =
      grid && editing.world
        ? [["Size", `${count(resolution)} × ${count(resolutionZ)} samples`] as const]
        : [];
    fill(facts, ...terms([...size, ...(grid?.chosen.facts(grid.terrain) ?? [])]));
    try {
      foreseen = grid?.chosen.foresee(grid.terrain.asset) ?? [];
      forecast.textContent = foreseen.map((note) => wording(note, LABELS)).join(" ");
    } catch (error) {
      forecast.textContent = wording(error, LABELS);
    }
    forecast.hidden = !forecast.textContent;
  };
  about.onchange = update;

  function fail(error: unknown): void {
    fill(result, element("p", { className: "error" }, wording(error, LABELS)));
  }

  function readRegion({ colored, layers, bounds, seaLevel }: Terrain): Promise<void> {
    const { signal } = (reading = new AbortController());
    const read = tasks.done().then(async () => {
      const asset = await region.read(signal);
      signal.throwIfAborted();
      part = asset && { asset, colored, layers, bounds, seaLevel };
      update();
    });
    read.catch((error: unknown) => {
      if (!signal.aborted) fail(error);
    });
    return read;
  }

  function describe(): void {
    attempt.abort();
    submit.disabled = false;
    fill(result);
    region.element.hidden = !editing.world || !(format.value instanceof ExportFormat);
    if (!region.element.hidden && editing.terrain && made.open) pending ??= readRegion(editing.terrain);
    update();
  }

  async function write(name: string, signal: AbortSignal, progress: Progress): Promise<Exported | undefined> {
    const [chosen, { asset, world }] = [format.value, editing];
    if (chosen instanceof ExportFormat) {
      await pending;
      const terrain = exportable();
      return terrain && runJob({ kind: "encode", ...chosen.request(terrain, name) }, signal);
    }
    const request = { stem: name, container: chosen.container };
    if (world) return packWorld({ ...request, terrain: world }, progress, signal);
    return asset && runJob({ kind: "packWorld", ...request, terrain: asset }, signal, progress);
  }

  async function run(): Promise<void> {
    const { signal } = (attempt = new AbortController());
    const bar = element("progress", { hidden: true, ariaLabel: "Progress" });
    submit.disabled = true;
    fill(result, element("p", {}, "Writing… Close this dialog to cancel."), bar);
    try {
      checkFields(about);
      // Not half a stroke.
      await tasks.done();
      const exported = await write(stem.value, signal, (value) =>
        Object.assign(bar, { value, hidden: false }),
      );
      signal.throwIfAborted();
      if (exported) download(exported.name, exported.file);
      fill(result, ...(exported ? receipt(exported, foreseen) : []));
    } catch (error) {
      if (signal.aborted) return;
      fail(error);
    }
    submit.disabled = false;
    submit.focus();
  }

  const kinds = choices("Format", format, [...formats, ...WORLD_FORMATS]);
  const made = dialog(
    "export",
    "Export",
    form(() => void run(), kinds, region.element, about, field("Name", stem), submit, result),
  );
  format.watch(describe);
  made.onclose = () => {
    // The event comes a little after the closing, so the dialog may be open again.
    if (made.open) return;
    attempt.abort();
    reading.abort();
    part = pending = undefined;
  };
  opener.name.watch(
    (name = "") => (stem.value = name.replace(/(\.world)?\.[a-z]\w{1,6}(?=( \((copy|world|\d+)\))*$)/i, "")),
  );
  opener.opened.watch(() => {
    const { outline, world } = editing;
    if (outline) for (const each of formats) each.suit(outline);
    if (world) format.value = WORLD_FORMATS[0];
    else if (!(format.value instanceof ExportFormat)) format.value = formats[0];
  });
  return () => {
    if (!editing.terrain || made.open) return;
    if (editing.terrain instanceof WorldTerrain) region.suit(editing.terrain);
    part = pending = undefined;
    made.showModal();
    describe();
  };
}
