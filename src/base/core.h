/* What every module uses: failing, notes, memory, host arrays and small arithmetic. */
#ifndef TERRANE_BASE_CORE_H
#define TERRANE_BASE_CORE_H

#include <math.h>
#include <string.h>

#include "terrane/context.h"

/* Keeps a hot loop in a function of its own. WebAssembly engines optimise a function only between calls to
 * it, and allocate registers best in small ones. */
#define TRN_KERNEL static __attribute__((noinline))
#define TRN_INLINE static inline __attribute__((always_inline))

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the codecs read little-endian words directly");

__attribute__((format(printf, 4, 5))) void trn_set_message(trn_context *context, const char *option,
                                                           const char *advice, const char *format, ...);
/* Each sets the message and yields the status. */
#define TRN_FAIL(context, status, ...) (trn_set_message(context, NULL, NULL, __VA_ARGS__), (status))
/* For an option that is at fault. The message goes on from its name, as in "must be above 0". */
#define TRN_REFUSE(context, status, option, ...)                                                             \
  (trn_set_message(context, option, NULL, __VA_ARGS__), (status))
/* For a failure that an option could mend. `advice` is as in `trn_context`. */
#define TRN_ADVISE(context, status, advice, ...)                                                             \
  (trn_set_message(context, NULL, advice, __VA_ARGS__), (status))

/* `advice` is as in `trn_context`. */
__attribute__((format(printf, 4, 5))) void trn_note(trn_context *context, const char *code,
                                                    const char *advice, const char *format, ...);

/* Every allocation ends in this many spare bytes, so that a vector or word may start at its last element. */
enum { TRN_SLACK = 64 };

/* Memory that outlives the call; uninitialised. */
trn_status trn_allocate(trn_context *context, size_t count, size_t size, void *pointer_out);
void trn_release(trn_context *context, void *memory);

#define TRN_SCRATCH(context, pointer, count) trn_scratch(context, count, sizeof *(pointer), &(pointer))
#define TRN_SCRATCH_ZERO(context, pointer, count)                                                            \
  trn_scratch_zero(context, count, sizeof *(pointer), &(pointer))
trn_status trn_scratch_zero(trn_context *context, size_t count, size_t size, void *pointer_out);

/* A loop frees what each turn took by rewinding to the value that `context->scratch` had before it. */
typedef struct trn_block *trn_mark;
void trn_scratch_rewind(trn_context *context, trn_mark mark);

/* Allocates a block at the head of one of the context's lists. */
trn_status trn_block_push(trn_context *context, trn_mark *list, size_t count, size_t size, void *pointer_out);

/* Makes `*array` a result of `length` elements. If it already names an array, that one's storage may be
 * reused. */
trn_status trn_array_create(trn_context *context, trn_type type, size_t length, trn_array *array);
trn_status trn_array_resize(trn_context *context, size_t length, trn_array *array);
void trn_array_read(trn_context *context, trn_array array, size_t start, size_t count, void *to);
void trn_array_write(trn_context *context, trn_array array, size_t start, size_t count, const void *from);
/* Copies `count` elements between two host arrays of one type, a piece at a time. */
trn_status trn_array_copy(trn_context *context, trn_array from, size_t from_start, trn_array to,
                          size_t to_start, size_t count);
trn_status trn_array_clone(trn_context *context, trn_array from, trn_array *clone);
/* TRN_LENGTH_MISMATCH unless the array has `count` groups of `each` elements. `unit` names one group. */
trn_status trn_array_expect(trn_context *context, const char *name, trn_array array, size_t count,
                            size_t each, const char *unit);

/* Elements that a loop over a host array takes at a time: few enough to stay in the processor's cache. */
enum { TRN_PIECE = 1 << 15 };

static inline int32_t trn_min(int32_t a, int32_t b) {
  return a < b ? a : b;
}
static inline int32_t trn_max(int32_t a, int32_t b) {
  return a > b ? a : b;
}
static inline int32_t trn_clamp(int32_t value, int32_t low, int32_t high) {
  return trn_min(trn_max(value, low), high);
}
static inline size_t trn_min_size(size_t a, size_t b) {
  return a < b ? a : b;
}
/* Unlike fmin and fmax these are never library calls. A NaN in `a` yields `b`. */
static inline double trn_lesser(double a, double b) {
  return a < b ? a : b;
}
static inline double trn_greater(double a, double b) {
  return a > b ? a : b;
}
static inline int32_t trn_divide_up(int32_t value, int32_t by) {
  return (value + by - 1) / by;
}
static inline size_t trn_round_up(size_t value, size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}
/* Of a value above 0. */
static inline int32_t trn_floor_log2(uint32_t value) {
  return 31 - __builtin_clz(value);
}

static inline void trn_normalize(double vector[3]) {
  double length = sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
  /* Adding 0 turns -0 into 0. */
  for (int i = 0; i < 3; i++) vector[i] = vector[i] / length + 0.0;
}

#endif
