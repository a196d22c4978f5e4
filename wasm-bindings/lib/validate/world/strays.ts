/** Finds the files in a world's folder that are no part of the world. It holds one folder's names at a time. */
import { TerraneError } from "../../../glue/runtime/error.js";
import { addressIn, isHashedKey, SAVING_KEY, sharedKey, tileKey } from "../../open/world/keys.js";
import { fileOf, folderOf, type Subject } from "./subject.js";

/** Under a parent that cannot be read, any tile may be. */
async function isNamed({ world, run }: Subject, key: string): Promise<boolean> {
  const address = addressIn(key);
  if (!address) return key === sharedKey(world.snapshot.manifest.shared);
  try {
    const listed = await world.find(address, run.signal);
    return listed !== null && tileKey(listed, listed.hash) === key;
  } catch (error) {
    if (!(error instanceof TerraneError) || error.code === "aborted") throw error;
    return true;
  }
}

export async function checkStrays(subject: Subject): Promise<void> {
  const { run, log, found } = subject;
  const folder = folderOf(found);
  if (!folder) return;
  const files = run.fetcher.filesAt(folder);
  const names = (await files.list(folder)).map(({ name }) => name);
  const cause = names.includes(SAVING_KEY)
    ? "A save is under way or was cut short, and the next one removes what that left."
    : "It may be left from an earlier version, and can be removed.";
  async function check(key: string): Promise<void> {
    if (!(await isNamed(subject, key)))
      log.add("stray_tile", `The world does not name this file. ${cause}`, fileOf(found, key));
  }
  async function search(way: string, url: URL): Promise<void> {
    for (const { name, kind } of await files.list(url)) {
      if (name.startsWith(".")) continue;
      if (kind === "folder") await search(`${way}${name}/`, new URL(`${encodeURIComponent(name)}/`, url));
      // A link here may stand for a folder of tiles.
      else if (kind !== "link" || way !== "tiles/") await check(way + name);
    }
  }
  for (const name of names.filter(isHashedKey)) await check(name);
  await search("tiles/", new URL("tiles/", folder));
}
