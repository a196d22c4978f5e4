/* The lossless codec for one block of 16-bit codes. docs/reference/format.md defines its bytes.
 *
 * Each code is predicted from eight neighbours with weights fitted to the block, and the residual is coded
 * by tANS under a context taken from the residuals above it. The block is cut into eight upright strips, one
 * to a vector lane, so that only the table look-ups are scalar. */
#ifndef TERRANE_PACK_BLOCK_H
#define TERRANE_PACK_BLOCK_H

#include "base/bytes.h"

enum { TRN_BLOCK_SAMPLES = 1 << 18, TRN_SMALLEST_BLOCK_BYTES = 3 };

/* Codes lie row after row, with slack after the last. */
typedef struct trn_code_block {
  uint16_t *codes;
  size_t width, rows;
  size_t fitted; /* about how many of them the encoder fits its weights to; 0 for the usual number */
} trn_code_block;

/* The bytes are working memory. */
trn_status trn_block_encode(trn_context *context, const trn_code_block *block, trn_cursor *bytes);

/* The decoder looks for the end of its input once a row, so this much more must be readable after it. */
size_t trn_block_overread(size_t width);
/* TRN_TERRANE_CORRUPT unless the bytes are exactly one block of this shape. */
trn_status trn_block_decode(trn_context *context, trn_cursor bytes, const trn_code_block *block);

#endif
