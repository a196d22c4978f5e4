/* Splits and merges the squares of a pyramid or a world for its viewers, and says what to load, to sample and
 * to draw. */
#include "terrane/quadtree.h"

#include "image/name.h"
#include "pyramid/patch.h"
#include "terrane/ground_maps.h"
#include "terrane/mercator.h"

/* What a patch counts for in the budget: its samples, its field, its mesh with skirts, and a store's copy. */
static const double PATCH_BYTES = 256 << 10;
/* A deeper tile may show what this one cannot, so a patch is taken to stray by at least this share of a cell.
 */
static const double LEAST_ERROR = 0.25;
/* Beside a cliff the error in height is the cliff's, but on screen the wall is only a cell out of place. */
static const double MOST_ERROR = 1;
/* A world's patch shows no ground that is narrower than a cell. That is sought until a cell is about a pixel.
 */
static const double HIDDEN_ERROR = 4;
/* The share by which the errors on screen may change before the camera's move is acted on. */
static const double SLACK = 0.05;
/* A square that is split stays so down to this share of the allowed error, so a wavering camera rebuilds
 * nothing. */
static const double HYSTERESIS = 0.8;
/* Unpainted ground that a patch misses by less than this share of a cell would gain nothing from finer maps.
 */
static const double PLAIN_ERROR = 1.0 / 32;

enum { NO_ZOOM = -1, MOST_WORLD_TILES = 4096, MOST_MAP_DETAIL = 2 };

/* A refinement visits every node, so what it needs of the square is worked out once. */
typedef struct node {
  trn_square square;
  int32_t quarter; /* of its parent: 1 if it is an eastern one, and 2 more if a southern one */
  bool has_failed;
  bool is_touched, is_repainted; /* by an edit, since it was sampled */
  bool is_late;         /* it joined siblings that were there already, and so does not hold them back */
  double corner[2];     /* the world x and z of the north-west one */
  double size[2], cell; /* metres: along x and z, and along the longer side of a cell */
  trn_square tile;      /* the one that it wants */
  uint64_t tile_key;
  int32_t zoom;          /* of the tile that it is to be sampled from; NO_ZOOM while there is none */
  uint32_t usable;       /* while it is due: a bit for each tile of its block that it may be sampled from */
  struct node *children; /* those that overlap the pyramid; NULL unless it is split */
  size_t child_count;
  /* The `extra_bytes` that its children last had. Were that forgotten when they did not fit, they would be
   * tried for ever. */
  double children_bytes;
  int32_t map_detail; /* the levels by which its ground maps are finer than its patch */
  /* These hold only during a refinement. */
  int32_t wanted_detail;
  double urgency, distance;  /* its error over the allowed one, and metres from the camera */
  struct node *left, *right; /* in the heap of those that wait to be split */
  struct node *next;         /* among those that have a tile, in the order in which they were admitted */
  trn_patch patch;
  double skirts[4]; /* what its neighbours need of it while the drawn squares are listed; otherwise 0 */
} node;

typedef struct eye {
  trn_viewer viewer;
  double spread; /* the metres that span the allowed error at a distance of one metre; 0 if orthographic */
} eye;

struct trn_quadtree {
  trn_quadtree_settings settings;
  double tile_bytes, patch_bytes;
  bool is_plane, has_maps, is_painted;
  trn_plane_settings plane;
  int32_t cells; /* along a patch's side */
  int32_t lead;  /* the levels from a tile down to the patches whose cells are its pixels */
  eye *eyes, only_eye;
  size_t eye_count;
  double slack; /* an eye may move by this over its `spread` before the plan is out of date */
  uint32_t revision;
  size_t patches; /* the most that can be drawn: the squares of the latest plan that have a tile */
  node top;       /* not a square: its children are those of level 0, of which the date line makes two */
  node roots[4];
};

static double size_at(const trn_quadtree *tree, int32_t level) {
  return tree->settings.metres / trn_squares_across(level);
}

/* Squares above the lowest zoom have no tile, and only lead to those that do. */
static bool has_tile(const trn_quadtree *tree, trn_square square) {
  return square.level >= tree->settings.min_zoom;
}

/* A pyramid's columns that are a turn of the world apart have one key. The row may be one outside the map. */
static uint64_t key_of(const trn_quadtree *tree, trn_square tile) {
  const uint64_t all = ((uint64_t)1 << 29) - 1, turn = ((uint64_t)1 << tile.level) - 1;
  uint64_t column = (uint64_t)(int64_t)tile.index[TRN_X] & (tree->is_plane ? all : turn);
  return (uint64_t)(tile.level + 1) << 58 | ((uint64_t)(int64_t)tile.index[TRN_Z] & all) << 29 | column;
}

static node make_node(const trn_quadtree *tree, trn_square square, int32_t quarter) {
  const trn_quadtree_settings *settings = &tree->settings;
  double across = trn_squares_across(square.level);
  node own = {square, quarter};
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) {
    own.size[axis] = (tree->is_plane ? tree->plane.size[axis] : settings->metres) / across;
    own.corner[axis] = tree->is_plane
                           ? tree->plane.origin[axis] + square.index[axis] * own.size[axis]
                           : (square.index[axis] / across - settings->origin[axis]) * settings->metres;
  }
  own.cell = trn_greater(own.size[TRN_X], own.size[TRN_Z]) / tree->cells;
  if (!has_tile(tree, square)) return own;
  own.tile = trn_square_ancestor(
      square, trn_clamp(square.level - tree->lead, settings->min_zoom, settings->max_zoom));
  own.tile_key = key_of(tree, own.tile);
  return own;
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each level. */
static void merge(trn_context *context, node *own) {
  if (!own->children) return;
  for (size_t i = 0; i < own->child_count; i++) {
    merge(context, &own->children[i]);
    trn_release(context, own->children[i].patch.heights);
  }
  trn_release(context, own->children);
  own->children = NULL;
  own->child_count = 0;
}

void trn_quadtree_reset(trn_context *context, trn_quadtree *tree) {
  for (size_t i = 0; i < tree->top.child_count; i++) {
    node *root = &tree->roots[i];
    merge(context, root);
    trn_release(context, root->patch.heights);
    *root = make_node(tree, root->square, root->quarter);
  }
}

/* NULL if there is nothing in that quarter. */
static node *child_at(const node *own, int32_t quarter) {
  for (size_t i = 0; i < own->child_count; i++)
    if (own->children[i].quarter == quarter) return &own->children[i];
  return NULL;
}

static node make_child(const trn_quadtree *tree, const node *parent, int32_t quarter) {
  const double *index = parent->square.index;
  int32_t east = quarter & 1, south = quarter >> 1;
  if (parent == &tree->top) return make_node(tree, (trn_square){0, {east - 1, south - 1}}, quarter);
  return make_node(
      tree, (trn_square){parent->square.level + 1, {2 * index[TRN_X] + east, 2 * index[TRN_Z] + south}},
      quarter);
}

/* Gives a square that is split the children in `quarters`, as when a world has grown. Those that it had stay.
 */
static void regroup(trn_context *context, const trn_quadtree *tree, node *own, uint32_t quarters) {
  node children[4];
  size_t count = 0;
  for (int32_t quarter = 0; quarter < 4; quarter++) {
    node *had = child_at(own, quarter);
    if (quarters >> quarter & 1) {
      children[count] = had ? *had : make_child(tree, own, quarter);
      children[count++].is_late |= !had;
    } else if (had) {
      merge(context, had);
      trn_release(context, had->patch.heights);
    }
  }
  memcpy(own->children, children, count * sizeof(node));
  own->child_count = count;
}

trn_status trn_quadtree_create(trn_context *context, const trn_quadtree_settings *settings,
                               trn_quadtree **tree) {
  double tile_bytes = (double)sizeof(float) * settings->tile_side * settings->tile_side,
         least = 4 * (tile_bytes + PATCH_BYTES);
  if (!(settings->max_bytes >= least)) {
    return TRN_REFUSE(context, TRN_LIMIT_EXCEEDED, "maxResidentBytes",
                      "must hold four tiles and their meshes, %.0f bytes, but is %.0f.", least,
                      settings->max_bytes);
  }
  TRN_TRY(trn_allocate(context, 1, sizeof **tree, tree));
  trn_quadtree *own = *tree;
  *own = (trn_quadtree){*settings, tile_bytes, PATCH_BYTES, .cells = TRN_PATCH_CELLS};
  /* The nearest power of two, by ratio. */
  double cells = trn_map_tile_cells(settings->tile_side);
  while (TRN_PATCH_CELLS * trn_squares_across(own->lead) * sqrt(2) < cells) own->lead++;
  double extent[4];
  trn_map_cover(settings->rect, 1, extent);
  own->top = (node){.zoom = NO_ZOOM, .children = own->roots, .child_count = extent[2] > 0 ? 2 : 1};
  for (int32_t i = 0; i < 2; i++) own->roots[i] = make_node(own, (trn_square){0, {i, 0}}, i);
  return TRN_OK;
}

trn_status trn_quadtree_create_plane(trn_context *context, const trn_plane_settings *settings,
                                     trn_quadtree **tree) {
  TRN_TRY(trn_allocate(context, 1, sizeof **tree, tree));
  trn_quadtree *own = *tree;
  *own = (trn_quadtree){{.max_zoom = settings->max_zoom, .max_tiles = MOST_WORLD_TILES},
                        .is_plane = true,
                        .plane = *settings,
                        .cells = trn_min(settings->tile_cells, TRN_PATCH_CELLS)};
  own->lead = trn_floor_log2((uint32_t)(settings->tile_cells / own->cells));
  own->top = (node){.zoom = NO_ZOOM, .children = own->roots};
  return TRN_OK;
}

void trn_quadtree_deepen(trn_context *context, trn_quadtree *tree, int32_t max_zoom) {
  regroup(context, tree, &tree->top, 0);
  double scale = trn_squares_across(max_zoom) / trn_squares_across(tree->settings.max_zoom);
  for (trn_axis axis = TRN_X; axis <= TRN_Z; axis++) tree->plane.size[axis] *= scale;
  tree->settings.max_zoom = tree->plane.max_zoom = max_zoom;
}

void trn_quadtree_allow(trn_context *context, trn_quadtree *tree, uint32_t roots,
                        trn_quadtree_allowance allowance) {
  tree->settings.max_bytes = allowance.max_bytes;
  tree->tile_bytes = allowance.tile_bytes;
  tree->patch_bytes = allowance.patch_bytes;
  tree->has_maps = allowance.has_maps;
  tree->is_painted = allowance.is_painted;
  regroup(context, tree, &tree->top, roots);
}

static void release_eyes(trn_context *context, trn_quadtree *tree) {
  if (tree->eyes != &tree->only_eye) trn_release(context, tree->eyes);
}

void trn_quadtree_destroy(trn_context *context, trn_quadtree *tree) {
  if (!tree) return;
  trn_quadtree_reset(context, tree);
  release_eyes(context, tree);
  trn_release(context, tree);
}

static bool has_moved(const trn_quadtree *tree, const eye *own, const trn_viewer *viewer) {
  const trn_viewer *last = &own->viewer;
  double squared = 0;
  for (int i = 0; i < 3; i++) {
    double moved = viewer->position[i] - last->position[i];
    if (!isnan(viewer->position[i]) || !isnan(last->position[i])) squared += moved * moved;
  }
  bool is_same_lens =
      viewer->fov == last->fov && viewer->span == last->span && viewer->error_share == last->error_share;
  return !(is_same_lens && sqrt(squared) <= (tree->slack > 0 ? tree->slack / own->spread : 0));
}

/* There must be room for them. */
static bool move_eyes(trn_quadtree *tree, const trn_viewer *viewers, size_t count) {
  bool needs_plan = count != tree->eye_count;
  for (size_t i = 0; i < count && !needs_plan; i++) needs_plan = has_moved(tree, &tree->eyes[i], &viewers[i]);
  for (size_t i = 0; i < count && needs_plan; i++)
    tree->eyes[i] = (eye){viewers[i], trn_viewer_spread(&viewers[i])};
  tree->eye_count = count;
  return needs_plan;
}

bool trn_quadtree_look(trn_quadtree *tree, const trn_viewer *viewer) {
  if (!tree->eyes) tree->eyes = &tree->only_eye;
  return move_eyes(tree, viewer, 1);
}

trn_status trn_quadtree_look_all(trn_context *context, trn_quadtree *tree, const trn_viewer *viewers,
                                 size_t count, bool *needs_plan) {
  if (count > tree->eye_count) {
    eye *eyes;
    TRN_TRY(trn_allocate(context, count, sizeof *eyes, &eyes));
    release_eyes(context, tree);
    tree->eyes = eyes;
  }
  *needs_plan = move_eyes(tree, viewers, count);
  return TRN_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each level. */
static void touch(const trn_quadtree *tree, node *parent, int32_t zoom, const double rect[4],
                  bool is_repainted) {
  for (node *own = parent->children; own < parent->children + parent->child_count; own++) {
    if (zoom >= 0) {
      /* Its ring reaches a cell further. */
      double tiles = trn_squares_across(zoom) / trn_squares_across(own->square.level),
             ring = tiles / tree->cells;
      double west = own->square.index[TRN_X] * tiles, north = own->square.index[TRN_Z] * tiles;
      if (own->tile.level > zoom || west - ring > rect[2] || west + tiles + ring < rect[0] ||
          north - ring > rect[3] || north + tiles + ring < rect[1])
        continue;
    }
    if (zoom < 0 || own->tile.level == zoom) {
      own->is_touched = true;
      own->is_repainted |= is_repainted;
    }
    if (own->children) touch(tree, own, zoom, rect, is_repainted);
  }
}

void trn_quadtree_touch(trn_quadtree *tree, int32_t zoom, const double rect[4], bool is_repainted) {
  touch(tree, &tree->top, zoom, rect, is_repainted);
}

/* ---- Refining ---- */

/* What a refinement knows of one tile. */
typedef struct tile_state {
  uint64_t key; /* 0 in a place of the table that is free */
  bool is_loaded, has_failed, is_held, is_wanted;
} tile_state;

typedef struct refinement {
  trn_quadtree *tree;
  trn_quadtree_plan *plan;
  tile_state *tiles; /* a hash table that is never more than half full */
  int32_t bits;
  size_t patches, paid_tiles; /* the latter are wanted and not held */
  double extra_bytes, least_error;
  node *heap, *first, **last;
} refinement;

/* The tile's place in the table, or the free one that it would take. */
static tile_state *state_of(const refinement *work, uint64_t key) {
  size_t at = (size_t)(key * 0x9e3779b97f4a7c15U >> (64 - work->bits));
  while (work->tiles[at].key && work->tiles[at].key != key) at = (at + 1) & (((size_t)1 << work->bits) - 1);
  return &work->tiles[at];
}

/* Those of the tiles round a square's own, by their bits in a block, that it may be sampled from. Whether a
 * tile that is not wanted is in memory depends on timing, so it does not count. */
static uint32_t usable_among(const refinement *work, const node *own, uint32_t tiles) {
  uint32_t usable = 0;
  for (; tiles; tiles &= tiles - 1) {
    int32_t i = __builtin_ctz(tiles), east = i % 3 - 1, south = i / 3 - 1;
    trn_square neighbor = trn_square_ancestor(own->square, own->zoom);
    neighbor.index[TRN_X] += east;
    neighbor.index[TRN_Z] += south;
    const tile_state *state = state_of(work, key_of(work->tree, neighbor));
    usable |= (uint32_t)(state->is_loaded && state->is_wanted) << i;
  }
  return usable;
}

/* Whether it has no patch from its tile yet, or the tiles that the patch reaches into have changed. */
static bool is_due(const refinement *work, const node *own) {
  if (own->zoom == NO_ZOOM || own->has_failed) return false;
  const trn_patch *patch = &own->patch;
  return !patch->heights || own->is_touched || patch->zoom != own->zoom ||
         usable_among(work, own, patch->read | patch->lacked) != patch->read;
}

/* Whether smaller squares could show more. Nothing below a missing tile is asked for. */
static bool has_detail(const trn_quadtree *tree, const node *own) {
  if (tree->is_plane) return own->patch.quarters != 0;
  int32_t level = own->square.level, zoom = own->patch.zoom, side = own->patch.tile_side;
  if (zoom >= level - tree->lead && zoom < tree->settings.max_zoom) return true;
  int32_t cells = trn_map_tile_cells(side), cells_a_pixel = (side - cells) % 2 ? 1 : 2;
  return TRN_PATCH_CELLS * trn_squares_across(level - zoom) < cells_a_pixel * cells;
}

static double distance_to(const trn_quadtree *tree, const trn_viewer *viewer, const node *own) {
  bool is_known = own->patch.heights && own->patch.own_low <= own->patch.own_high;
  double west = own->corner[TRN_X], north = own->corner[TRN_Z], squared = 0;
  const double least[3] = {west, is_known ? own->patch.own_low : tree->settings.low, north};
  const double most[3] = {west + own->size[TRN_X], is_known ? own->patch.own_high : tree->settings.high,
                          north + own->size[TRN_Z]};
  for (int i = 0; i < 3; i++) {
    double at = viewer->position[i], beyond = trn_greater(trn_greater(least[i] - at, at - most[i]), 0);
    squared += beyond * beyond;
  }
  return sqrt(squared);
}

static bool goes_before(const node *a, const node *b) {
  if (a->urgency != b->urgency) return a->urgency > b->urgency;
  return a->distance != b->distance ? a->distance < b->distance : a->square.level > b->square.level;
}

/* Joins two skew heaps (Sleator and Tarjan, "Self-adjusting heaps", 1986). */
static node *meld(node *a, node *b) {
  node *root, **link = &root;
  while (a && b) {
    node *first = goes_before(b, a) ? b : a;
    b = first == b ? a : b;
    a = first->right;
    first->right = first->left;
    *link = first;
    link = &first->left;
  }
  *link = a ? a : b;
  return root;
}

static const tile_state *want(refinement *work, trn_square tile, uint64_t key) {
  tile_state *state = state_of(work, key);
  if (!state->is_wanted) work->plan->wanted[work->plan->wanted_count++] = tile;
  work->paid_tiles += !state->is_wanted && !state->is_held;
  state->key = key;
  state->is_wanted = true;
  return state;
}

static void want_tile(refinement *work, const node *parent, node *own) {
  trn_square tile = own->tile;
  const tile_state *state = want(work, tile, own->tile_key);
  work->extra_bytes += own->patch.extra_bytes;
  work->patches++;
  /* A world's square whose tile has failed gets no patch, so its parent is drawn. */
  bool stands_in = state->has_failed && !work->tree->is_plane;
  own->zoom = state->is_loaded ? tile.level : stands_in ? parent->zoom : NO_ZOOM;
  own->next = NULL;
  *work->last = own;
  work->last = &own->next;
}

/* The levels by which a square's maps must be finer than its patch, if a cell spans so many allowed errors.
 */
static int32_t detail_for(const trn_quadtree *tree, const node *own, double errors) {
  bool has_more = tree->is_painted || own->patch.error > PLAIN_ERROR * own->cell;
  if (!tree->has_maps || !has_more || !trn_patch_has_ground(&own->patch)) return 0;
  int32_t detail = 0,
          most = trn_min(tree->settings.max_zoom + tree->lead - own->square.level, MOST_MAP_DETAIL);
  while (detail < most &&
         errors > TRN_TEXEL_ERRORS * (1 << detail) * (detail < own->map_detail ? HYSTERESIS : 1))
    detail++;
  return detail;
}

/* Takes a square into the plan. If its error is too great, it waits in the heap to be split. */
static void admit(trn_context *context, refinement *work, const node *parent, node *own) {
  trn_quadtree *tree = work->tree;
  bool leads_on = !has_tile(tree, own->square);
  own->zoom = NO_ZOOM;
  own->usable = 0;
  if (!leads_on) want_tile(work, parent, own);
  /* All squares above the lowest zoom weigh as the smallest of them do. So the search goes straight down to
   * the nearest tiles, and not through every square of the levels between. */
  double cell = leads_on ? size_at(tree, tree->settings.min_zoom - 1) / TRN_PATCH_CELLS : own->cell;
  double error = trn_lesser(trn_greater(own->patch.error, LEAST_ERROR * cell), MOST_ERROR * cell);
  if (own->patch.quarters && !trn_patch_has_ground(&own->patch)) error = HIDDEN_ERROR * cell;
  own->distance = INFINITY;
  own->urgency = 0;
  for (const eye *each = tree->eyes; each < tree->eyes + tree->eye_count; each++) {
    const trn_viewer *viewer = &each->viewer;
    double distance = distance_to(tree, viewer, own);
    double allowed = each->spread > 0 ? distance * each->spread : viewer->error_share * viewer->span;
    own->distance = trn_lesser(distance, own->distance);
    own->urgency = trn_greater(error / allowed, own->urgency);
  }
  own->wanted_detail = detail_for(tree, own, own->urgency * cell / error);
  own->map_detail = 0;
  work->least_error = trn_lesser(error, work->least_error);
  if (leads_on ||
      (own->patch.heights && own->urgency > (own->children ? HYSTERESIS : 1) && has_detail(tree, own))) {
    own->left = own->right = NULL;
    work->heap = meld(work->heap, own);
  } else {
    merge(context, own);
  }
}

/* Returns how many of a square's four quarters overlap the pyramid, or have ground in the world. */
static size_t list_children(const trn_quadtree *tree, const node *parent, node children[4]) {
  double extent[4] = {0};
  if (!tree->is_plane)
    trn_map_cover(tree->settings.rect, trn_squares_across(parent->square.level + 1), extent);
  size_t count = 0;
  for (int32_t i = 0; i < 4; i++) {
    double x = 2 * parent->square.index[TRN_X] + (i & 1), z = 2 * parent->square.index[TRN_Z] + (i >> 1);
    bool overlaps = x >= extent[0] && z >= extent[1] && x <= extent[2] && z <= extent[3];
    if (tree->is_plane ? parent->patch.quarters >> i & 1 : overlaps)
      children[count++] = make_child(tree, parent, i);
  }
  return count;
}

static bool has_room(const refinement *work, size_t tiles, size_t paid_tiles, size_t patches,
                     double extra_bytes) {
  const trn_quadtree *tree = work->tree;
  double bytes = (double)(work->paid_tiles + paid_tiles) * tree->tile_bytes +
                 (double)(work->patches + patches) * tree->patch_bytes + work->extra_bytes + extra_bytes;
  return work->plan->wanted_count + tiles <= (size_t)tree->settings.max_tiles &&
         bytes <= tree->settings.max_bytes;
}

static bool fits_budget(const refinement *work, const node *children, size_t count, double extra_bytes) {
  const trn_quadtree *tree = work->tree;
  /* Squares above the lowest zoom lead nowhere unless there is room for four tiles and their patches. */
  size_t new_tiles = 4, paid_tiles = 4, new_patches = 4;
  if (count > 0 && has_tile(tree, children[0].square)) {
    /* Quarters have either a tile each, or all the same one. */
    size_t tiles = children[0].tile.level == children[0].square.level ? count : 1;
    new_tiles = paid_tiles = 0;
    new_patches = count;
    for (size_t i = 0; i < tiles; i++) {
      const tile_state *state = state_of(work, children[i].tile_key);
      new_tiles += !state->is_wanted;
      paid_tiles += !state->is_wanted && !state->is_held;
    }
  }
  return has_room(work, new_tiles, paid_tiles, new_patches, extra_bytes);
}

static trn_status split(trn_context *context, refinement *work, node *own) {
  node fresh[4];
  size_t count = own->children ? own->child_count : list_children(work->tree, own, fresh);
  if (own->children) own->children_bytes = 0;
  for (size_t i = 0; i < own->child_count; i++) own->children_bytes += own->children[i].patch.extra_bytes;
  if (count == 0 || !fits_budget(work, own->children ? own->children : fresh, count, own->children_bytes)) {
    merge(context, own);
    return TRN_OK;
  }
  if (!own->children) {
    /* A world may grow into the other quarters. */
    TRN_TRY(trn_allocate(context, work->tree->is_plane ? 4 : count, sizeof(node), &own->children));
    own->child_count = count;
    memcpy(own->children, fresh, count * sizeof(node));
  }
  for (size_t i = 0; i < count; i++) admit(context, work, own, &own->children[i]);
  return TRN_OK;
}

/* Makes a square's maps one level finer, if there is room for them and for the tiles under it at that level.
 */
static void refine_maps(refinement *work, node *own) {
  const trn_quadtree *tree = work->tree;
  int32_t zoom = trn_max(own->square.level + own->map_detail + 1 - tree->lead, 0);
  int32_t across = 1 << trn_max(zoom - own->square.level, 0);
  trn_square first = trn_square_ancestor(own->square, trn_min(zoom, own->square.level));
  trn_square tiles[1 << 2 * MOST_MAP_DETAIL];
  size_t count = 0, paid = 0;
  for (int32_t z = 0; z < across; z++) {
    for (int32_t x = 0; x < across; x++) {
      tiles[count] = (trn_square){zoom, {first.index[TRN_X] * across + x, first.index[TRN_Z] * across + z}};
      const tile_state *state = state_of(work, key_of(tree, tiles[count]));
      count += !state->is_wanted;
      paid += !state->is_wanted && !state->is_held;
    }
  }
  double side = (tree->cells << own->map_detail) + 1, finer = 2 * side - 1;
  double bytes = (finer * finer - side * side) * sizeof(trn_ground_texel);
  if (!has_room(work, count, paid, 0, bytes)) return;
  for (size_t i = 0; i < count; i++) want(work, tiles[i], key_of(tree, tiles[i]));
  work->extra_bytes += bytes;
  own->map_detail++;
}

static trn_status list_due(trn_context *context, const refinement *work) {
  const uint32_t middle = 1 << 4, block = (1 << 9) - 1;
  trn_quadtree_plan *plan = work->plan;
  TRN_TRY(TRN_SCRATCH(context, plan->due, work->patches));
  for (node *own = work->first; own; own = own->next) {
    if (!is_due(work, own)) continue;
    own->usable = usable_among(work, own, block) | middle;
    plan->due[plan->due_count++] =
        (trn_planned_patch){own->square, trn_square_ancestor(own->square, own->zoom)};
  }
  plan->patch_bytes = (double)work->patches * work->tree->patch_bytes + work->extra_bytes;
  return TRN_OK;
}

static trn_status refine(trn_context *context, refinement *work, const trn_settled_tile *tiles,
                         size_t count) {
  trn_quadtree *tree = work->tree;
  size_t most_wanted = (size_t)tree->settings.max_tiles;
  work->bits = trn_floor_log2((uint32_t)(count + most_wanted)) + 2;
  TRN_TRY(TRN_SCRATCH_ZERO(context, work->tiles, (size_t)1 << work->bits));
  TRN_TRY(TRN_SCRATCH(context, work->plan->wanted, most_wanted));
  for (const trn_settled_tile *each = tiles; each < tiles + count; each++) {
    uint64_t key = key_of(tree, each->tile);
    *state_of(work, key) =
        (tile_state){key, each->is_loaded, !each->is_loaded && !each->is_awaited, each->is_held};
  }
  if (tree->eye_count == 0) trn_quadtree_reset(context, tree);
  for (size_t i = 0; tree->eye_count > 0 && i < tree->top.child_count; i++)
    admit(context, work, &tree->top, &tree->roots[i]);
  while (work->heap) {
    node *own = work->heap;
    work->heap = meld(own->left, own->right);
    TRN_TRY(split(context, work, own));
  }
  /* The patches come first, and maps take the room that is left, a level at a time. */
  for (int32_t detail = 0; tree->has_maps && detail < MOST_MAP_DETAIL; detail++) {
    for (node *own = work->first; own; own = own->next)
      if (!own->children && own->map_detail == detail && own->wanted_detail > detail) refine_maps(work, own);
  }
  return list_due(context, work);
}

trn_status trn_quadtree_refine(trn_context *context, trn_quadtree *tree, const trn_settled_tile *tiles,
                               size_t count, trn_quadtree_plan *plan) {
  *plan = (trn_quadtree_plan){0};
  refinement work = {tree, plan, .least_error = INFINITY};
  work.last = &work.first;
  trn_status status = refine(context, &work, tiles, count);
  tree->slack = status == TRN_OK ? SLACK * work.least_error : 0;
  /* A refinement that fails leaves squares of the one before. */
  tree->patches = work.patches + (status == TRN_OK ? 0 : tree->patches);
  return status;
}

/* ---- Drawing ---- */

/* A square is drawn until all its children can be. */
static bool gives_way(const node *own) {
  if (!own->children) return false;
  for (size_t i = 0; own->patch.heights && i < own->child_count; i++)
    if (!own->children[i].patch.heights && !own->children[i].is_late) return false;
  return true;
}

static void cover(node *own, trn_edge edge, double gap) {
  own->skirts[edge] = trn_greater(trn_patch_skirt(gap, own->cell), own->skirts[edge]);
}

/* Deepens the skirts on both sides of an edge, where the neighbour is as large or larger. */
static void close_gap(node *own, trn_edge edge, node *other) {
  double *gaps = own->patch.gaps[edge];
  if (own->patch.neighbors[edge] != other->patch.id) {
    trn_axis along = edge <= TRN_SOUTH ? TRN_X : TRN_Z;
    double share = 1 / trn_squares_across(own->square.level - other->square.level);
    trn_patch_gaps(&own->patch, edge, &other->patch,
                   own->square.index[along] * share - other->square.index[along], share, gaps);
    own->patch.neighbors[edge] = other->patch.id;
  }
  cover(own, edge, gaps[0]);
  cover(other, edge ^ 1, gaps[1]);
}

/* `around` has, by trn_edge, the square beyond each edge: that of the same size, or the larger one that is
 * drawn in its place, or NULL. Returns how many squares it has listed. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each level. */
static size_t list_drawn(node *own, node *const around[4], node **drawn) {
  bool is_split[4];
  for (trn_edge edge = TRN_NORTH; edge <= TRN_EAST; edge++)
    is_split[edge] = around[edge] && gives_way(around[edge]);
  if (!gives_way(own)) {
    if (!trn_patch_has_ground(&own->patch)) return 0;
    for (trn_edge edge = TRN_NORTH; edge <= TRN_EAST; edge++) {
      if (around[edge] && !is_split[edge] && trn_patch_has_ground(&around[edge]->patch))
        close_gap(own, edge, around[edge]);
    }
    *drawn = own;
    return 1;
  }
  size_t count = 0;
  for (node *child = own->children; child < own->children + own->child_count; child++) {
    node *beside[4];
    for (trn_edge edge = TRN_NORTH; edge <= TRN_EAST; edge++) {
      int32_t axis_bit = edge <= TRN_SOUTH ? 2 : 1, facing = child->quarter ^ axis_bit;
      bool is_sibling = ((child->quarter & axis_bit) != 0) != ((edge & 1) != 0);
      beside[edge] = is_sibling       ? child_at(own, facing)
                     : is_split[edge] ? child_at(around[edge], facing)
                                      : around[edge];
    }
    count += list_drawn(child, beside, drawn + count);
  }
  return count;
}

/* Skirts are worked out afresh, so they bear no trace of earlier neighbours. */
trn_status trn_quadtree_drawn(trn_context *context, trn_quadtree *tree, trn_planned_patch **patches,
                              size_t *count) {
  node **drawn;
  TRN_TRY(trn_scratch(context, tree->patches, sizeof(node *), &drawn));
  TRN_TRY(TRN_SCRATCH(context, *patches, tree->patches));
  *count = list_drawn(&tree->top, (node *[4]){0}, drawn);
  for (size_t i = 0; i < *count; i++) {
    node *own = drawn[i];
    for (trn_edge edge = TRN_NORTH; edge <= TRN_EAST; edge++) {
      if (own->patch.skirts[edge] != own->skirts[edge]) own->patch.revision = ++tree->revision;
      own->patch.skirts[edge] = own->skirts[edge];
      own->skirts[edge] = 0;
    }
    trn_square tile =
        own->patch.zoom == own->tile.level ? own->tile : trn_square_ancestor(own->square, own->patch.zoom);
    (*patches)[i] = (trn_planned_patch){own->square, tile, own->patch.revision};
  }
  return TRN_OK;
}

/* ---- Patches ---- */

/* NULL if the square is not in the tree. */
static node *find(const trn_quadtree *tree, trn_square square) {
  const node *parent = &tree->top;
  node *own = NULL;
  for (int32_t level = 0; parent && level <= square.level; level++, parent = own) {
    trn_square wanted = trn_square_ancestor(square, level);
    own = NULL;
    for (size_t i = 0; i < parent->child_count; i++) {
      const double *index = parent->children[i].square.index;
      if (index[TRN_X] == wanted.index[TRN_X] && index[TRN_Z] == wanted.index[TRN_Z])
        own = &parent->children[i];
    }
  }
  return own;
}

int32_t trn_quadtree_map_detail(const trn_quadtree *tree, trn_square square) {
  const node *own = find(tree, square);
  return own && !own->children ? own->map_detail : -1;
}

trn_status trn_quadtree_due(trn_context *context, trn_quadtree *tree, trn_square square,
                            trn_due_square *due) {
  const node *own = find(tree, square);
  if (!own || !own->usable)
    return TRN_FAIL(context, TRN_INVALID_ARGUMENT, "The square is not due in the latest plan.");
  *due =
      (trn_due_square){trn_square_ancestor(square, own->zoom), own->usable, &own->patch, own->is_repainted};
  return TRN_OK;
}

bool trn_quadtree_put(trn_context *context, trn_quadtree *tree, trn_square square, trn_patch patch,
                      bool is_same) {
  node *own = find(tree, square);
  bool shows = !own->patch.heights || patch.quarters != own->patch.quarters || !(is_same || gives_way(own));
  patch.id = is_same ? own->patch.id : ++tree->revision;
  patch.revision = is_same ? own->patch.revision : patch.id;
  if (is_same) memcpy(patch.skirts, own->patch.skirts, sizeof patch.skirts);
  if (tree->is_plane && own->children && patch.quarters != own->patch.quarters) {
    regroup(context, tree, own, patch.quarters);
    if (own->child_count == 0) merge(context, own);
  }
  trn_release(context, own->patch.heights);
  own->patch = patch;
  if (own->is_touched) own->children_bytes = 0;
  own->is_touched = own->is_repainted = false;
  return shows;
}

trn_status trn_quadtree_sample(trn_context *context, trn_quadtree *tree, trn_square square,
                               const trn_map_block *block) {
  trn_due_square due;
  TRN_TRY(trn_quadtree_due(context, tree, square, &due));
  trn_map_block usable = {0};
  for (int32_t i = 0; i < 9; i++) usable.tiles[i] = due.usable >> i & 1 ? block->tiles[i] : NULL;
  trn_patch patch;
  TRN_TRY(trn_patch_create(context, &usable, due.tile.level, square, tree->settings.rect, &patch));
  trn_quadtree_put(context, tree, square, patch, false);
  return TRN_OK;
}

trn_status trn_quadtree_window(trn_context *context, trn_quadtree *tree, trn_square square,
                               trn_tile_window *window, trn_field *field) {
  const node *own = find(tree, square);
  if (!own || !trn_patch_has_ground(&own->patch))
    return TRN_FAIL(context, TRN_INVALID_ARGUMENT, "The square is not drawn in the latest plan.");
  TRN_TRY(trn_patch_window(context, &own->patch, own->size, window));
  if (!field) return TRN_OK;
  TRN_TRY(trn_patch_field(context, &own->patch, own->size, field));
  field->place = (trn_place){.has_origin = true, .origin = {own->corner[TRN_X], own->corner[TRN_Z]}};
  return TRN_OK;
}

void trn_quadtree_range(const trn_quadtree *tree, trn_square square, double range[2]) {
  const node *own = find(tree, square);
  range[0] = own ? own->patch.low : INFINITY;
  range[1] = own ? own->patch.high : -INFINITY;
}

void trn_quadtree_fail(trn_context *context, trn_quadtree *tree, trn_square square) {
  node *own = find(tree, square);
  if (!own) return;
  trn_release(context, own->patch.heights);
  own->patch = (trn_patch){0};
  own->has_failed = true;
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each level. */
static void forget_failures(node *own) {
  own->has_failed = false;
  for (size_t i = 0; i < own->child_count; i++) forget_failures(&own->children[i]);
}

void trn_quadtree_retry(trn_quadtree *tree) {
  forget_failures(&tree->top);
}
