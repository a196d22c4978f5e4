/* CRC-32 equals its definition, and Adler-32 zlib's, at every small length and split point. */
#include <stdlib.h>
#include <zlib.h>

#include "base/checksum.h"
#include "support/check.h"
#include "support/inputs.h"

static uint32_t crc_by_bits(const uint8_t *bytes, size_t length) {
  uint32_t crc = UINT32_MAX;
  for (size_t bit = 0; bit < 8 * length; bit++)
    crc = crc >> 1 ^ ((crc ^ (uint32_t)bytes[bit / 8] >> bit % 8) & 1) * 0xedb88320;
  return ~crc;
}

/* Each buffer has its exact length, so that AddressSanitizer sees any read past it. */
static void check_length(size_t length, bool saturated, bool every_split) {
  trying("%zu bytes", length);
  uint8_t *bytes = malloc(length > 0 ? length : 1);
  CHECK(bytes);
  memset(bytes, UINT8_MAX, length);
  if (!saturated) random_bytes(bytes, length);
  uint32_t expected = crc_by_bits(bytes, length);
  for (size_t split = 0; split <= (every_split ? length : 0); split++)
    CHECK(trn_crc32(trn_crc32(0, bytes, split), bytes + split, length - split) == expected);
  size_t first = length / 3;
  CHECK(trn_adler32(1, bytes, length) == adler32(1, bytes, (uInt)length));
  CHECK(trn_adler32(trn_adler32(1, bytes, first), bytes + first, length - first) ==
        adler32(1, bytes, (uInt)length));
  free(bytes);
}

int main(void) {
  for (size_t length = 0; length <= 4200; length++)
    check_length(length, false, length < 70 || length == 2500);
  /* The CRC takes 8,192 bytes at a time, and holds 600 back. */
  for (size_t length = 8780; length < 8850; length++) check_length(length, false, false);
  /* Bytes of 255 take Adler-32's sums nearest to overflow. */
  for (size_t length = 2047; length < 3000000; length = 3 * length + 1) {
    check_length(length, true, false);
    check_length(length, false, false);
  }
}
