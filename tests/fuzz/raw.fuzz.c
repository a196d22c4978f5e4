/* Any bytes as RAW or HGT samples, under any name, are refused or give a valid field. The first bytes, which
 * are samples like the rest, also pick the options. */
#include "support/target.h"

enum { OPTION_BYTES = 4, NAME_BYTES = 24 };

void try_file(trn_context *context, trn_array file) {
  static const char *const NAMES[] = {"", "a.raw", "a.r16", "a.r32", "a.r8", "N42E001.hgt", "9/1/2.raw"};
  static const trn_format FORMATS[] = {TRN_FORMAT_UNKNOWN, TRN_FORMAT_RAW, TRN_FORMAT_HGT};
  trn_import known = {NAN, NAN, {NAN, NAN}};
  if (file.length >= OPTION_BYTES + NAME_BYTES) {
    const uint8_t *dice = trn_native_elements(file);
    size_t pick = dice[0] % (COUNT_OF(NAMES) + 1);
    const char *name = pick < COUNT_OF(NAMES) ? NAMES[pick] : (const char *)dice + OPTION_BYTES;
    known.name = (trn_text){name, strnlen(name, NAME_BYTES)};
    known.format = FORMATS[dice[0] / 8 % COUNT_OF(FORMATS)];
    known.width = dice[1] < 128 ? dice[1] : 0;
    known.sample_type = (trn_sample_type)(dice[2] % (TRN_SAMPLE_F32 + 1));
    known.byte_order = (trn_byte_order)(dice[2] / 8 % 3);
    known.flip[TRN_X] = dice[3] & 1;
    known.flip[TRN_Z] = dice[3] & 2;
    known.has_nodata = dice[3] & 4;
    known.height_unit = dice[3] & 8 ? TRN_NORMALIZED : (trn_unit)(dice[3] / 16 % TRN_DEGREE);
  }
  succeeds(context, trn_identify_format(context, file, known.name, &(trn_format){0}));
  try_heightmap(context, file, &known);
}
