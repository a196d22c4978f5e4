#include "asset/detail.h"

#include <stdio.h>

#include "terrane/rgba.h"

#define WORD(value, word) word,

/* "parent.member[index]" */
static trn_path item_path(const char *parent, const char *member, size_t index) {
  return trn_element_path(trn_path_join(parent, member).text, index);
}

static trn_status check_textures(trn_context *context, const trn_asset *asset, const trn_texture_set *set,
                                 const char *owner) {
  static const char *const slots[] = {TRN_TEXTURE_SLOTS(WORD)};
  for (int slot = 0; slot < TRN_TEXTURE_SLOT_COUNT; slot++) {
    uint32_t image = set->images[slot];
    if (image == 0) continue;
    char name[2 * sizeof(trn_path)];
    trn_format format;
    (void)snprintf(name, sizeof name, "%s.textures.%s", owner, slots[slot]);
    if (image > asset->image_count)
      return TRN_REFUSE(context, TRN_OUT_OF_RANGE, name, "names image %u of %zu.", image, asset->image_count);
    TRN_TRY(trn_texture_format(context, asset->images[image - 1], name, &format));
  }
  return TRN_OK;
}

trn_status trn_surface_textures_check(trn_context *context, const trn_asset *asset) {
  if (!asset->surface_textures || !asset->surface) return TRN_OK;
  for (size_t i = 0; i < asset->surface->layer_count; i++) {
    TRN_TRY(check_textures(context, asset, &asset->surface_textures[i],
                           trn_element_path("surface.layers", i).text));
  }
  return TRN_OK;
}

static trn_status check_material(trn_context *context, const trn_asset *asset, const trn_mesh *mesh,
                                 const trn_prototype_part *part, const char *name) {
  static const char *const factors[] = {TRN_MATERIAL_FACTORS(WORD)};
  for (int i = 0; i < TRN_MATERIAL_FACTOR_COUNT; i++) {
    double value = part->factors[i];
    bool is_stated = !isnan(value) || (i <= TRN_MATERIAL_BLUE && !isnan(part->factors[(i + 1) % 3]));
    if (!is_stated || (value >= 0 && value <= 1)) continue;
    return TRN_REFUSE(context, TRN_VALUE_OUT_OF_RANGE, trn_path_join(name, factors[i]).text,
                      "must be from 0 to 1, but is %g.", value);
  }
  const uint32_t *images = part->textures.images;
  if (images[TRN_HEIGHT_TEXTURE])
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, name, "cannot have a texture of heights.");
  if (!mesh->uvs.handle &&
      (images[TRN_COLOR_TEXTURE] || images[TRN_NORMAL_TEXTURE] || images[TRN_ROUGHNESS_TEXTURE]))
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, name, "has textures, so its proto must have uvs.");
  return check_textures(context, asset, &part->textures, name);
}

static trn_status check_count(trn_context *context, const char *owner, const char *member, size_t count,
                              int limit) {
  if (count <= (size_t)limit) return TRN_OK;
  return TRN_REFUSE(context, TRN_LIMIT_EXCEEDED, trn_path_join(owner, member).text,
                    "may be up to %d, but are %zu.", limit, count);
}

static trn_status check_parts(trn_context *context, const trn_asset *asset, const trn_mesh *mesh,
                              trn_prototype_parts parts, const char *owner) {
  TRN_TRY(check_count(context, owner, "parts", parts.count, TRN_MAX_PARTS));
  size_t triangles = mesh->indices.length / 3;
  double covered = 0;
  for (size_t i = 0; i < parts.count; i++) {
    trn_path path = item_path(owner, "parts", i);
    if (parts.items[i].triangles == 0)
      return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, path.text, "must have 1 or more triangles.");
    covered += (double)parts.items[i].triangles;
    TRN_TRY(check_material(context, asset, mesh, &parts.items[i], trn_path_join(path.text, "material").text));
  }
  if (parts.count == 0 || covered == (double)triangles) return TRN_OK;
  return TRN_REFUSE(context, TRN_LENGTH_MISMATCH, trn_path_join(owner, "parts").text,
                    "must have the proto's %zu triangles between them, but have %.0f.", triangles, covered);
}

static trn_status check_levels(trn_context *context, const trn_asset *asset, const trn_layer_detail *detail,
                               const char *owner) {
  TRN_TRY(check_count(context, owner, "levels", detail->level_count, TRN_MAX_PROTOTYPE_LEVELS));
  for (size_t i = 0; i < detail->level_count; i++) {
    const trn_prototype_level *level = &detail->levels[i];
    trn_path path = item_path(owner, "levels", i);
    trn_mesh measured = level->proto;
    double nearer = i > 0 ? level[-1].distance : 0;
    if (!(level->distance > nearer && isfinite(level->distance))) {
      return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, trn_path_join(path.text, "distance").text,
                        "must be above %g m, but is %g.", nearer, level->distance);
    }
    TRN_TRY(trn_proto_measure(context, &measured, trn_path_join(path.text, "proto").text));
    TRN_TRY(check_parts(context, asset, &level->proto, level->parts, path.text));
  }
  return TRN_OK;
}

trn_status trn_detail_check(trn_context *context, const trn_asset *asset, const trn_layer *layer,
                            const char *name) {
  static const char *const settings[] = {TRN_DRAWING_SETTINGS(WORD)};
  const trn_layer_detail *detail = layer->detail;
  if (!detail) return TRN_OK;
  for (int i = 0; i < TRN_DRAWING_SETTING_COUNT; i++) {
    double value = detail->settings[i];
    bool is_cull = i == TRN_DRAWING_CULL_DISTANCE, is_wind = i == TRN_DRAWING_WIND;
    if (!(value < 0 || (is_cull && value == 0) || (is_wind && isinf(value)))) continue;
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, trn_path_join(name, settings[i]).text,
                      "must be %s, but is %g.",
                      is_cull   ? "above 0"
                      : is_wind ? "finite, and 0 or more"
                                : "0 or more",
                      value);
  }
  TRN_TRY(check_parts(context, asset, &layer->proto, detail->parts, name));
  return check_levels(context, asset, detail, name);
}
