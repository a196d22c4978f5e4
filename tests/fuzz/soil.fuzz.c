/* A saved soil terrain is refused, or can be worked on, saved and loaded again. */
#include <zlib.h>

#include "support/target.h"
#include "terrane/soil.h"

static void work_on(trn_context *context, trn_soil_terrain *terrain, trn_text *names) {
  trn_array first, second;
  trn_soil_terrain *copy;
  if (!FITS(context, trn_soil_slump(context, terrain, 2, &(trn_slump){0}))) return;
  CHECK(isfinite(trn_soil_measure(terrain, -1).bank));
  if (!FITS(context, trn_soil_save(context, terrain, names, &first))) return;
  if (!FITS(context, trn_soil_load(context, first, &copy, &names, &(size_t){0}))) return;
  if (FITS(context, trn_soil_save(context, copy, names, &second))) CHECK(same_arrays(first, second));
  trn_soil_destroy(context, copy);
}

void try_file(trn_context *context, trn_array file) {
  trn_soil_terrain *terrain;
  trn_text *names;
  if (!succeeds(context, trn_soil_load(context, file, &terrain, &names, &(size_t){0}))) return;
  work_on(context, terrain, names);
  trn_soil_destroy(context, terrain);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned dice) {
  /* Nearly all of the fields have a fixed place, so few mutations are allowed to add bytes. */
  length = LLVMFuzzerMutate(bytes, length, dice % 4 && length > 0 ? trn_min_size(length, room) : room);
  uint32_t crc;
  if (length < sizeof crc) return length;
  crc = (uint32_t)crc32_z(0, bytes, length - sizeof crc);
  memcpy(bytes + length - sizeof crc, &crc, sizeof crc);
  return length;
}
