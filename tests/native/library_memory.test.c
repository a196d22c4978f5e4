/* Whichever allocation inside libspng or zlib fails, a job reports it and frees the rest. */
#include <errno.h>

#include "support/check.h"
#include "support/jobs.h"

#ifdef WRAPS_MALLOC
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names
void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t bytes);

static void *refuse(void) {
  errno = ENOMEM;
  return NULL;
}

void *__wrap_malloc(size_t bytes) {
  return allocation_must_fail() ? refuse() : __real_malloc(bytes);
}

void *__wrap_calloc(size_t count, size_t size) {
  return allocation_must_fail() ? refuse() : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t bytes) {
  return allocation_must_fail() ? refuse() : __real_realloc(memory, bytes);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void *allocate_surely(trn_context *context, size_t bytes) {
  (void)context;
  return __real_malloc(bytes);
}

int main(void) {
  trn_context context = trn_native_context();
  context.host.allocate = allocate_surely;
  CHECK(fail_each_allocation(&context) > 20);
}
#else
int main(void) {
  skip("this linker cannot wrap malloc");
}
#endif
