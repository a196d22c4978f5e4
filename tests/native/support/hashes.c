#include "support/hashes.h"

#include <stdio.h>
#include <zlib.h>

#include "support/check.h"

void print_hash(const char *name, const trn_array *arrays, size_t count) {
  uLong crc = 0;
  for (const trn_array *array = arrays; array < arrays + count; array++)
    if (array->length > 0)
      crc = crc32_z(crc, trn_native_elements(*array), array->length * trn_type_size(array->type));
  (void)printf("%s %08lx\n", name, crc);
}
