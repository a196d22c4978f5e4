/** One whole file that is not a terrain, such as a mask or a model. */
import { isBytes, toBytes } from "../../glue/runtime/checks.js";
import type { Bytes } from "../../glue/runtime/types.js";
import { nameAt, type Reach } from "./found.js";
import { urlOf } from "./pyramid/find.js";

/** A URL; in Node, a path; or the file itself. */
export type FileLocation = string | URL | Bytes | Blob;

export async function fileAt(
  location: FileLocation,
  { fetcher, signal }: Reach,
): Promise<[name: string, bytes: Uint8Array]> {
  if (isBytes(location)) return ["", toBytes(location, "The location")];
  if (location instanceof Blob)
    return [(location as Partial<File>).name ?? "", new Uint8Array(await location.arrayBuffer())];
  const url = urlOf(location);
  return [nameAt(url), (await fetcher.fetch(url, signal)).bytes];
}
