/**
 * Choosing and culling instances in JavaScript, chunk by chunk, into the same batches. Nothing is allocated for a frame. A chunk's
 * instances are unpacked beforehand and sorted by rank, so thinning is a binary search. A chunk that is wholly in view tests no
 * planes, and one that is wholly beyond the meshes is copied as a block.
 *
 * With `isPaged` it copies no impostors either: it names all of a chunk's in pages, as Terrane does, and sifts only for meshes.
 */
export class PlantLoops {
  /** @param chunks Each has `places` (x, y, z and rank) and `attr`, as a batch has. */
  constructor(chunks, { starts, cull, middle, radius, isPaged }) {
    Object.assign(this, { isPaged, cull, middle, radius, count: chunks.length });
    this.starts = Float64Array.from([...starts, Infinity]);
    this.boxes = new Float64Array(6 * chunks.length);
    this.firsts = new Uint32Array(chunks.length + 1);
    const total = chunks.reduce((sum, { places }) => sum + places.length / 4, 0);
    [this.places, this.attr] = [new Float32Array(4 * total), new Uint32Array(2 * total)];
    this.greatestScale = 0;
    for (const [chunk, each] of chunks.entries()) this.#add(chunk, each);
    this.batches = starts.map(() => ({
      count: 0,
      places: new Float32Array(4 * total),
      attr: new Uint32Array(2 * total),
      pages: undefined,
    }));
    this.planes = new Float64Array(24);
    this.runs = new Uint32Array(2 * chunks.length);
    const pages = { table: new Float32Array(4 * total), size: 1, stored: total };
    if (isPaged) Object.assign(this.batches.at(-1), { places: this.places, attr: this.attr, pages });
  }

  #add(chunk, { places, attr }) {
    const words = new Uint32Array(attr.buffer);
    const order = [...Array(places.length / 4).keys()].sort((a, b) => places[4 * a + 3] - places[4 * b + 3]);
    const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    let at = this.firsts[chunk];
    for (const i of order) {
      this.places.set(places.subarray(4 * i, 4 * i + 4), 4 * at);
      this.attr.set(words.subarray(2 * i, 2 * i + 2), 2 * at++);
      this.greatestScale = Math.max(this.greatestScale, attr[8 * i] / 32);
      for (let axis = 0; axis < 3; axis++) {
        box[axis] = Math.min(box[axis], places[4 * i + axis]);
        box[axis + 3] = Math.max(box[axis + 3], places[4 * i + axis]);
      }
    }
    this.boxes.set(box, 6 * chunk);
    this.firsts[chunk + 1] = at;
  }

  #setPlanes(m) {
    for (let i = 0; i < 6; i++) {
      const [row, sign] = [i >> 1, i & 1 ? -1 : 1];
      const x = m[3] + sign * m[row];
      const y = m[7] + sign * m[4 + row];
      const z = m[11] + sign * m[8 + row];
      const unit = 1 / Math.sqrt(x * x + y * y + z * z);
      this.planes[4 * i] = x * unit;
      this.planes[4 * i + 1] = y * unit;
      this.planes[4 * i + 2] = z * unit;
      this.planes[4 * i + 3] = (m[15] + sign * m[12 + row]) * unit;
    }
  }

  /** A bit for each plane that cuts the chunk, or -1 if it is out of view. */
  #cuts(at, reach) {
    const { planes, boxes } = this;
    let cuts = 0;
    for (let i = 0; i < 24; i += 4) {
      const x = planes[i];
      const y = planes[i + 1];
      const z = planes[i + 2];
      const most =
        x * boxes[x > 0 ? at + 3 : at] +
        y * boxes[y > 0 ? at + 4 : at + 1] +
        z * boxes[z > 0 ? at + 5 : at + 2];
      if (most + planes[i + 3] < -reach) return -1;
      const least =
        x * boxes[x > 0 ? at : at + 3] +
        y * boxes[y > 0 ? at + 1 : at + 4] +
        z * boxes[z > 0 ? at + 2 : at + 5];
      if (least + planes[i + 3] < 0) cuts |= 1 << (i >> 2);
    }
    return cuts;
  }

  #endOf(chunk, share) {
    let [low, high] = [this.firsts[chunk], this.firsts[chunk + 1]];
    while (share < 1 && low < high) {
      const middle = (low + high) >> 1;
      if (this.places[4 * middle + 3] < share) low = middle + 1;
      else high = middle;
    }
    return high;
  }

  /** Into the batches up to `last`, which end at the distance `end`. */
  #sift(from, to, cuts, eyeX, eyeY, eyeZ, last, end) {
    const { places, attr, planes, starts, batches, middle, radius } = this;
    each: for (let i = from; i < to; i++) {
      const x = places[4 * i];
      const y = places[4 * i + 1];
      const z = places[4 * i + 2];
      const squared = (x - eyeX) * (x - eyeX) + (y - eyeY) * (y - eyeY) + (z - eyeZ) * (z - eyeZ);
      if (squared > end * end) continue;
      const scale = (attr[2 * i] & 255) / 32;
      for (let left = cuts, k = 0; left; left >>= 1, k += 4) {
        if (
          left & 1 &&
          planes[k] * x + planes[k + 1] * (y + middle * scale) + planes[k + 2] * z + planes[k + 3] <
            -radius * scale
        )
          continue each;
      }
      const distance = Math.sqrt(squared) / scale;
      for (let level = last; level >= 0 && distance < starts[level + 1]; level--) {
        if (distance < 0.85 * starts[level]) continue;
        const batch = batches[level];
        const at = batch.count++;
        batch.places[4 * at] = x;
        batch.places[4 * at + 1] = y;
        batch.places[4 * at + 2] = z;
        batch.places[4 * at + 3] = places[4 * i + 3];
        batch.attr[2 * at] = attr[2 * i];
        batch.attr[2 * at + 1] = attr[2 * i + 1];
      }
    }
  }

  #writePages(runCount, total) {
    const [{ runs }, impostors] = [this, this.batches[this.batches.length - 1]];
    const size = 1 << (31 - Math.clz32(Math.min(total / (4 * runCount + 1), 256) | 1));
    const { table } = impostors.pages;
    let at = 0;
    for (let run = 0; run < runCount; run++) {
      for (let from = runs[2 * run], to = runs[2 * run + 1]; from < to; from += size, at += 4) {
        table[at] = from;
        table[at + 1] = Math.min(size, to - from);
      }
    }
    impostors.pages.size = size;
    impostors.count = (at / 4) * size;
  }

  select({ x, y, z, viewProjection }, thinFrom) {
    const { boxes, batches, greatestScale } = this;
    const impostors = batches[batches.length - 1];
    const meshesEnd = this.starts[batches.length - 1] * greatestScale;
    this.#setPlanes(viewProjection);
    for (const batch of batches) batch.count = 0;
    let [runCount, total] = [0, 0];
    for (let chunk = 0, at = 0; chunk < this.count; chunk++, at += 6) {
      const east = Math.max(boxes[at] - x, x - boxes[at + 3], 0);
      const up = Math.max(boxes[at + 1] - y, y - boxes[at + 4], 0);
      const south = Math.max(boxes[at + 2] - z, z - boxes[at + 5], 0);
      const nearest = Math.sqrt(east * east + up * up + south * south);
      const beyond = Math.min(Math.max(nearest / thinFrom, 1), 8);
      const cuts =
        nearest < this.cull ? this.#cuts(at, (this.radius * beyond + this.middle) * greatestScale) : -1;
      if (cuts < 0) continue;
      const [from, to] = [this.firsts[chunk], this.#endOf(chunk, 1.25 / (beyond * beyond))];
      if (this.isPaged) {
        if (nearest < meshesEnd) this.#sift(from, to, cuts, x, y, z, batches.length - 2, meshesEnd);
        this.runs[2 * runCount] = from;
        this.runs[2 * runCount++ + 1] = to;
        total += to - from;
        continue;
      }
      if (nearest < meshesEnd) {
        this.#sift(from, to, cuts, x, y, z, batches.length - 1, Infinity);
        continue;
      }
      impostors.places.set(this.places.subarray(4 * from, 4 * to), 4 * impostors.count);
      impostors.attr.set(this.attr.subarray(2 * from, 2 * to), 2 * impostors.count);
      impostors.count += to - from;
    }
    if (this.isPaged) this.#writePages(runCount, total);
    return batches;
  }
}
