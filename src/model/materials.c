#include "model/materials.h"

#include "base/blame.h"
#include "base/portable_math.h"
#include "terrane/rgba.h"

enum { REPEAT = 10497 };

/* Within 0 to 1, as the decimal that the file had; NaN if that is the default. */
static double factor_of(double value, double usual) {
  double rounded = floor(trn_lesser(trn_greater(value, 0), 1) * 1e6 + 0.5) / 1e6;
  return rounded == usual ? NAN : rounded;
}

static trn_mapping mapping_of(const cgltf_texture_view *view) {
  const cgltf_sampler *sampler = view->texture->sampler;
  const cgltf_texture_transform *own = &view->transform;
  trn_mapping mapping = {true,
                         !sampler || (sampler->wrap_s == REPEAT && sampler->wrap_t == REPEAT),
                         view->texcoord,
                         {{1, 0, 0}, {0, 1, 0}}};
  if (!view->has_transform) return mapping;
  double sine = 0, cosine = 1;
  if (fabsf(own->rotation) < 1e6F) trn_sine_cosine(own->rotation / TRN_TURN, &sine, &cosine);
  if (own->has_texcoord) mapping.set = own->texcoord;
  memcpy(mapping.matrix,
         (double[]){cosine * own->scale[0], sine * own->scale[1], own->offset[0], -sine * own->scale[0],
                    cosine * own->scale[1], own->offset[1]},
         sizeof mapping.matrix);
  return mapping;
}

static bool is_same_mapping(const trn_mapping *a, const trn_mapping *b) {
  bool is_same = a->set == b->set;
  for (int i = 0; i < 6; i++) is_same &= a->matrix[i / 3][i % 3] == b->matrix[i / 3][i % 3];
  return is_same;
}

/* Gives 1 plus its index. */
static trn_status find_image(trn_document *document, const cgltf_texture *texture, trn_materials *materials,
                             uint32_t *place) {
  const cgltf_image *image = texture->image ? texture->image : texture->webp_image;
  if (!image) {
    return TRN_ADVISE(document->context, TRN_MODEL_UNSUPPORTED, "Export it with PNG, JPEG or WebP textures.",
                      "The model has a texture %s.",
                      texture->has_basisu ? "in KTX2" : "with no image that can be read");
  }
  size_t index = 0;
  while (index < materials->image_count && materials->image_sources[index] != image) index++;
  *place = (uint32_t)index + 1;
  if (index < materials->image_count) return TRN_OK;
  materials->image_sources[materials->image_count++] = image;
  TRN_TRY(trn_document_image(document, image, &materials->images[index]));
  trn_format format;
  trn_path name = trn_element_path("images", (size_t)(image - document->data->images));
  if (trn_texture_format(document->context, materials->images[index], name.text, &format) == TRN_OK)
    return TRN_OK;
  return trn_blame_file(document->context, TRN_MODEL_UNSUPPORTED, "The model's");
}

/* A prototype has one pair of coordinates a vertex, so the first texture decides how all are placed. */
static trn_status add_textures(trn_document *document, const cgltf_texture_view *const views[3],
                               trn_materials *materials, size_t index) {
  trn_mapping *mapping = &materials->mappings[index];
  for (int slot = 0; slot < 3; slot++) {
    if (!views[slot] || !views[slot]->texture) continue;
    trn_mapping own = mapping_of(views[slot]);
    if (!mapping->is_textured) *mapping = own;
    bool fits = is_same_mapping(mapping, &own);
    trn_document_flag(document, TRN_PLACING_CHANGED, !fits);
    if (!fits) continue;
    TRN_TRY(find_image(document, views[slot]->texture, materials,
                       &materials->parts[index].textures.images[slot]));
  }
  return TRN_OK;
}

static bool has_other_lighting(const cgltf_material *material) {
  const float *glow = material->emissive_factor;
  return glow[0] > 0 || glow[1] > 0 || glow[2] > 0 || material->occlusion_texture.texture ||
         material->has_transmission || material->has_clearcoat || material->has_sheen || material->unlit ||
         (material->normal_texture.texture && material->normal_texture.scale != 1);
}

static trn_status convert(trn_document *document, cgltf_material *material, trn_materials *materials,
                          size_t index) {
  const cgltf_pbr_metallic_roughness *metallic = &material->pbr_metallic_roughness;
  const cgltf_pbr_specular_glossiness *glossy = &material->pbr_specular_glossiness;
  bool is_glossy = material->has_pbr_specular_glossiness;
  const float *color = is_glossy ? glossy->diffuse_factor : metallic->base_color_factor;
  const cgltf_texture_view *views[] = {is_glossy ? &glossy->diffuse_texture : &metallic->base_color_texture,
                                       &material->normal_texture,
                                       is_glossy ? NULL : &metallic->metallic_roughness_texture};
  trn_prototype_part *part = &materials->parts[index];
  double *factors = part->factors;
  if (material->name) part->name = (trn_text){material->name, cgltf_decode_string(material->name)};
  for (int i = 0; i < 3 && (color[0] != 1 || color[1] != 1 || color[2] != 1); i++)
    factors[i] = factor_of(color[i], NAN);
  factors[TRN_MATERIAL_ROUGHNESS] =
      factor_of(is_glossy ? 1 - glossy->glossiness_factor : metallic->roughness_factor, 1);
  factors[TRN_MATERIAL_METALNESS] =
      factor_of(is_glossy || material->unlit ? 0 : metallic->metallic_factor, 0);
  if (material->double_sided) factors[TRN_MATERIAL_DOUBLE_SIDED] = 1;

  bool blends = material->alpha_mode == cgltf_alpha_mode_blend;
  if (material->alpha_mode != cgltf_alpha_mode_opaque && views[TRN_COLOR_TEXTURE]->texture) {
    factors[TRN_MATERIAL_ALPHA_CUTOFF] =
        blends ? 0.5 : factor_of(material->alpha_cutoff / trn_greater(color[3], 1e-6), NAN);
  }
  trn_document_flag(document, TRN_BLENDING_CHANGED, blends);
  trn_document_flag(document, TRN_LIGHTING_CHANGED, has_other_lighting(material));
  return add_textures(document, views, materials, index);
}

trn_status trn_materials_find(trn_document *document, cgltf_material *material, trn_materials *materials,
                              size_t *index) {
  for (*index = 0; *index < materials->count; ++*index) {
    if (materials->sources[*index] == material) return TRN_OK;
  }
  if (materials->count == TRN_MAX_PARTS) {
    return TRN_ADVISE(document->context, TRN_LIMIT_EXCEEDED, "Merge them before you export it.",
                      "A model may use %d materials, but this one uses more.", TRN_MAX_PARTS);
  }
  materials->sources[materials->count++] = material;
  materials->parts[*index].name = (trn_text){"", 0};
  for (int i = 0; i < TRN_MATERIAL_FACTOR_COUNT; i++) materials->parts[*index].factors[i] = NAN;
  return material ? convert(document, material, materials, *index) : TRN_OK;
}
