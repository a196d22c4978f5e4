/** A batch of `createVegetation` with just its own instances, found as docs/guides/vegetation.md has a shader do it. */
export function unpaged(batch) {
  if (!batch.pages) return batch;
  const { table, size, stored } = batch.pages;
  const [places, attr] = [new Float64Array(4 * batch.count), new Uint8Array(8 * batch.count)];
  let count = 0;
  for (let i = 0; i < batch.count; i++) {
    const page = 4 * Math.floor(i / size);
    if (i % size >= table[page + 1]) continue;
    const at = table[page] + (i % size);
    if (at >= stored) throw new Error(`A page names instance ${at} of ${stored}.`);
    places.set(batch.places.subarray(4 * at, 4 * at + 4), 4 * count);
    places[4 * count] += table[page + 2];
    places[4 * count + 2] += table[page + 3];
    attr.set(batch.attr.subarray(8 * at, 8 * at + 8), 8 * count++);
  }
  return { count, origin: batch.origin, places, attr };
}
