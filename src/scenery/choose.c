/* Instances that are drawn as meshes are few, and are tested one by one, four at a time. Impostors are many,
 * and are taken by whole cells: the shader drops those of a cell that are too near or too far. A cell's
 * instances are copied to the host once, and from then on a choice only names them. */
#include "scenery/grove.h"
#include "scenery/sight.h"

/* A level begins to fade in at this share of its distance. */
static const float FADE_START = 0.85F;
/* How many times its `sway` a plant may bend before it is culled wrongly. */
static const double STRONGEST_WIND = 3;
/* Origins lie at multiples of this, so that a shader's wind may have it as its period. */
static const double ORIGIN_STEP = 256;
enum {
  RINGS = 16,
  MOST_PAGE_SIZE = 256,
  /* Instances. The store grows past this only for a choice that needs it. */
  USUAL_STORE_LIMIT = 1 << 21,
  /* A quarter more than this can still be counted in a float. */
  MOST_STORED = 12000000,
};

typedef struct chooser {
  trn_grove *grove;
  trn_sight sight;
  double origin[2];
  float cull, thin_from, widen_from;
} chooser;

/* The first `count` instances of a cell. */
typedef struct run {
  const trn_group *group;
  trn_grove_cell *cell;
  uint32_t count;
  float nearest, farthest;
  float reach; /* from the middle of an instance of scale 1; set only if it is not inside the view */
  bool is_inside;
} run;

/* ---- Cells ---- */

TRN_INLINE float within(float value, float least, float greatest) {
  return value < least ? least : value > greatest ? greatest : value;
}

/* The box round the middles of some instances, whose feet have their centre at `from_eye`. */
TRN_INLINE void box_middles(const chooser *work, const trn_feet *feet, v128 from_eye, float centre[3],
                            float half[3]) {
  float rise = (float)work->grove->plant.shape.middle * feet->greatest_scale / 2;
  centre[0] = V_LANE_F32(from_eye, 0);
  centre[1] = V_LANE_F32(from_eye, 1) + rise;
  centre[2] = V_LANE_F32(from_eye, 2);
  half[0] = feet->half[0];
  half[1] = feet->half[1] + fabsf(rise);
  half[2] = feet->half[2];
}

TRN_INLINE v128 offset_of(const chooser *work, const trn_group *group) {
  const double *eye = work->sight.eye;
  return v_make_f32((float)(group->origin[TRN_X] - eye[0]), (float)-eye[1],
                    (float)(group->origin[TRN_Z] - eye[2]), 0);
}

/* Whether any of some instances may be wanted. Sets all of the run but its cell and its count. */
TRN_INLINE bool look_at(const chooser *work, const trn_feet *feet, v128 offset, bool is_known_inside,
                        run *found) {
  v128 from_eye = v_add_f32(v_load(feet), offset);
  trn_sight_span(&work->sight, from_eye, v_load((const char *)feet + offsetof(trn_feet, half)),
                 &found->nearest, &found->farthest);
  if (found->nearest >= work->cull) return false;
  found->is_inside = is_known_inside;
  if (is_known_inside) return true;

  const trn_plant *plant = &work->grove->plant;
  float middle = (float)plant->shape.middle, widening = found->farthest / work->widen_from;
  widening = within(widening, found->group->widening, sqrtf(TRN_THINNEST));
  if (plant->is_cover) widening = sqrtf(widening);
  found->reach = (float)plant->shape.sphere * widening + fabsf(middle) * (widening - 1 + found->group->tilt) +
                 (float)(STRONGEST_WIND * plant->sway);
  float centre[3], half[3];
  box_middles(work, feet, from_eye, centre, half);
  trn_overlap overlap = trn_sight_overlap(&work->sight, centre, half, found->reach * feet->greatest_scale);
  found->is_inside = overlap == TRN_INSIDE;
  return overlap != TRN_OUTSIDE;
}

/* Those that may have meshes, and those that may have impostors. One can be in both lists. */
typedef struct runs {
  run *near, *far;
  size_t near_count, far_count;
} runs;

/* The distances are at scale 1. */
TRN_KERNEL void find_runs(const chooser *work, float meshes_end, float impostors_start, runs *found) {
  const trn_grove *grove = work->grove;
  run *near = found->near, *far = found->far;
  float per_thin_from = 1 / work->thin_from;
  for (size_t slot = 0; slot < grove->slots; slot++) {
    const trn_group *group = &grove->groups[slot];
    if (!group->cells) continue;
    v128 offset = offset_of(work, group);
    run whole = {group};
    if (!look_at(work, &group->feet, offset, false, &whole)) continue;
    for (trn_grove_cell *cell = group->cells, *end = cell + group->cell_count; cell < end; cell++) {
      run own = {group, cell};
      if (!look_at(work, &cell->feet, offset, whole.is_inside, &own)) continue;
      float beyond = within(own.nearest * per_thin_from, 1, sqrtf(TRN_THINNEST));
      own.count = cell->counts[trn_rank_class(beyond * beyond * (1 / TRN_SHRINKING))];
      if (own.count == 0) continue;
      if (own.nearest < meshes_end * cell->feet.greatest_scale) *near++ = own;
      if (own.farthest >= impostors_start * cell->feet.least_scale) *far++ = own;
    }
  }
  found->near_count = (size_t)(near - found->near);
  found->far_count = (size_t)(far - found->far);
}

/* ---- Batches ---- */

/* Arrays are kept unless they are too small or four times too large, as a renderer must then make new
 * buffers. */
static size_t room_for(size_t count, size_t room) {
  if (room > 0 && room >= count && room <= 4 * (count + TRN_BATCH_ROW)) return room;
  return trn_round_up(count + count / 4 + 1, TRN_BATCH_ROW);
}

/* 0 unless it has both its arrays. */
static size_t room_in(const trn_placed_set *set) {
  size_t room = set->places.handle ? set->places.length / TRN_PLACE_STRIDE : 0;
  return set->attr.length == TRN_ATTR_STRIDE * room ? room : 0;
}

static trn_status renew_arrays(trn_context *context, size_t room, trn_placed_set *set) {
  set->places = set->attr = (trn_array){0};
  TRN_TRY(trn_array_create(context, TRN_F32, TRN_PLACE_STRIDE * room, &set->places));
  return trn_array_create(context, TRN_U8, TRN_ATTR_STRIDE * room, &set->attr);
}

static void write_instances(trn_context *context, const trn_placed_set *set, size_t at, size_t count,
                            const float *places, const uint8_t *attr) {
  trn_array_write(context, set->places, TRN_PLACE_STRIDE * at, TRN_PLACE_STRIDE * count, places);
  trn_array_write(context, set->attr, TRN_ATTR_STRIDE * at, TRN_ATTR_STRIDE * count, attr);
}

TRN_INLINE v128 shift_of(const chooser *work, const trn_group *group) {
  return v_make_f32((float)(group->origin[TRN_X] - work->origin[TRN_X]), 0,
                    (float)(group->origin[TRN_Z] - work->origin[TRN_Z]), 0);
}

/* ---- Meshes ---- */

TRN_INLINE v128 spheres_in_view(const trn_sight *sight, v128 x, v128 y, v128 z, v128 radius) {
  v128 seen = v_zero(), least = v_sub_f32(v_zero(), radius);
  for (const trn_frustum *own = sight->frusta; own < sight->frusta + sight->frustum_count; own++) {
    v128 depth = v_f32(INFINITY);
    for (uint32_t left = own->cutting; left; left &= left - 1) {
      int i = __builtin_ctz(left);
      depth = v_min_f32(depth,
                        v_add_f32(v_add_f32(v_mul_f32(x, v_f32(own->x[i])), v_mul_f32(y, v_f32(own->y[i]))),
                                  v_add_f32(v_mul_f32(z, v_f32(own->z[i])), v_f32(own->offset[i]))));
    }
    seen = v_or(seen, v_at_most_f32(least, depth));
  }
  return seen;
}

/* The instances of one mesh: those whose distance at scale 1 is from `from` to below `to`. */
typedef struct stage {
  float from, to;
  trn_places chosen;
} stage;

TRN_INLINE bool may_have(const run *own, const stage *level) {
  const trn_feet *feet = &own->cell->feet;
  return own->farthest >= level->from * feet->least_scale && own->nearest < level->to * feet->greatest_scale;
}

TRN_INLINE void add_lanes(uint32_t lanes, const float *places, const uint8_t *attr, v128 shift,
                          trn_places *to) {
  size_t count = to->count;
  for (; lanes; lanes &= lanes - 1, count++) {
    size_t lane = (size_t)__builtin_ctz(lanes);
    v_store(to->places + TRN_PLACE_STRIDE * count,
            v_add_f32(v_load(places + TRN_PLACE_STRIDE * lane), shift));
    memcpy(to->attr + TRN_ATTR_STRIDE * count, attr + TRN_ATTR_STRIDE * lane, TRN_ATTR_STRIDE);
  }
  to->count = count;
}

/* Deals a run out to the stages that it may have instances for. */
TRN_KERNEL void sift_run(const chooser *work, const run *own, stage *const *levels, size_t level_count) {
  const trn_group *group = own->group;
  v128 shift = shift_of(work, group), offset = offset_of(work, group), east = v_f32(V_LANE_F32(offset, 0)),
       up = v_f32(V_LANE_F32(offset, 1)), south = v_f32(V_LANE_F32(offset, 2));
  float fixed = work->sight.fixed_distance, middle = (float)work->grove->plant.shape.middle, centre[3],
        half[3];
  float per_thin_from = 1 / work->thin_from, end = levels[level_count - 1]->to, cull = work->cull;
  box_middles(work, &own->cell->feet, v_add_f32(v_load(&own->cell->feet), offset), centre, half);
  trn_sight_narrow(&work->sight, centre, half);
  const float *places = group->places + (size_t)TRN_PLACE_STRIDE * own->cell->first;
  const uint8_t *attr = group->attr + (size_t)TRN_ATTR_STRIDE * own->cell->first;
  for (int32_t left = (int32_t)own->count; left > 0; left -= 4, places += 16, attr += 32) {
    v128 a = v_load(places), b = v_load(places + 4), c = v_load(places + 8), d = v_load(places + 12);
    v128 xz_ab = v_even32(a, b), xz_cd = v_even32(c, d), yr_ab = v_odd32(a, b), yr_cd = v_odd32(c, d);
    v128 x = v_add_f32(v_even32(xz_ab, xz_cd), east), z = v_add_f32(v_odd32(xz_ab, xz_cd), south);
    v128 y = v_add_f32(v_even32(yr_ab, yr_cd), up), rank = v_odd32(yr_ab, yr_cd);
    v128 scale = v_mul_f32(v_i32_to_f32(v_and(v_even32(v_load(attr), v_load(attr + 16)), v_u32(UINT8_MAX))),
                           v_f32(1 / TRN_SCALE_STEPS));
    v128 distance = fixed > 0
                        ? v_f32(fixed)
                        : v_sqrt_f32(v_add_f32(v_add_f32(v_mul_f32(x, x), v_mul_f32(y, y)), v_mul_f32(z, z)));
    v128 wanted = v_less_f32(distance, v_min_f32(v_mul_f32(scale, v_f32(end)), v_f32(cull)));
    if (!v_any(wanted)) continue;
    v128 beyond = v_min_f32(v_mul_f32(distance, v_f32(per_thin_from)), v_f32(sqrtf(TRN_THINNEST)));
    wanted = v_and(wanted, v_less_f32(v_mul_f32(rank, v_mul_f32(beyond, beyond)), v_f32(TRN_SHRINKING)));
    if (!own->is_inside) {
      y = v_add_f32(y, v_mul_f32(scale, v_f32(middle)));
      wanted = v_and(wanted, spheres_in_view(&work->sight, x, y, z, v_mul_f32(scale, v_f32(own->reach))));
    }
    uint32_t lanes = v_signs32(wanted) & (left < 4 ? (1U << left) - 1 : 15);
    for (size_t i = 0; lanes && i < level_count; i++) {
      stage *level = levels[i];
      v128 is_within = v_and(v_at_most_f32(v_mul_f32(scale, v_f32(level->from)), distance),
                             v_less_f32(distance, v_mul_f32(scale, v_f32(level->to))));
      add_lanes(lanes & v_signs32(is_within), places, attr, shift, &level->chosen);
    }
  }
}

static trn_status choose_meshes(trn_context *context, const chooser *work, const run *near, size_t run_count,
                                trn_plant_batch *batches) {
  size_t meshes = work->grove->plant.mesh_count;
  stage stages[TRN_MOST_PLANT_MESHES], *levels[TRN_MOST_PLANT_MESHES];
  for (size_t i = 0; i < meshes; i++) {
    stages[i] = (stage){FADE_START * (float)batches[i].from,
                        batches[i].from < batches[i].to ? (float)batches[i].to : 0};
    size_t most = 0;
    for (const run *own = near; own < near + run_count; own++)
      most += may_have(own, &stages[i]) ? own->count : 0;
    TRN_TRY(trn_scratch(context, most, TRN_PLACE_STRIDE * sizeof(float), &stages[i].chosen.places));
    TRN_TRY(trn_scratch(context, most, TRN_ATTR_STRIDE, &stages[i].chosen.attr));
  }
  for (const run *own = near; own < near + run_count; own++) {
    size_t count = 0;
    for (size_t i = 0; i < meshes; i++)
      if (may_have(own, &stages[i])) levels[count++] = &stages[i];
    if (count > 0) sift_run(work, own, levels, count);
  }
  for (size_t i = 0; i < meshes; i++) {
    const trn_places *chosen = &stages[i].chosen;
    trn_placed_set *set = &batches[i].set;
    size_t room = room_for(chosen->count, room_in(set));
    if (room != room_in(set)) TRN_TRY(renew_arrays(context, room, set));
    set->count = chosen->count;
    write_instances(context, set, 0, chosen->count, chosen->places, chosen->attr);
  }
  return TRN_OK;
}

/* ---- The impostors' store ---- */

/* More than it needs, so that a camera may come nearer before the cell is stored again. */
TRN_INLINE uint32_t count_to_store(const run *own) {
  return (uint32_t)trn_min_size(2 * (size_t)own->count, own->cell->counts[0]);
}

/* Starts an empty one, with room for these runs and for the camera to look round. */
static trn_status renew_store(trn_context *context, trn_grove *grove, const run *far, size_t run_count,
                              trn_placed_set *store) {
  size_t needed = 0;
  for (size_t i = 0; i < run_count; i++) needed += count_to_store(&far[i]);
  if (needed > MOST_STORED) {
    return TRN_FAIL(context, TRN_LIMIT_EXCEEDED,
                    "A view may need %d of a layer's impostors, but this one needs %zu.", MOST_STORED,
                    needed);
  }
  size_t least = needed + needed / 4 + 1,
         most = trn_min_size(grove->count + grove->count / 2, USUAL_STORE_LIMIT);
  size_t room = trn_min_size(4 * needed + 2 * grove->store_room, most);
  room = trn_round_up(room > least ? room : least, TRN_BATCH_ROW);
  TRN_TRY(renew_arrays(context, room, store));
  grove->store_room = room;
  grove->stored = 0;
  for (size_t slot = 0; slot < grove->slots; slot++)
    for (size_t i = 0; i < grove->groups[slot].cell_count; i++) grove->groups[slot].cells[i].stored = 0;
  return TRN_OK;
}

static trn_status store_runs(trn_context *context, trn_grove *grove, const run *far, size_t run_count,
                             trn_placed_set *store) {
  size_t lacking = 0;
  for (const run *own = far; own < far + run_count; own++)
    if (own->count > own->cell->stored) lacking += count_to_store(own);
  size_t room = room_in(store);
  if (room == 0 || room != grove->store_room || grove->stored + lacking > room)
    TRN_TRY(renew_store(context, grove, far, run_count, store));
  else if (lacking == 0)
    return TRN_OK;
  for (const run *own = far; own < far + run_count; own++) {
    trn_grove_cell *cell = own->cell;
    if (own->count <= cell->stored) continue;
    cell->store_at = (uint32_t)grove->stored;
    cell->stored = count_to_store(own);
    write_instances(context, store, cell->store_at, cell->stored,
                    own->group->places + (size_t)TRN_PLACE_STRIDE * cell->first,
                    own->group->attr + (size_t)TRN_ATTR_STRIDE * cell->first);
    grove->stored += cell->stored;
  }
  return TRN_OK;
}

/* ---- The impostors' pages ---- */

/* Where each ring's pages go next. Near rings come first, so that a depth test spares the shading of what
 * they hide. */
typedef struct paging {
  int shift; /* a page's size is 2 ^ this */
  float per_start;
  uint32_t ends[RINGS + 1];
} paging;

TRN_INLINE uint32_t ring_of(const paging *plan, const run *own) {
  return (uint32_t)trn_min((int32_t)trn_rank_class(own->nearest * plan->per_start), RINGS - 1);
}

/* A run's last page is half empty on average, which this size holds to an eighth of the instances. */
TRN_KERNEL void plan_pages(const run *far, size_t run_count, paging *plan) {
  size_t total = 0;
  for (size_t i = 0; i < run_count; i++) total += far[i].count;
  plan->shift = trn_floor_log2((uint32_t)trn_min_size(total / (4 * run_count + 1), MOST_PAGE_SIZE) | 1);
  for (const run *own = far; own < far + run_count; own++)
    plan->ends[ring_of(plan, own) + 1] += ((own->count - 1) >> plan->shift) + 1;
  for (size_t ring = 1; ring <= RINGS; ring++) plan->ends[ring] += plan->ends[ring - 1];
}

TRN_KERNEL void write_pages(const chooser *work, const run *far, size_t run_count, paging *plan,
                            float *table) {
  float size = (float)(1 << plan->shift);
  v128 step = v_make_f32(size, 0, 0, 0);
  for (const run *own = far; own < far + run_count; own++) {
    uint32_t whole = (own->count - 1) >> plan->shift, *end = &plan->ends[ring_of(plan, own)];
    float *to = table + (size_t)4 * *end;
    *end += whole + 1;
    v128 page =
        v_make_f32((float)own->cell->store_at, size, (float)(own->group->origin[TRN_X] - work->origin[TRN_X]),
                   (float)(own->group->origin[TRN_Z] - work->origin[TRN_Z]));
    for (uint32_t i = 0; i <= whole; i++, to += 4, page = v_add_f32(page, step)) v_store(to, page);
    to[-3] = (float)(own->count - (whole << plan->shift));
  }
}

/* Nothing fails once the store has changed, so the grove's record of it stays true. */
static trn_status choose_impostors(trn_context *context, const chooser *work, const run *far,
                                   size_t run_count, trn_plant_batch *batch, trn_plant_pages *pages) {
  paging plan = {.per_start = 1 / within(FADE_START * (float)batch->from, 1, INFINITY)};
  plan_pages(far, run_count, &plan);
  size_t count = plan.ends[RINGS], room = room_for(count, pages->table.length / 4);
  float *table;
  TRN_TRY(TRN_SCRATCH(context, table, 4 * count));
  if (4 * room != pages->table.length) {
    pages->table = (trn_array){0};
    TRN_TRY(trn_array_create(context, TRN_F32, 4 * room, &pages->table));
  }
  TRN_TRY(store_runs(context, work->grove, far, run_count, &batch->set));
  write_pages(work, far, run_count, &plan, table);
  trn_array_write(context, pages->table, 0, 4 * count, table);
  pages->size = (size_t)1 << plan.shift;
  pages->stored = work->grove->stored;
  batch->set.count = count * pages->size;
  return TRN_OK;
}

trn_status trn_grove_choose(trn_context *context, trn_grove *grove, const trn_camera *camera, double detail,
                            trn_choice *choice) {
  TRN_TRY(trn_choice_distances(context, &grove->plant, camera, detail, choice));
  chooser work = {grove, .cull = (float)grove->plant.cull, .thin_from = (float)choice->thin_from,
                  .widen_from = (float)choice->widen_from};
  TRN_TRY(trn_sight_of(context, camera, &work.sight));
  for (size_t axis = 0; axis < 2; axis++)
    work.origin[axis] = floor(work.sight.eye[2 * axis] / ORIGIN_STEP + 0.5) * ORIGIN_STEP;
  for (size_t i = 0; i < choice->batch_count; i++)
    memcpy(choice->batches[i].set.origin, work.origin, sizeof work.origin);
  runs found;
  TRN_TRY(TRN_SCRATCH(context, found.near, grove->cell_count));
  TRN_TRY(TRN_SCRATCH(context, found.far, grove->cell_count));
  size_t meshes = grove->plant.mesh_count;
  float meshes_end = (float)choice->batches[meshes - 1].to;
  find_runs(&work, meshes_end, FADE_START * meshes_end, &found);
  TRN_TRY(choose_meshes(context, &work, found.near, found.near_count, choice->batches));
  if (choice->batch_count == meshes) return TRN_OK;
  return choose_impostors(context, &work, found.far, found.far_count, &choice->batches[meshes],
                          &choice->pages);
}
