/* The validator's rules. docs/guides/validate.md gives their thresholds.
 *
 * A rule reports what it finds as a code with numbers for evidence, and the caller words it. So bad input is
 * a finding, and a function fails only for a bad argument or for want of memory. None keeps any state. */
#ifndef TERRANE_CHECK_H
#define TERRANE_CHECK_H

#include "terrane/asset.h"
#include "terrane/descriptor.h"

/* Every finding. The JavaScript codes and the table in docs/guides/validate.md come from this one list. */
// clang-format off
#define TRN_CHECKS(X) \
  X(JSON_SYNTAX, error, "A descriptor is not JSON.") \
  X(WRONG_FORMAT, error, "A descriptor's `format` is another string.") \
  X(MISSING_KEY, error, "A descriptor lacks a required key.") \
  X(UNKNOWN_KEY, error, "A descriptor has a key that the format does not.") \
  X(WRONG_TYPE, error, "A value in a descriptor has the wrong type.") \
  X(NUMBER_RANGE, error, "A number in a descriptor is outside its range.") \
  X(ARRAY_LENGTH, error, "A pair in a descriptor does not have two items.") \
  X(EMPTY_TEXT, error, "A string in a descriptor is empty.") \
  X(COLOR_FORMAT, error, "A layer's colour is not `#` and six hex digits.") \
  X(HEIGHT_RANGE, error, "`height.min` is not below `height.max`.") \
  X(STREAMING_RADIUS_ORDER, error, "`unloadRadius` is below `loadRadius`.") \
  X(LOD_BAND_ORDER, error, "A distance band is not above the one before it.") \
  X(LOD_RESOLUTION, error, "The tiles have too few samples for `lod.levels`.") \
  X(HEIGHT_BAND_ORDER, error, "A layer's `heightMin` is above its `heightMax`.") \
  X(SLOPE_RANGE, error, "A layer's slope is outside 0 to 1.") \
  X(SLOPE_BAND_ORDER, error, "A layer's `slopeMin` is above its `slopeMax`.") \
  X(NOTHING_FOUND, error, "A folder holds nothing to check.") \
  X(FILE_UNREADABLE, error, "A file or a folder could not be read or fetched.") \
  X(UNKNOWN_FORMAT, error, "A file is not a descriptor, an asset, a heightmap, a pyramid or a world.") \
  X(LIMIT_EXCEEDED, error, "A size is past one of Terrane's limits.") \
  X(LFS_POINTER, error, "A Git LFS pointer stands in place of a file.") \
  X(NAME_CASE, error, "A tile's name matches only in another letter case.") \
  X(TILE_URL, error, "A tile template makes no usable URL.") \
  X(OUTSIDE_FOLDER, error, "A descriptor or TileJSON leads to files outside its own folder, which were not read.") \
  X(NETWORK_FORBIDDEN, error, "A local descriptor or TileJSON names tiles on the network, which were not fetched.") \
  X(TILE_MISSING, error, "A tile of heights, or of a world, is not there.") \
  X(TILE_CORRUPT, error, "A tile of heights, or of a world, is damaged or in another format.") \
  X(TILE_SIZE, error, "A height tile does not have `tileResolution` samples a side.") \
  X(TILE_TYPE, error, "A height tile is not 16-bit grey, or is interlaced.") \
  X(SPLAT_MISSING, error, "A splat tile is not there.") \
  X(SPLAT_CORRUPT, error, "A splat tile is damaged, or is not a PNG.") \
  X(SPLAT_TYPE, error, "A splat tile is not 8-bit RGBA.") \
  X(BORDER_MISMATCH, error, "Two tiles differ on their shared border.") \
  X(ASSET_DAMAGED, error, "An asset ends early, or fails a checksum.") \
  X(ASSET_INVALID, error, "An asset contradicts itself or its format, or needs a later release.") \
  X(HEIGHTMAP_INVALID, error, "A heightmap is damaged, or cannot be read without an option.") \
  X(PYRAMID_INVALID, error, "TileJSON, or a PMTiles or MBTiles archive, is broken.") \
  X(WORLD_INVALID, error, "A world's manifest, shared file or archive is damaged, or the world contradicts its format.") \
  X(LEVEL_MISMATCH, error, "A world's tile does not hold what its children do.") \
  X(SUMMARY_MISMATCH, error, "A world misstates a tile's extent, height bounds, error or count of instances.") \
  X(SOIL_INVALID, error, "An asset's soil section cannot be loaded.") \
  X(TEXTURE_UNREADABLE, error, "A texture of an asset or a world cannot be decoded.") \
  X(ZOOM_MISSING, error, "A pyramid has no tile at the deepest zoom that it states.") \
  X(WRONG_SCHEME, error, "A pyramid's rows are counted from the other pole than is stated.") \
  X(WRONG_ENCODING, error, "Map tiles are in another encoding than is stated, or than the rest.") \
  X(MIXED_TILE_SIZES, error, "A pyramid's tiles are not all of one size.") \
  X(TILE_NOT_SQUARE, error, "A map tile is not a square of at least 2 pixels a side.") \
  X(NOT_HEIGHTS, error, "A map tile's colours are a picture, and no encoding of heights.") \
  X(UNEXPECTED_HEIGHTS, error, "Heights are outside the range that was expected.") \
  X(COVERAGE_GAP, error, "Full coverage was demanded, but a tile or a sample within the bounds is missing.") \
  X(SOURCE_MISMATCH, error, "Heights differ from those of the source that they were compared with.") \
  X(EIGHT_BIT_DATA, warning, "A 16-bit file holds 8-bit data.") \
  X(CLIPPING, warning, "Slopes are cut off flat at the top of the range, or at both ends.") \
  X(RANGE_WASTED, warning, "The heights use so little of the range that precision is lost.") \
  X(SPIKE, warning, "One sample, or a few, stand far above or below all the ground round them.") \
  X(WRAPPED_HEIGHTS, warning, "Slopes run out of one end of the range, and go on from the other.") \
  X(IMPLAUSIBLE_HEIGHTS, warning, "A terrain on Earth has heights that the Earth does not.") \
  X(UNDECLARED_VOIDS, warning, "Samples hold a mark for no data as if it were a height.") \
  X(SWAPPED_BYTES, warning, "The samples are noise, but terrain with their two bytes swapped.") \
  X(TILES_FLIPPED, warning, "Tiles would join if they were flipped.") \
  X(TILES_TRANSPOSED, warning, "Tiles would join if they were transposed or turned.") \
  X(TILES_RENAMED, warning, "Tiles would join, or fill the grid, under other names.") \
  X(TILES_NORMALIZED, warning, "Tiles were each stretched over the whole range alone.") \
  X(COLOR_CHUNK, warning, "A PNG has a gamma or a colour profile that a browser would apply.") \
  X(LAYER_NEVER_PAINTS, warning, "A surface layer cannot show, whatever the heights are.") \
  X(RESIDENT_CAP, warning, "`maxResidentTiles` is fewer than the tiles within `loadRadius`.") \
  X(STRAY_TILE, warning, "A file is named like a tile, but nothing would ask for it.") \
  X(INSTANCES_OFF_GROUND, warning, "Scattered instances are far above or below the ground.") \
  X(COVER_RULE_UNMATCHED, warning, "Ground cover's rules name a surface layer or a biome that the terrain lacks.") \
  X(INSTANCES_OVER_HOLE, warning, "Scattered instances stand where the ground has a hole.") \
  X(WATER_IN_AIR, warning, "Water ends above dry ground, with no bank to hold it.") \
  X(SOIL_MISMATCH, warning, "An asset's soil does not lie on its ground.") \
  X(DUPLICATE_KEY, warning, "A key stands twice in one object of a descriptor.") \
  X(TILES_UNCHECKED, warning, "Some tiles were not read: there are too many, or a server gave nothing usable.") \
  X(LOSSY_TILE, warning, "A map tile is lossy WebP, which turns its heights into noise.") \
  X(CHANNEL_SPIKES, warning, "A map tile has the spikes that resampling its colour channels leaves.") \
  X(VOID_PIXELS, warning, "A map tile has black pixels for no data, which a map draws as a pit.") \
  X(TILE_STEP, warning, "The ground steps along the border between two tiles that share no samples.") \
  X(PARENT_MISMATCH, warning, "A map tile disagrees with its parent.") \
  X(PARENT_MISSING, warning, "A map tile has no parent, so its ground vanishes as the map zooms out.") \
  X(TILE_SIZE_MISSTATED, warning, "A pyramid's `tileSize` is not that of its tiles.") \
  X(ALL_FLAT, warning, "Every tile of a pyramid is flat.") \
  X(LOD_UNREACHED, info, "A level of detail begins beyond the load radius, or has no distance band.") \
  X(TILES_ABSENT, info, "Tiles are missing where that is allowed.") \
  X(FLAT_FLOOR, info, "Slopes end flat at the bottom of the range, which is not 0 m: water, or clipping.") \
  X(LOW_PRECISION, info, "A heightmap has fewer than 16 bits a sample, or lossy compression.") \
  X(READ_AS_GREY, info, "A heightmap is stored in colour, but its pixels are grey.") \
  X(IMPORT_GUESS, info, "A file's layout, byte order, encoding or unit was guessed.") \
  X(DEPRECATED_FORMAT, info, "A descriptor is molen/terrain@1.") \
  X(DESCRIPTOR_ONLY, info, "A descriptor or TileJSON came as bytes, so its tiles could not be found.")
// clang-format on

#define TRN_CHECK_ENUMERATOR(name, severity, meaning) TRN_CHECK_##name,
typedef enum trn_check { TRN_CHECKS(TRN_CHECK_ENUMERATOR) } trn_check;
#undef TRN_CHECK_ENUMERATOR

enum { TRN_EVIDENCE = 6 };

/* Each function below lists the evidence of its findings. Heights there are in the gauge's unit. */
typedef struct trn_finding {
  trn_check code;
  int32_t sample[2]; /* -1 if it has no one place */
  double evidence[TRN_EVIDENCE];
  const char *detail; /* what a reader said; or NULL */
} trn_finding;

typedef struct trn_checker {
  trn_context *context;
  /* The finding lasts only for the call. */
  void (*report)(const struct trn_checker *checker, const trn_finding *finding);
  void *user;
} trn_checker;

/* What a terrain's codes stand for, and the heights that it may have. */
typedef struct trn_gauge {
  double base, height; /* metres; 0 and 65535 if the range is not known */
  double step;         /* metres between samples; 0 if that is not known */
  bool in_metres;
  bool is_coded; /* the file stores 16-bit codes, not lengths or fewer bits */
  /* The limits below are the user's, and hold for every sample. Otherwise they are the planet's, and hold for
   * those that are no spike or void. */
  bool is_expected;
  double limits[2]; /* the lowest and the highest metres; any will do unless the second is the greater */
} trn_gauge;

/* Of the codes seen so far; for splat tiles, `low` is 0 once all of a pixel's weights are. Start one as
 * {65535, 0, true}. */
typedef struct trn_spread {
  int32_t low, high;
  bool all_planes;
} trn_spread;

/* Checks a field's heights, and adds them to `spread`.
 *   SWAPPED_BYTES     mean step between neighbours in codes, the same when swapped
 *   EIGHT_BIT_DATA    codes between levels, levels in use, height between levels
 *   WRAPPED_HEIGHTS   pairs of neighbours, the heights of the first pair
 *   UNDECLARED_VOIDS  samples, patches, their code, their height, the least drop round them
 *   SPIKE             spikes, the worst one's height, how far it is above its neighbours (or below 0), its
 * samples UNEXPECTED_HEIGHTS, IMPLAUSIBLE_HEIGHTS  samples, the worst one's height CLIPPING          samples
 * at the top, its height, samples cut off at the bottom FLAT_FLOOR        samples, their height */
trn_status trn_check_field(const trn_checker *checker, const trn_field *field, const trn_gauge *gauge,
                           trn_spread *spread);

/* Of a whole terrain.
 *   RANGE_WASTED    lowest and highest height, codes in use, height of one code
 *   EIGHT_BIT_DATA  as above */
void trn_check_spread(const trn_checker *checker, const trn_gauge *gauge, const trn_spread *spread);

/* Whether no further heights could give `trn_check_spread` anything to report. */
bool trn_spread_is_settled(const trn_gauge *gauge, const trn_spread *spread);

/* INSTANCES_OFF_GROUND  the layer, how many are above, how many below, the worst one, its metres above
 * INSTANCES_OVER_HOLE   the layer, how many, the first one */
trn_status trn_check_instances(const trn_checker *checker, const trn_asset *asset);

/* WATER_IN_AIR: samples at such an edge, the worst one's level, its metres above the ground beside it. */
trn_status trn_check_water(const trn_checker *checker, const trn_asset *asset);

/* SOIL_INVALID   the detail
 * SOIL_MISMATCH  columns, those off the terrain, those at another height, the worst one's metres above the
 * ground */
trn_status trn_check_soil(const trn_checker *checker, const trn_asset *asset);

/* COVERAGE_GAP: holes. */
trn_status trn_check_coverage(const trn_checker *checker, const trn_field *field);

/* Compares a field with the F32 metres that its source has at each sample, which are NaN where it has none.
 * `tolerance` is the metres by which any sample may be off. Beyond that it allows for another way of
 * resampling, as far as the field as a whole shows signs of one. SOURCE_MISMATCH  samples that differ, the
 * worst one's metres, the source's there, a `trn_cause`, and that cause's two numbers */
trn_status trn_check_source(const trn_checker *checker, const trn_field *field, trn_array source,
                            double tolerance);

/* What would explain nearly all of a difference from a source. */
typedef enum trn_cause {
  TRN_NO_CAUSE,
  TRN_RAISED,  /* by so many metres */
  TRN_SCALED,  /* by this factor */
  TRN_SHIFTED, /* by so many samples east, and south */
} trn_cause;

/* LFS_POINTER, and then it returns true. */
bool trn_check_pointer(const trn_checker *checker, trn_array file);

/* COLOR_CHUNK, whose detail is the chunk's type. Anything but a PNG has none. */
void trn_check_color_chunks(const trn_checker *checker, trn_array file);

typedef struct trn_tile_rules {
  bool is_splat;
  int32_t
      resolution; /* 0 for one image over the whole grid; the step of the gauge is then the grid's width */
  trn_gauge gauge;
  int32_t thumbnail; /* samples along a side of the thumbnail: 0 for none, or from 2 */
  bool keeps_heights;
} trn_tile_rules;

/* A tile's rim is U16: its north, south, west and east borders, then its lowest and its highest code. */
static inline size_t trn_rim_length(int32_t resolution) {
  return 4 * (size_t)resolution + 2;
}

/* In working memory. All is zero for a splat tile, and for one whose samples cannot be used. */
typedef struct trn_tile_digest {
  int32_t size[2];
  uint16_t *rim;
  float *thumbnail; /* normalised */
  float *heights;   /* normalised; only with `keeps_heights` */
} trn_tile_digest;

/* `is_last` says, for x and z, whether no tile follows. Besides those of `trn_check_field`:
 *   LFS_POINTER, COLOR_CHUNK
 *   TILE_CORRUPT, SPLAT_CORRUPT  the detail
 *   TILE_SIZE                    width, height
 *   TILE_TYPE, SPLAT_TYPE        bit depth, PNG colour type, whether it is interlaced */
trn_status trn_check_tile(const trn_checker *checker, const trn_tile_rules *rules, trn_array file,
                          const bool is_last[2], trn_spread *spread, trn_tile_digest *digest);

/* Compares a tile's rim with that of the tile before it along `axis`. The sample is the later tile's.
 *   BORDER_MISMATCH  the axis, samples that differ, the greatest difference, the two tiles' heights there */
trn_status trn_check_seam(const trn_checker *checker, const trn_tile_rules *rules, trn_array before,
                          trn_array after, trn_axis axis);

/* A tile with a border that differs. */
typedef struct trn_suspect {
  double index[2];
  const uint16_t *rim;
} trn_suspect;

/* How a tile would have to be changed. It is transposed first. */
enum { TRN_FLIP_X = 1, TRN_FLIP_Z = 2, TRN_TRANSPOSE = 4 };

/* Looks for what would make the borders join. The cost is the square of `count`.
 *   TILES_NORMALIZED                 borders that differ, those that differ only in scale
 *   TILES_FLIPPED, TILES_TRANSPOSED  borders that would join, the change, the suspect or -1 for all
 *   TILES_RENAMED                    borders that would join, two suspects that have each other's name */
trn_status trn_check_arrangement(const trn_checker *checker, int32_t resolution, const trn_suspect *suspects,
                                 size_t count);

/* Where a terrain has weights of the first four layers that are not all 0; or that it has them of any. */
typedef enum trn_splats { TRN_NOWHERE, TRN_SOMEWHERE, TRN_EVERYWHERE, TRN_OF_ANY_LAYER } trn_splats;

/* Why a layer never paints. */
typedef enum trn_unpainted { TRN_ABOVE_RANGE, TRN_BELOW_RANGE, TRN_NO_CHANNEL, TRN_COVERED } trn_unpainted;

/* LAYER_NEVER_PAINTS: the layer, the reason, the layer that covers it. The weights are not looked at. Fails
 * as `trn_surface_check` does. */
trn_status trn_check_layers(const trn_checker *checker, const trn_surface *surface, const trn_gauge *gauge,
                            trn_splats splats);

/* Of a valid descriptor.
 *   RESIDENT_CAP   tiles within the radius, whether there are even more
 *   LOD_UNREACHED  the first such level, the radius in metres */
trn_status trn_check_budgets(const trn_checker *checker, const trn_descriptor *descriptor);

/* The line and the column in a valid descriptor's file of the value at `pointer`, whose keys need no escapes;
 * or of the nearest object that is there. */
trn_status trn_descriptor_locate(trn_context *context, trn_array file, trn_text pointer, uint32_t place[2]);

#endif
