/* A general compressor looks for a match at every byte, and takes the longest. In the residuals of heights
 * the upper bytes are mostly zeros, so nearly every place has a short match, and most of those cost more than
 * their literals. Here a match is looked for only where a pixel starts, under keys of three lengths, and is
 * taken only if it saves bits. */
#include "image/png_matches.h"

#include "base/bytes.h"
#include "base/huffman.h"
#include "base/simd.h"

enum { SHORT_KEY = 5, MIDDLE_KEY = 8, LONG_KEY = 16, KEYS = 3, HASH_BITS = 14 };
/* The usual bits in the codes of a length and a distance. With one key, the lengths hardly vary. */
enum { MATCH_BITS = 8, ONE_KEY_MATCH_BITS = 7 };
/* After a match this long, the next pixel's is not looked at. */
enum { GOOD_LENGTH = 64 };

/* Places are kept in 16 bits. Whatever they lead to is compared before it is used, so a stale one does no
 * harm. */
struct trn_match_index {
  uint16_t latest[KEYS][1 << HASH_BITS];
  uint16_t earlier[TRN_FARTHEST_MATCH]; /* by place: how far back the last one with its long key was */
};

/* For a pixel: how far back each of its keys was last seen. */
typedef struct trn_candidates {
  uint16_t distances[KEYS + 1];
} candidates;

typedef struct match {
  uint32_t length, distance;
} match;

trn_status trn_matcher_create(trn_context *context, size_t width, size_t pixel_bytes, size_t tokens,
                              trn_matcher *matcher) {
  *matcher = (trn_matcher){width, pixel_bytes, 1 + width * pixel_bytes};
  TRN_TRY(TRN_SCRATCH(context, matcher->tokens, tokens + matcher->stride + 2));
  TRN_TRY(TRN_SCRATCH_ZERO(context, matcher->candidates, width + 1));
  return TRN_SCRATCH_ZERO(context, matcher->index, 1);
}

void trn_matcher_start(trn_matcher *matcher, const uint8_t *bytes, size_t rows) {
  matcher->bytes = bytes;
  matcher->length = rows * matcher->stride;
  matcher->done = 0;
}

size_t trn_matcher_price(trn_matcher *matcher) {
  uint32_t counts[256] = {0};
  size_t bits = 0;
  for (size_t i = 0; i < matcher->length; i++) counts[matcher->bytes[i]]++;
  trn_huffman_widths(counts, 256, TRN_LONGEST_CODE, matcher->prices);
  for (size_t byte = 0; byte < 256; byte++) {
    bits += (size_t)counts[byte] * matcher->prices[byte];
    if (counts[byte] == 0) matcher->prices[byte] = TRN_LONGEST_CODE;
  }
  return bits;
}

/* Writes up to a vector's worth too many. */
TRN_INLINE uint32_t *add_literals(uint32_t *tokens, const uint8_t *bytes, size_t count) {
  size_t i = 0;
  do {
    v128 low = v_low_u8_to_16(v_load(bytes + i)), high = v_high_u8_to_16(v_load(bytes + i));
    v_store(tokens + i, v_low_u16_to_32(low));
    v_store(tokens + i + 4, v_high_u16_to_32(low));
    v_store(tokens + i + 8, v_low_u16_to_32(high));
    v_store(tokens + i + 12, v_high_u16_to_32(high));
  } while ((i += 16) < count);
  return tokens + count;
}

/* Whether a row has a stretch of flat or evenly sloping ground. */
TRN_KERNEL bool is_smooth(const trn_matcher *matcher, size_t start) {
  const uint8_t *at = matcher->bytes + start, *end = at + matcher->stride - 1;
  for (; end - at >= (ptrdiff_t)(16 + matcher->pixel_bytes); at += 16) {
    /* Steps of -1, 0 and 1 from one pixel's residual to the next become 0, 1 and 2. */
    v128 steps = v_add8(v_sub8(v_load(at + matcher->pixel_bytes), v_load(at)), v_u8(1));
    if (!v_any(v_sub_saturate_u8(steps, v_u8(2)))) return true;
  }
  return false;
}

TRN_INLINE uint16_t replace(uint16_t *table, uint64_t hash, size_t at) {
  uint16_t *latest = table + (hash >> (64 - HASH_BITS)), distance = (uint16_t)(at - *latest);
  *latest = (uint16_t)at;
  return distance;
}

/* Enters a row's pixels in the index. This has no branch, which is why it is apart from the search. */
TRN_INLINE void find_candidates(const trn_matcher *matcher, size_t at, size_t keys) {
  const uint64_t scatter = 0x9E3779B97F4A7C15;
  struct trn_match_index *index = matcher->index;
  const uint8_t *bytes = matcher->bytes;
  size_t step = matcher->pixel_bytes;
  for (candidates *own = matcher->candidates, *end = own + matcher->width; own < end; own++, at += step) {
    uint64_t middle = trn_load64(bytes + at) * scatter;
    own->distances[0] = replace(index->latest[0], middle << 8 * (MIDDLE_KEY - SHORT_KEY), at);
    if (keys == 1) continue;
    own->distances[1] = replace(index->latest[1], middle, at);
    own->distances[2] = index->earlier[at % TRN_FARTHEST_MATCH] =
        replace(index->latest[2], (trn_load64(bytes + at + MIDDLE_KEY) + (middle >> 29)) * scatter, at);
  }
}

/* Up to 16. */
TRN_INLINE uint32_t equal_bytes(v128 a, v128 b) {
  return (uint32_t)__builtin_ctz(~v_signs8(v_equal8(a, b)));
}

/* The best of a pixel's candidates, as far as LONG_KEY bytes tell. */
TRN_INLINE match first_match(const uint8_t *bytes, size_t at, const candidates *own, size_t keys) {
  uint32_t reach = (uint32_t)trn_min_size(at, TRN_FARTHEST_MATCH), best = 0;
  v128 here = v_load(bytes + at);
  for (size_t key = 0; key < keys; key++) {
    uint32_t distance = own->distances[key];
    /* One that is out of reach is compared as if it were 0, and then ranks last. */
    uint32_t is_valid = -(uint32_t)(distance - 1 < reach);
    uint32_t rank =
        (equal_bytes(here, v_load(bytes + at - (distance & is_valid))) << 16 | (distance ^ 0xffff)) &
        is_valid;
    best = rank > best ? rank : best;
  }
  return (match){best >> 16, (best & 0xffff) ^ 0xffff};
}

TRN_INLINE uint32_t match_length(const uint8_t *here, uint32_t distance, uint32_t longest) {
  uint32_t length = 0, more;
  do length += more = equal_bytes(v_load(here + length), v_load(here + length - distance));
  while (more == 16 && length < longest);
  return length < longest ? length : longest;
}

/* Smooth ground has many long matches, which differ only in how long. The effort goes with the length that is
 * found. The row above is tried too, since only a match with that goes on past the end of a flat row. */
TRN_KERNEL match longest_match(const trn_matcher *matcher, size_t at, uint32_t distance) {
  const uint8_t *here = matcher->bytes + at;
  uint32_t reach = (uint32_t)trn_min_size(at, TRN_FARTHEST_MATCH);
  uint32_t longest = (uint32_t)trn_min_size(matcher->length - at, TRN_LONGEST_MATCH);
  match best = {match_length(here, distance, longest), distance};
  for (uint32_t tries = 0; best.length < longest && tries < best.length / 2; tries++) {
    uint32_t step = matcher->index->earlier[(at - distance) % TRN_FARTHEST_MATCH];
    if (step == 0 || (distance += step) > reach) break;
    const uint8_t *last = here + best.length - 7;
    if (trn_load64(last) == trn_load64(last - distance)) {
      uint32_t length = match_length(here, distance, longest);
      if (length > best.length) best = (match){length, distance};
    }
  }
  uint32_t above = matcher->stride <= reach ? match_length(here, (uint32_t)matcher->stride, longest) : 0;
  return above > best.length ? (match){above, (uint32_t)matcher->stride} : best;
}

TRN_INLINE bool saves_bits(const uint8_t *prices, const uint8_t *bytes, match found, size_t keys) {
  uint32_t literals = 0;
  for (uint32_t i = 0; i < MIDDLE_KEY; i++)
    literals += i < SHORT_KEY || i < found.length ? prices[bytes[i]] : 0;
  /* Beyond those, each is reckoned at the mean of the first. */
  if (found.length > MIDDLE_KEY) literals = literals * found.length / MIDDLE_KEY;
  return literals > (keys == 1 ? ONE_KEY_MATCH_BITS : MATCH_BITS) + trn_distance_extra_bits(found.distance);
}

TRN_INLINE void search(trn_matcher *matcher, size_t start, size_t keys) {
  find_candidates(matcher, start, keys);
  const uint8_t *bytes = matcher->bytes;
  size_t pixel_bytes = matcher->pixel_bytes;
  uint32_t *tokens = matcher->tokens + matcher->count;
  size_t done = matcher->done, end = trn_min_size(start + matcher->stride - 1, matcher->length - LONG_KEY);
  /* Divides by 2 or 3, exactly for any row. */
  size_t per_byte = ((1 << 17) + 1) / pixel_bytes,
         x = done > start ? (done - start + pixel_bytes - 1) * per_byte >> 17 : 0;
  for (size_t at; (at = start + x * pixel_bytes) < end;) {
    match found = first_match(bytes, at, matcher->candidates + x++, keys);
    if (found.length < SHORT_KEY || !saves_bits(matcher->prices, bytes + at, found, keys)) continue;
    if (found.length == LONG_KEY) found = longest_match(matcher, at, found.distance);
    if (keys > 1 && found.length < GOOD_LENGTH && at + pixel_bytes < end) {
      match next = first_match(bytes, at + pixel_bytes, matcher->candidates + x, keys);
      if (next.length == LONG_KEY) next = longest_match(matcher, at + pixel_bytes, next.distance);
      if (next.length > found.length) {
        found = next;
        at += pixel_bytes;
      }
    }
    for (; at > done && at > found.distance && found.length < TRN_LONGEST_MATCH &&
           bytes[at - 1] == bytes[at - 1 - found.distance];
         at--)
      found.length++;
    tokens = add_literals(tokens, bytes + done, at - done);
    *tokens++ = trn_length_token(found.length);
    *tokens++ = trn_distance_token(found.distance);
    done = at + found.length;
    x = (done - start + pixel_bytes - 1) * per_byte >> 17;
  }
  matcher->count = (size_t)(tokens - matcher->tokens);
  matcher->done = done;
}

TRN_KERNEL void search_quickly(trn_matcher *matcher, size_t start) {
  search(matcher, start, 1);
}

TRN_KERNEL void search_thoroughly(trn_matcher *matcher, size_t start) {
  search(matcher, start, KEYS);
}

void trn_matcher_cover(trn_matcher *matcher, size_t row, trn_effort effort) {
  size_t start = row * matcher->stride + 1, end = start + matcher->stride - 1;
  if (matcher->length > LONG_KEY) {
    if (effort == TRN_THOROUGH_SEARCH) {
      search_thoroughly(matcher, start);
    } else if (effort == TRN_QUICK_SEARCH || is_smooth(matcher, start)) {
      search_quickly(matcher, start);
    }
  }
  if (matcher->done >= end) return;
  add_literals(matcher->tokens + matcher->count, matcher->bytes + matcher->done, end - matcher->done);
  matcher->count += end - matcher->done;
  matcher->done = end;
}
