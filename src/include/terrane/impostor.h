/* Pictures of a prototype from all round and from above, which stand in for it in the distance. They are
 * drawn in software, so every renderer and every machine gets the same.
 *
 * Column c is the view from c eighths of a turn about +Y, from +Z towards +X, and row r that from 30 r
 * degrees above the horizon. A view is orthographic, upright, and centred on the shape's middle. It spans
 * TRN_IMPOSTOR_MARGIN times `radius` to each side, and that times the lesser of `sphere` and
 * `half_height cos e + radius sin e` up and down, where e is its elevation. */
#ifndef TERRANE_IMPOSTOR_H
#define TERRANE_IMPOSTOR_H

#include "terrane/mipmaps.h"
#include "terrane/vegetation.h"

enum { TRN_IMPOSTOR_COLUMNS = 8, TRN_IMPOSTOR_ROWS = 4 };
#define TRN_IMPOSTOR_MARGIN 1.0625

/* The next `triangles` of a mesh. */
typedef struct trn_impostor_part {
  size_t triangles;
  double color[3];    /* linear */
  trn_texels texture; /* sRGB; without `rgba` there is none */
  double cutoff;      /* 0 if it is opaque */
  bool is_double_sided;
  bool is_foliage; /* its back has the normals of its front */
} trn_impostor_part;

typedef struct trn_impostor {
  trn_plant_shape shape;
  trn_mipmaps color;  /* sRGB, cut out at an alpha of a half */
  trn_mipmaps normal; /* in the prototype's space, as 127.5 (n + 1) */
  double foliage;     /* the share of the pictures that is */
} trn_impostor;

/* `resolution` is the pixels along a view's longer side: a power of two from 16 to 512. The results are in
 * working memory. */
trn_status trn_impostor_bake(trn_context *context, const trn_mesh *mesh, const trn_impostor_part *parts,
                             size_t part_count, int32_t resolution, trn_impostor *impostor);

#endif
