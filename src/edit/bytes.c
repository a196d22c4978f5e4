/* One array of bytes in terms of another that differs in a few places, as two saves of a soil terrain do.
 *
 * A delta has the two lengths, and then a `source` for each block of the result. What comes before the
 * changes is as far from the start as it was, and what comes after them is as far from the end. */
#include "edit/difference.h"
#include "terrane/edit.h"

enum { BLOCK = 1024 };
typedef enum source { FROM_START, FROM_END, LITERAL } source;

/* Returns whether the old bytes have such a block. */
static bool read_old(trn_context *context, trn_array old, size_t length, source from, size_t at,
                     uint8_t *block) {
  size_t count = trn_min_size(length - at, BLOCK), start = from == FROM_END ? at + old.length - length : at;
  if (start > old.length || count > old.length - start) return false;
  trn_array_read(context, old, start, count, block);
  return true;
}

/* Returns the delta's length, and writes it if it is there. */
static size_t describe(trn_context *context, trn_array old, trn_array fresh, trn_array delta) {
  uint8_t entry[1 + BLOCK], block[BLOCK];
  const uint32_t lengths[] = {(uint32_t)old.length, (uint32_t)fresh.length};
  size_t used = sizeof lengths, first;
  if (delta.handle) trn_array_write(context, delta, 0, used, lengths);
  for (size_t at = 0; at < fresh.length; at += BLOCK) {
    size_t count = trn_min_size(fresh.length - at, BLOCK);
    trn_array_read(context, fresh, at, count, entry + 1);
    for (entry[0] = FROM_START; entry[0] < LITERAL; entry[0]++) {
      if (read_old(context, old, fresh.length, entry[0], at, block) &&
          trn_bytes_differing(block, entry + 1, count, &first) == 0)
        break;
    }
    count = entry[0] == LITERAL ? 1 + count : 1;
    if (delta.handle) trn_array_write(context, delta, used, count, entry);
    used += count;
  }
  return used;
}

trn_status trn_bytes_between(trn_context *context, trn_array old, trn_array fresh, trn_array *delta) {
  *delta = (trn_array){0};
  TRN_TRY(trn_array_create(context, TRN_U8, describe(context, old, fresh, *delta), delta));
  describe(context, old, fresh, *delta);
  return TRN_OK;
}

static trn_status refuse(trn_context *context) {
  return TRN_FAIL(context, TRN_PATCH_CORRUPT, "The patch's soil breaks the rules of the format.");
}

trn_status trn_bytes_apply(trn_context *context, trn_array old, trn_array delta, trn_array *fresh) {
  uint8_t block[BLOCK], from;
  uint32_t lengths[2];
  size_t used = sizeof lengths;
  if (delta.length < used) return refuse(context);
  trn_array_read(context, delta, 0, used, lengths);
  TRN_TRY(trn_array_expect(context, "soil", old, lengths[0], 1, "byte"));
  if (lengths[1] > (uint64_t)old.length + delta.length + old.length) return refuse(context);
  *fresh = (trn_array){0};
  TRN_TRY(trn_array_create(context, TRN_U8, lengths[1], fresh));
  for (size_t at = 0; at < fresh->length; at += BLOCK) {
    size_t count = trn_min_size(fresh->length - at, BLOCK);
    if (used == delta.length) return refuse(context);
    trn_array_read(context, delta, used++, 1, &from);
    if (from == LITERAL && count <= delta.length - used) {
      trn_array_read(context, delta, used, count, block);
      used += count;
    } else if (from >= LITERAL || !read_old(context, old, fresh->length, from, at, block)) {
      return refuse(context);
    }
    trn_array_write(context, *fresh, at, count, block);
  }
  return used == delta.length ? TRN_OK : refuse(context);
}
