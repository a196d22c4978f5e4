/* A WebP file is refused or gives a valid field, and the validator takes it as a web map's tile. */
#include "support/findings.h"
#include "support/mutators.h"
#include "terrane/rgba.h"

void try_file(trn_context *context, trn_array file) {
  static const trn_format FORMATS[] = {TRN_FORMAT_UNKNOWN, TRN_FORMAT_TERRAIN_RGB, TRN_FORMAT_TERRARIUM};
  trn_import known = {NAN, NAN, {NAN, NAN}, .format = FORMATS[file.length / 2 % COUNT_OF(FORMATS)]};
  FITS(context, trn_identify_format(context, file, known.name, &(trn_format){0}));
  try_heightmap(context, file, &known);
  succeeds(context, trn_rgba_decode(context, file, &(trn_rgba){0}));
  try_map_rules(context, file);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned dice) {
  return mutate_webp(bytes, length, room, dice);
}
