#include "support/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static char current[TRN_MESSAGE_BYTES];

void trying(const char *format, ...) {
  va_list values;
  va_start(values, format);
  /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the analyser loses track of va_start */
  (void)vsnprintf(current, sizeof current, format, values);
  va_end(values);
}

void fail(const char *file, int line, const char *expression, const char *detail) {
  (void)fprintf(stderr, "%s:%d: %s failed (%s) %s\n", file, line, expression, current, detail);
  /* An orderly exit would bury this under a report of everything that the test had yet to free. It is also
   * what makes a fuzzer keep its input. */
  abort();
}

void skip(const char *reason) {
  enum { SKIPPED = 77 };
  (void)fprintf(stderr, "%s\n", reason);
  exit(SKIPPED);
}

bool same_arrays(trn_array a, trn_array b) {
  if (!a.handle || !b.handle) return a.handle == b.handle;
  return a.type == b.type && a.length == b.length &&
         memcmp(trn_native_elements(a), trn_native_elements(b), a.length * trn_type_size(a.type)) == 0;
}
