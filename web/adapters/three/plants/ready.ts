/** Work that is shared, and that may be used at once when it is done. A layer that is made again must not miss a frame. */
import { inLayer } from "../images.js";
import type { Preparation } from "../preparation.js";

const results = new WeakMap<Promise<unknown>, unknown>();

export function remembered<T>(work: Promise<T>): Promise<T> {
  const done = work.then((result) => {
    results.set(done, result);
    return result;
  });
  return done;
}

/** Calls `use` with the results of some `remembered` work: now if there are all, and otherwise when they have come. */
export function whenReady<T>(
  preparation: Preparation,
  layer: { name: string },
  work: readonly (Promise<T> | undefined)[],
  use: (results: (T | undefined)[]) => void,
): void {
  const fail = (error: unknown): never => {
    throw inLayer(error, layer, "textures");
  };
  if (work.every((each) => !each || results.has(each)))
    use(work.map((each) => each && (results.get(each) as T)));
  else preparation.add(Promise.all(work.map(async (each) => each)).then(use, fail));
}
