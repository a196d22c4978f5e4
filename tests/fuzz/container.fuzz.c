/* Whatever unpacks can be validated and packed, and from then on never drifts. */
#include "support/findings.h"
#include "support/mutators.h"
#include "terrane/pack.h"

void try_file(trn_context *context, trn_array file) {
  trn_asset asset;
  trn_array first, second;
  if (!succeeds(context, trn_unpack(context, file, &asset))) return;
  try_field_rules(context, &asset.field,
                  &(trn_gauge){asset.field.grid.base, asset.field.grid.height, 1, true, true});
  trn_checker checker = checker_of(context, &(findings){0});
  FITS(context, trn_check_instances(&checker, &asset));
  /* Packing costs many times what unpacking does, so only one file in eight goes on. */
  if (file.length % 8 != 0) return;
  if (FITS(context, trn_pack(context, &asset, &first)) && FITS(context, trn_unpack(context, first, &asset)) &&
      FITS(context, trn_pack(context, &asset, &second)))
    CHECK(same_arrays(first, second));
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned dice) {
  return mutate_container(bytes, length, room, dice);
}
