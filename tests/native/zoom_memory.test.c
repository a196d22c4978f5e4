/* When an allocation fails, a zoom keeps its view and its heights, and nothing leaks. */
#include <stdlib.h>

#include "support/check.h"
#include "terrane/zoom.h"

/* The allocation that takes this to 0 fails. */
static size_t countdown;

static void *allocate(trn_context *context, size_t bytes) {
  (void)context;
  return countdown > 0 && --countdown == 0 ? NULL : malloc(bytes);
}

enum { CREATE, UPDATE, FIELD, JOBS };

static trn_status run(trn_context *context, int job, trn_zoom **zoom) {
  /* Over a corner of the cube. */
  trn_zoom_view view = {45, 35.26, 100};
  trn_zoom_settings settings = {trn_noise_profile_defaults(), 1000, NAN, 0.5, 2};
  trn_zoom_map *maps;
  if (job == CREATE) return trn_zoom_create(context, &settings, zoom);
  if (job == UPDATE) return trn_zoom_update(context, *zoom, view, &maps, &(int32_t){0});
  return trn_zoom_field(context, *zoom, view, (int32_t[]){17, 9}, &(trn_field){{{0}}});
}

int main(void) {
  trn_context context = trn_native_context();
  context.host.allocate = allocate;
  trn_zoom *zoom = NULL;
  for (int job = 0; job < JOBS; job++) {
    double before = 0, after = 0;
    if (zoom) CHECK_OK(&context, trn_zoom_blended_height(&context, zoom, 44, 35, &before));
    /* A map is slow to make here, so the later allocations are sampled. */
    for (size_t doomed = 1;; doomed += 1 + doomed / 6) {
      trying("job %d, allocation %zu", job, doomed);
      countdown = doomed;
      trn_status status = run(&context, job, &zoom);
      bool reached = countdown == 0;
      countdown = 0;
      CHECK(status == (reached ? TRN_OUT_OF_MEMORY : TRN_OK) && (reached || doomed > 3));
      trn_context_clear(&context);
      if (!reached) break;
      if (zoom) CHECK_OK(&context, trn_zoom_blended_height(&context, zoom, 44, 35, &after));
      CHECK(after == before);
    }
  }
  trn_zoom_destroy(&context, zoom);
  trn_context_clear(&context);
}
