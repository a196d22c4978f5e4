/* Mutations that get past lengths, compression and checksums by mending them. So the readers are fuzzed as
 * they are shipped, and whatever is found is a file that the package can be given. */
#ifndef TERRANE_FUZZ_MUTATORS_H
#define TERRANE_FUZZ_MUTATORS_H

#include "support/target.h"

/* Changes `length` bytes in place, and returns their new length, which is at most `room`. */
typedef size_t (*mutator)(uint8_t *bytes, size_t length, size_t room, unsigned dice);

/* A file that is a series of frames: each a header with the body's length, the body, and a CRC-32. */
typedef struct framing {
  size_t first, header_bytes;
  size_t length_at, crc_from; /* in the header */
  bool big_endian;
} framing;

/* Mutates one frame's body, or now and then the whole file, and mends every CRC. */
size_t mutate_frames(const framing *layout, mutator mutate_body, uint8_t *bytes, size_t length, size_t room,
                     unsigned dice);

typedef struct inflated {
  uint8_t *bytes; /* until the next call */
  size_t length, read;
} inflated;

/* False unless a raw DEFLATE stream starts at `bytes`. */
bool inflate_raw(const uint8_t *bytes, size_t length, inflated *content);
/* Mutates the content within its length, and deflates it to `to`. Returns 0 if there is no room. */
size_t mutate_inflated(inflated *content, uint8_t *to, size_t room);

/* These mutate a whole file of their format. */
size_t mutate_png(uint8_t *bytes, size_t length, size_t room, unsigned dice);
size_t mutate_container(uint8_t *bytes, size_t length, size_t room, unsigned dice);
size_t mutate_webp(uint8_t *bytes, size_t length, size_t room, unsigned dice);

#endif
