#include "check/diff/ledger.h"

/* Squares along the longer side, and the fewest samples along a square's. */
enum { MOST_SQUARES = 96, LEAST_SIDE = 2 };

trn_status trn_ledger_start(trn_context *context, const int32_t resolution[2], const int32_t picture_size[2],
                            trn_ledger *ledger) {
  *ledger =
      (trn_ledger){.side = trn_max(trn_divide_up(trn_max(resolution[TRN_X], resolution[TRN_Z]), MOST_SQUARES),
                                   LEAST_SIDE)};
  for (int axis = 0; axis < 2; axis++) {
    ledger->resolution[axis] = resolution[axis];
    ledger->squares[axis] = trn_divide_up(resolution[axis], ledger->side);
    ledger->spot_counts[axis] = trn_min(resolution[axis], picture_size[axis]);
  }
  size_t squares = (size_t)ledger->squares[TRN_X] * (size_t)ledger->squares[TRN_Z],
         spots = (size_t)ledger->spot_counts[TRN_X] * (size_t)ledger->spot_counts[TRN_Z];
  ledger->length =
      sizeof(trn_sums) + TRN_ASPECT_COUNT * squares * sizeof(trn_region) + spots * sizeof(trn_spot);
  TRN_TRY(TRN_SCRATCH_ZERO(context, ledger->sums, ledger->length / sizeof(trn_sums) + 1));
  trn_region *regions = (trn_region *)(ledger->sums + 1);
  for (int aspect = 0; aspect < TRN_ASPECT_COUNT; aspect++, regions += squares)
    ledger->regions[aspect] = regions;
  if (spots > 0) ledger->spots = (trn_spot *)regions;
  return TRN_OK;
}

static double reach_of(const trn_region *region) {
  return trn_greater(-region->least, region->most);
}

static void join(trn_region *sum, const trn_region *part) {
  if (sum->count == 0) {
    *sum = *part;
    return;
  }
  if (reach_of(part) > reach_of(sum)) memcpy(sum->sample, part->sample, sizeof sum->sample);
  sum->rect = (trn_rect){trn_min(sum->rect.x0, part->rect.x0), trn_min(sum->rect.z0, part->rect.z0),
                         trn_max(sum->rect.x1, part->rect.x1), trn_max(sum->rect.z1, part->rect.z1)};
  sum->count += part->count;
  sum->added += part->added;
  sum->removed += part->removed;
  sum->least = trn_lesser(sum->least, part->least);
  sum->most = trn_greater(sum->most, part->most);
}

static trn_spot *spot_at(const trn_ledger *ledger, int32_t x, int32_t z) {
  const int32_t *counts = ledger->spot_counts;
  return &ledger->spots[(int64_t)z * counts[TRN_Z] / ledger->resolution[TRN_Z] * counts[TRN_X] +
                        (int64_t)x * counts[TRN_X] / ledger->resolution[TRN_X]];
}

void trn_ledger_mark(const trn_ledger *ledger, int32_t x, int32_t z, uint32_t marks) {
  if (ledger->spots) spot_at(ledger, x + ledger->corner[TRN_X], z + ledger->corner[TRN_Z])->marks |= marks;
}

void trn_ledger_add(const trn_ledger *ledger, trn_aspect aspect, int32_t x, int32_t z, int32_t presence,
                    double metres) {
  x += ledger->corner[TRN_X];
  z += ledger->corner[TRN_Z];
  join(&ledger->regions[aspect][z / ledger->side * ledger->squares[TRN_X] + x / ledger->side],
       &(trn_region){{x, z, x, z},
                     1,
                     presence > 0,
                     presence < 0,
                     trn_lesser(metres, 0),
                     trn_greater(metres, 0),
                     {x, z}});
  if (!ledger->spots) return;
  trn_spot *spot = spot_at(ledger, x, z);
  spot->marks |= 1U << aspect;
  if (aspect == TRN_OF_HEIGHTS && fabs(metres) > fabsf(spot->metres))
    spot->metres = (float)trn_lesser(trn_greater(metres, -1e38), 1e38);
}

/* Takes the square at `first`, and all that it touches, out of the ledger. */
static trn_region take_region(const trn_ledger *ledger, trn_region *squares, int32_t first, int32_t *queue) {
  int32_t columns = ledger->squares[TRN_X], count = 1;
  trn_region region = squares[first];
  squares[first].count = 0;
  queue[0] = first;
  for (int32_t next = 0; next < count; next++) {
    for (int32_t i = 0; i < 9; i++) {
      int32_t x = queue[next] % columns + i % 3 - 1, z = queue[next] / columns + i / 3 - 1,
              at = z * columns + x;
      if (x < 0 || z < 0 || x >= columns || z >= ledger->squares[TRN_Z] || squares[at].count == 0) continue;
      join(&region, &squares[at]);
      squares[at].count = 0;
      queue[count++] = at;
    }
  }
  return region;
}

static void list(trn_changes *changes, const trn_region *region) {
  join(&changes->all, region);
  int32_t at = trn_min(changes->region_count++, TRN_LISTED_REGIONS);
  for (; at > 0 && changes->regions[at - 1].count < region->count; at--) {
    if (at < TRN_LISTED_REGIONS) changes->regions[at] = changes->regions[at - 1];
  }
  if (at < TRN_LISTED_REGIONS) changes->regions[at] = *region;
}

trn_status trn_ledger_close(trn_context *context, const trn_ledger *ledger, trn_difference *difference) {
  int32_t count = ledger->squares[TRN_X] * ledger->squares[TRN_Z], *queue;
  TRN_TRY(TRN_SCRATCH(context, queue, (size_t)count));
  for (int aspect = 0; aspect < TRN_ASPECT_COUNT; aspect++) {
    for (int32_t at = 0; at < count; at++) {
      if (ledger->regions[aspect][at].count == 0) continue;
      trn_region region = take_region(ledger, ledger->regions[aspect], at, queue);
      list(&difference->changes[aspect], &region);
    }
  }
  return TRN_OK;
}
