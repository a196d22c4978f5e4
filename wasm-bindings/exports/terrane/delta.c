#include "terrane/delta.h"

#include "edit_values.h"

static trn_status take_site(trn_context *context, trn_site *site) {
  *site = (trn_site){0};
  TRN_TRY(take_target(context, &site->target));
  site->own = take_rect();
  return TRN_OK;
}

static void give_arrays(const trn_array *arrays, size_t count) {
  give_number((double)count);
  for (size_t i = 0; i < count; i++) give_array(arrays[i]);
}

static trn_status take_delta(trn_context *context, trn_delta *delta) {
  *delta = (trn_delta){{.count = (size_t)take_int()}};
  TRN_TRY(trn_scratch(context, delta->blocks.count, sizeof(trn_array), &delta->blocks.arrays));
  for (size_t i = 0; i < delta->blocks.count; i++) delta->blocks.arrays[i] = take_array();
  delta->items = take_array();
  delta->backward = take_bool();
  delta->guarded = take_bool();
  delta->base = take_number();
  delta->height = take_number();
  return TRN_OK;
}

static void give_delta(const trn_delta *delta) {
  give_arrays(delta->blocks.arrays, delta->blocks.count);
  give_array(delta->items);
}

CALL(blocks_between) {
  trn_array maps[2][TRN_MAPS];
  trn_blocks blocks;
  for (int i = 0; i < 2 * TRN_MAPS; i++) maps[i / TRN_MAPS][i % TRN_MAPS] = take_array();
  trn_rect rect = take_rect();
  TRN_TRY(trn_blocks_between(context, maps[TRN_FROM], maps[TRN_TO], rect, take_bool(), &blocks));
  give_arrays(blocks.arrays, blocks.count);
  return TRN_OK;
}

CALL(record_blocks) {
  trn_asset asset;
  trn_blocks blocks;
  TRN_TRY(take_asset(context, &asset));
  TRN_TRY(trn_record_blocks(context, &asset, take_array(), &blocks));
  give_arrays(blocks.arrays, blocks.count);
  return TRN_OK;
}

CALL(blocks_join) {
  trn_blocks blocks = {0};
  trn_array earlier = take_array();
  TRN_TRY(trn_blocks_join(context, earlier, take_array(), &blocks));
  give_array(blocks.arrays[0]);
  return TRN_OK;
}

CALL(items_rect) {
  trn_frame frame = take_frame();
  give_rect(trn_items_rect(context, &frame, take_array()));
  return TRN_OK;
}

CALL(items_deal) {
  trn_frame frame = take_frame();
  int32_t tile_cells = take_int();
  trn_array *lists;
  size_t count;
  TRN_TRY(trn_items_deal(context, &frame, tile_cells, take_array(), &lists, &count));
  give_arrays(lists, count);
  return TRN_OK;
}

CALL(items_survey) {
  trn_site site;
  trn_array items;
  TRN_TRY(take_site(context, &site));
  TRN_TRY(trn_items_survey(context, &site, take_rect(), &items));
  give_array(items);
  give_number(site.target.next_order);
  return TRN_OK;
}

CALL(items_between) {
  trn_array from = take_array();
  trn_array items;
  TRN_TRY(trn_items_between(context, from, take_array(), &items));
  give_array(items);
  return TRN_OK;
}

CALL(items_join) {
  trn_array items;
  TRN_TRY(trn_items_join(context, take_array(), &items));
  give_array(items);
  return TRN_OK;
}

CALL(items_place) {
  trn_edit_target target;
  TRN_TRY(take_target(context, &target));
  double center[2];
  take_numbers(center, 2);
  uint32_t layer = (uint32_t)take_number();
  trn_array records = take_array();
  trn_array items;
  TRN_TRY(trn_items_place(context, &target, center, layer, records, take_array(), &items));
  give_array(items);
  return TRN_OK;
}

CALL(lattice_round) {
  trn_frame frame = take_frame();
  trn_array levels = take_array();
  trn_lattice_round(context, &frame, levels, take_bool());
  return TRN_OK;
}

CALL(delta_apply) {
  trn_site site;
  trn_delta delta, effect;
  TRN_TRY(take_site(context, &site));
  TRN_TRY(take_delta(context, &delta));
  delta.biomes = take_array();
  TRN_TRY(trn_delta_apply(context, &site, &delta, &effect));
  give_delta(&effect);
  give_number(site.moved);
  give_target(&site.target);
  return TRN_OK;
}

CALL(delta_encode) {
  trn_frame frame = take_frame();
  trn_delta delta;
  trn_array bytes;
  TRN_TRY(take_delta(context, &delta));
  TRN_TRY(trn_delta_encode(context, &frame, &delta, &bytes));
  give_array(bytes);
  return TRN_OK;
}

CALL(delta_decode) {
  trn_frame frame = take_frame();
  trn_delta delta = {.guarded = take_bool()};
  TRN_TRY(trn_delta_decode(context, &frame, take_array(), &delta));
  give_delta(&delta);
  return TRN_OK;
}

CALL(bytes_checksum) {
  trn_array bytes = take_array();
  give_number(trn_bytes_checksum(context, bytes, take_bool()));
  return TRN_OK;
}
