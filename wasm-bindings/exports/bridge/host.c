/* The context that every CALL gets, whose host is the glue. */
#include <malloc.h>
#include <stdlib.h>

#include "bridge.h"

IMPORTED(create) uintptr_t host_create(trn_type type, size_t length, uintptr_t reuse, const void *contents);
IMPORTED(resize) uintptr_t host_resize(uintptr_t handle, size_t length);
IMPORTED(read)
void host_read(uintptr_t handle, size_t start, size_t count, size_t rows, size_t stride, void *to,
               size_t to_stride);
IMPORTED(write)
void host_write(uintptr_t handle, size_t start, size_t count, size_t rows, size_t stride, const void *from,
                size_t from_stride);
IMPORTED(note) void host_note(const char *code, const char *message, const char *advice);

/* The allocation that takes this to 0 fails. */
static uint32_t countdown;

/* For the tests, which could not otherwise make each allocation fail in turn. Returns what was left. */
DIRECT(uint32_t, fail_allocation)(uint32_t nth) {
  uint32_t left = countdown;
  countdown = nth;
  return left;
}

static bool must_fail(void) {
  return countdown > 0 && --countdown == 0;
}

/* While JavaScript holds views of the memory, which growing it would empty. */
static bool is_locked;

DIRECT(void, lock_memory)(bool locked) {
  is_locked = locked;
}

static void *allocate(trn_context *context, size_t bytes) {
  (void)context;
  return is_locked || must_fail() ? NULL : malloc(bytes);
}

static void release(trn_context *context, void *memory) {
  (void)context;
  free(memory);
}

static uintptr_t create(trn_context *context, trn_type type, size_t length, trn_array reuse,
                        const void *contents) {
  (void)context;
  return must_fail() ? 0 : host_create(type, length, reuse.handle, contents);
}

static uintptr_t resize(trn_context *context, trn_array array, size_t length) {
  (void)context;
  return must_fail() ? 0 : host_resize(array.handle, length);
}

static void read_span(trn_context *context, trn_array array, trn_span span, void *to) {
  (void)context;
  host_read(array.handle, span.start, span.count, span.rows, span.stride, to, span.core_stride);
}

static void write_span(trn_context *context, trn_array array, trn_span span, const void *from) {
  (void)context;
  host_write(array.handle, span.start, span.count, span.rows, span.stride, from, span.core_stride);
}

static void note(trn_context *context, const char *code, const char *message, const char *advice) {
  (void)context;
  host_note(code, message, advice);
}

static trn_context shared = {.host = {allocate, release, create, resize, read_span, write_span, note}};

DIRECT(trn_context *, context)(void) {
  return &shared;
}

DIRECT(const char *, message)(void) {
  return shared.message;
}

DIRECT(size_t, option_length)(void) {
  return shared.option_length;
}

DIRECT(const char *, advice)(void) {
  return shared.advice;
}

DIRECT(void, clear)(void) {
  trn_context_clear(&shared);
}

/* Asks malloc itself, so that what the C libraries allocate is counted too. */
DIRECT(double, live_bytes)(void) {
  // NOLINTNEXTLINE(clang-diagnostic-deprecated-declarations): Emscripten has no mallinfo2
  return (double)(size_t)mallinfo().uordblks;
}
