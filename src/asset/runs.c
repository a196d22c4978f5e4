/* Finding a chunk's instances without reading the rest of the layer.
 *
 * An instance that is moved to outside its new chunk's run leaves the runs one short between them. The run
 * that is short belongs to a chunk that an instance has left, so checking those chunks is enough. */
#include "asset/order.h"

TRN_KERNEL void extend_runs(const trn_chunk_grid *chunks, const uint16_t *pos, uint32_t from, uint32_t to,
                            trn_run *runs) {
  for (uint32_t i = from; i < to; i++, pos += 3) {
    trn_run *own = &runs[trn_chunk_of(chunks, pos)];
    if (own->count++ == 0) own->from = i;
    own->to = i + 1;
  }
}

static trn_status find_runs(trn_context *context, const trn_chunk_grid *chunks, const trn_layer *layer,
                            trn_array runs) {
  trn_mark mark = context->scratch;
  uint16_t pos[3 * TRN_POSITIONS_A_PIECE];
  trn_run *found;
  TRN_TRY(TRN_SCRATCH_ZERO(context, found, trn_chunk_total(chunks)));
  for (size_t done = 0; done < layer->count; done += TRN_POSITIONS_A_PIECE) {
    size_t now = trn_min_size(layer->count - done, TRN_POSITIONS_A_PIECE);
    trn_array_read(context, layer->pos, 3 * done, 3 * now, pos);
    extend_runs(chunks, pos, (uint32_t)done, (uint32_t)(done + now), found);
  }
  trn_array_write(context, runs, 0, runs.length, found);
  trn_scratch_rewind(context, mark);
  return TRN_OK;
}

trn_status trn_layer_runs(trn_context *context, const trn_field *field, const trn_layer *layer,
                          trn_array *runs) {
  trn_chunk_grid chunks;
  TRN_TRY(trn_chunk_grid_of(context, field, layer, &chunks));
  TRN_TRY(trn_array_create(context, TRN_U32, TRN_RUN_WORDS * trn_chunk_total(&chunks), runs));
  return find_runs(context, &chunks, layer, *runs);
}

static trn_run run_of(trn_context *context, trn_array runs, uint32_t chunk) {
  trn_run own;
  trn_array_read(context, runs, (size_t)TRN_RUN_WORDS * chunk, TRN_RUN_WORDS, &own);
  return own;
}

/* Loads the run, and closes the gaps that other chunks' instances leave. */
static trn_status gather(trn_context *context, const trn_chunk_grid *chunks, const trn_layer *layer,
                         uint32_t chunk, trn_run own, trn_instances *instances) {
  size_t to = trn_min_size(own.to, layer->count), kept = 0;
  TRN_TRY(trn_instances_load(context, layer, trn_min_size(own.from, to), to, instances));
  for (size_t i = 0; i < instances->count; i++) {
    if (trn_chunk_of(chunks, instances->pos + 3 * i) != chunk) continue;
    if (kept != i) trn_instance_move(instances, i, instances, kept);
    kept++;
  }
  instances->count = kept;
  return TRN_OK;
}

trn_status trn_layer_select(trn_context *context, const trn_field *field, const trn_layer *layer,
                            trn_array runs, trn_chunk chunk, trn_instances *instances) {
  trn_chunk_grid chunks;
  trn_rect rect;
  TRN_TRY(trn_chunk_grid_of(context, field, layer, &chunks));
  TRN_TRY(trn_chunk_rect(context, field->grid.resolution, chunk, &rect));
  uint32_t wanted = (uint32_t)(chunk.z * chunks.counts[TRN_X] + chunk.x);
  if (!runs.handle) return gather(context, &chunks, layer, wanted, (trn_run){.to = UINT32_MAX}, instances);

  TRN_TRY(trn_array_expect(context, "runs", runs, trn_chunk_total(&chunks), TRN_RUN_WORDS, "chunk"));
  trn_run own = run_of(context, runs, wanted);
  TRN_TRY(gather(context, &chunks, layer, wanted, own, instances));
  if (instances->count == own.count) return TRN_OK;
  TRN_TRY(find_runs(context, &chunks, layer, runs));
  return gather(context, &chunks, layer, wanted, run_of(context, runs, wanted), instances);
}

trn_status trn_layer_runs_mend(trn_context *context, const trn_field *field, const trn_layer *layer,
                               trn_array runs, trn_rect samples) {
  trn_mark mark = context->scratch;
  int32_t chunk_res = trn_field_chunk_res(field);
  trn_rect touched;
  TRN_TRY(trn_chunks_touching(context, field->grid.resolution, chunk_res, samples, &touched));
  for (int32_t z = touched.z0; z <= touched.z1; z++) {
    for (int32_t x = touched.x0; x <= touched.x1; x++) {
      trn_instances unused;
      TRN_TRY(trn_layer_select(context, field, layer, runs, (trn_chunk){x, z, chunk_res}, &unused));
      trn_scratch_rewind(context, mark);
    }
  }
  return TRN_OK;
}
