/**
 * Tuned JavaScript that fills the vertices of a whole 129² chunk at level 0, as Terrane does. Which formulation wins depends on
 * the engine and the CPU, so all are raced. They repeat each other because shared helpers would share type feedback.
 */
const SIDE = 129;
const CELLS = SIDE - 1;

export function emptyMesh() {
  return {
    positions: new Float32Array(3 * SIDE * SIDE),
    normals: new Float32Array(3 * SIDE * SIDE),
    heights: new Float32Array(SIDE * SIDE),
    packedNormals: new Int8Array(2 * SIDE * SIDE),
    bounds: { min: [0, 0, 0], max: [0, 0, 0] },
  };
}

/** The triangles of a grid of vertices, as Terrane orders them. */
export function fillIndices(indices, side) {
  for (let z = 0, at = 0; z < side - 1; z++) {
    for (let a = z * side; a < (z + 1) * side - 1; a++) {
      indices[at++] = a;
      indices[at++] = a + side;
      indices[at++] = a + 1;
      indices[at++] = a + 1;
      indices[at++] = a + side;
      indices[at++] = a + side + 1;
    }
  }
  return indices;
}

/**
 * `whole` and `compact` have functions of `(cx, cz)` by name. The arrays are constants of their closure, which lets V8
 * compile their addresses in.
 */
export function chunkLoops({ resolution, size, height, heights }, mesh) {
  const { positions, normals, heights: ys } = mesh;
  const pairs = new Uint16Array(mesh.packedNormals.buffer);
  const last = resolution - 1;
  const step = size / last;
  const half = (CELLS / 2) * step;
  const steepness = height / step;

  // Every chunk has the same x and z, and copying them is faster than computing them.
  const offsets = Float32Array.from({ length: SIDE }, (_, i) => i * step - half);
  const flatPositions = positions.map(
    (_, i) => [offsets[Math.floor(i / 3) % SIDE], 0, offsets[Math.floor(i / 3 / SIDE)]][i % 3],
  );

  function finish(low, high) {
    mesh.bounds = { min: [-half, low, -half], max: [half, high, half] };
    return mesh;
  }

  function onePass(cx, cz) {
    let low = Infinity,
      high = -Infinity;
    for (let row = 0, at = 0; row < SIDE; row++) {
      const z = cz * CELLS + row,
        own = z * resolution;
      const north = z > 0 ? own - resolution : own,
        south = z < last ? own + resolution : own;
      const scaleZ = z > 0 && z < last ? steepness / 2 : steepness;
      for (let column = 0, x = cx * CELLS; column < SIDE; column++, x++, at += 3) {
        const y = heights[own + x] * height;
        const slopeX =
          x > 0 && x < last
            ? (heights[own + x - 1] - heights[own + x + 1]) * (steepness / 2)
            : (heights[own + Math.max(x - 1, 0)] - heights[own + Math.min(x + 1, last)]) * steepness;
        const slopeZ = (heights[north + x] - heights[south + x]) * scaleZ;
        const unit = 1 / Math.sqrt(slopeX * slopeX + slopeZ * slopeZ + 1);
        positions[at] = offsets[column];
        positions[at + 1] = y;
        positions[at + 2] = offsets[row];
        normals[at] = slopeX * unit;
        normals[at + 1] = unit;
        normals[at + 2] = slopeZ * unit;
        if (y < low) low = y;
        if (y > high) high = y;
      }
    }
    return finish(low, high);
  }

  // Past the field's edge a height is extrapolated, which turns the central difference into the one-sided one.
  function slidingWindow(cx, cz) {
    let low = Infinity,
      high = -Infinity;
    positions.set(flatPositions);
    for (let row = 0, at = 0; row < SIDE; row++) {
      const z = cz * CELLS + row,
        start = (z * resolution + cx * CELLS) | 0,
        edge = (z * resolution + last) | 0;
      const north = z > 0 ? -resolution : 0,
        south = z < last ? resolution : 0;
      const scaleX = steepness / 2,
        scaleZ = z > 0 && z < last ? scaleX : steepness;
      let own = +heights[start];
      let west = cx > 0 ? +heights[start - 1] : 2 * own - heights[start + 1];
      for (let i = start, end = start + SIDE; i < end; i = (i + 1) | 0, at = (at + 3) | 0) {
        const east = i < edge ? +heights[(i + 1) | 0] : 2 * own - west;
        const slopeX = (west - east) * scaleX;
        const slopeZ = (heights[(i + north) | 0] - heights[(i + south) | 0]) * scaleZ;
        const unit = 1 / Math.sqrt(slopeX * slopeX + slopeZ * slopeZ + 1);
        positions[(at + 1) | 0] = own * height;
        normals[at] = slopeX * unit;
        normals[(at + 1) | 0] = unit;
        normals[(at + 2) | 0] = slopeZ * unit;
        if (own < low) low = own;
        if (own > high) high = own;
        west = own;
        own = east;
      }
    }
    return finish(low * height, high * height);
  }

  // Float64 spares a conversion at each of a height's five reads, and a constant stride spares registers.
  const STRIDE = SIDE + 2;
  const padded = new Float64Array(STRIDE * STRIDE);

  function pad(cx, cz) {
    const x0 = cx * CELLS,
      z0 = cz * CELLS;
    const from = Math.max(x0 - 1, 0),
      to = Math.min(x0 + SIDE, last);
    for (let z = Math.max(z0 - 1, 0); z <= Math.min(z0 + SIDE, last); z++) {
      padded.set(
        heights.subarray(z * resolution + from, z * resolution + to + 1),
        (z - z0 + 1) * STRIDE + from - x0 + 1,
      );
    }
    if (x0 === 0) extrapolate(STRIDE, STRIDE, 1);
    if (x0 + CELLS === last) extrapolate(2 * STRIDE - 1, STRIDE, -1);
    if (z0 === 0) extrapolate(1, 1, STRIDE);
    if (z0 + CELLS === last) extrapolate(STRIDE * (STRIDE - 1) + 1, 1, -STRIDE);
  }

  function extrapolate(first, along, inward) {
    for (let i = first; i < first + SIDE * along; i += along)
      padded[i] = 2 * padded[i + inward] - padded[i + 2 * inward];
  }

  function paddedCopy(cx, cz) {
    let low = Infinity,
      high = -Infinity;
    const up = 2 / steepness,
      upSquared = up * up;
    pad(cx, cz);
    positions.set(flatPositions);
    for (let row = 1, at = 0; row <= SIDE; row++) {
      for (let i = row * STRIDE + 1, end = i + SIDE; i < end; i = (i + 1) | 0, at = (at + 3) | 0) {
        const own = padded[i];
        const slopeX = padded[(i - 1) | 0] - padded[(i + 1) | 0];
        const slopeZ = padded[(i - STRIDE) | 0] - padded[(i + STRIDE) | 0];
        const unit = 1 / Math.sqrt(slopeX * slopeX + slopeZ * slopeZ + upSquared);
        positions[(at + 1) | 0] = own * height;
        normals[at] = slopeX * unit;
        normals[(at + 1) | 0] = up * unit;
        normals[(at + 2) | 0] = slopeZ * unit;
        if (own < low) low = own;
        if (own > high) high = own;
      }
    }
    return finish(low * height, high * height);
  }

  // A packed normal needs no square root. Its two bytes are rounded as positive numbers, and stored as one value.
  function compactWindow(cx, cz) {
    let low = Infinity,
      high = -Infinity;
    const up = 2 / steepness;
    for (let row = 0, at = 0; row < SIDE; row++) {
      const z = cz * CELLS + row,
        start = (z * resolution + cx * CELLS) | 0,
        edge = (z * resolution + last) | 0;
      const north = z > 0 ? -resolution : 0,
        south = z < last ? resolution : 0,
        scaleZ = z > 0 && z < last ? 1 : 2;
      let own = +heights[start];
      let west = cx > 0 ? +heights[start - 1] : 2 * own - heights[start + 1];
      for (let i = start, end = start + SIDE; i < end; i = (i + 1) | 0, at = (at + 1) | 0) {
        const east = i < edge ? +heights[(i + 1) | 0] : 2 * own - west;
        const x = west - east,
          z = (heights[(i + north) | 0] - heights[(i + south) | 0]) * scaleZ;
        const scale = 127 / (Math.abs(x) + up + Math.abs(z));
        ys[at] = own * height;
        pairs[at] = (((x + z) * scale + 128.5) | (((x - z) * scale + 128.5) << 8)) ^ 0x8080;
        if (own < low) low = own;
        if (own > high) high = own;
        west = own;
        own = east;
      }
    }
    return finish(low * height, high * height);
  }

  function compactPadded(cx, cz) {
    let low = Infinity,
      high = -Infinity;
    const up = 2 / steepness;
    pad(cx, cz);
    for (let row = 1, at = 0; row <= SIDE; row++) {
      for (let i = row * STRIDE + 1, end = i + SIDE; i < end; i = (i + 1) | 0, at = (at + 1) | 0) {
        const own = padded[i];
        const x = padded[(i - 1) | 0] - padded[(i + 1) | 0];
        const z = padded[(i - STRIDE) | 0] - padded[(i + STRIDE) | 0];
        const scale = 127 / (Math.abs(x) + up + Math.abs(z));
        ys[at] = own * height;
        pairs[at] = (((x + z) * scale + 128.5) | (((x - z) * scale + 128.5) << 8)) ^ 0x8080;
        if (own < low) low = own;
        if (own > high) high = own;
      }
    }
    return finish(low * height, high * height);
  }

  return {
    whole: { "one pass": onePass, "sliding window": slidingWindow, "padded copy": paddedCopy },
    compact: { "compact, sliding window": compactWindow, "compact, padded copy": compactPadded },
  };
}
