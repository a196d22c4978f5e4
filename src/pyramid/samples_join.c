/* Puts sheets, or their overviews, into one window. */
#include "base/simd.h"
#include "pyramid/samples.h"

/* A place between two samples of a part, which are the same one if it lies on that. */
typedef struct between {
  int32_t first, second;
  float share;
} between;

/* An overview's outermost samples lie inside the sheet's, so the share may be outside 0 to 1. */
static between locate(const trn_sheet_part *part, trn_axis axis, int32_t index) {
  trn_rect rect = part->from.rect;
  double first = axis == TRN_X ? rect.x0 : rect.z0, last = (axis == TRN_X ? rect.x1 : rect.z1) - first;
  double at = trn_lesser(part->start[axis] + index * part->step[axis], part->end[axis]) - first;
  double nearest = trn_lesser(trn_greater(floor(at + 0.5), 0), last);
  if (at == nearest || last == 0) return (between){(int32_t)nearest, (int32_t)nearest, 0};
  double cell = trn_lesser(trn_greater(floor(at), 0), last - 1);
  return (between){(int32_t)cell, (int32_t)cell + 1, (float)(at - cell)};
}

/* Beside no data, it gives the nearest sample. */
TRN_KERNEL void resample_row(const float *north, const float *south, float down, const between *columns,
                             size_t count, float *to) {
  const float *nearer = down < 0.5F ? north : south;
  for (size_t x = 0; x < count; x++) {
    between at = columns[x];
    float above = north[at.first] + at.share * (north[at.second] - north[at.first]),
          below = south[at.first] + at.share * (south[at.second] - south[at.first]),
          value = above + down * (below - above);
    to[x] = isnan(value) ? nearer[at.share < 0.5F ? at.first : at.second] : value;
  }
}

/* The values of a part's share, in working memory. */
static trn_status load_share(trn_context *context, const trn_sheet_part *part, float **values) {
  trn_rect share = part->share, rect = part->from.rect;
  size_t width = trn_rect_width(share);
  float *from;
  between *columns;
  TRN_TRY(trn_samples_check(context, &part->from));
  TRN_TRY(trn_samples_load(context, &part->from, rect, &from));
  *values = from;
  if (part->step[TRN_X] == 1 && part->step[TRN_Z] == 1 && part->start[TRN_X] + share.x0 == rect.x0 &&
      part->start[TRN_Z] + share.z0 == rect.z0 && width == trn_rect_width(rect) &&
      trn_rect_rows(share) == trn_rect_rows(rect))
    return TRN_OK;
  TRN_TRY(trn_samples_blank(context, share, values));
  TRN_TRY(TRN_SCRATCH(context, columns, width));
  for (int32_t x = share.x0; x <= share.x1; x++) columns[x - share.x0] = locate(part, TRN_X, x);
  for (int32_t z = share.z0; z <= share.z1; z++) {
    between row = locate(part, TRN_Z, z);
    resample_row(from + (size_t)row.first * trn_rect_width(rect),
                 from + (size_t)row.second * trn_rect_width(rect), row.share, columns, width,
                 *values + trn_rect_index(share, share.x0, z));
  }
  return TRN_OK;
}

TRN_KERNEL void paste_row(const float *from, size_t count, float *to) {
  size_t x = 0;
  for (; x + 4 <= count; x += 4) {
    v128 values = v_load(from + x);
    v_store(to + x, v_select(v_differ_f32(values, values), v_load(to + x), values));
  }
  for (; x < count; x++)
    if (!isnan(from[x])) to[x] = from[x];
}

static void paste(const float *values, trn_rect share, trn_rect rect, float *to) {
  for (int32_t z = share.z0; z <= share.z1; z++)
    paste_row(values + trn_rect_index(share, share.x0, z), trn_rect_width(share),
              to + trn_rect_index(rect, share.x0, z));
}

TRN_KERNEL bool row_differs(const float *one, const float *other, size_t count) {
  for (size_t x = 0; x < count; x++)
    if (fabsf(one[x] - other[x]) > 0) return true;
  return false;
}

static bool differs(const float *values, trn_rect share, trn_rect rect, const float *joined) {
  for (int32_t z = share.z0; z <= share.z1; z++) {
    if (row_differs(values + trn_rect_index(share, share.x0, z), joined + trn_rect_index(rect, share.x0, z),
                    trn_rect_width(share)))
      return true;
  }
  return false;
}

static trn_status add_part(trn_context *context, const trn_sheet_part *part, int32_t blend, trn_rect rect,
                           float *joined) {
  trn_rect shared = trn_rect_shared(rect, part->share);
  if (trn_rect_is_empty(shared) || memcmp(&shared, &part->share, sizeof shared) != 0)
    return TRN_FAIL(context, TRN_OUT_OF_RANGE, "A sheet's share must lie within the window.");
  float *values, *over;
  TRN_TRY(load_share(context, part, &values));
  if (blend == 0 || !differs(values, shared, rect, joined)) {
    paste(values, shared, rect, joined);
    return TRN_OK;
  }
  TRN_TRY(trn_samples_blank(context, rect, &over));
  paste(values, shared, rect, over);
  TRN_TRY(trn_blend_values(context, rect, (int32_t[]){blend, blend}, joined, NULL, over));
  memcpy(joined, over, trn_rect_samples(rect) * sizeof *over);
  return TRN_OK;
}

trn_status trn_samples_join(trn_context *context, const trn_sheet_part *parts, size_t count, int32_t blend,
                            trn_samples *to) {
  float *joined;
  TRN_TRY(trn_samples_blank(context, to->rect, &joined));
  trn_mark mark = context->scratch;
  for (size_t i = count; i-- > 0;) {
    TRN_TRY(add_part(context, parts + i, blend, to->rect, joined));
    trn_scratch_rewind(context, mark);
  }
  return trn_samples_store(context, joined, to);
}
