/* An .asc grid is refused, or gives a valid field. */
#include "support/target.h"

void try_file(trn_context *context, trn_array file) {
  trn_import known = {NAN, NAN, {NAN, NAN}};
  try_heightmap(context, file, &known);
  /* The length picks the options, so that the file stays as a user would have it. */
  known.format = TRN_FORMAT_ASC;
  known.decimal_comma = file.length & 1;
  known.flip[TRN_X] = known.flip[TRN_Z] = file.length & 2;
  known.ground_unit = (trn_unit)(file.length / 4 % TRN_NORMALIZED);
  try_heightmap(context, file, &known);
}
