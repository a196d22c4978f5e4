/* Soil without cohesion runs down to its angle of repose.
 *
 * A pass lists the chutes: the steps that are too steep, or would be with a little more soil. It solves for
 * the flux down each on heights alone, and then moves the strata, once. */
#include "base/bytes.h"
#include "soil/chutes.h"
#include "soil/slump.h"

/* A step joins the chutes from this share of its greatest drop on. */
#define NEARLY 0.98
/* In cells: the depth of soil that sets the slope, and within which what arrives mixes with its own kind. */
#define SKIN 0.25

/* So many rounds of solving a chute take as long as looking at a column. */
enum { ROUNDS_A_COLUMN = 64 };
enum { FIRST_ROUNDS = 10, MORE_ROUNDS = 2, MOST_ROUNDS = 64 };

typedef struct node {
  double depth, thickness; /* of the soil that may run off it */
  double arriving;
  uint32_t cell, first_chute, chutes;
  bool fails, moved;
} node;

/* Soil that has left a node. */
typedef struct parcel {
  double thickness;
  uint32_t kind, from;
} parcel;

/* Neighbouring strata that have no cohesion. */
typedef struct run {
  double depth, thickness, slope;
} run;

/* Whether the five by five columns round one are queued, as most within a slump are. */
TRN_INLINE bool all_queued(const trn_land *land, uint32_t cell) {
  const uint64_t five = TRN_QUEUED * 0x0101010101ULL;
  uint64_t marks = five;
  for (int32_t row = -TRN_BORDER; row <= TRN_BORDER; row++)
    marks &= trn_load64(land->marks + (cell + row * land->stride - TRN_BORDER));
  return marks == five;
}

void trn_flow_wake(trn_land *land, uint32_t cell) {
  if (all_queued(land, cell)) return;
  trn_soil_list *queue = &land->work[TRN_QUEUE];
  trn_enlist(land, queue, cell, TRN_QUEUED);
  for (int k = 0; k < TRN_DIRECTIONS; k++)
    trn_enlist(land, queue, cell + land->directions[k].offset, TRN_QUEUED);
}

TRN_INLINE bool is_granular(trn_land *land, uint32_t cell, uint32_t kind) {
  if (kind % TRN_STATES != TRN_IN_PLACE) return true;
  const trn_soil *soil = trn_soil_of(land, kind);
  if ((soil->cohesion > 0) == (soil->wet_cohesion > 0)) return soil->cohesion == 0;
  return trn_soil_cohesion(soil, trn_cell_moisture(land, cell)) == 0;
}

/* The next run below `*found`, among the first `*count` strata. Both move on. */
TRN_INLINE bool next_run(trn_land *land, uint32_t cell, const trn_column *column, uint32_t *count,
                         run *found) {
  double depth = found->depth + found->thickness, thickness = 0, skin = SKIN * land->grid.cell, slopes = 0;
  for (; *count > 0; --*count) {
    trn_stratum stratum = column->strata[*count - 1];
    if (is_granular(land, cell, stratum.kind)) {
      if (thickness < skin)
        slopes += trn_lesser(stratum.thickness, skin - thickness) * land->slopes[stratum.kind / TRN_STATES];
      thickness += stratum.thickness;
    } else if (thickness > 0) {
      break;
    } else {
      depth += stratum.thickness;
    }
  }
  if (thickness == 0) return false;
  *found = (run){depth, thickness, slopes / trn_lesser(thickness, skin)};
  return true;
}

/* A bit for each direction in which a run is nearly too steep, with the excess there; and the greatest. */
TRN_INLINE uint32_t find_steps(const trn_land *land, uint32_t cell, run soil, double excess[],
                               double *worst) {
  const double *heights = land->heights + cell;
  double top = *heights - soil.depth, least_clearance = trn_step_tolerance(land) / 2;
  uint32_t steps = 0;
  /* The directions come in groups of four that have the same length. */
  for (int first = 0; first < TRN_DIRECTIONS; first += 4) {
    const trn_direction *ways = land->directions + first;
    double limit = top - NEARLY * soil.slope * ways->distance;
    for (int k = 0; k < 4; k++) steps |= (uint32_t)(heights[ways[k].offset] < limit) << (first + k);
  }
  *worst = 0;
  for (uint32_t left = steps; left; left &= left - 1) {
    int k = __builtin_ctz(left);
    double clearance = top - trn_sill(land, cell, k);
    excess[k] = top - heights[land->directions[k].offset] - soil.slope * land->directions[k].distance;
    excess[k] = trn_lesser(excess[k], clearance);
    steps &= ~((uint32_t)(clearance <= least_clearance) << k);
    *worst = trn_greater(excess[k], *worst);
  }
  return steps;
}

static uint32_t add_node(trn_land *land, uint32_t cell) {
  trn_column *column = trn_column_open(land, cell, 0);
  if (!column) return 0;
  trn_soil_list *list = &land->work[TRN_NODES];
  column->node = (uint32_t)list->count++;
  ((node *)list->items)[column->node] = (node){.cell = cell};
  return column->node;
}

/* There must be room for another node. The result means nothing if memory has run out. */
TRN_INLINE uint32_t node_at(trn_land *land, uint32_t cell) {
  const trn_soil_list *list = &land->work[TRN_NODES];
  uint32_t slot = land->slots[cell],
           index = slot < TRN_MAX_SOILS ? UINT32_MAX : trn_column_in(land, slot)->node;
  return index < list->count && ((node *)list->items)[index].cell == cell ? index : add_node(land, cell);
}

TRN_INLINE bool make_room(trn_land *land, trn_soil_list *list, size_t more, size_t size) {
  return list->room - list->count >= more || trn_soil_list_reserve(land, list, more, size);
}

/* Lists the chutes of a column's highest run that fails, or else of the one at its surface. True if one
 * fails.
 */
TRN_KERNEL bool list_chutes(trn_land *land, uint32_t cell) {
  const double *heights = land->heights + cell;
  double lowest = *heights, tolerance = trn_step_tolerance(land), excess[TRN_DIRECTIONS], worst = 0;
  for (int k = 0; k < TRN_KNIGHTS; k++) lowest = trn_lesser(heights[land->directions[k].offset], lowest);
  if (lowest == *heights) return false;

  const trn_column *column = trn_column_read(land, cell);
  uint32_t count = column->count, steps = 0;
  run found = {0}, soil = {0};
  while (worst <= tolerance && found.depth + found.thickness < *heights - lowest &&
         next_run(land, cell, column, &count, &found)) {
    double others[TRN_DIRECTIONS];
    if (found.depth > 0) {
      find_steps(land, cell, found, others, &worst);
      if (worst <= tolerance) continue;
    }
    soil = found;
    steps = find_steps(land, cell, soil, excess, &worst);
  }
  trn_soil_list *chutes = &land->work[TRN_CHUTES];
  if (!steps || !make_room(land, chutes, TRN_DIRECTIONS, sizeof(trn_chute)) ||
      !make_room(land, &land->work[TRN_NODES], TRN_DIRECTIONS + 1, sizeof(node))) {
    return false;
  }

  uint32_t index = node_at(land, cell);
  node *from = (node *)land->work[TRN_NODES].items + index;
  if (land->status != TRN_OK) return false;
  from->depth = soil.depth;
  from->thickness = soil.thickness;
  from->fails = worst > tolerance;
  from->first_chute = (uint32_t)chutes->count;
  trn_chute *own = (trn_chute *)chutes->items + chutes->count;
  double weights = 0;
  uint32_t listed = 0;
  for (; steps; steps &= steps - 1) {
    int k = __builtin_ctz(steps);
    /* The positive part of the excess, without a branch that could not be predicted. */
    double weight = 0.5 * (excess[k] + fabs(excess[k])) + soil.thickness;
    own[listed++] = (trn_chute){index, node_at(land, cell + land->directions[k].offset), excess[k], weight};
    weights += weight;
  }
  from->chutes = listed;
  /* Between them, the chutes cannot take more than there is. Sharing by excess alone would magnify rounding.
   */
  double scale = soil.thickness / weights;
  for (uint32_t i = 0; i < from->chutes; i++) own[i].flux *= scale;
  chutes->count += from->chutes;
  return from->fails;
}

/* Takes what runs off a node out of its column, and turns its fluxes into shares of that. */
TRN_KERNEL void lift(trn_land *land, uint32_t index) {
  node *from = (node *)land->work[TRN_NODES].items + index;
  trn_chute *own = (trn_chute *)land->work[TRN_CHUTES].items + from->first_chute;
  double total = 0, tolerance = trn_step_tolerance(land);
  for (uint32_t i = 0; i < from->chutes; i++) total += own[i].flux;
  if (total == 0 || (!from->fails && total < tolerance / 16)) return;
  double amount = total;
  if (from->fails && amount > from->thickness - tolerance) amount = from->thickness;
  for (uint32_t i = 0; i < from->chutes; i++) own[i].flux /= total;

  trn_soil_list *parcels = &land->work[TRN_PARCELS];
  trn_column *column = trn_column_open(land, from->cell, 2);
  if (!column || !make_room(land, parcels, column->count + 2, sizeof(parcel))) return;
  uint32_t first = trn_column_split(column, from->depth + amount),
           end = trn_column_split(column, from->depth);
  for (trn_stratum *stratum = column->strata + first; stratum < column->strata + end; stratum++) {
    ((parcel *)parcels->items)[parcels->count++] = (parcel){stratum->thickness, stratum->kind, index};
    trn_entry_of(land, column)->slumped -= stratum->thickness;
    stratum->thickness = 0;
  }
  from->moved = true;
}

TRN_KERNEL void lay(trn_land *land, node *to, uint32_t kind) {
  trn_column *column = trn_column_open(land, to->cell, 1);
  if (!column) return;
  uint32_t at = column->count;
  double depth = 0, skin = SKIN * land->grid.cell;
  for (; at > 0 && depth < skin && column->strata[at - 1].kind != kind; at--) {
    trn_stratum over = column->strata[at - 1];
    if (over.thickness > 0) depth += is_granular(land, to->cell, over.kind) ? over.thickness : skin;
  }
  if (at > 0 && depth + (depth > 0 ? to->arriving : 0) < skin) {
    column->strata[at - 1].thickness += to->arriving;
  } else {
    column->strata[column->count++] = (trn_stratum){to->arriving, kind};
    if (column->count > TRN_MAX_STRATA) trn_column_tidy(column);
  }
  trn_entry_of(land, column)->slumped += to->arriving;
  to->arriving = 0;
  to->moved = true;
}

/* Kind by kind, so that the layers which arrive do not depend on who sent them first. */
static void deliver(trn_land *land) {
  node *nodes = land->work[TRN_NODES].items;
  const trn_chute *chutes = land->work[TRN_CHUTES].items;
  const parcel *parcels = land->work[TRN_PARCELS].items;
  size_t count = land->work[TRN_PARCELS].count;
  uint32_t kind = UINT32_MAX;
  for (size_t i = 0; i < count; i++) kind = parcels[i].kind < kind ? parcels[i].kind : kind;
  while (kind < UINT32_MAX) {
    uint32_t next = UINT32_MAX;
    for (const parcel *each = parcels; each < parcels + count; each++) {
      if (each->kind > kind && each->kind < next) next = each->kind;
      if (each->kind != kind) continue;
      const trn_chute *own = chutes + nodes[each->from].first_chute;
      for (uint32_t i = 0; i < nodes[each->from].chutes; i++)
        nodes[own[i].to].arriving += each->thickness * own[i].flux;
    }
    for (size_t i = 0; i < land->work[TRN_NODES].count; i++)
      if (nodes[i].arriving > 0) lay(land, &nodes[i], kind);
    kind = next;
  }
}

bool trn_flow(trn_land *land) {
  trn_soil_list *queue = &land->work[TRN_QUEUE], *nodes = &land->work[TRN_NODES],
                *chutes = &land->work[TRN_CHUTES];
  nodes->count = chutes->count = land->work[TRN_PARCELS].count = 0;
  bool fails = false;
  for (size_t i = 0; i < queue->count; i++) fails |= list_chutes(land, ((const uint32_t *)queue->items)[i]);
  land->effort += (double)queue->count;
  trn_delist(land, queue, 0, TRN_QUEUED);
  /* A slump that has gone on for longer has spread farther. */
  size_t rounds =
      trn_min_size(FIRST_ROUNDS + MORE_ROUNDS * trn_min_size(land->passes, MOST_ROUNDS), MOST_ROUNDS);
  if (!fails || !trn_chutes_solve(land, chutes->items, chutes->count, nodes->count, (uint32_t)rounds))
    return false;
  land->effort += (double)chutes->count * (double)rounds / ROUNDS_A_COLUMN;
  for (uint32_t i = 0; i < nodes->count; i++) lift(land, i);
  deliver(land);
  for (const node *each = nodes->items; each < (node *)nodes->items + nodes->count; each++) {
    if (each->moved) trn_column_close(land, each->cell, trn_column_own(land, each->cell));
    if (each->moved || each->fails) trn_enlist(land, queue, each->cell, TRN_QUEUED);
  }
  for (size_t i = queue->count; i-- > 0;) trn_flow_wake(land, ((const uint32_t *)queue->items)[i]);
  return true;
}
