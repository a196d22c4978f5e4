#include "pack/prototypes.h"

#include "pack/records.h"
#include "terrane/asset.h"

/* One of a prototype's arrays: `count` records of `each` elements. */
typedef struct list {
  trn_array *array;
  bool present;
  trn_type type;
  size_t count, each;
} list;

enum { LISTS = 5, MOST_TRIANGLES = 1 << 26 };

static void lists_of(trn_mesh *proto, trn_prototype_form form, list lists[LISTS]) {
  lists[0] = (list){&proto->positions, true, TRN_F32, form.vertices, 3};
  lists[1] = (list){&proto->normals, true, TRN_F32, form.vertices, 3};
  lists[2] = (list){&proto->uvs, form.flags & TRN_PROTOTYPE_UVS, TRN_F32, form.vertices, 2};
  lists[3] = (list){&proto->colors, form.flags & TRN_PROTOTYPE_COLORS, TRN_F32, form.vertices, 3};
  lists[4] =
      (list){&proto->indices, true, form.flags & TRN_PROTOTYPE_WIDE ? TRN_U32 : TRN_U16, form.triangles, 3};
}

trn_prototype_form trn_prototype_form_of(const trn_mesh *proto) {
  uint32_t flags = (proto->uvs.handle ? TRN_PROTOTYPE_UVS : 0) |
                   (proto->colors.handle ? TRN_PROTOTYPE_COLORS : 0) |
                   (proto->indices.type == TRN_U32 ? TRN_PROTOTYPE_WIDE : 0);
  return (trn_prototype_form){flags, (uint32_t)(proto->positions.length / 3),
                              (uint32_t)(proto->indices.length / 3)};
}

trn_status trn_put_prototype(trn_writer *writer, trn_mesh proto) {
  list lists[LISTS];
  lists_of(&proto, trn_prototype_form_of(&proto), lists);
  for (const list *each = lists; each < lists + LISTS; each++) {
    if (each->present) TRN_TRY(trn_put_array(writer, *each->array, each->each));
  }
  return TRN_OK;
}

trn_status trn_take_prototype(trn_section *section, trn_prototype_form form, trn_mesh *proto) {
  if (form.flags & ~(uint32_t)TRN_PROTOTYPE_FLAGS) return trn_section_refuse(section, "has unknown flags");
  if (form.vertices > TRN_MAX_LAYER_VERTICES || form.triangles > MOST_TRIANGLES) {
    return TRN_FAIL(
        section->context, TRN_LIMIT_EXCEEDED,
        "A prototype of the .terrane file states %u vertices and %u triangles, which is too many.",
        form.vertices, form.triangles);
  }
  list lists[LISTS];
  lists_of(proto, form, lists);
  for (const list *each = lists; each < lists + LISTS; each++) {
    if (each->present) TRN_TRY(trn_take_array(section, each->type, each->count, each->each, each->array));
  }
  return TRN_OK;
}
