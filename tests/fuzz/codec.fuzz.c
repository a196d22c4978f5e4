/* The height codec decodes any bytes within its bounds, and gives back any codes. A file is a block's width
 * and its rows, each less one in a byte, and then what is both decoded and taken as the codes to encode. */
#include <stdlib.h>

#include "pack/block.h"
#include "support/inputs.h"
#include "support/target.h"

enum { SHAPE_BYTES = 2 };

static trn_code_block new_block(trn_context *context, const uint8_t shape[SHAPE_BYTES]) {
  size_t width = 1U + shape[0], rows = 1U + shape[1] % 32;
  return (trn_code_block){trn_native_elements(new_array(context, TRN_U16, width * rows)), width, rows};
}

static size_t bytes_of(const trn_code_block *block) {
  return block->width * block->rows * sizeof *block->codes;
}

/* From a copy that has just the room after it that the decoder asks for. */
static trn_status decode(trn_context *context, trn_cursor bytes, const trn_code_block *block) {
  uint8_t *copy = calloc(bytes.left + trn_block_overread(block->width), 1);
  CHECK(copy);
  trn_status status =
      trn_block_decode(context, (trn_cursor){memcpy(copy, bytes.at, bytes.left), bytes.left}, block);
  free(copy);
  return status;
}

static trn_cursor encode(trn_context *context, const uint8_t *file, size_t length, trn_code_block *block) {
  trn_cursor bytes;
  *block = new_block(context, file);
  memcpy(block->codes, file + SHAPE_BYTES, trn_min_size(bytes_of(block), length - SHAPE_BYTES));
  CHECK_OK(context, trn_block_encode(context, block, &bytes));
  return bytes;
}

void try_file(trn_context *context, trn_array file) {
  if (file.length < SHAPE_BYTES) return;
  const uint8_t *bytes = trn_native_elements(file);
  trn_code_block decoded = new_block(context, bytes), original;
  succeeds(context, decode(context, (trn_cursor){bytes + SHAPE_BYTES, file.length - SHAPE_BYTES}, &decoded));
  if (file.length - SHAPE_BYTES < bytes_of(&decoded)) return;
  CHECK_OK(context, decode(context, encode(context, bytes, file.length, &original), &decoded));
  CHECK(memcmp(original.codes, decoded.codes, bytes_of(&decoded)) == 0);
}

/* Now and then it encodes the file, which gives the decoder sound streams to start from. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned dice) {
  if (dice % 16 != 0 || length < SHAPE_BYTES) return LLVMFuzzerMutate(bytes, length, room);
  trn_context context = trn_native_context();
  trn_cursor encoded = encode(&context, bytes, length, &(trn_code_block){0});
  length = trn_min_size(SHAPE_BYTES + encoded.left, room);
  memcpy(bytes + SHAPE_BYTES, encoded.at, length - SHAPE_BYTES);
  trn_context_clear(&context);
  return length;
}
