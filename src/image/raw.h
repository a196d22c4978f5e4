/* Samples with no header: RAW and SRTM's .hgt. Their layout is told from how smooth each reading of them is.
 */
#ifndef TERRANE_IMAGE_RAW_H
#define TERRANE_IMAGE_RAW_H

#include "image/raster.h"

/* A reading with a lower roughness than this looks like terrain. */
#define TRN_TERRAIN_ROUGHNESS 0.6

/* The mean step between neighbours, along the rougher axis, over the mean difference between any two samples;
 * from some thousands of samples. Terrain has about 0.01, and noise or swapped bytes about 1. NaN if the
 * samples are all alike, and infinity for floats that are no heights. */
double trn_raw_roughness(const uint8_t *bytes, const trn_raw_layout *layout);

/* Whether 16-bit samples run smoothly through zero, or hold the void -32768, as only signed ones do. */
bool trn_raw_is_signed(const uint8_t *bytes, const trn_raw_layout *layout);

/* Of samples that make a square: the width of the rows that they really have, which may be another. */
int32_t trn_raw_row_width(const uint8_t *bytes, const trn_raw_layout *square);

/* Whether the two bytes of each 16-bit sample are as alike as two neighbouring samples of 8 bits. */
bool trn_raw_is_byte_pairs(const uint8_t *bytes, size_t length);

/* HGT or RAW if the options or the name say so, or else if the samples look like terrain; otherwise unknown.
 */
trn_format trn_raw_format(const uint8_t *bytes, size_t length, const char *name, const trn_import *known);

/* The raster of a layout, without its samples. */
void trn_raw_start(trn_context *context, const char *name, trn_format format, const trn_import *known,
                   const trn_raw_layout *layout, trn_raster *raster);

/* `format` is one of the two. The raster takes over `bytes`, which need their slack. */
trn_status trn_raw_decode(trn_context *context, uint8_t *bytes, size_t length, const char *name,
                          trn_format format, const trn_import *known, trn_raster *raster);

/* Changes the byte order of `count` samples of `size` bytes. */
static inline void trn_reverse_each(uint8_t *bytes, size_t count, size_t size) {
  for (uint8_t *end = bytes + count * size; bytes < end; bytes += size) {
    for (size_t i = 0; i < size / 2; i++) {
      uint8_t byte = bytes[i];
      bytes[i] = bytes[size - 1 - i];
      bytes[size - 1 - i] = byte;
    }
  }
}

#endif
