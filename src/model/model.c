/* From a document's scene to a layer: its size, its foot and its levels. */
#include "terrane/model.h"

#include "asset/layer.h"
#include "model/reduce.h"
#include "model/scene.h"

/* Those that are tried: from how many of the model's sizes away each is drawn, and how much its leaves grow
 * over the last. */
static const struct { double sizes, growth; } LEVELS[] = {{1.25, 1}, {2.5, 1.5}, {5, 1.5}};

/* The angle on screen by which a level may differ: about four pixels of 1,080, which a cross-fade hides. */
static const double LEVEL_ERROR_RADIANS = 0.004;
/* A mesh with so few costs less than another draw call would. */
enum { FEW_TRIANGLES = 64 };

typedef struct builder {
  trn_context *context;
  const trn_model_options *options;
  trn_model_scene scene;
  double size; /* the longest side of the finest level's box */
} builder;

/* The origin is the foot unless the model was made round it or away from it. Roots may reach a little under
 * it. */
static void find_foot(const trn_facet_box *box, double foot[3]) {
  double height = box->high[1] - box->low[1];
  bool stands = box->low[1] <= 0.01 * height && box->low[1] >= -0.25 * height;
  bool is_over = box->low[0] <= 0 && box->high[0] >= 0 && box->low[2] <= 0 && box->high[2] >= 0;
  for (int axis = 0; axis < 3; axis += 2) foot[axis] = is_over ? 0 : (box->low[axis] + box->high[axis]) / 2;
  foot[1] = stands ? 0 : box->low[1];
}

static trn_status stand(builder *with) {
  trn_facet_box box = TRN_NO_BOX;
  double foot[3] = {0}, height = with->options->height;
  trn_facet_box_widen(&box, with->scene.levels[0].all);
  if (trn_facets_area(with->scene.levels[0].all) == 0)
    return TRN_FAIL(with->context, TRN_MODEL_UNSUPPORTED, "The model's triangles have no area.");
  if (!with->options->keep_origin) find_foot(&box, foot);
  double scale = isnan(height) ? 1 : height / trn_greater(box.high[1] - foot[1], 1e-30);
  with->size = scale * trn_facet_box_size(&box);
  /* A flat model that was turned has a height, but only by rounding. */
  if (scale != 1 && !(with->size < trn_lesser(1e5 * height, 1e9) && with->size > 1e-9))
    return TRN_REFUSE(with->context, TRN_INVALID_ARGUMENT, "height",
                      "cannot be %g m for a model that reaches %g m above its foot.", height,
                      box.high[1] - foot[1]);
  for (size_t level = 0; level < with->scene.level_count; level++) {
    trn_facets all = with->scene.levels[level].all;
    for (size_t i = 0; i < 9 * all.count; i++) {
      float *value = &all.corners[i / 3].position[i % 3];
      *value = (float)trn_lesser(trn_greater((*value - foot[i % 3]) * scale, -1e12), 1e12) + 0.0F;
    }
  }
  return TRN_OK;
}

static trn_status reduce(builder *with, double error, double growth, trn_soup *soup) {
  trn_reduction reduction = {with->size, error, growth};
  return trn_soup_reduce(with->context, with->options->library, with->scene.materials.parts, &reduction,
                         soup);
}

/* In small steps, so that it ends near the limit. Past a twentieth of its size the model would be another. */
static trn_status fit_limit(builder *with, trn_soup *soup) {
  size_t most = (size_t)with->options->max_triangles, had = soup->all.count;
  for (double share = 0.0001; soup->all.count > most && share < 0.05;) {
    TRN_TRY(reduce(with, share * with->size, share > 0.005 ? 1.2 : 1, soup));
    share *= soup->all.count > 3 * most ? 2 : 1.3;
  }
  if (soup->all.count > most) {
    return TRN_REFUSE(with->context, TRN_LIMIT_EXCEEDED, "maxTriangles",
                      "is %zu, but the model loses its shape with fewer than %zu.", most, soup->all.count);
  }
  if (soup->all.count < had && soup == with->scene.levels) {
    trn_note(with->context, "model_simplified", "Raise {maxTriangles} to keep more.",
             "The model had %zu triangles, and was simplified to %zu.", had, soup->all.count);
  }
  return TRN_OK;
}

static trn_status make_proto(builder *with, const trn_soup *soup, trn_mesh *proto,
                             trn_prototype_parts *parts) {
  const trn_materials *materials = &with->scene.materials;
  TRN_TRY(TRN_SCRATCH(with->context, parts->items, materials->count));
  for (size_t i = 0; i < materials->count; i++) {
    if (soup->counts[i] == 0) continue;
    parts->items[parts->count] = materials->parts[i];
    parts->items[parts->count++].triangles = soup->counts[i];
  }
  return trn_facets_mesh(with->context, soup->all, materials->image_count > 0, with->scene.has_colors, proto);
}

static trn_status add_level(builder *with, const trn_soup *soup, double sizes, trn_layer_detail *detail) {
  trn_prototype_level *level = &detail->levels[detail->level_count++];
  level->distance = sizes * with->size;
  return make_proto(with, soup, &level->proto, &level->parts);
}

/* The file gives no distances, so they are spread between one size and the eight at which an impostor takes
 * over. */
static trn_status add_own_levels(builder *with, trn_layer_detail *detail) {
  for (size_t i = 1; i < with->scene.level_count; i++) {
    double share = (double)i / (double)with->scene.level_count;
    TRN_TRY(fit_limit(with, &with->scene.levels[i]));
    if (with->scene.levels[i].all.count > 0)
      TRN_TRY(add_level(with, &with->scene.levels[i], 1 + 7 * share * share, detail));
  }
  return TRN_OK;
}

/* Each is made from the last, and is kept only if it saves a third. */
static trn_status make_levels(builder *with, trn_layer_detail *detail) {
  trn_soup *soup = with->scene.levels;
  size_t last = soup->all.count;
  for (size_t i = 0; i < sizeof LEVELS / sizeof LEVELS[0] && last > FEW_TRIANGLES; i++) {
    TRN_TRY(reduce(with, LEVEL_ERROR_RADIANS * LEVELS[i].sizes * with->size, LEVELS[i].growth, soup));
    if (3 * soup->all.count > 2 * last) continue;
    last = soup->all.count;
    TRN_TRY(add_level(with, soup, LEVELS[i].sizes, detail));
  }
  return TRN_OK;
}

static void note_changes(trn_context *context, uint32_t changes) {
  static const char *const messages[TRN_MODEL_CHANGES] = {
      [TRN_BLENDING_CHANGED] =
          "Instances are not blended, so a translucent material is now cut out by its texture, or opaque.",
      [TRN_WRAPPING_CHANGED] = "A texture that was clamped or mirrored now repeats.",
      [TRN_PLACING_CHANGED] =
          "A texture was left out, because it is placed otherwise than its material's first.",
      [TRN_LIGHTING_CHANGED] =
          "A material has lighting that was left out, such as emission, occlusion or a clear coat.",
      [TRN_MOTION_CHANGED] = "The model's animations, skins and morph targets were left out.",
      [TRN_LINES_CHANGED] = "The model's points and lines were left out.",
  };
  for (int change = 0; change < TRN_MODEL_CHANGES; change++) {
    if (changes >> change & 1) trn_note(context, "model_changed", NULL, "%s", messages[change]);
  }
}

static trn_status make_layer(builder *with, trn_layer *layer) {
  trn_context *context = with->context;
  *layer = (trn_layer){.name = {"", 0}, .cast_shadow = true, .instanced = true};
  TRN_TRY(trn_array_create(context, TRN_U16, 0, &layer->pos));
  TRN_TRY(trn_array_create(context, TRN_U8, 0, &layer->attr));
  TRN_TRY(TRN_SCRATCH(context, layer->detail, 1));
  trn_layer_detail *detail = layer->detail;
  *detail = (trn_layer_detail){.settings = {NAN, NAN, NAN}, .cover = {"", 0}};
  TRN_TRY(TRN_SCRATCH_ZERO(context, detail->levels, TRN_MAX_PROTOTYPE_LEVELS));
  TRN_TRY(fit_limit(with, with->scene.levels));
  TRN_TRY(make_proto(with, with->scene.levels, &layer->proto, &detail->parts));
  if (with->options->levels)
    TRN_TRY((with->scene.level_count > 1 ? add_own_levels : make_levels)(with, detail));
  return trn_layer_measure(context, layer);
}

trn_status trn_model_read(trn_context *context, trn_array file, const trn_model_options *options,
                          trn_asset *asset) {
  if (options->height <= 0)
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "height", "must be above 0, but is %g.",
                      options->height);
  if (options->max_triangles < 1) {
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "maxTriangles", "must be at least 1, but is %d.",
                      options->max_triangles);
  }
  trn_document document;
  builder *with;
  TRN_TRY(trn_document_open(context, file, options->library, &document));
  TRN_TRY(TRN_SCRATCH_ZERO(context, with, 1));
  with->context = context;
  with->options = options;
  TRN_TRY(trn_model_gather(&document, options->levels ? 1 + TRN_MAX_PROTOTYPE_LEVELS : 1, &with->scene));
  TRN_TRY(stand(with));
  TRN_TRY(TRN_SCRATCH(context, asset->layers, 1));
  TRN_TRY(make_layer(with, asset->layers));
  asset->layer_count = 1;
  asset->images = with->scene.materials.images;
  asset->image_count = with->scene.materials.image_count;
  note_changes(context, document.changes);
  return TRN_OK;
}
