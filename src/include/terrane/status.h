/* Every way in which a call can fail. The JavaScript codes and docs/reference/errors.md are made from this
 * one list. */
#ifndef TERRANE_STATUS_H
#define TERRANE_STATUS_H

// clang-format off
#define TRN_ERRORS(X) \
  X(INVALID_ARGUMENT, "An argument has the wrong type, is not finite, or is not one of the allowed values.") \
  X(OUT_OF_RANGE, "A chunk, sample, rect, level or index lies outside what it refers to.") \
  X(LENGTH_MISMATCH, "An array's length does not fit the grid or the count that goes with it.") \
  X(LIMIT_EXCEEDED, "A size is past one of the documented limits.") \
  X(OUT_OF_MEMORY, "Memory ran out. The module is still usable.") \
  X(INVALID_HEIGHT, "Outside the holes, a height is NaN, infinite, or a million times its range.") \
  X(VALUE_OUT_OF_RANGE, "A value cannot be stored without clamping it, such as a height outside 0..1.") \
  X(INVALID_MATRIX, "A matrix is singular, or is not an affine transform.") \
  X(DISPOSED, "A handle was used after `dispose()`.") \
  X(EDITOR_BUSY, "An editor was asked to edit, undo or redo while its `applyAll` is running.") \
  X(EDITOR_STALE, "An asset's grid, maps or layers were replaced behind its editor. Call `clearHistory()`.") \
  X(MESH_LENT, "A call that needs WebAssembly memory was made inside the callback of a mesher's `withMesh`.") \
  X(UNKNOWN_SOIL, "A soil is named that the `SoilLibrary` does not have.") \
  X(NOT_INITIALIZED, "In a browser, a function was called before `await init()`.") \
  X(WASM_LOAD_FAILED, "A WebAssembly module could not be fetched or compiled.") \
  X(IO_ERROR, "A file could not be read or written, or was replaced while it was being read.") \
  X(UNKNOWN_FORMAT, "The bytes are not in a format that the function reads.") \
  X(PNG_TRUNCATED, "A PNG file ends early.") \
  X(PNG_CHECKSUM, "A checksum in a PNG file does not match its data.") \
  X(PNG_CORRUPT, "A PNG file breaks the rules of the format.") \
  X(PNG_NOT_GREY, "A PNG file holds colours where grey heights were expected.") \
  X(WEBP_TRUNCATED, "A WebP file ends early.") \
  X(WEBP_CORRUPT, "A WebP file breaks the rules of the format.") \
  X(IMAGE_CORRUPT, "An EXR, JPEG, BMP, TGA or PGM file ends early or breaks the rules of its format.") \
  X(IMAGE_UNSUPPORTED, "An EXR, JPEG, BMP or TGA file is of a kind that cannot be read. The message names it.") \
  X(AMBIGUOUS_INPUT, "A file can be read in more than one way. The message names the option that decides.") \
  X(GRID_TRUNCATED, "An .asc, .hgt, BIL, DTED or Terragen file has fewer samples than its grid.") \
  X(GRID_CORRUPT, "A grid or its sidecar breaks the rules of its format, or its scale or place is impossible.") \
  X(TIFF_CORRUPT, "A TIFF file ends early or breaks the rules of the format.") \
  X(TIFF_UNSUPPORTED, "A TIFF file has a compression or a kind of sample that cannot be read as heights.") \
  X(MODEL_CORRUPT, "A glTF model ends early or breaks the rules of the format.") \
  X(MODEL_UNSUPPORTED, "A glTF model has no triangles, or needs another file or an extension. The message names it.") \
  X(TERRANE_TRUNCATED, "A .terrane file ends early.") \
  X(TERRANE_CHECKSUM, "A checksum in a .terrane file does not match its data.") \
  X(TERRANE_CORRUPT, "A .terrane file breaks the rules of the format.") \
  X(TERRANE_UNSUPPORTED, "A .terrane file needs a version, section or codec from a later release.") \
  X(DESCRIPTOR_INVALID, "A descriptor is not JSON or breaks its rules. The error's `issues` lists the faults.") \
  X(PYRAMID_INVALID, "TileJSON or an archive is broken, or a map tile is not square.") \
  X(UNKNOWN_CRS, "A coordinate system is not known, or cannot be placed on Earth. The message names the cause.") \
  X(TILE_TOO_SMALL, "A height tile has fewer than 2 x 2 samples.") \
  X(NOT_FOUND, "There is no file at a URL or path. For a tile of a stream, that is a hole.") \
  X(NETWORK_ERROR, "A server refused a request, or the request failed and so did its retries.") \
  X(ABORTED, "The `signal` that was given has been aborted.") \
  X(WORKER_FAILED, "A worker stopped while it had work to do.") \
  X(SHARD_INVALID, "A shard of a pyramid is missing, unfinished, damaged or from another run.") \
  X(WORLD_CORRUPT, "A file of a world is missing, is damaged or breaks the rules of the format.") \
  X(WORLD_UNSUPPORTED, "A world needs a version, section or codec from a later release.") \
  X(WORLD_CHANGED, "Another program has saved or replaced a world since it was opened.") \
  X(READ_ONLY, "A world at a URL or in an archive was saved with no `store` and no destination.") \
  X(NOT_LOADED, "An edit of a world reaches ground that is not loaded. Call `load()` first.") \
  X(PATCH_CORRUPT, "A patch ends early, is damaged or breaks the rules of the format.") \
  X(PATCH_UNSUPPORTED, "A patch needs a version, section or codec from a later release.") \
  X(PATCH_MISMATCH, "A patch was made for another terrain.")
// clang-format on

#define TRN_STATUS_ENUMERATOR(name, meaning) TRN_##name,
typedef enum trn_status { TRN_OK, TRN_ERRORS(TRN_STATUS_ENUMERATOR) } trn_status;
#undef TRN_STATUS_ENUMERATOR

#endif
