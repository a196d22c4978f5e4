/* The attributes of scattered samples, with the bits that a chunk's mesh gives them. */
#include "mesh/adaptive.h"
#include "mesh/build.h"

#include "base/simd.h"

enum { BATCH = 1024 };

typedef struct builder {
  const trn_view *view;
  trn_point first;    /* the region's first sample, counted from the field's */
  float *metres[2];   /* by axis, for each column and each row of the region */
  const void *colors; /* of the region's samples */
  size_t width;
  float normal_scale[3], low[3], high[3];
  /* Of the batch. Each has room for the vectors that start at its end. */
  float heights[BATCH], normals[3 * BATCH + 4], painted[3 * BATCH + 4], weights[TRN_WEIGHED_LAYERS * BATCH];
  uint32_t splats[BATCH], splat_layers[BATCH];
  float places[3][BATCH + 4], slopes[2][BATCH + 4], out[3 * BATCH + 16];
} builder;

TRN_KERNEL void gather_places(builder *b, const trn_point *points, size_t count) {
  const float *xs = b->metres[TRN_X], *zs = b->metres[TRN_Z];
  for (size_t i = 0; i < count; i++) {
    b->places[0][i] = xs[trn_point_x(points[i])];
    b->places[2][i] = zs[trn_point_z(points[i])];
  }
}

TRN_KERNEL void gather_heights(builder *b, const trn_point *points, size_t count) {
  const trn_view view = *b->view;
  for (size_t i = 0; i < count; i++) {
    int32_t x = trn_point_x(b->first + points[i]), z = trn_point_z(b->first + points[i]);
    const float *own = view.heights + trn_view_index(&view, x, z);
    b->heights[i] = *own;
    b->places[1][i] = *own * (float)view.grid.height + (float)view.grid.base;
    if (!view.holes && x > view.rect.x0 && x < view.rect.x1 && z > view.rect.z0 && z < view.rect.z1) {
      b->slopes[TRN_X][i] = (own[1] - own[-1]) / 2;
      b->slopes[TRN_Z][i] = (own[view.stride] - *(own - view.stride)) / 2;
    } else {
      double slope[2];
      trn_view_slope(b->view, x, z, slope);
      b->slopes[TRN_X][i] = (float)slope[TRN_X];
      b->slopes[TRN_Z][i] = (float)slope[TRN_Z];
    }
  }
}

TRN_KERNEL void put_positions(builder *b, size_t count) {
  for (int axis = 0; axis < 3; axis++) {
    float *values = b->places[axis];
    /* Repeats the last vertex to the end of its vector, so that the spare lanes change no bound. */
    v_store(values + count, v_f32(values[count - 1]));
    v128 low = v_f32(b->low[axis]), high = v_f32(b->high[axis]);
    for (size_t i = 0; i < count; i += 4) {
      low = v_min_f32(low, v_load(values + i));
      high = v_max_f32(high, v_load(values + i));
    }
    b->low[axis] = v_least_f32(low);
    b->high[axis] = v_greatest_f32(high);
  }
  for (size_t i = 0; i < count; i += 4) {
    v_store_triples(b->out + 3 * i, v_load(b->places[0] + i), v_load(b->places[1] + i),
                    v_load(b->places[2] + i));
  }
}

TRN_KERNEL void put_normals(builder *b, size_t count) {
  v128 scale_x = v_f32(b->normal_scale[0]), y = v_f32(b->normal_scale[1]),
       scale_z = v_f32(b->normal_scale[2]);
  for (size_t i = 0; i < count; i += 4) {
    v128 x = v_mul_f32(v_sub_f32(v_zero(), v_load(b->slopes[TRN_X] + i)), scale_x);
    v128 z = v_mul_f32(v_sub_f32(v_zero(), v_load(b->slopes[TRN_Z] + i)), scale_z);
    v128 squares = v_add_f32(v_add_f32(v_mul_f32(x, x), v_mul_f32(z, z)), v_mul_f32(y, y));
    v128 unit = v_div_f32(v_f32(1), v_sqrt_f32(squares));
    v_store_triples(b->normals + 3 * i, v_mul_f32(x, unit), v_mul_f32(y, unit), v_mul_f32(z, unit));
  }
}

TRN_KERNEL void put_uvs(builder *b, const trn_point *points, size_t count) {
  const int32_t *resolution = b->view->grid.resolution;
  for (size_t i = 0; i < count; i++) {
    b->out[2 * i] = (float)trn_point_x(b->first + points[i]) / (float)(resolution[TRN_X] - 1);
    b->out[2 * i + 1] = (float)trn_point_z(b->first + points[i]) / (float)(resolution[TRN_Z] - 1);
  }
}

TRN_KERNEL void put_colors(builder *b, trn_type type, const trn_point *points, size_t count) {
  for (size_t i = 0; i < count; i++) {
    size_t at = 3 * ((size_t)trn_point_z(points[i]) * b->width + (size_t)trn_point_x(points[i]));
    if (type == TRN_U8) {
      trn_colors_to_floats((const uint8_t *)b->colors + at, 3, b->out + 3 * i);
    } else {
      v_store(b->out + 3 * i, v_load((const float *)b->colors + at));
    }
  }
}

/* Any colours of the batch are in `out`. */
TRN_KERNEL void put_paint(builder *b, const trn_painter *painter, const trn_point *points, size_t count) {
  for (size_t i = 0; painter->splats && i < count; i++) {
    size_t sample = (size_t)trn_point_z(points[i]) * b->width + (size_t)trn_point_x(points[i]);
    b->splats[i] = painter->splats[sample];
    if (painter->splat_layers) b->splat_layers[i] = painter->splat_layers[sample];
  }
  trn_paint(painter, &(trn_canvas){count, b->heights, b->normals, b->splats, b->colors ? b->out : NULL,
                                   b->painted, b->weights, b->splat_layers});
}

static trn_status prepare(trn_context *context, builder *b, trn_rect rect, trn_array colors) {
  const trn_grid *grid = &b->view->grid;
  b->first = trn_point_at(rect.x0, rect.z0);
  b->width = trn_rect_width(rect);
  trn_normal_scale(grid, b->normal_scale);
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    int32_t first = axis == TRN_X ? rect.x0 : rect.z0, last = axis == TRN_X ? rect.x1 : rect.z1;
    TRN_TRY(TRN_SCRATCH(context, b->metres[axis], (size_t)(last - first) + 1));
    for (int32_t i = first; i <= last; i++)
      b->metres[axis][i - first] = (float)trn_grid_to_local(grid, axis, i);
  }
  for (int axis = 0; axis < 3; axis++) {
    b->low[axis] = INFINITY;
    b->high[axis] = -INFINITY;
  }
  if (!colors.handle) return TRN_OK;
  void *window;
  TRN_TRY(trn_scratch(context, 3 * trn_rect_samples(rect), trn_type_size(colors.type), &window));
  context->host.read(context, colors, trn_rect_span(rect, grid->resolution, 3), window);
  b->colors = window;
  return TRN_OK;
}

static trn_status create_if(trn_context *context, bool wanted, size_t length, trn_array *array) {
  if (wanted) return trn_array_create(context, TRN_F32, length, array);
  *array = (trn_array){0};
  return TRN_OK;
}

trn_status trn_adaptive_vertices(trn_context *context, const trn_view *view, trn_rect rect,
                                 const trn_adaptive_style *style, trn_points vertices, trn_mesh *mesh) {
  builder *b;
  TRN_TRY(TRN_SCRATCH_ZERO(context, b, 1));
  b->view = view;
  trn_painter painter = {0};
  if (style->surface) TRN_TRY(trn_painter_make(context, style->surface, &view->grid, rect, &painter));
  TRN_TRY(prepare(context, b, rect, style->colors));
  TRN_TRY(trn_array_create(context, TRN_F32, 3 * vertices.count, &mesh->positions));
  TRN_TRY(trn_array_create(context, TRN_F32, 3 * vertices.count, &mesh->normals));
  TRN_TRY(create_if(context, style->uvs, 2 * vertices.count, &mesh->uvs));
  TRN_TRY(create_if(context, b->colors || style->surface, 3 * vertices.count, &mesh->colors));
  TRN_TRY(create_if(context, painter.weighs, TRN_WEIGHED_LAYERS * vertices.count, &mesh->weights));
  mesh->morph = (trn_array){0};

  for (size_t done = 0; done < vertices.count; done += BATCH) {
    const trn_point *points = vertices.items + done;
    size_t count = trn_min_size(vertices.count - done, BATCH);
    gather_places(b, points, count);
    gather_heights(b, points, count);
    put_positions(b, count);
    trn_array_write(context, mesh->positions, 3 * done, 3 * count, b->out);
    put_normals(b, count);
    trn_array_write(context, mesh->normals, 3 * done, 3 * count, b->normals);
    if (style->uvs) {
      put_uvs(b, points, count);
      trn_array_write(context, mesh->uvs, 2 * done, 2 * count, b->out);
    }
    if (b->colors) put_colors(b, style->colors.type, points, count);
    if (style->surface) put_paint(b, &painter, points, count);
    if (mesh->colors.handle)
      trn_array_write(context, mesh->colors, 3 * done, 3 * count, style->surface ? b->painted : b->out);
    if (painter.weighs)
      trn_array_write(context, mesh->weights, TRN_WEIGHED_LAYERS * done, TRN_WEIGHED_LAYERS * count,
                      b->weights);
  }
  for (int axis = 0; axis < 3; axis++) {
    mesh->min[axis] = vertices.count > 0 ? b->low[axis] : 0;
    mesh->max[axis] = vertices.count > 0 ? b->high[axis] : 0;
  }
  return TRN_OK;
}
