/** Applies an operation on one instance: it goes from wherever the terrain's moves say that it is, and they follow it. */
import { areEqual } from "../runtime/arrays.js";
import { call } from "../runtime/call.js";
import { hashOf } from "../runtime/hashes.js";
import type { Argument } from "../runtime/host.js";
import { deltaOf, joined, reversed, type Delta } from "./delta.js";
import { operationBytes, type Done, type Operation, type OperationOf } from "./operations.js";

/** What this needs of a ground. */
export interface Movable {
  readonly frame: Argument[];
  readonly terrain: { instanceMoves?: Uint8Array };
  setMoves(moves: Uint8Array | undefined): void;
}

/** That of an instance with no move listed is 0. */
const listingHash = (move: Uint8Array | null): number => (move ? hashOf(move) : 0);

/**
 * Adds what it does to `done`.
 * @param applyDelta Applies a delta, and adds what that does to a list.
 * @returns What changes the instance's listing back and forth, if this has changed it.
 */
export function applyPlacing(
  ground: Movable,
  operation: OperationOf<"instance">,
  done: Done[],
  applyDelta: (delta: Delta, done: Done[]) => void,
): (() => void) | undefined {
  const { id, forgets, delta, expected } = operation;
  const results = call("placing_resolve", [
    ...ground.frame,
    ground.terrain.instanceMoves ?? null,
    ...id,
    delta.items,
    delta.backward,
    forgets,
  ]);
  const [goes = null, comes = null, before = null, after = null] = [0, 1, 2, 3].map(() =>
    results.array<Uint8Array | null>(),
  );
  if (expected !== undefined && expected !== listingHash(before)) return undefined;
  const deltas = [goes, comes].flatMap((items) =>
    items ? deltaOf({ blocks: [], items }, delta.basis, ground.frame) : [],
  );
  const list = (move: Uint8Array | null): void => {
    ground.setMoves(
      call("moves_put", [ground.terrain.instanceMoves ?? null, ...id, move]).array<Uint8Array | null>() ??
        undefined,
    );
  };
  const [parts, left] = [[] as Done[], listingHash(after)];
  const relists = before !== after && !areEqual(before ?? undefined, after ?? undefined);
  const effects = (): Delta[] | undefined => {
    const each = parts.map((part) => part.effects?.());
    return each.every((own) => own !== undefined) ? each.flat() : undefined;
  };
  if (relists) list(after);
  done.push({
    bytes: 2 * operationBytes(operation),
    takeBack() {
      for (const part of [...parts].reverse()) part.takeBack();
      if (relists) list(before);
    },
    effects,
    inverse(): Operation[] {
      // On a leaf that has not been in memory, a delta is taken to have changed all that it holds.
      const [first, ...rest] = parts.flatMap((part, i) => part.effects?.() ?? (deltas[i] as Delta));
      if (!first) return [];
      return [
        { kind: "instance", id, forgets: !before, delta: reversed(joined([first, ...rest])), expected: left },
      ];
    },
  });
  for (const each of deltas) applyDelta(each, parts);
  if (!relists) return undefined;
  const listings = [before, after];
  return () => {
    list(listings[0] ?? null);
    listings.reverse();
  };
}
