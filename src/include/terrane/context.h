/* The core's link to the world: memory, the caller's arrays, errors and notes.
 *
 * Bulk data belongs to the host (in WebAssembly, to JavaScript). The core names it by a `trn_array` and
 * copies in only the window that it needs, so a call costs what it touches.
 *
 * A call may leave working memory, and results that point into it, with its context. `trn_context_clear`
 * frees all of that, after success and failure alike. One context serves one thread. */
#ifndef TERRANE_CONTEXT_H
#define TERRANE_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "terrane/status.h"

typedef enum trn_type { TRN_U8, TRN_U16, TRN_U32, TRN_F32, TRN_F64 } trn_type;

/* An array that the host owns. A handle of 0 means that there is none. Lengths count elements. */
typedef struct trn_array {
  uintptr_t handle;
  size_t length;
  trn_type type;
} trn_array;

/* `rows` runs of `count` elements. They lie `stride` apart from `start` in the host's array, and
 * `core_stride` apart in the core's memory. */
typedef struct trn_span {
  size_t start, count, rows, stride, core_stride;
} trn_span;

/* UTF-8, not terminated. */
typedef struct trn_text {
  const char *bytes;
  size_t length;
} trn_text;

typedef struct trn_context trn_context;

typedef struct trn_host {
  /* The core's own memory. NULL when there is none left. */
  void *(*allocate)(trn_context *context, size_t bytes);
  void (*release)(trn_context *context, void *memory);
  /* Returns the handle of `length` elements, or 0. The storage of `reuse` may be taken over; fresh storage is
   * zero. With `contents`, the elements are copied from there instead. */
  uintptr_t (*create)(trn_context *context, trn_type type, size_t length, trn_array reuse,
                      const void *contents);
  /* Returns the handle of `length` elements that begin with the contents of `array`, which is given up; or 0.
   */
  uintptr_t (*resize)(trn_context *context, trn_array array, size_t length);
  void (*read)(trn_context *context, trn_array array, trn_span span, void *to);
  void (*write)(trn_context *context, trn_array array, trn_span span, const void *from);
  /* Hears of what was guessed or changed on the way to a result. May be NULL, as may `advice`. */
  void (*note)(trn_context *context, const char *code, const char *message, const char *advice);
} trn_host;

enum { TRN_MESSAGE_BYTES = 512 };

struct trn_context {
  trn_host host;
  void *user;
  /* After a failure: what was expected and what was found. */
  char message[TRN_MESSAGE_BYTES];
  /* If an option is at fault, the message begins with its name, which has this many bytes; otherwise 0. */
  size_t option_length;
  /* What to do about it, or NULL: a constant in which the names of options stand in braces. */
  const char *advice;
  struct trn_block *scratch, *results;
};

void trn_context_clear(trn_context *context);

/* Working memory for `count` elements of `size` bytes, uninitialised, that lasts until `trn_context_clear`.
 */
trn_status trn_scratch(trn_context *context, size_t count, size_t size, void *pointer_out);

/* Copies all of a host array into working memory. */
trn_status trn_array_load(trn_context *context, trn_array array, void *pointer_out);

/* Makes `*array` a result that is filled from the core's memory. If it already names an array, that one's
 * storage may be reused. */
trn_status trn_array_store(trn_context *context, trn_type type, const void *from, size_t length,
                           trn_array *array);

size_t trn_type_size(trn_type type);

/* For native programs: a host on malloc, whose handles are pointers. Its result arrays last until
 * `trn_context_clear`. */
trn_context trn_native_context(void);
trn_array trn_native_array(trn_type type, const void *elements, size_t length);
void *trn_native_elements(trn_array array);

/* Returns from the calling function unless `call` succeeds. */
#define TRN_TRY(call)                                                                                        \
  do {                                                                                                       \
    trn_status tried = (call);                                                                               \
    if (tried != TRN_OK) return tried;                                                                       \
  } while (0)

#endif
