/* A tile that was resampled as a picture. Between two pixels whose numbers lie on either side of a carry,
 * such as (1, 255) and (2, 0), the lower channel then passes through all its values. So spikes, both up and
 * down, line the contours at which a channel carries. Rough ground has as many on the contours between. */
#include <stdlib.h>

#include "check/map_tile.h"

enum { WIDEST_REACH = 3, FEWEST_SPIKES = 12, CROSSINGS_A_SPIKE = 16, RARER_BETWEEN = 4, RARER_SIGN = 16 };

/* Of pixels between two that are about level with each other. */
typedef struct tally {
  int32_t crossings, spikes, upward; /* where those two lie across a carry */
  int32_t spikes_between;            /* where they lie across the height midway to the next one */
  int32_t worst, at;
} tally;

/* How far a pixel is above the two at `reach` on either side; INT32_MAX unless those are about level. `step`
 * leads to the next pixel of the line. */
TRN_INLINE int32_t rise_at(const int32_t *pixel, int32_t step, int32_t reach, int32_t unit) {
  const int32_t *first = pixel - (ptrdiff_t)reach * step, *last = pixel + (ptrdiff_t)reach * step;
  if (abs(*first - *last) > unit / 4 || (*first | *pixel) < 0) return INT32_MAX;
  /* The samples on either side must not be spikes themselves. */
  if (abs(first[-step] - *first) > unit / 4 || abs(last[step] - *last) > unit / 4) return INT32_MAX;
  return *pixel - (*first + *last) / 2;
}

static bool is_spike_of(int32_t rise, int32_t unit) {
  return abs(rise) >= unit / 4 && abs(rise) <= unit;
}

/* However much a tile was enlarged, the upper channel changes between two neighbours. A knoll has no such
 * step. */
static bool has_sheer_side(const int32_t *pixel, int32_t step, int32_t reach, int32_t unit) {
  for (ptrdiff_t i = -reach; i < reach; i++) {
    if (abs(pixel[(i + 1) * step] - pixel[i * step]) >= unit / 4) return true;
  }
  return false;
}

/* Blending takes the upper channel from one side's value to the other's, and never past them or back. A bank
 * beside a terrace that lies on a carry does both. */
static bool carries_once(const int32_t *pixel, int32_t step, int32_t reach, int32_t unit) {
  int32_t carries = 0;
  for (ptrdiff_t i = -reach; i < reach; i++) carries += (pixel[(i + 1) * step] ^ pixel[i * step]) >= unit;
  return carries == 1;
}

static void take_in(const int32_t *numbers, int32_t at, int32_t step, int32_t reach, int32_t unit,
                    tally *found) {
  int32_t before = numbers[at - reach * step], after = numbers[at + reach * step];
  if ((before ^ after) < unit / 2) return;
  int32_t rise = rise_at(numbers + at, step, reach, unit), gap = abs(rise);
  if (rise == INT32_MAX) return;
  bool is_spike = is_spike_of(rise, unit);
  if ((before ^ after) < unit) {
    found->spikes_between += is_spike;
    return;
  }
  found->crossings++;
  if (!is_spike || !has_sheer_side(numbers + at, step, reach, unit) ||
      !carries_once(numbers + at, step, reach, unit))
    return;
  found->spikes++;
  found->upward += rise > 0;
  if (gap > found->worst) found->at = at;
  found->worst = trn_max(found->worst, gap);
}

/* Every other row and column is enough. */
static tally count_spikes(const trn_map_sheet *tile, int32_t reach, int32_t unit) {
  tally found = {0};
  for (int32_t size = tile->size, line = 0; line < size; line += 2) {
    for (int32_t i = reach + 1; i < size - reach - 1; i++) {
      take_in(tile->numbers, line * size + i, 1, reach, unit, &found);
      take_in(tile->numbers, i * size + line, size, reach, unit, &found);
    }
  }
  return found;
}

/* The share of spikes where there is no carry. Ground that all lies near one carry has no contours between to
 * compare with. */
static double share_elsewhere(const trn_map_sheet *tile, int32_t reach, int32_t unit) {
  int32_t places = 1, spikes = 0, size = tile->size;
  for (int32_t i = 0; i < 2 * size * size; i++) {
    int32_t line = i / 2 / size, along = i / 2 % size, step = i % 2 ? size : 1;
    if (along <= reach || along >= size - reach - 1) continue;
    const int32_t *pixel = tile->numbers + (i % 2 ? along * size + line : line * size + along);
    int32_t rise = rise_at(pixel, step, reach, unit);
    if (rise == INT32_MAX || (*(pixel - (ptrdiff_t)reach * step) ^ pixel[(ptrdiff_t)reach * step]) >= unit)
      continue;
    places++;
    spikes += is_spike_of(rise, unit);
  }
  return (double)spikes / places;
}

bool trn_check_carries(const trn_checker *checker, const trn_map_sheet *tile) {
  /* Red's carries, and then green's. A tile that was enlarged has wider spikes. */
  for (int32_t pass = 0; pass < 2 * WIDEST_REACH; pass++) {
    int32_t unit = pass < WIDEST_REACH ? 1 << 16 : 1 << 8;
    tally found = count_spikes(tile, pass % WIDEST_REACH + 1, unit);
    if (found.spikes < FEWEST_SPIKES + RARER_BETWEEN * found.spikes_between ||
        found.spikes < found.crossings / CROSSINGS_A_SPIKE ||
        trn_min(found.upward, found.spikes - found.upward) <= found.spikes / RARER_SIGN ||
        found.spikes < RARER_BETWEEN * found.crossings * share_elsewhere(tile, pass % WIDEST_REACH + 1, unit))
      continue;
    TRN_REPORT_AT(checker, CHANNEL_SPIKES, found.at % tile->size, found.at / tile->size, found.spikes,
                  found.worst * tile->scale, unit * tile->scale);
    return true;
  }
  return false;
}
