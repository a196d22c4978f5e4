/* Instances that are drawn as meshes are few, and are tested one by one, four at a time. Impostors are many,
 * and are taken by whole cells: the shader drops those of a cell that are too near or too far. */
#include "scenery/grove.h"
#include "scenery/sight.h"

/* A level begins to fade in at this share of its distance. */
static const float FADE_START = 0.85F;
/* The margin round the view for impostors: in radians, and as a share of the distance at which they start. */
static const float TURN_MARGIN = 0.09F, MOVE_MARGIN = 0.2F;
/* How many times its `sway` a plant may bend before it is culled wrongly. */
static const double STRONGEST_WIND = 3;
/* Origins lie at multiples of this, so that a shader's wind may have it as its period. */
static const double ORIGIN_STEP = 256;
/* Of the margin's record, before its planes. */
enum { REVISION, DETAIL, FIXED, THIN_FROM, WIDEN_FROM, EYE, RECORD_HEAD = EYE + 3 };
enum { RINGS = 16, STAGED = 2048 };

typedef struct chooser {
  const trn_grove *grove;
  trn_sight sight;
  double origin[2];
  float cull, thin_from, widen_from;
} chooser;

/* The first `count` instances of a cell. */
typedef struct run {
  const trn_group *group;
  const trn_grove_cell *cell;
  uint32_t count;
  float nearest, farthest;
  float reach; /* from the middle of an instance of scale 1 */
  bool is_inside;
} run;

/* Which distances are wanted, at scale 1, and how far the camera may move and turn. */
typedef struct search {
  float from, to, move, turn;
} search;

/* ---- Cells ---- */

TRN_INLINE float within(float value, float least, float greatest) {
  return value < least ? least : value > greatest ? greatest : value;
}

/* Whether any of some instances may be wanted. Sets all of the run but its cell and its count. */
TRN_INLINE bool look_at(const chooser *work, const search *wanted, const trn_feet *feet,
                        const float offset[3], bool is_known_inside, run *found) {
  float centre[3] = {feet->centre[0] + offset[0], feet->centre[1] + offset[1], feet->centre[2] + offset[2]};
  float half[3] = {feet->half[0], feet->half[1], feet->half[2]};
  trn_sight_span(&work->sight, centre, half, &found->nearest, &found->farthest);
  found->nearest -= wanted->move;
  found->farthest += wanted->move;
  if (found->nearest >= work->cull || found->nearest >= wanted->to * feet->greatest_scale) return false;
  if (found->farthest < wanted->from * feet->least_scale) return false;

  const trn_plant *plant = &work->grove->plant;
  float middle = (float)plant->shape.middle, widening = found->farthest / work->widen_from;
  widening = within(widening, found->group->widening, sqrtf(TRN_THINNEST));
  if (plant->is_cover) widening = sqrtf(widening);
  found->reach = (float)plant->shape.sphere * widening + fabsf(middle) * (widening - 1 + found->group->tilt) +
                 (float)(STRONGEST_WIND * plant->sway);
  found->is_inside = is_known_inside;
  if (is_known_inside) return true;
  float turned =
      wanted->turn * (fabsf(centre[0]) + half[0] + fabsf(centre[1]) + half[1] + fabsf(centre[2]) + half[2]);
  if (work->sight.fixed_distance == 0) turned = wanted->turn * found->farthest;
  centre[1] += middle * feet->greatest_scale / 2;
  half[1] += fabsf(middle) * feet->greatest_scale / 2;
  float reach = found->reach * feet->greatest_scale + wanted->move + turned;
  trn_overlap overlap = trn_sight_overlap(&work->sight, centre, half, reach);
  found->is_inside = overlap == TRN_INSIDE;
  return overlap != TRN_OUTSIDE;
}

TRN_KERNEL size_t find_runs(const chooser *work, const search *wanted, run *runs) {
  const double *eye = work->sight.eye;
  const trn_grove *grove = work->grove;
  size_t count = 0;
  for (size_t slot = 0; slot < grove->slots; slot++) {
    const trn_group *group = &grove->groups[slot];
    if (!group->cells) continue;
    float offset[3] = {(float)(group->origin[TRN_X] - eye[0]), (float)-eye[1],
                       (float)(group->origin[TRN_Z] - eye[2])};
    run whole = {group};
    if (!look_at(work, wanted, &group->feet, offset, false, &whole)) continue;
    for (const trn_grove_cell *cell = group->cells; cell < group->cells + group->cell_count; cell++) {
      run own = {group, cell};
      if (!look_at(work, wanted, &cell->feet, offset, whole.is_inside, &own)) continue;
      float beyond = within(own.nearest / work->thin_from, 1, sqrtf(TRN_THINNEST));
      own.count = cell->counts[trn_rank_class(beyond * beyond / TRN_SHRINKING)];
      if (own.count > 0) runs[count++] = own;
    }
  }
  return count;
}

/* ---- Batches ---- */

/* Arrays are kept unless they are too small or four times too large, as a renderer must then make new
 * buffers. */
static trn_status fit_arrays(trn_context *context, const chooser *work, size_t count,
                             trn_plant_batch *batch) {
  trn_placed_set *set = &batch->set;
  size_t room = set->places.handle ? set->places.length / TRN_PLACE_STRIDE : 0;
  bool is_sound = room > 0 && set->attr.length == TRN_ATTR_STRIDE * room;
  set->count = count;
  memcpy(set->origin, work->origin, sizeof set->origin);
  batch->is_written = true;
  if (is_sound && room >= count && room <= 4 * (count + TRN_BATCH_ROW)) return TRN_OK;
  room = trn_round_up(count + count / 4 + 1, TRN_BATCH_ROW);
  set->places = set->attr = (trn_array){0};
  TRN_TRY(trn_array_create(context, TRN_F32, TRN_PLACE_STRIDE * room, &set->places));
  return trn_array_create(context, TRN_U8, TRN_ATTR_STRIDE * room, &set->attr);
}

static trn_status make_stage(trn_context *context, size_t room, trn_places *stage) {
  *stage = (trn_places){0};
  TRN_TRY(trn_scratch(context, room, TRN_PLACE_STRIDE * sizeof *stage->places, &stage->places));
  return trn_scratch(context, room, TRN_ATTR_STRIDE, &stage->attr);
}

/* Empties the stage into a set from its instance `at` on, and returns where that ends. */
static size_t flush(trn_context *context, trn_places *stage, const trn_placed_set *set, size_t at) {
  size_t count = stage->count;
  trn_array_write(context, set->places, TRN_PLACE_STRIDE * at, TRN_PLACE_STRIDE * count, stage->places);
  trn_array_write(context, set->attr, TRN_ATTR_STRIDE * at, TRN_ATTR_STRIDE * count, stage->attr);
  stage->count = 0;
  return at + count;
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
    for (int i = 0; i < TRN_PLANES; i++) {
      depth = v_min_f32(depth,
                        v_add_f32(v_add_f32(v_mul_f32(x, v_f32(own->x[i])), v_mul_f32(y, v_f32(own->y[i]))),
                                  v_add_f32(v_mul_f32(z, v_f32(own->z[i])), v_f32(own->offset[i]))));
    }
    seen = v_or(seen, v_at_most_f32(least, depth));
  }
  return seen;
}

/* Adds those of a run whose distance at scale 1 is from `from` to below `to`. */
TRN_KERNEL void sift_run(const chooser *work, const run *own, float from, float to, trn_places *stage) {
  const trn_group *group = own->group;
  const double *eye = work->sight.eye;
  v128 shift = shift_of(work, group), east = v_f32((float)(group->origin[TRN_X] - eye[0])),
       up = v_f32((float)-eye[1]), south = v_f32((float)(group->origin[TRN_Z] - eye[2]));
  float fixed = work->sight.fixed_distance, middle = (float)work->grove->plant.shape.middle;
  size_t count = stage->count;
  for (uint32_t i = 0; i < own->count; i += 4) {
    const float *places = group->places + (size_t)TRN_PLACE_STRIDE * (own->cell->first + i);
    const uint8_t *attr = group->attr + (size_t)TRN_ATTR_STRIDE * (own->cell->first + i);
    v128 a = v_load(places), b = v_load(places + 4), c = v_load(places + 8), d = v_load(places + 12);
    v128 xz_ab = v_even32(a, b), xz_cd = v_even32(c, d), yr_ab = v_odd32(a, b), yr_cd = v_odd32(c, d);
    v128 x = v_add_f32(v_even32(xz_ab, xz_cd), east), z = v_add_f32(v_odd32(xz_ab, xz_cd), south);
    v128 y = v_add_f32(v_even32(yr_ab, yr_cd), up), rank = v_odd32(yr_ab, yr_cd);
    v128 scale = v_mul_f32(v_i32_to_f32(v_and(v_even32(v_load(attr), v_load(attr + 16)), v_u32(UINT8_MAX))),
                           v_f32(1 / TRN_SCALE_STEPS));
    v128 distance = fixed > 0
                        ? v_f32(fixed)
                        : v_sqrt_f32(v_add_f32(v_add_f32(v_mul_f32(x, x), v_mul_f32(y, y)), v_mul_f32(z, z)));
    v128 beyond = v_min_f32(v_mul_f32(distance, v_f32(1 / work->thin_from)), v_f32(sqrtf(TRN_THINNEST)));
    v128 wanted = v_and(v_at_most_f32(v_mul_f32(scale, v_f32(from)), distance),
                        v_less_f32(distance, v_min_f32(v_mul_f32(scale, v_f32(to)), v_f32(work->cull))));
    wanted = v_and(wanted, v_less_f32(v_mul_f32(rank, v_mul_f32(beyond, beyond)), v_f32(TRN_SHRINKING)));
    if (!v_any(wanted)) continue;
    if (!own->is_inside) {
      y = v_add_f32(y, v_mul_f32(scale, v_f32(middle)));
      wanted = v_and(wanted, spheres_in_view(&work->sight, x, y, z, v_mul_f32(scale, v_f32(own->reach))));
    }
    uint32_t lanes = v_signs32(wanted) & (own->count - i < 4 ? (1U << (own->count - i)) - 1 : 15);
    for (; lanes; lanes &= lanes - 1, count++) {
      size_t lane = (size_t)__builtin_ctz(lanes);
      v_store(stage->places + TRN_PLACE_STRIDE * count,
              v_add_f32(v_load(places + TRN_PLACE_STRIDE * lane), shift));
      memcpy(stage->attr + TRN_ATTR_STRIDE * count, attr + TRN_ATTR_STRIDE * lane, TRN_ATTR_STRIDE);
    }
  }
  stage->count = count;
}

static trn_status choose_meshes(trn_context *context, const chooser *work, run *runs,
                                trn_plant_batch *batches) {
  size_t meshes = work->grove->plant.mesh_count, most = 0;
  size_t run_count = find_runs(work, &(search){0, (float)batches[meshes - 1].to}, runs);
  for (size_t i = 0; i < run_count; i++) most += runs[i].count;
  trn_places stage;
  TRN_TRY(make_stage(context, most, &stage));
  for (trn_plant_batch *batch = batches; batch < batches + meshes; batch++) {
    float from = FADE_START * (float)batch->from, to = (float)batch->to;
    for (const run *own = runs; own < runs + run_count && batch->from < batch->to; own++) {
      const trn_feet *feet = &own->cell->feet;
      if (own->farthest >= from * feet->least_scale && own->nearest < to * feet->greatest_scale)
        sift_run(work, own, from, to, &stage);
    }
    TRN_TRY(fit_arrays(context, work, stage.count, batch));
    flush(context, &stage, &batch->set, 0);
  }
  return TRN_OK;
}

/* ---- Impostors ---- */

TRN_KERNEL void copy_instances(const float *places, const uint8_t *attr, size_t count, v128 shift,
                               trn_places *stage) {
  float *to_places = stage->places + TRN_PLACE_STRIDE * stage->count;
  uint8_t *to_attr = stage->attr + TRN_ATTR_STRIDE * stage->count;
  for (size_t i = 0; i < count; i += 2) {
    v_store(to_places + TRN_PLACE_STRIDE * i, v_add_f32(v_load(places + TRN_PLACE_STRIDE * i), shift));
    v_store(to_places + TRN_PLACE_STRIDE * i + 4,
            v_add_f32(v_load(places + TRN_PLACE_STRIDE * i + 4), shift));
    v_store(to_attr + TRN_ATTR_STRIDE * i, v_load(attr + TRN_ATTR_STRIDE * i));
  }
  stage->count += count;
}

static uint32_t ring_of(const run *own, float start) {
  return (uint32_t)trn_min((int32_t)trn_rank_class(within(own->nearest / start, 1, RINGS)), RINGS - 1);
}

/* Near cells come first, so that a depth test spares the shading of what they hide. */
static trn_status choose_impostors(trn_context *context, const chooser *work, const search *wanted, run *runs,
                                   trn_plant_batch *batch) {
  size_t run_count = find_runs(work, wanted, runs), total = 0, ends[RINGS + 1] = {0}, written = 0;
  float start = wanted->from > 1 ? wanted->from : 1;
  uint32_t *order;
  trn_places stage;
  TRN_TRY(TRN_SCRATCH(context, order, run_count));
  TRN_TRY(make_stage(context, STAGED, &stage));
  for (size_t i = 0; i < run_count; i++) {
    total += runs[i].count;
    ends[ring_of(&runs[i], start) + 1]++;
  }
  for (size_t ring = 1; ring < RINGS; ring++) ends[ring] += ends[ring - 1];
  for (size_t i = 0; i < run_count; i++) order[ends[ring_of(&runs[i], start)]++] = (uint32_t)i;

  TRN_TRY(fit_arrays(context, work, total, batch));
  for (size_t i = 0; i < run_count; i++) {
    const run *own = &runs[order[i]];
    for (size_t at = own->cell->first, end = at + own->count, count; at < end; at += count) {
      count = trn_min_size(end - at, STAGED - stage.count);
      copy_instances(own->group->places + TRN_PLACE_STRIDE * at, own->group->attr + TRN_ATTR_STRIDE * at,
                     count, shift_of(work, own->group), &stage);
      if (stage.count == STAGED) written = flush(context, &stage, &batch->set, written);
    }
  }
  flush(context, &stage, &batch->set, written);
  return TRN_OK;
}

static void write_record(const chooser *work, double detail, double *record) {
  const trn_sight *sight = &work->sight;
  const double head[] = {work->grove->revision, detail, sight->fixed_distance, work->thin_from,
                         work->widen_from};
  memcpy(record, head, sizeof head);
  memcpy(record + EYE, sight->eye, sizeof sight->eye);
  record += RECORD_HEAD;
  for (const trn_frustum *own = sight->frusta; own < sight->frusta + sight->frustum_count; own++) {
    for (int i = 0; i < TRN_PLANES; i++, record += 4)
      memcpy(record, (double[]){own->x[i], own->y[i], own->z[i], own->offset[i]}, 4 * sizeof *record);
  }
}

/* A point at distance r from the earlier eye is inside a plane by at most r times the change of its normal,
 * plus the change of its offset, more than it was. */
static bool is_within_margin(const double *earlier, const double *now, size_t length, const search *margin) {
  for (int i = 0; i < EYE; i++)
    if (earlier[i] != now[i]) return false;
  double back[3], moved = 0;
  for (int axis = 0; axis < 3; axis++) {
    back[axis] = earlier[EYE + axis] - now[EYE + axis];
    moved += back[axis] * back[axis];
  }
  for (size_t i = RECORD_HEAD; i < length; i += 4) {
    double turned = 0, pushed = now[i + 3] - earlier[i + 3];
    for (size_t axis = 0; axis < 3; axis++) {
      turned += (now[i + axis] - earlier[i + axis]) * (now[i + axis] - earlier[i + axis]);
      pushed += now[i + axis] * back[axis];
    }
    if (sqrt(turned) > margin->turn || pushed > margin->move) return false;
  }
  return sqrt(moved) <= margin->move;
}

static trn_status renew_impostors(trn_context *context, const chooser *work, double detail, run *runs,
                                  trn_choice *choice) {
  trn_plant_batch *batch = &choice->batches[choice->batch_count - 1];
  search wanted = {FADE_START * (float)batch->from, INFINITY, MOVE_MARGIN * (float)batch->from, TURN_MARGIN};
  size_t length = RECORD_HEAD + 4 * (TRN_PLANES * work->sight.frustum_count);
  double *now, *earlier;
  TRN_TRY(TRN_SCRATCH(context, now, length));
  write_record(work, detail, now);
  batch->is_written = false;
  if (choice->margin.handle && choice->margin.length == length) {
    TRN_TRY(trn_array_load(context, choice->margin, &earlier));
    if (is_within_margin(earlier, now, length, &wanted)) return TRN_OK;
  }
  TRN_TRY(choose_impostors(context, work, &wanted, runs, batch));
  return trn_array_store(context, TRN_F64, now, length, &choice->margin);
}

trn_status trn_grove_choose(trn_context *context, const trn_grove *grove, const trn_camera *camera,
                            double detail, trn_choice *choice) {
  TRN_TRY(trn_choice_distances(context, &grove->plant, camera, detail, choice));
  chooser work = {grove, .cull = (float)grove->plant.cull, .thin_from = (float)choice->thin_from,
                  .widen_from = (float)choice->widen_from};
  TRN_TRY(trn_sight_of(context, camera, &work.sight));
  for (size_t axis = 0; axis < 2; axis++)
    work.origin[axis] = floor(work.sight.eye[2 * axis] / ORIGIN_STEP + 0.5) * ORIGIN_STEP;
  run *runs;
  TRN_TRY(TRN_SCRATCH(context, runs, grove->cell_count));
  TRN_TRY(choose_meshes(context, &work, runs, choice->batches));
  if (choice->batch_count == grove->plant.mesh_count) return TRN_OK;
  return renew_impostors(context, &work, detail, runs, choice);
}
