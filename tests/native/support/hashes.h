#ifndef TERRANE_TESTS_HASHES_H
#define TERRANE_TESTS_HASHES_H

#include "terrane/context.h"

/* Prints a line of the name and the CRC-32 of the arrays' bytes, one after another, in hexadecimal. */
void print_hash(const char *name, const trn_array *arrays, size_t count);

#endif
