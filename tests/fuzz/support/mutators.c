#include "support/mutators.h"

#include "pack/container.h"

#define ZLIB_CONST
#include <zlib.h>

enum { CRC_BYTES = 4, RAW_WINDOW = -15, MOST_BYTES = 1 << 17 };

static uint32_t in_order(const framing *layout, uint32_t value) {
  return layout->big_endian ? __builtin_bswap32(value) : value;
}

static void put_number(const framing *layout, uint8_t *to, size_t value) {
  memcpy(to, &(uint32_t){in_order(layout, (uint32_t)value)}, sizeof(uint32_t));
}

/* Where the body of the frame at `at` ends; 0 if there is no whole frame. */
static size_t body_end(const framing *layout, const uint8_t *bytes, size_t length, size_t at) {
  uint32_t stated;
  if (at + layout->header_bytes > length) return 0;
  memcpy(&stated, bytes + at + layout->length_at, sizeof stated);
  size_t end = at + layout->header_bytes + in_order(layout, stated);
  return end + CRC_BYTES <= length ? end : 0;
}

/* Returns the number of frames. */
static size_t mend_crcs(const framing *layout, uint8_t *bytes, size_t length) {
  size_t count = 0;
  for (size_t at = layout->first, end; (end = body_end(layout, bytes, length, at)); count++) {
    size_t from = at + layout->crc_from;
    put_number(layout, bytes + end, crc32_z(0, bytes + from, end - from));
    at = end + CRC_BYTES;
  }
  return count;
}

size_t mutate_frames(const framing *layout, mutator mutate_body, uint8_t *bytes, size_t length, size_t room,
                     unsigned dice) {
  size_t count = mend_crcs(layout, bytes, length);
  if (count == 0 || dice % 4 == 0 || length >= room) {
    length = LLVMFuzzerMutate(bytes, length, room);
  } else {
    size_t at = layout->first;
    for (size_t skipped = dice / 4 % count; skipped > 0; skipped--)
      at = body_end(layout, bytes, length, at) + CRC_BYTES;
    size_t start = at + layout->header_bytes, end = body_end(layout, bytes, length, at), rest = length - end;
    memmove(bytes + room - rest, bytes + end, rest);
    size_t body = mutate_body(bytes + start, end - start, room - rest - start, dice >> 16);
    memmove(bytes + start + body, bytes + room - rest, rest);
    put_number(layout, bytes + at + layout->length_at, body);
    length = start + body + rest;
  }
  mend_crcs(layout, bytes, length);
  return length;
}

bool inflate_raw(const uint8_t *bytes, size_t length, inflated *content) {
  static uint8_t room[MOST_BYTES];
  static z_stream stream;
  CHECK((stream.state ? inflateReset(&stream) : inflateInit2(&stream, RAW_WINDOW)) == Z_OK);
  stream.next_in = bytes;
  stream.avail_in = (uInt)length;
  stream.next_out = room;
  stream.avail_out = sizeof room;
  bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END;
  *content = (inflated){room, stream.total_out, stream.total_in};
  return is_whole && content->length > 0;
}

size_t mutate_inflated(inflated *content, uint8_t *to, size_t room) {
  static z_stream stream;
  LLVMFuzzerMutate(content->bytes, content->length, content->length);
  CHECK((stream.state ? deflateReset(&stream)
                      : deflateInit2(&stream, 1, Z_DEFLATED, RAW_WINDOW, 4, Z_DEFAULT_STRATEGY)) == Z_OK);
  stream.next_in = content->bytes;
  stream.avail_in = (uInt)content->length;
  stream.next_out = to;
  stream.avail_out = (uInt)room;
  return deflate(&stream, Z_FINISH) == Z_STREAM_END ? stream.total_out : 0;
}

/* In a chunk that is a whole zlib stream, it changes the rows or the stream, and mends the Adler-32 sum. */
static size_t mutate_chunk(uint8_t *bytes, size_t length, size_t room, unsigned dice) {
  enum { ZLIB_HEADER_BYTES = 2, ADLER_BYTES = 4, WRAPPING = ZLIB_HEADER_BYTES + ADLER_BYTES };
  uint8_t *stream = bytes + ZLIB_HEADER_BYTES;
  inflated rows;
  if (dice % 2 && length > WRAPPING && inflate_raw(stream, length - WRAPPING, &rows))
    length = WRAPPING + mutate_inflated(&rows, stream, room - WRAPPING);
  else
    length = LLVMFuzzerMutate(bytes, length, room);
  if (length > WRAPPING && inflate_raw(stream, length - WRAPPING, &rows)) {
    uint32_t sum = __builtin_bswap32((uint32_t)adler32_z(1, rows.bytes, rows.length));
    memcpy(stream + rows.read, &sum, sizeof sum);
  }
  return length;
}

size_t mutate_png(uint8_t *bytes, size_t length, size_t room, unsigned dice) {
  static const framing chunks = {.first = 8, .header_bytes = 8, .crc_from = 4, .big_endian = true};
  return mutate_frames(&chunks, mutate_chunk, bytes, length, room, dice);
}

size_t mutate_webp(uint8_t *bytes, size_t length, size_t room, unsigned dice) {
  enum { RIFF_BYTES = 12, HEADER_BYTES = 8, LENGTH_AT = 4 };
  static const framing little_endian = {0};
  length = LLVMFuzzerMutate(bytes, length, room);
  if (dice % 8 == 0 || length < RIFF_BYTES + HEADER_BYTES) return length;
  put_number(&little_endian, bytes + LENGTH_AT, length - HEADER_BYTES);
  /* Only the extended format has more than one chunk. */
  if (memcmp(bytes + RIFF_BYTES, "VP8X", 4) != 0)
    put_number(&little_endian, bytes + RIFF_BYTES + LENGTH_AT, length - RIFF_BYTES - HEADER_BYTES);
  return length;
}

/* Half of the time it looks for a deflated piece, which follows its u32 length, and changes what that holds.
 */
static size_t mutate_section(uint8_t *bytes, size_t length, size_t room, unsigned dice) {
  uint32_t stated;
  for (size_t i = 0; dice % 2 && i < length; i++) {
    size_t at = (i + dice / 2) % length, start = at + sizeof stated;
    inflated records;
    if (start >= length) continue;
    memcpy(&stated, bytes + at, sizeof stated);
    if (stated > length - start || !inflate_raw(bytes + start, stated, &records)) continue;
    size_t rest = length - start - stated;
    memmove(bytes + room - rest, bytes + length - rest, rest);
    stated = (uint32_t)mutate_inflated(&records, bytes + start, room - rest - start);
    memmove(bytes + start + stated, bytes + room - rest, rest);
    memcpy(bytes + at, &stated, sizeof stated);
    return start + stated + rest;
  }
  return LLVMFuzzerMutate(bytes, length, room);
}

size_t mutate_container(uint8_t *bytes, size_t length, size_t room, unsigned dice) {
  static const framing sections = {12, sizeof(trn_section_header), offsetof(trn_section_header, length)};
  return mutate_frames(&sections, mutate_section, bytes, length, room, dice);
}
