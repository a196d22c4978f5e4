/* The two checksums of PNG and zlib. WebAssembly has no carry-less multiply, so the usual fast CRC is not to
 * be had. */
#ifndef TERRANE_BASE_CHECKSUM_H
#define TERRANE_BASE_CHECKSUM_H

#include "base/core.h"

/* Continues a CRC-32 that starts at 0. */
uint32_t trn_crc32(uint32_t crc, const void *bytes, size_t length);
/* Continues an Adler-32 sum that starts at 1. */
uint32_t trn_adler32(uint32_t adler, const uint8_t *bytes, size_t length);

#endif
