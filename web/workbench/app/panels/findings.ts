/** The validator's verdict on the open terrain. A finding that has a place takes the camera there. */
import { findTerrain } from "terrane";
import type { Finding, Validation } from "terrane/validate";
import { Vector3 } from "three";
import { IMPORT_LABELS, parseImportTexts } from "../../files/import-options.js";
import { runJob } from "../../files/jobs.js";
import { pyramidOptions } from "../../files/pyramid.js";
import { wording } from "../../files/wording.js";
import { packWorld } from "../../files/world/pack.js";
import { tileWorkers } from "../../jobs/tile-workers.js";
import { PyramidTerrain } from "../../scene/terrain/pyramid-terrain.js";
import { button, panel } from "../../ui/controls.js";
import { element, fill } from "../../ui/dom.js";
import type { Workbench } from "../workbench.js";

const LISTED_FINDINGS = 200;
/** The camera's distance from a finding, as a share of the first view's span, and its pitch in radians. */
const [NEARNESS, PITCH] = [0.25, -0.8];

function flyTo({ terrain, navigation }: Workbench, position: [number, number], zoom = 0): void {
  if (!terrain) return;
  const isPyramid = terrain instanceof PyramidTerrain;
  const [x, z] = isPyramid ? terrain.fromMercator(position) : position;
  // A stream has no heights there until the camera has come.
  const y = terrain.ground.heightAt(x, z) ?? terrain.bounds.getCenter(new Vector3()).y;
  const distance = Math.min(
    NEARNESS * terrain.home.getSize(new Vector3()).length(),
    isPyramid ? terrain.tileWidth(zoom) : Infinity,
  );
  navigation.glideTo({ target: new Vector3(x, y, z), distance, pitch: PITCH });
}

function item(workbench: Workbench, finding: Finding): HTMLElement {
  const { severity, code, file = "", position, tile, zoom } = finding;
  const heading = `${severity} ${code}`;
  const fly =
    position &&
    button(
      heading,
      () => {
        flyTo(workbench, position, zoom);
      },
      "Show this place",
    );
  const name = file.split("/").at(-1);
  const { terrain } = workbench;
  // The findings of an archive name their tiles themselves.
  const isMapTile = tile && terrain instanceof PyramidTerrain && terrain.ground.info.template !== undefined;
  const subject = isMapTile ? `Tile ${[zoom, ...tile].join("/")}` : name;
  return element(
    "li",
    { className: severity },
    fly ?? element("b", {}, heading),
    element("p", {}, subject && `${subject}: `, wording(finding, IMPORT_LABELS, name)),
  );
}

function verdictOf({ valid, counts }: Validation): string {
  const tally = `Errors: ${counts.error}. Warnings: ${counts.warning}.`;
  return `${valid ? "Valid" : "Not valid"}. ${tally}`;
}

/** Of the file while the terrain is still that, and otherwise of the .terrane file or the archive that it would be exported as. */
async function judge({ opener, editing }: Workbench, signal: AbortSignal): Promise<Validation | undefined> {
  const [opened, { asset, world }] = [opener.opened.value, editing];
  const source = editing.revision.value === 0 && opened?.terrain.source;
  if (world) {
    const options = { signal, maxIssues: LISTED_FINDINGS, ...tileWorkers() };
    const { validate } = await import("terrane/validate");
    if (source) return validate(source.url, { ...options, fetch: source.fetch });
    const { name, file } = await packWorld(
      { terrain: world, stem: "edited", container: "archive" },
      () => undefined,
      signal,
    );
    return validate(await findTerrain([new File([file], name)]), options);
  }
  if (!source) return asset && runJob({ kind: "check", asset, maxIssues: LISTED_FINDINGS }, signal);
  const given = parseImportTexts(opened.import?.texts ?? {});
  const { encoding, rgbBase, rgbInterval, scheme, min, max, minZoom, maxZoom, bounds } =
    pyramidOptions(given);
  const known = opened.terrain.streamed
    ? { pyramid: { encoding, rgbBase, rgbInterval, scheme, min, max, minZoom, maxZoom, bounds } }
    : { heightmap: given };
  const { validate } = await import("terrane/validate");
  const input = source.tiles
    ? await findTerrain(await source.tiles(), { format: given.format, width: given.width })
    : source.url;
  return validate(input, {
    fetch: source.fetch,
    signal,
    ...known,
    maxIssues: LISTED_FINDINGS,
    ...tileWorkers(),
  });
}

export function findingsPanel(workbench: Workbench): HTMLElement {
  const verdict = element("p", { id: "verdict", role: "status" });
  const list = element("ul");
  let attempt = new AbortController();
  const show = (text: string, issues: Finding[] = []): void => {
    verdict.textContent = text;
    fill(list, ...issues.map((issue) => item(workbench, issue)));
  };

  async function run(): Promise<void> {
    attempt.abort();
    const { signal } = (attempt = new AbortController());
    show("Validating…");
    try {
      const result = await judge(workbench, signal);
      if (result && !signal.aborted) show(verdictOf(result), result.issues);
    } catch (error) {
      if (!signal.aborted) show(`It could not be validated: ${wording(error, IMPORT_LABELS)}`);
    }
  }

  const made = panel(
    "findings",
    "Findings",
    button("Validate", () => void run()),
    verdict,
    list,
  );
  workbench.opener.opened.watch((opened) => {
    attempt.abort();
    show("");
    made.hidden = !opened;
  });
  workbench.editing.revision.watch(() => {
    attempt.abort();
    if (verdict.textContent) verdict.textContent = "It has been edited since. Validate it again.";
  });
  return made;
}
