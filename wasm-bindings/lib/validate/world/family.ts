/** Checks that what a world says of its tiles, and what its upper levels hold, is true to its leaves. */
import { decodeTileJob, encodeTileJob, runNow, type DecodedTile } from "../../../glue/world/files.js";
import { wholeTile } from "../../../glue/world/grid.js";
import { blankMap, blankTile, WORLD_MAPS } from "../../../glue/world/maps.js";
import { mend, summarize, wholeChange } from "../../../glue/world/parents.js";
import type { TileSummary, WorldTile } from "../../../glue/world/types.js";
import type { ListedTile } from "../../open/world/snapshot.js";
import { rounded, whole } from "../words.js";
import { areEqual, labelOf, MAP_WORDS, placeOf, type Subject } from "./subject.js";

const REMEDY = "The program that wrote it did not bring the levels above a changed tile up to date.";

/** A parent's own summary is made of its children's, so a false one is told only where it starts. */
export function checkSummary(subject: Subject, listed: ListedTile, { tile, children }: DecodedTile): void {
  const { world, log } = subject;
  const { grid } = world;
  const span = (codes: number): string => `${rounded((codes / grid.steps) * grid.height)} m`;
  const facts: [name: string, valueOf: (of: TileSummary) => unknown, words: (of: TileSummary) => string][] = [
    ["samples", ({ rect }) => rect, ({ rect: { x0, z0, x1, z1 } }) => `(${x0}, ${z0}) to (${x1}, ${z1})`],
    [
      "heights",
      ({ min, max }) => [min, max],
      ({ min, max }) =>
        min > max ? "none" : `${rounded(world.metresOf(min))} to ${rounded(world.metresOf(max))} m`,
    ],
    ["errors", ({ errors }) => errors, ({ errors }) => errors.map(span).join(", ")],
    ["quarters' errors", (entry) => entry.quarterErrors, (entry) => entry.quarterErrors.map(span).join(", ")],
    ["holes", ({ hasHoles }) => hasHoles, ({ hasHoles }) => (hasHoles ? "some" : "none")],
    ["instances", ({ instances }) => instances, ({ instances }) => whole(instances)],
  ];
  const actual = summarize(grid, tile, children);
  const lister = listed.level === world.top ? "The manifest" : "Its parent";
  for (const [name, valueOf, words] of facts) {
    if (JSON.stringify(valueOf(listed)) === JSON.stringify(valueOf(actual))) continue;
    const message = `${lister} gives the ${name} of tile ${labelOf(listed)} as ${words(listed)}, but they are ${words(actual)}. ${REMEDY}`;
    log.add("summary_mismatch", message, placeOf(subject, listed));
  }
}

function haveSameInstances({ layers }: WorldTile, other: WorldTile): boolean {
  return (
    layers.length === other.layers.length &&
    layers.every(({ layer, pos, attr }, i) => {
      const theirs = other.layers[i];
      return theirs?.layer === layer && areEqual(pos, theirs.pos) && areEqual(attr, theirs.attr);
    })
  );
}

/** Makes a parent anew from its children, one at a time. */
export class Family {
  readonly #subject: Subject;
  readonly #listed: ListedTile;
  readonly #remade: WorldTile;

  constructor(subject: Subject, listed: ListedTile) {
    this.#subject = subject;
    this.#listed = listed;
    this.#remade = blankTile(subject.world.grid, listed);
  }

  add(listed: ListedTile, child: WorldTile): void {
    const { grid } = this.#subject.world;
    mend(grid, this.#remade, child, listed.rect, wholeChange(grid));
  }

  compare({ tile, children }: DecodedTile): void {
    const [{ world, log }, listed] = [this.#subject, this.#listed];
    const { grid } = world;
    const { bytes, hash } = runNow(encodeTileJob(grid, this.#remade, children));
    if (hash === listed.hash) return;
    // Another writer may pack the same samples into other bytes.
    const { tile: expected } = runNow(decodeTileJob(grid, listed, bytes));
    const parts = WORLD_MAPS.filter((name) => {
      const [own, theirs] = [tile, expected].map((each) => each[name] ?? blankMap(name, wholeTile(grid)));
      return !areEqual(own as ArrayBufferView, theirs as ArrayBufferView);
    }).map((name) => MAP_WORDS[name]);
    if (!haveSameInstances(tile, expected)) parts.push("instances");
    if (!areEqual(tile.seams as Uint8Array, expected.seams as Uint8Array)) parts.push("seams");
    if (parts.length === 0) return;
    const message = `Tile ${labelOf(listed)} differs from its children in its ${parts.join(", ")}, so the world changes as it comes nearer. ${REMEDY}`;
    log.add("level_mismatch", message, placeOf(this.#subject, listed));
  }
}
