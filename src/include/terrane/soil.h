/* Ground that can be dug: a grid of columns, each a stack of strata, which slumps, floods and is tunnelled.
 *
 * SI units, and degrees; Y is up. Column (i, j) stands at origin + (i, j) * cell, for cell² of ground. Soils
 * are named by their index. A function that fails, for want of memory too, leaves the terrain as it was.
 *
 * An edit costs what it touches. Edits that take a `trn_earthwork` relax the ground before they return; after
 * the others it waits for `trn_soil_slump`. */
#ifndef TERRANE_SOIL_H
#define TERRANE_SOIL_H

#include "terrane/field.h"
#include "terrane/lists.h"

#define TRN_GRAVITY 9.81

enum {
  TRN_MAX_SOIL_COLUMNS = 1 << 24,
  TRN_MAX_SOILS = 256,
  TRN_MAX_REACH = 64,
  /* Past this many in a column, the thinnest stratum joins the nearest of the same soil and state. */
  TRN_MAX_STRATA = 32,
  TRN_SLUMP_PASSES = 512,
};

/* ---- Soils ---- */

typedef struct trn_soil {
  double density;  /* kg/m³, dry and in place */
  double friction; /* degrees: the angle of repose */
  double cohesion; /* Pa */
  double hardness; /* J to dig a cubic metre */
  double bulking;  /* volume as heap, over volume in place */
  double bearing;  /* Pa carried without sinking */
  /* Beyond the bearing, pressure is stiffness * sinkage ^ exponent. A stiffness of 0 stands for rigid ground.
   */
  double stiffness, exponent;
  double damping; /* Pa s/m */
  double wet_cohesion, wet_density;
} trn_soil;

trn_status trn_soil_check(trn_context *context, const trn_soil *soil);
/* For a checked soil, and a moisture from 0 to 1. */
double trn_soil_cohesion(const trn_soil *soil, double moisture);
double trn_soil_density(const trn_soil *soil, double moisture);
/* The height to which a face at this angle stands. Infinite up to the friction angle. */
double trn_culmann_height(const trn_soil *soil, double degrees, double moisture);
double trn_sinkage_depth(const trn_soil *soil, double pressure);

/* ---- The terrain ---- */

typedef struct trn_soil_terrain trn_soil_terrain;

typedef struct trn_soil_grid {
  int32_t columns[2];
  int32_t tile;  /* cells along a tile's side */
  int32_t reach; /* columns within which the foot of a face is looked for */
  double cell, origin[2], base;
} trn_soil_grid;

typedef struct trn_layer_of_soil {
  double thickness;
  uint32_t soil;
  bool loose;
} trn_layer_of_soil;

/* Strata, from the bottom up. */
typedef struct trn_profile {
  const trn_layer_of_soil *layers;
  size_t count;
} trn_profile;

typedef struct trn_soil_setup {
  trn_soil_grid grid;
  const trn_soil *soils;
  size_t soil_count;
  trn_profile profile; /* of every column */
} trn_soil_setup;

trn_status trn_soil_create(trn_context *context, const trn_soil_setup *setup, trn_soil_terrain **terrain);
void trn_soil_destroy(trn_context *context, trn_soil_terrain *land);
const trn_soil_grid *trn_soil_grid_of(const trn_soil_terrain *land);

/* Replaces a soil or, at the first free index, adds one. */
trn_status trn_soil_define(trn_context *context, trn_soil_terrain *land, size_t index, const trn_soil *soil);
const trn_soil *trn_soil_definition(const trn_soil_terrain *land, size_t index);

/* The height of the water table; -INFINITY where there is none. NaN fails the call that asked. It may use the
 * context, and of this terrain may read only heights. */
typedef double trn_water_table(void *user, double x, double z);
/* Without a function, the table is flat at `level`. */
void trn_soil_set_table(trn_context *context, trn_soil_terrain *land, double level, trn_water_table *function,
                        void *user);
/* Whether the table is one level everywhere. */
bool trn_soil_table_is_flat(const trn_soil_terrain *land);
double trn_soil_table_at(const trn_soil_terrain *land, double x, double z);

/* ---- Other terrains as soil, and back ----
 *
 * The two importers take the grid's `tile` and `reach` from `setup`, and work out the rest. The profile's
 * first layer is the bedrock, whose thickness is ignored: it reaches to `depth` below the lowest point. */

/* A `cell` of 0 in the setup asks for the field's finer step. Notes: grid_resampled, holes_filled. */
trn_status trn_soil_from_field(trn_context *context, const trn_soil_setup *setup, const trn_field *field,
                               double depth, trn_soil_terrain **terrain);

/* In centimetres, with Z up. */
typedef struct trn_landscape {
  int32_t samples[2];
  double origin[2], step;
  trn_array heights;     /* F64 */
  trn_array layer_at;    /* F64, optional: each sample's layer, or -1 to keep the profile's top soil */
  trn_array layer_soils; /* U8: each layer's soil */
} trn_landscape;

trn_status trn_soil_from_landscape(trn_context *context, const trn_soil_setup *setup,
                                   const trn_landscape *landscape, double depth, trn_soil_terrain **terrain);

/* The surface as a new field. With a NaN `base` it takes the terrain's; with a NaN `height`, enough to leave
 * a fifth of the range free above the highest column. */
trn_status trn_soil_to_field(trn_context *context, const trn_soil_terrain *land, double base, double height,
                             trn_field *field);
/* Writes a rect of the surface into a field that has a sample for each column. */
trn_status trn_soil_update_field(trn_context *context, const trn_soil_terrain *land, const trn_field *field,
                                 trn_rect rect);
/* The other way: stretches the bottom stratum of each column whose sample differs, so that the strata above
 * it ride up or down. It disturbs none, and passes over holes. TRN_OUT_OF_RANGE if one would have less than
 * nothing. */
trn_status trn_soil_follow_field(trn_context *context, trn_soil_terrain *land, const trn_field *field);

/* All of the state, as docs/reference/format.md defines it. `names` has one for each soil. */
trn_status trn_soil_save(trn_context *context, trn_soil_terrain *land, const trn_text *names,
                         trn_array *bytes);
/* The names are working memory. */
trn_status trn_soil_load(trn_context *context, trn_array bytes, trn_soil_terrain **terrain, trn_text **names,
                         size_t *soil_count);

/* ---- Reading ---- */

/* NaN off the grid. */
double trn_soil_height(const trn_soil_terrain *land, int32_t i, int32_t j);
/* Bilinear, and held level beyond the edge. */
double trn_soil_height_at(const trn_soil_terrain *land, double x, double z);
/* Whether a point is below the surface and outside every bore. */
bool trn_soil_is_solid(const trn_soil_terrain *land, const double point[3]);
/* The layers are working memory. */
trn_status trn_soil_layers(trn_context *context, trn_soil_terrain *land, int32_t i, int32_t j,
                           trn_profile *profile);
/* A column that was dug down to the base keeps the soil that it had last. */
trn_status trn_soil_top(trn_context *context, trn_soil_terrain *land, int32_t i, int32_t j, uint32_t *soil);
trn_status trn_soil_moisture(trn_context *context, trn_soil_terrain *land, int32_t i, int32_t j,
                             double *moisture);

/* One value for each column of a rect: F64, U8, U8 and F32. */
typedef struct trn_soil_surface {
  trn_array heights, soils, loose, moisture;
} trn_soil_surface;

trn_status trn_soil_surface_of(trn_context *context, trn_soil_terrain *land, trn_rect rect,
                               trn_soil_surface *surface);

typedef struct trn_soil_volumes {
  double total, heap;
  double bank; /* with heap at its size in place */
} trn_soil_volumes;

/* Of one soil, which reads every column; or with -1 of all, which reads the rows that have changed. */
trn_soil_volumes trn_soil_measure(trn_soil_terrain *land, int32_t soil);

/* A tile's columns, of which the last along each axis are also the first of the next tile. */
trn_status trn_soil_tile_rect(trn_context *context, const trn_soil_terrain *land, int32_t ti, int32_t tj,
                              trn_rect *rect);
/* Takes one of the tiles that have a changed column. False when none is left. */
bool trn_soil_take_tile(trn_soil_terrain *land, int32_t tile[2]);

/* Indices are U32. Positions are F32 world coordinates, less the x, y and z of `anchor`. Where `anchor` is
 * NULL they are world coordinates, and F64 if F32 cannot hold them to a hundredth of a cell. */
typedef struct trn_soil_mesh {
  trn_array positions, indices;
} trn_soil_mesh;

trn_status trn_soil_tile_mesh(trn_context *context, const trn_soil_terrain *land, int32_t ti, int32_t tj,
                              const double *anchor, trn_soil_mesh *mesh);

/* ---- Editing ---- */

/* The columns within a box (x0, z0, x1, z1) or a disc (x, z, radius), the boundary included. */
typedef struct trn_footprint {
  bool is_disc;
  double values[4];
} trn_footprint;

trn_status trn_footprint_check(trn_context *context, const trn_footprint *footprint);
bool trn_footprint_holds(const trn_footprint *footprint, double x, double z);

typedef struct trn_slump {
  double moved;    /* m³: the net loss of the columns that lost soil */
  double at[2];    /* the centre of what moved */
  int32_t passes;  /* that moved or broke soil */
  int32_t columns; /* whose height changed */
  bool converged;
} trn_slump;

/* m³ of one soil, at its size in place and as heap. */
typedef struct trn_spoil {
  double in_place, loose;
} trn_spoil;

/* What an edit did. Volumes are m³, and whatever does not apply to it is 0. */
typedef struct trn_earthwork {
  double removed, added;
  double energy, flooded; /* of a dig */
  bool blocked;
  double thrown, fallback; /* of a crater */
  trn_slump slump;
  trn_spoil spoil[TRN_MAX_SOILS];
} trn_earthwork;

typedef struct trn_dig {
  trn_footprint footprint;
  double depth;
  double power, seconds; /* the energy that there is to spend */
  double hardest;        /* J/m³: the tool stops at anything harder */
} trn_dig;

/* Short of energy, it takes the same lesser depth off every column. */
trn_status trn_soil_dig(trn_context *context, trn_soil_terrain *land, const trn_dig *dig,
                        trn_earthwork *done);

typedef struct trn_load {
  uint32_t soil;
  double volume; /* as heap */
} trn_load;

/* Pours each load in turn on the column nearest to a point. */
trn_status trn_soil_dump(trn_context *context, trn_soil_terrain *land, const double at[2],
                         const trn_load *loads, size_t count, trn_earthwork *done);

typedef struct trn_grading {
  trn_footprint footprint;
  double height;
  int32_t soil; /* to fill with; -1 for each column's top soil */
  bool loose;
  bool cuts; /* whether what stands above the height is removed */
} trn_grading;

trn_status trn_soil_grade(trn_context *context, trn_soil_terrain *land, const trn_grading *grading,
                          trn_earthwork *done);

typedef struct trn_crater {
  double centre[2], radius, depth;
  double thrown; /* the share of the heap that lands outside */
  double outer;  /* in radii: where the ejecta end */
} trn_crater;

trn_status trn_soil_excavate(trn_context *context, trn_soil_terrain *land, const trn_crater *crater,
                             trn_earthwork *done);

/* Replaces a column's strata, or with `on_top` adds to them. */
trn_status trn_soil_set_column(trn_context *context, trn_soil_terrain *land, int32_t i, int32_t j,
                               trn_profile profile, bool on_top);
trn_status trn_soil_compact(trn_context *context, trn_soil_terrain *land, const trn_footprint *footprint,
                            double *vanished);
trn_status trn_soil_wet(trn_context *context, trn_soil_terrain *land, const trn_footprint *footprint,
                        double moisture);

/* Relaxes the columns that have changed and what they disturb. Its work is bounded, in proportion to
 * `passes` and to the columns that set it off, and not by the terrain's size. If it runs out of that or of
 * passes, the next call carries on. An edit's own slump does the work of 32 passes. */
trn_status trn_soil_slump(trn_context *context, trn_soil_terrain *land, int32_t passes, trn_slump *slump);
bool trn_soil_is_settled(const trn_soil_terrain *land);

/* ---- Tunnels ---- */

/* A cylinder with flat ends. */
typedef struct trn_bore {
  double ends[2][3], radius;
  uint32_t id;
  bool lined;
} trn_bore;

typedef struct trn_boring {
  uint32_t id;
  bool stable;
  double stability, roof; /* Broms and Bennermark's number where it is greatest, and the cover there */
  /* After a cave-in: the m³ by which the surface sank, and what was bored out, in all and by soil. */
  double subsided, bank_lost;
  trn_spoil spoil[TRN_MAX_SOILS];
} trn_boring;

/* A bore that stands is kept under a new id, and changes no column. One that does not caves in. */
trn_status trn_soil_tunnel(trn_context *context, trn_soil_terrain *land, const trn_bore *bore, double limit,
                           trn_boring *done);
const trn_bore *trn_soil_bores(const trn_soil_terrain *land, size_t *count);
/* An open tube whose triangles face inwards, with a line of vertices along its floor. `cell` is its
 * terrain's. */
trn_status trn_bore_mesh(trn_context *context, const trn_bore *bore, int32_t sides, double step, double cell,
                         const double *anchor, trn_soil_mesh *mesh);

/* ---- Bodies ---- */

typedef struct trn_soil_body {
  double centre[3], bottom; /* `bottom` is the y of its lowest point */
  double velocity[3];
  double acceleration[3]; /* from everything but the ground */
  double mass, area;
  double carried; /* its mass with whatever lies on it */
  bool was_held;  /* by the ground, in the last step */
} trn_soil_body;

/* Where something else holds the bodies. */
#define TRN_SOIL_MESH_MODES(X)                                                                               \
  X(TRN_MESHES_NOWHERE, "none")                                                                              \
  X(TRN_MESHES_IN_BORES, "tunnels")                                                                          \
  X(TRN_MESHES_EVERYWHERE, "all")
typedef enum trn_soil_meshes { TRN_SOIL_MESH_MODES(TRN_ENUMERATOR) } trn_soil_meshes;

/* The force, in N, with which the ground holds a body over the next `seconds`. It is solved for the end of
 * the step, so it is stable at any stiffness. In a bore the floor holds the body. Where a mesh does, the
 * force is 0; but a body that has been buried under the surface's mesh is lifted back to it. */
trn_status trn_soil_support(trn_context *context, trn_soil_terrain *land, const trn_soil_body *body,
                            double seconds, trn_soil_meshes meshes, double force[3]);

#endif
