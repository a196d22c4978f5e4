#include "support/mutators.h"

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
