#include "world/maps.h"

#include "base/simd.h"

const trn_map_shape TRN_MAP_SHAPES[TRN_TILE_MAPS] = {
    [TRN_TILE_HEIGHTS] = {1, 4, TRN_F32},
    [TRN_TILE_HOLES] = {1, 1, TRN_U8},
    [TRN_TILE_COLORS] = {3, 3, TRN_U8, {128, 128, 128}},
    [TRN_TILE_BIOME] = {1, 1, TRN_U8},
    [TRN_TILE_WATER] = {1, 4, TRN_F32, {0, 0, 0x80, 0xBF}}, /* -1 */
    [TRN_TILE_WEIGHTS] = {4, 4, TRN_U8},
    [TRN_TILE_WEIGHT_LAYERS] = {4, 4, TRN_U8, {0, 1, 2, 3}},
};

trn_status trn_world_lattice_check(trn_context *context, const trn_world_lattice *lattice) {
  int32_t cells = lattice->tile_cells;
  if (cells < TRN_FEWEST_TILE_CELLS || cells > TRN_MOST_TILE_CELLS || (cells & (cells - 1)) != 0) {
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "tileCells",
                      "must be a power of two from %d to %d, but is %d.", TRN_FEWEST_TILE_CELLS,
                      TRN_MOST_TILE_CELLS, cells);
  }
  if (lattice->lowest >= -TRN_WORLD_CODES && lattice->lowest <= 0 && lattice->steps > 0 &&
      lattice->steps <= lattice->highest && lattice->highest < TRN_WORLD_CODES &&
      lattice->bias >= -TRN_WORLD_CODES && lattice->bias <= TRN_WORLD_CODES)
    return TRN_OK;
  return TRN_FAIL(
      context, TRN_INVALID_ARGUMENT,
      "A lattice of heights must hold its range in 24 bits, but has %d steps in the codes %d to %d.",
      lattice->steps, lattice->lowest, lattice->highest);
}

trn_status trn_tile_place_check(trn_context *context, const trn_world_lattice *lattice,
                                const trn_world_tile *tile) {
  TRN_TRY(trn_world_lattice_check(context, lattice));
  int32_t leaves = TRN_WORLD_REACH / lattice->tile_cells;
  int32_t reach = tile->level >= 0 && tile->level < 31 ? leaves >> tile->level : 0;
  if (tile->x < -reach || tile->x >= reach || tile->z < -reach || tile->z >= reach) {
    return TRN_FAIL(
        context, TRN_OUT_OF_RANGE,
        "A world reaches %d samples from its origin, but the tile (%d, %d) of level %d lies beyond.",
        TRN_WORLD_REACH, tile->x, tile->z, tile->level);
  }
  int32_t side = lattice->tile_cells + 1;
  if (trn_rect_is_valid(tile->rect, (int32_t[]){side, side})) return TRN_OK;
  return TRN_FAIL(context, TRN_OUT_OF_RANGE, "A tile's rect must hold some of its samples, and no others.");
}

trn_status trn_world_tile_check(trn_context *context, const trn_world_lattice *lattice,
                                const trn_world_tile *tile) {
#define NAME_OF(value, word) word,
  static const char *const names[] = {TRN_WORLD_MAPS(NAME_OF)};
#undef NAME_OF
  TRN_TRY(trn_tile_place_check(context, lattice, tile));
  for (int map = 0; map < TRN_TILE_MAPS; map++) {
    if (map != TRN_TILE_HEIGHTS && !tile->maps[map].handle) continue;
    if (tile->maps[map].type != TRN_MAP_SHAPES[map].type)
      return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, names[map], "is the wrong kind of array.");
    TRN_TRY(trn_array_expect(context, names[map], tile->maps[map], trn_tile_samples(lattice),
                             TRN_MAP_SHAPES[map].channels, "sample"));
  }
  return tile->level == 0 ? TRN_OK
                          : trn_array_expect(context, "seams", tile->seams, trn_tile_side(lattice), 2, "row");
}

void trn_tile_map_fill_blank(int map, void *samples, size_t count) {
  const trn_map_shape *shape = &TRN_MAP_SHAPES[map];
  if (map != TRN_TILE_WATER && map != TRN_TILE_WEIGHT_LAYERS) {
    memset(samples, shape->blank[0], count * shape->bytes);
    return;
  }
  for (size_t i = 0; i < count; i++) memcpy((uint32_t *)samples + i, shape->blank, sizeof shape->blank);
}

static trn_span span_of(const trn_world_lattice *lattice, int map, trn_rect rect) {
  int32_t side = lattice->tile_cells + 1;
  return trn_rect_span(rect, (int32_t[]){side, side}, TRN_MAP_SHAPES[map].channels);
}

trn_status trn_tile_map_load(trn_context *context, const trn_world_lattice *lattice,
                             const trn_world_tile *tile, int map, trn_rect rect, void *pointer_out) {
  void *samples;
  TRN_TRY(trn_scratch(context, trn_rect_samples(rect), TRN_MAP_SHAPES[map].bytes, &samples));
  if (tile->maps[map].handle) {
    context->host.read(context, tile->maps[map], span_of(lattice, map, rect), samples);
  } else {
    trn_tile_map_fill_blank(map, samples, trn_rect_samples(rect));
  }
  memcpy(pointer_out, (const void *)&samples, sizeof samples);
  return TRN_OK;
}

trn_status trn_tile_map_store(trn_context *context, const trn_world_lattice *lattice, trn_world_tile *tile,
                              int map, trn_rect rect, const void *samples) {
  if (!tile->maps[map].handle) {
    const trn_map_shape *shape = &TRN_MAP_SHAPES[map];
    size_t length = trn_tile_samples(lattice) * shape->channels;
    if (trn_rect_samples(rect) == trn_tile_samples(lattice))
      return trn_array_store(context, shape->type, samples, length, &tile->maps[map]);
    void *blank;
    TRN_TRY(trn_tile_map_load(context, lattice, tile, map, trn_tile_whole(lattice), (void *)&blank));
    TRN_TRY(trn_array_store(context, shape->type, blank, length, &tile->maps[map]));
  }
  context->host.write(context, tile->maps[map], span_of(lattice, map, rect), samples);
  return TRN_OK;
}

/* Adding 1.5 * 2^52 rounds to a whole number, and leaves it in the low bits. */
TRN_INLINE v128 two_codes(const uint8_t *heights, v128 steps, v128 lowest, v128 highest) {
  v128 code = v_mul_f64(v_low_f32_to_f64(v_load64(heights)), steps);
  return v_add_f64(v_min_f64(v_max_f64(lowest, code), highest), v_f64(0x1.8p52));
}

void trn_heights_to_lattice(const trn_world_lattice *lattice, const void *heights, size_t count,
                            void *codes) {
  v128 steps = v_f64(lattice->steps), lowest = v_f64(lattice->lowest), highest = v_f64(lattice->highest),
       bias = v_u32((uint32_t)lattice->bias);
  for (size_t at = 0; at < 4 * count; at += 16) {
    const uint8_t *four = (const uint8_t *)heights + at;
    v128 code =
        v_even32(two_codes(four, steps, lowest, highest), two_codes(four + 8, steps, lowest, highest));
    v_store((uint8_t *)codes + at, v_add32(code, bias));
  }
}
