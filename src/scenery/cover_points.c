/* Each square has Sobol's sequence, whose first 2^n points are stratified in every way, with an Owen
 * scrambling of its own (Burley, 2020, with Vegdahl's hash). Round k gives each square its kth point. Within
 * a round the squares take turns by a dither of their places, so ranks are spread evenly at any scale. */
#include "scenery/cover_points.h"

#include <stdlib.h>

#include "noise/scramble.h"

enum { SQUARE_CODES = TRN_COVER_SQUARE * TRN_COVER_CODES, FEWEST_LANES = 128 };
static const uint32_t GOLDEN = 0x9E3779B9;

/* What makes four points of any batch. Words hold x in their low half and z in their high. */
typedef struct trn_cover_lanes {
  uint32_t sobol[4], sum[4], factor[4], key[4];
  float round[4], phase[4], corner[2][4];
} lanes;

typedef struct square {
  uint32_t phase;
  int32_t index[2]; /* among the box's */
} square;

static int by_phase(const void *a, const void *b) {
  const square *one = a, *other = b;
  return (one->phase > other->phase) - (one->phase < other->phase);
}

/* A point of the sequence with its bits reversed. It is linear: that of a XOR is the XOR of theirs. */
static uint32_t sobol(uint32_t index) {
  uint32_t z = index ^ (index & 0xAAAA) >> 1;
  z ^= (z & 0xCCCC) >> 2;
  z ^= (z & 0xF0F0) >> 4;
  return index | (z ^ z >> 8) << 16;
}

static uint32_t wrapped(double whole) {
  return (uint32_t)(int64_t)whole;
}

static void set_lane(v128 *vector, size_t lane, double value) {
  memcpy((char *)vector + lane * sizeof(float), &(float){(float)value}, sizeof(float));
}

trn_status trn_cover_batches_begin(trn_context *context, const trn_cover_rules *rules, trn_cover_box box,
                                   double share, const double step[2], const double first[2],
                                   trn_cover_batches *batches) {
  double corner[2], each = rules->density * TRN_COVER_SQUARE * TRN_COVER_SQUARE;
  int32_t counts[2];
  *batches = (trn_cover_batches){.rounds = (uint32_t)ceil(each * share),
                                 .rounds_a_batch = 1,
                                 .share = (float)share,
                                 .rank_a_round = (float)trn_lesser(1 / each, 1e30)};
  for (int axis = 0; axis < 2; axis++) {
    corner[axis] = floor(box.low[axis] / SQUARE_CODES);
    counts[axis] = (int32_t)(ceil(box.high[axis] / SQUARE_CODES) - corner[axis]);
    batches->extent[axis] = (float)(box.high[axis] - box.low[axis]);
  }
  size_t count = (size_t)counts[TRN_X] * (size_t)counts[TRN_Z];
  if ((double)count * batches->rounds > TRN_MAX_COVER_COUNT) {
    return TRN_ADVISE(context, TRN_LIMIT_EXCEEDED, "Ask for a smaller box, or a lower {share}.",
                      "One box may have %d instances of cover, but this one could have %.0f.",
                      TRN_MAX_COVER_COUNT, (double)count * batches->rounds);
  }
  if (count == 0) return TRN_OK;
  square *squares;
  TRN_TRY(TRN_SCRATCH(context, squares, count));
  for (int32_t i = 0; i < (int32_t)count; i++) {
    int32_t x = i % counts[TRN_X], z = i / counts[TRN_X];
    /* The steps are those of Roberts's R2 sequence. */
    squares[i] = (square){wrapped(corner[TRN_X] + x) * 0xC13FA9A9 + wrapped(corner[TRN_Z] + z) * 0x91E10DA5 +
                              rules->seed,
                          {x, z}};
  }
  qsort(squares, count, sizeof *squares, by_phase);
  while (batches->rounds_a_batch < batches->rounds && count * batches->rounds_a_batch < FEWEST_LANES)
    batches->rounds_a_batch *= 2;
  size_t total = count * batches->rounds_a_batch;
  batches->most = count * batches->rounds;
  batches->length = (total + 3) / 4;
  TRN_TRY(TRN_SCRATCH_ZERO(context, batches->lanes, batches->length));
  TRN_TRY(TRN_SCRATCH_ZERO(context, batches->points, batches->length));
  for (size_t i = 0; i < 4 * batches->length; i++) {
    const square *own = &squares[i % count];
    lanes *to = &batches->lanes[i / 4];
    uint32_t round = (uint32_t)(i / count), key = rules->seed;
    size_t lane = i % 4;
    for (int axis = 0; axis < 2; axis++) {
      double index = corner[axis] + own->index[axis], sample = index * TRN_COVER_SQUARE / step[axis];
      key = trn_scramble(key + wrapped(index));
      to->corner[axis][lane] = (float)(index * SQUARE_CODES - box.low[axis]);
      set_lane(&batches->points[i / 4].whole[axis], lane, floor(sample) - first[axis]);
      set_lane(&batches->points[i / 4].fraction[axis], lane, sample - floor(sample));
    }
    to->sobol[lane] = sobol(round);
    to->sum[lane] = trn_scramble(key + 1);
    to->factor[lane] = trn_scramble(key + 2) | 0x00010001;
    to->key[lane] = key + round * GOLDEN;
    to->round[lane] = i < total ? (float)round : INFINITY;
    to->phase[lane] = ((float)(own->phase >> 9) + 0.5F) * 0x1p-23F;
  }
  return TRN_OK;
}

TRN_INLINE v128 reversed16(v128 bits) {
  static const uint8_t mirrored[16] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
  v128 table = v_load(mirrored), low = v_u8(15);
  return v_swap_bytes16(v_or(v_left16(v_look_up8(table, v_and(bits, low)), 4),
                             v_look_up8(table, v_and(v_right_u16(bits, 4), low))));
}

TRN_KERNEL void place(const trn_cover_batches *batches) {
  v128 start = v_u32(sobol(batches->round)), a = v_u16(0xADEA), b = v_u16(0x6C56), c = v_u16(0x2864);
  const lanes *from = batches->lanes;
  for (trn_cover_points *to = batches->points, *end = to + batches->length; to < end; to++, from++) {
    v128 bits = v_xor(v_load(from->sobol), start);
    bits = v_xor(bits, v_mul16(bits, a));
    bits = v_mul16(v_add16(bits, v_load(from->sum)), v_load(from->factor));
    bits = v_xor(bits, v_mul16(bits, b));
    bits = reversed16(v_xor(bits, v_mul16(bits, c)));
    to->within[TRN_X] = v_i32_to_f32(v_right_u32(v_left32(bits, 16), 16));
    to->within[TRN_Z] = v_i32_to_f32(v_right_u32(bits, 16));
  }
}

TRN_KERNEL void rank(const trn_cover_batches *batches) {
  v128 round = v_f32((float)batches->round), key = v_u32(batches->round * GOLDEN);
  v128 width = v_f32(batches->extent[TRN_X]), depth = v_f32(batches->extent[TRN_Z]);
  v128 each = v_f32(batches->rank_a_round), share = v_f32(batches->share),
       rounds = v_f32((float)batches->rounds);
  v128 first = v_u32(0x21F0AAAD), second = v_u32(0x735A2D97);
  const lanes *from = batches->lanes;
  for (trn_cover_points *to = batches->points, *end = to + batches->length; to < end; to++, from++) {
    v128 x = to->at[TRN_X] = v_add_f32(v_load(from->corner[TRN_X]), to->within[TRN_X]);
    v128 z = to->at[TRN_Z] = v_add_f32(v_load(from->corner[TRN_Z]), to->within[TRN_Z]);
    v128 own = v_add_f32(v_load(from->round), round);
    to->rank = v_mul_f32(v_add_f32(own, v_load(from->phase)), each);
    v128 inside = v_and_not(v_and(v_less_f32(x, width), v_less_f32(z, depth)), v_right_i32(v_or(x, z), 31));
    to->wanted = v_and(inside, v_and(v_at_most_f32(to->rank, share), v_less_f32(own, rounds)));
    v128 bits = v_add32(v_load(from->key), key);
    bits = v_mul32(v_xor(bits, v_right_u32(bits, 16)), first);
    bits = v_mul32(v_xor(bits, v_right_u32(bits, 15)), second);
    to->random = v_xor(bits, v_right_u32(bits, 15));
  }
}

bool trn_cover_batches_next(trn_cover_batches *batches) {
  if (batches->round >= batches->rounds) return false;
  place(batches);
  rank(batches);
  batches->round += batches->rounds_a_batch;
  return true;
}
