/* soil.js is the other half. */
#include "support/check.h"
#include "support/hashes.h"
#include "support/soil_work.h"

int main(void) {
  trn_context context = trn_native_context();
  trn_soil_terrain *terrain;
  CHECK_OK(&context, make_work_site(&context, &terrain));
  uint64_t state = 1;
  for (int done = 0; done < 600; done++) {
    double numbers[WORK_NUMBERS];
    for (int i = 0; i < WORK_NUMBERS; i++) {
      state = state * 16807 % 2147483647;
      numbers[i] = (double)state / 0x1p31;
    }
    CHECK_OK(&context, do_work(&context, terrain, numbers));
  }
  trn_array saved;
  CHECK_OK(&context, save_work_site(&context, terrain, &saved));
  saved.length -= 4;
  print_hash("soil", &saved, 1);
  trn_soil_destroy(&context, terrain);
  trn_context_clear(&context);
}
