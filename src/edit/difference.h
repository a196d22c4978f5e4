#ifndef TERRANE_EDIT_DIFFERENCE_H
#define TERRANE_EDIT_DIFFERENCE_H

#include "base/core.h"

/* The bytes from the first that differs to the last, which start at `*first`. 0 if none does. */
size_t trn_bytes_differing(const uint8_t *a, const uint8_t *b, size_t length, size_t *first);

#endif
