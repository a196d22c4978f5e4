import { concatenated } from "../../glue/runtime/arrays.js";

/** One after another. Pieces that lie so already are not copied, unless `copies` asks for a buffer of their own. */
export function joined(pieces: readonly Uint8Array[], { copies = false } = {}): Uint8Array {
  const total = pieces.reduce((sum, { length }) => sum + length, 0);
  const follows = ({ buffer, byteOffset }: Uint8Array, before: Uint8Array | undefined): boolean =>
    !before || (buffer === before.buffer && byteOffset === before.byteOffset + before.length);
  const [first] = pieces;
  if (!copies && first && pieces.every((piece, i) => follows(piece, pieces[i - 1])))
    return new Uint8Array(first.buffer, first.byteOffset, total);
  return concatenated(pieces);
}
