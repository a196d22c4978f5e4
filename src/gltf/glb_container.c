/* The GLB container: a header, a chunk of JSON and, unless it would be empty, a chunk of binary data. */
#include "gltf/glb_document.h"

enum { MAGIC = 0x46546c67, VERSION = 2, JSON_CHUNK = 0x4e4f534a, BINARY_CHUNK = 0x004e4942 };
enum { HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

static void dim(float *colors, size_t count, float scale) {
  for (size_t i = 0; i < count; i++) colors[i] = (float)trn_lesser(trn_greater(colors[i] / scale, 0), 1);
}

/* Returns where the next piece of data starts. The padding is the zeros that the file began as. */
static size_t put_data(trn_context *context, trn_gltf_data data, void *piece, trn_array file, size_t at) {
  size_t size = trn_type_size(data.array.type);
  for (size_t done = 0; done < data.array.length; done += TRN_PIECE) {
    size_t now = trn_min_size(data.array.length - done, TRN_PIECE);
    trn_array_read(context, data.array, done, now, piece);
    if (data.color_scale > 0) dim(piece, now, data.color_scale);
    trn_array_write(context, file, at + done * size, now * size, piece);
  }
  return at + trn_round_up(data.array.length * size, 4);
}

trn_status trn_glb_assemble(const trn_gltf *gltf, trn_array json, trn_array *file) {
  trn_context *context = gltf->context;
  size_t at = HEADER_BYTES + CHUNK_HEADER_BYTES;
  size_t before_data = at + json.length + (gltf->counts[TRN_VIEWS] > 0 ? CHUNK_HEADER_BYTES : 0);
  TRN_TRY(trn_gltf_check_room(gltf, (double)before_data));
  uint32_t binary = (uint32_t)gltf->bytes, length = (uint32_t)before_data + binary;
  float *piece;
  TRN_TRY(TRN_SCRATCH(context, piece, TRN_PIECE));
  *file = (trn_array){0};
  TRN_TRY(trn_array_create(context, TRN_U8, length, file));

  trn_array_write(context, *file, 0, at,
                  (uint32_t[]){MAGIC, VERSION, length, (uint32_t)json.length, JSON_CHUNK});
  at = put_data(context, (trn_gltf_data){json}, piece, *file, at);
  trn_array_write(context, *file, at, before_data - at, (uint32_t[]){binary, BINARY_CHUNK});
  at = before_data;
  for (size_t i = 0; i < gltf->counts[TRN_VIEWS]; i++)
    at = put_data(context, gltf->data[i], piece, *file, at);
  return TRN_OK;
}
