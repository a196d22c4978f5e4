/* A prototype's arrays in a section. */
#ifndef TERRANE_PACK_PROTOTYPES_H
#define TERRANE_PACK_PROTOTYPES_H

#include "pack/container.h"
#include "terrane/mesh.h"

enum { TRN_PROTOTYPE_UVS = 4, TRN_PROTOTYPE_COLORS = 8, TRN_PROTOTYPE_WIDE = 16, TRN_PROTOTYPE_FLAGS = 28 };

/* What a reader must know first. */
typedef struct trn_prototype_form {
  uint32_t flags, vertices, triangles;
} trn_prototype_form;

trn_prototype_form trn_prototype_form_of(const trn_mesh *proto);
trn_status trn_put_prototype(trn_writer *writer, trn_mesh proto);
trn_status trn_take_prototype(trn_section *section, trn_prototype_form form, trn_mesh *proto);

#endif
