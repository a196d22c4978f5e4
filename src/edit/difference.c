#include "edit/difference.h"

#include "base/simd.h"

size_t trn_bytes_differing(const uint8_t *a, const uint8_t *b, size_t length, size_t *first) {
  size_t from = 0, to = length;
  while (from + 16 <= to && !v_any(v_xor(v_load(a + from), v_load(b + from)))) from += 16;
  while (from < to && a[from] == b[from]) from++;
  while (from + 16 <= to && !v_any(v_xor(v_load(a + to - 16), v_load(b + to - 16)))) to -= 16;
  while (from < to && a[to - 1] == b[to - 1]) to--;
  *first = from;
  return to - from;
}
