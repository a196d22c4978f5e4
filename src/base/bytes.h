/* Little-endian fields in memory. */
#ifndef TERRANE_BASE_BYTES_H
#define TERRANE_BASE_BYTES_H

#include "base/core.h"

/* Reading past the end yields zeros and sets `overrun`, so that a parser checks once. */
typedef struct trn_cursor {
  const uint8_t *at;
  size_t left;
  bool overrun;
} trn_cursor;

/* The next `count` bytes, or NULL. */
static inline const uint8_t *trn_get_bytes(trn_cursor *cursor, size_t count) {
  if (count > cursor->left) {
    *cursor = (trn_cursor){.overrun = true};
    return NULL;
  }
  const uint8_t *start = cursor->at;
  /* After an overrun it is NULL, to which C lets not even 0 be added. */
  if (count > 0) *cursor = (trn_cursor){start + count, cursor->left - count};
  return start;
}

static inline void trn_get(trn_cursor *cursor, void *value, size_t size) {
  const uint8_t *bytes = trn_get_bytes(cursor, size);
  if (bytes) {
    memcpy(value, bytes, size);
  } else {
    memset(value, 0, size);
  }
}

static inline uint32_t trn_get_u32(trn_cursor *cursor) {
  uint32_t value;
  trn_get(cursor, &value, sizeof value);
  return value;
}

/* A u32 length and that many bytes, which stay where they are. */
static inline trn_text trn_get_text(trn_cursor *cursor) {
  size_t length = trn_get_u32(cursor);
  const uint8_t *bytes = length > 0 ? trn_get_bytes(cursor, length) : NULL;
  return bytes ? (trn_text){(const char *)bytes, length} : (trn_text){"", 0};
}

static inline uint32_t trn_big_endian32(const uint8_t bytes[4]) {
  return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static inline uint64_t trn_load64(const uint8_t *bytes) {
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  return word;
}

#endif
