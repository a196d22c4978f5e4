/** Opens a terrain that another is compared with, whole or by windows. */
import type { FoundTerrain, TerrainSource } from "terrane";
import type { Arguments } from "./command.js";
import type { Guard } from "./guard.js";
import { findInputs, openInputs, type Input } from "./load.js";
import { printNote } from "./output.js";
import { guardFiles, openWindowed } from "./windowed.js";

export interface Compared extends Pick<Input, "path">, Partial<Pick<Input, "found">> {
  terrain: FoundTerrain | TerrainSource;
  close: () => void;
}

export async function openCompared(
  given: string,
  args: Arguments,
  guard: Guard,
  output: string | undefined,
): Promise<Compared> {
  const inputs = await findInputs([given], args);
  // The flags for a pyramid may be meant for the other terrain.
  const windowed = await openWindowed(inputs, args, { isAlone: false });
  if (!windowed) {
    const { path, found } = await openInputs(inputs, args);
    return { path, found, terrain: found, close: () => undefined };
  }
  if (output !== undefined) guardFiles(windowed, guard, output);
  windowed.notes.forEach(printNote);
  return { path: windowed.path, terrain: windowed.source, close: windowed.close };
}
