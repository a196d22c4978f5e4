#include "model/foliage.h"

#include <stdlib.h>

/* With fewer leaves than this, each one counts for the outline. An opaque part needs twice as many to be
 * taken for foliage.
 */
enum { FEWEST_LEAVES = 32, ORDER_BITS = 10 };

/* Triangles that are joined at their corners. */
typedef struct piece {
  trn_facet_box box;
  double area, centre[3], facing[3], spread[3][3]; /* the last three are sums that are weighed by area */
  bool is_leaf, is_kept;
} piece;

static uint32_t root_of(uint32_t *parents, uint32_t at) {
  while (parents[at] != at) at = parents[at] = parents[parents[at]];
  return at;
}

/* Gives each triangle the number of its piece. */
static trn_status number_pieces(trn_context *context, trn_facets part, uint32_t **owners, size_t *count) {
  uint32_t *points, *parents, *numbers;
  size_t distinct;
  TRN_TRY(trn_facets_weld(context, part, offsetof(trn_facet_corner, uv), &points, &distinct));
  TRN_TRY(TRN_SCRATCH(context, parents, distinct));
  TRN_TRY(TRN_SCRATCH_ZERO(context, numbers, distinct));
  TRN_TRY(TRN_SCRATCH(context, *owners, part.count));
  for (size_t i = 0; i < distinct; i++) parents[i] = (uint32_t)i;
  for (size_t i = 0; i < 3 * part.count; i++) {
    uint32_t first = root_of(parents, points[i - i % 3]);
    parents[root_of(parents, points[i])] = first;
  }
  *count = 0;
  for (size_t i = 0; i < part.count; i++) {
    uint32_t *number = &numbers[root_of(parents, points[3 * i])];
    if (*number == 0) *number = (uint32_t)++ * count;
    (*owners)[i] = *number - 1;
  }
  return TRN_OK;
}

static void measure(piece *own, trn_facet_corner corners[3]) {
  double normal[3], area = trn_facet_measure(corners, normal);
  trn_facet_box_widen(&own->box, (trn_facets){corners, 1});
  own->area += area;
  for (int i = 0; i < 3; i++) {
    own->centre[i] +=
        area * ((double)corners[0].position[i] + corners[1].position[i] + corners[2].position[i]) / 3;
    own->facing[i] += area * normal[i];
    for (int k = 0; k < 3; k++) own->spread[i][k] += area * normal[i] * normal[k];
  }
}

/* A leaf is small and roughly flat, unlike a twig. A cut-out one may have a second face for its back, so its
 * normals are compared without their signs: that measure is 1 for a plane, and a half for a tube. */
static bool is_leaf(const piece *own, bool is_cut_out, double model_size) {
  double facing = 0, spread = 0, square = own->area * own->area;
  for (int i = 0; i < 3; i++) facing += own->facing[i] * own->facing[i];
  for (int i = 0; i < 9; i++) spread += own->spread[i / 3][i % 3] * own->spread[i / 3][i % 3];
  return trn_facet_box_size(&own->box) < model_size / (is_cut_out ? 3 : 8) &&
         (is_cut_out ? spread > 0.56 * square : facing > 0.36 * square);
}

typedef struct crown {
  trn_facet_box box;
  size_t count;
  double area, size; /* of all its leaves, and of a typical one */
} crown;

static crown find_leaves(piece *pieces, size_t count, bool is_cut_out, double model_size) {
  crown all = {TRN_NO_BOX};
  for (size_t i = 0; i < count; i++)
    all.count += pieces[i].is_leaf = is_leaf(&pieces[i], is_cut_out, model_size);
  bool is_foliage = is_cut_out || all.count >= (size_t)2 * FEWEST_LEAVES;
  for (piece *own = pieces; own < pieces + count; own++) {
    own->is_kept = own->is_leaf = own->is_leaf && is_foliage;
    if (!own->is_leaf) continue;
    all.area += own->area;
    all.size += own->area * trn_facet_box_size(&own->box);
    for (int axis = 0; axis < 3; axis++) {
      own->centre[axis] /= own->area;
      all.box.low[axis] = trn_lesser(own->box.low[axis], all.box.low[axis]);
      all.box.high[axis] = trn_greater(own->box.high[axis], all.box.high[axis]);
    }
  }
  all.size = all.area > 0 ? all.size / all.area : 0;
  return all;
}

/* A place along the Z-order curve through the crown, above the piece's index. */
static uint64_t key_of(const piece *own, size_t index, const trn_facet_box *box) {
  uint64_t key = 0;
  for (int axis = 0; axis < 3; axis++) {
    double share = (own->centre[axis] - box->low[axis]) / trn_facet_box_size(box);
    uint64_t cell = (uint64_t)(trn_lesser(trn_greater(share, 0), 1) * ((1 << ORDER_BITS) - 1));
    for (int bit = 0; bit < ORDER_BITS; bit++) key |= (cell >> bit & 1) << (3 * bit + axis);
  }
  return key << 32 | index;
}

static int compare_keys(const void *a, const void *b) {
  uint64_t one = *(const uint64_t *)a, other = *(const uint64_t *)b;
  return (one > other) - (one < other);
}

/* Keeps a share of the area along that curve, and so of each region. `scale` becomes what makes up for the
 * rest. */
static trn_status choose(trn_context *context, piece *pieces, size_t count, const crown *all, double *scale) {
  uint64_t *keys;
  size_t leaves = 0;
  TRN_TRY(TRN_SCRATCH(context, keys, all->count));
  for (size_t i = 0; i < count; i++) {
    if (pieces[i].is_leaf) keys[leaves++] = key_of(&pieces[i], i, &all->box);
  }
  qsort(keys, leaves, sizeof *keys, compare_keys);
  double due = 0, kept = 0;
  for (size_t i = 0; i < leaves; i++) {
    piece *own = &pieces[(uint32_t)keys[i]];
    due += own->area / (*scale * *scale);
    own->is_kept = kept == 0 || due - kept >= own->area / 2;
    kept += own->is_kept ? own->area : 0;
  }
  *scale = sqrt(all->area / kept);
  return TRN_OK;
}

/* About its centre, and then back within the crown's box. */
static void enlarge(const piece *own, const trn_facet_box *box, double scale, trn_facet_corner corners[3]) {
  for (int axis = 0; axis < 3; axis++) {
    double centre = own->centre[axis];
    double under = box->low[axis] - (centre + scale * (own->box.low[axis] - centre));
    double over = centre + scale * (own->box.high[axis] - centre) - box->high[axis];
    double shift = under + over > 0 ? (under - over) / 2 : trn_greater(under, 0) - trn_greater(over, 0);
    for (int k = 0; k < 3; k++)
      corners[k].position[axis] =
          (float)(centre + shift + scale * (corners[k].position[axis] - centre)) + 0.0F;
  }
}

static double scale_for(const crown *all, const trn_reduction *reduction) {
  if (all->area == 0) return 1;
  double wanted = trn_greater(1 + 2 * reduction->error / all->size, reduction->growth);
  double most = trn_lesser(reduction->size / 3 / all->size, sqrt((double)all->count / FEWEST_LEAVES));
  double scale = trn_lesser(wanted, most);
  /* Less would change every leaf to save a few. */
  return scale < 1.15 ? 1 : scale;
}

trn_status trn_foliage_thin(trn_context *context, trn_facets part, bool is_cut_out,
                            const trn_reduction *reduction, trn_facets *leaves, double *leaf_size,
                            trn_facets *rest) {
  trn_facet_corner *sorted;
  TRN_TRY(TRN_SCRATCH(context, sorted, 3 * part.count));
  trn_mark mark = context->scratch;
  uint32_t *owners;
  size_t count, others = 0;
  piece *pieces;
  TRN_TRY(number_pieces(context, part, &owners, &count));
  TRN_TRY(TRN_SCRATCH(context, pieces, count));
  for (size_t i = 0; i < count; i++) pieces[i] = (piece){TRN_NO_BOX};
  for (size_t i = 0; i < part.count; i++) measure(&pieces[owners[i]], part.corners + 3 * i);
  crown all = find_leaves(pieces, count, is_cut_out, reduction->size);
  double scale = scale_for(&all, reduction);
  if (scale > 1) TRN_TRY(choose(context, pieces, count, &all, &scale));

  for (size_t i = 0; i < part.count; i++) others += !pieces[owners[i]].is_leaf;
  *rest = (trn_facets){sorted};
  *leaves = (trn_facets){sorted + 3 * others};
  *leaf_size = all.size * scale;
  for (size_t i = 0; i < part.count; i++) {
    const piece *own = &pieces[owners[i]];
    if (own->is_leaf && !own->is_kept) continue;
    trn_facets *to = own->is_leaf ? leaves : rest;
    trn_facet_corner *corners =
        memcpy(to->corners + 3 * to->count++, part.corners + 3 * i, 3 * sizeof *corners);
    if (own->is_leaf && scale > 1) enlarge(own, &all.box, scale, corners);
  }
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}
