/* LAYR: a scattered layer's prototype and instances. */
#include "asset/layer.h"
#include "pack/prototypes.h"
#include "pack/records.h"
#include "pack/sections.h"

/* The flags above these are the prototype's. */
enum { CAST_SHADOW = 1, DOUBLE_SIDED = 2, ALL_FLAGS = 31 };

typedef struct layer_header {
  uint32_t flags, collider, vertices, triangles;
  double fade, radius, height;
} layer_header;
_Static_assert(sizeof(layer_header) == 40, "the struct is the layout in the file");

trn_status trn_put_layer(trn_writer *writer, const trn_asset *asset, size_t index) {
  trn_layer layer = asset->layers[index];
  TRN_TRY(trn_layer_sort(writer->sink.context, &asset->field, &layer));
  trn_prototype_form form = trn_prototype_form_of(&layer.proto);
  bool collides = layer.collider.kind != TRN_NO_COLLIDER;
  layer_header header = {
      .flags = (layer.cast_shadow ? CAST_SHADOW : 0) | (layer.double_sided ? DOUBLE_SIDED : 0) | form.flags,
      .collider = layer.collider.kind,
      .vertices = form.vertices,
      .triangles = form.triangles,
      .fade = layer.fade,
      .radius = collides ? layer.collider.radius : 0,
      .height = collides ? layer.collider.height : 0,
  };
  trn_put(writer, &header, sizeof header);
  trn_put_u32(writer, layer.count);
  trn_put_sized(writer, layer.name.bytes, layer.name.length);
  TRN_TRY(trn_put_prototype(writer, layer.proto));
  TRN_TRY(trn_put_array(writer, layer.pos, 3));
  return trn_put_array(writer, layer.attr, TRN_ATTR_STRIDE);
}

trn_status trn_take_layer(trn_section *section, trn_asset *asset) {
  layer_header header;
  uint32_t count;
  TRN_TRY(trn_take(section, &header, sizeof header));
  TRN_TRY(trn_take(section, &count, sizeof count));
  if (header.flags > ALL_FLAGS || header.collider > TRN_BOX)
    return trn_section_refuse(section, "has unknown flags or an unknown collider");
  if (count > TRN_MAX_LAYER_INSTANCES) {
    return TRN_FAIL(section->context, TRN_LIMIT_EXCEEDED,
                    "A layer of the .terrane file states %u instances, which is too many.", count);
  }
  trn_layer *layer = &asset->layers[asset->layer_count++];
  *layer = (trn_layer){.count = count,
                       .cast_shadow = header.flags & CAST_SHADOW,
                       .double_sided = header.flags & DOUBLE_SIDED,
                       .collider = {(trn_collider_kind)header.collider, header.radius, header.height},
                       .fade = header.fade};
  trn_prototype_form form = {header.flags & TRN_PROTOTYPE_FLAGS, header.vertices, header.triangles};
  TRN_TRY(trn_take_text(section, &layer->name));
  TRN_TRY(trn_take_prototype(section, form, &layer->proto));
  TRN_TRY(trn_take_array(section, TRN_U16, count, 3, &layer->pos));
  return trn_take_array(section, TRN_U8, count, TRN_ATTR_STRIDE, &layer->attr);
}
