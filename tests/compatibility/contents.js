import { createHash } from "node:crypto";

/** A value as plain JSON data, with each typed array as its type, its length and the start of its SHA-256. */
export function contentsOf(value) {
  const replace = (_, part) =>
    ArrayBuffer.isView(part)
      ? `${part.constructor.name} ${part.length} ${createHash("sha256").update(part).digest("hex").slice(0, 24)}`
      : part;
  return JSON.parse(JSON.stringify(value, replace));
}

export function soilContents(ground) {
  const columns = [];
  for (let j = 0; j < ground.nz; j++)
    for (let i = 0; i < ground.nx; i++) columns.push([ground.layers(i, j), ground.moistureAt(i, j)]);
  return contentsOf({
    volume: ground.volume(),
    tunnels: ground.tunnels,
    columns: new TextEncoder().encode(JSON.stringify(columns)),
  });
}
