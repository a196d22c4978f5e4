/* From one image a layer to a surface's paint.
 *
 * A sample keeps four layers, but the base and the bands may show any number. So where the images have more,
 * the sample is tried both painted and bare. */
#include "mesh/weights.h"
#include "splat/shares.h"

/* A sample is as the images have it if less than this share of it is in the wrong layer. */
static const double ROUNDING = 0.02;

typedef struct band_job {
  trn_rect rect;
  size_t samples, layers;
  uint8_t *given; /* for each layer, a byte a sample */
  float *bare;    /* each sample's shares without paint, once they are needed */
  uint8_t *holes;
} band_job;

/* The share of a sample that the base and the bands do not put where the images do. */
static double misplaced(const band_job *job, size_t sample, double total) {
  double apart = 0;
  for (size_t k = 0; k < job->layers; k++)
    apart += fabs(job->given[k * job->samples + sample] / total - job->bare[sample * job->layers + k]);
  return apart / 2;
}

static trn_status choose_paint(trn_context *context, const trn_field *field, const trn_surface *surface,
                               band_job *job, size_t sample, trn_weights *paint, double *lost) {
  trn_tally tally;
  int32_t total = 0, kept = 0;
  memset(tally.used, 0, sizeof tally.used);
  for (size_t k = 0; k < job->layers; k++) {
    uint8_t weight = job->given[k * job->samples + sample];
    if (weight > 0) trn_tally_add(&tally, k, weight);
    total += weight;
  }
  *paint = trn_tally_take(&tally);
  for (int slot = 0; slot < TRN_WEIGHED_LAYERS; slot++) kept += trn_slot_weight(*paint, slot);
  if (total - kept <= ROUNDING * total) return TRN_OK;
  if (!job->bare)
    TRN_TRY(
        trn_band_shares(context, field, &(trn_surface){surface->layers, job->layers}, job->rect, &job->bare));
  double as_painted = (double)(total - kept) / total, as_bare = misplaced(job, sample, total);
  if (as_bare < as_painted) *paint = 0;
  if (as_bare > ROUNDING && !job->holes[sample]) *lost += trn_lesser(as_bare, as_painted);
  return TRN_OK;
}

static trn_status join_band(trn_context *context, const trn_field *field, const trn_surface *surface,
                            const trn_array *planes, size_t count, trn_rect rect, double *lost) {
  band_job job = {rect, trn_rect_samples(rect), surface->layer_count};
  size_t start = (size_t)rect.z0 * trn_rect_width(rect);
  trn_weights *paint;
  TRN_TRY(TRN_SCRATCH_ZERO(context, job.given, job.layers * job.samples));
  TRN_TRY(TRN_SCRATCH_ZERO(context, job.holes, job.samples));
  TRN_TRY(TRN_SCRATCH(context, paint, job.samples));
  if (field->holes.handle) trn_array_read(context, field->holes, start, job.samples, job.holes);
  for (size_t k = 0; k < count; k++)
    trn_array_read(context, planes[k], start, job.samples, job.given + k * job.samples);
  for (size_t i = 0; i < job.samples; i++)
    TRN_TRY(choose_paint(context, field, surface, &job, i, &paint[i], lost));
  trn_weights_write(context, surface, field->grid.resolution, rect, paint, trn_rect_width(rect));
  return TRN_OK;
}

trn_status trn_splat_join(trn_context *context, const trn_field *field, const trn_array *planes, size_t count,
                          trn_surface *surface) {
  TRN_TRY(trn_layers_check(context, field, surface));
  const int32_t *resolution = field->grid.resolution;
  size_t samples = trn_grid_samples(&field->grid);
  if (count > surface->layer_count) {
    return TRN_FAIL(context, TRN_LENGTH_MISMATCH, "The images weigh %zu layers, but the surface has %zu.",
                    count, surface->layer_count);
  }
  for (size_t k = 0; k < count; k++)
    TRN_TRY(trn_array_expect(context, "planes", planes[k], samples, 1, "sample"));
  TRN_TRY(trn_weights_create(context, samples, surface));
  double lost = 0;
  trn_mark mark = context->scratch;
  for (int32_t z = 0; z < resolution[TRN_Z];) {
    trn_rect band = trn_rect_band(resolution, z);
    TRN_TRY(join_band(context, field, surface, planes, count, band, &lost));
    z = band.z1 + 1;
    trn_scratch_rewind(context, mark);
  }
  trn_weights_finish(context, surface);
  if (lost > 0) {
    trn_note(context, "weights_left_out", NULL,
             "A sample keeps its heaviest %d layers, and the images have more in places. That changes %.2g%% "
             "of the ground.",
             TRN_WEIGHED_LAYERS, 100 * lost / (double)samples);
  }
  return TRN_OK;
}
