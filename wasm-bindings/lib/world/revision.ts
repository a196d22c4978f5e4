/** What an open world has that its store has not. */
import { encodeManifest, type HashedFile } from "../../glue/world/files.js";
import type { WorldManifest, WorldShared } from "../../glue/world/types.js";
import { sharedKey, tileKey } from "../open/world/keys.js";
import { Snapshot, type FileReader } from "../open/world/snapshot.js";
import type { Revision } from "./commit.js";
import { TileTree, type TreeNode } from "./tree.js";

export interface TreeRevision extends Revision {
  /** What each unsaved tile's file was at that moment; undefined for one that is gone. */
  hashes: Map<TreeNode, string | undefined>;
}

/** @param stored Reads the files of `saved`. */
export function revisionOf(
  tree: TileTree,
  shared: HashedFile,
  { layerIds, removedLayers, instanceMoves }: WorldShared,
  saved: WorldManifest,
  stored: FileReader,
): TreeRevision {
  const roots = tree.roots.map((root) => root && tree.pack(root));
  const bytes = encodeManifest({
    ...saved,
    top: tree.top,
    roots,
    shared: shared.hash,
    layerIds,
    removedLayers,
    instanceMoves,
  });
  const [files, obsolete] = [new Map<string, Uint8Array>(), [] as string[]];
  const hashes = new Map(Array.from(tree.unsaved.values(), (node) => [node, node.entry?.hash]));
  for (const [node, hash] of hashes) {
    if (hash === node.stored) continue;
    if (hash && node.file) files.set(tileKey(node.address, hash), node.file);
    if (node.stored) obsolete.push(tileKey(node.address, node.stored));
  }
  if (shared.hash !== saved.shared) {
    files.set(sharedKey(shared.hash), shared.bytes);
    obsolete.push(sharedKey(saved.shared));
  }
  // What is in memory is still there if another's save has removed its file.
  let held: Map<string | undefined, Uint8Array | undefined> | undefined;
  const read: FileReader = async (key, hash, signal) => {
    held ??= new Map(Array.from(tree.resident, ({ entry, file }) => [entry?.hash, file] as const)).set(
      shared.hash,
      shared.bytes,
    );
    return files.get(key) ?? held.get(hash) ?? stored(key, hash, signal);
  };
  return { snapshot: new Snapshot(bytes, read), files, obsolete, hashes };
}
