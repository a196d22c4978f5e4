#include "model/document.h"

#include "image/signature.h"

/* Of all that a file's accessors, images and compressed views unpack to. Many may share the same few bytes.
 */
enum { MOST_BYTES = 1 << 29, MOST_ELEMENTS = 1 << 24 };

static void *allocate(void *user, cgltf_size size) {
  trn_document *document = user;
  void *memory;
  if (trn_scratch(document->context, size, 1, &memory) == TRN_OK) return memory;
  document->lacked_memory = true;
  return NULL;
}

static void keep(void *user, void *memory) {
  (void)user;
  (void)memory;
}

static trn_status status_of(const trn_document *document, cgltf_result result) {
  if (document->lacked_memory || result == cgltf_result_out_of_memory)
    return TRN_FAIL(document->context, TRN_OUT_OF_MEMORY, "Out of memory in the glTF parser.");
  if (result == cgltf_result_success) return TRN_OK;
  if (result == cgltf_result_legacy_gltf) {
    return TRN_ADVISE(document->context, TRN_MODEL_UNSUPPORTED, "Export it as glTF 2.0.",
                      "The model is glTF 1.0.");
  }
  return TRN_MODEL_REFUSE(document, result == cgltf_result_data_too_short
                                        ? "it has fewer bytes than it states"
                                    : result == cgltf_result_invalid_json ? "its JSON is malformed"
                                                                          : "it breaks the rules of glTF");
}

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static trn_status check_extensions(const trn_document *document) {
  static const char *const known[] = {"KHR_mesh_quantization",  "KHR_texture_transform",   "KHR_materials_",
                                      "KHR_lights_punctual",    "EXT_meshopt_compression", "EXT_texture_webp",
                                      "EXT_mesh_gpu_instancing"};
  for (size_t i = 0; i < document->data->extensions_required_count; i++) {
    const char *name = document->data->extensions_required[i];
    bool is_known = false;
    for (size_t k = 0; k < sizeof known / sizeof known[0]; k++) is_known |= starts_with(name, known[k]);
    if (is_known) continue;
    const char *advice = strstr(name, "compression")
                             ? "Export it without compression, or with EXT_meshopt_compression."
                         : strstr(name, "_texture_") ? "Export it with PNG, JPEG or WebP textures."
                                                     : "Export it without that.";
    return TRN_ADVISE(document->context, TRN_MODEL_UNSUPPORTED, advice,
                      "The model needs the extension %.60s, which Terrane does not read.", name);
  }
  return TRN_OK;
}

static trn_status decode_uri(trn_document *document, const char *uri, trn_cursor *bytes) {
  const char *text = starts_with(uri, "data:") ? strstr(uri, ";base64,") : NULL;
  if (!text) {
    return TRN_ADVISE(document->context, TRN_MODEL_UNSUPPORTED, "Export it as one GLB file.",
                      "The model refers to another file, \"%.*s\".",
                      (int)trn_min_size(strcspn(uri, "?#"), 100), uri);
  }
  text += strlen(";base64,");
  void *data = NULL;
  size_t length = (size_t)((uint64_t)strcspn(text, "=") * 3 / 4);
  TRN_TRY(status_of(document, cgltf_load_buffer_base64(&document->options, length, text, &data)));
  *bytes = (trn_cursor){data, length};
  return TRN_OK;
}

/* A buffer that compressed views stand in for has no data. */
static trn_status attach_buffers(trn_document *document) {
  const cgltf_data *data = document->data;
  for (size_t i = 0; i < data->buffers_count; i++) {
    cgltf_buffer *buffer = &data->buffers[i];
    trn_cursor bytes = {i == 0 ? data->bin : NULL, data->bin_size};
    if (buffer->uri) TRN_TRY(decode_uri(document, buffer->uri, &bytes));
    if (bytes.at && bytes.left < buffer->size) return status_of(document, cgltf_result_data_too_short);
    buffer->data = (void *)bytes.at;
  }
  return TRN_OK;
}

static trn_status check_signature(trn_context *context, trn_array file, const char *bytes) {
  if (starts_with(bytes, "glTF") || (bytes[strspn(bytes, " \t\r\n")] == '{' && strstr(bytes, "\"asset\"")))
    return TRN_OK;
  const char *kind = trn_signature_of(context, file).description;
  if (!kind) kind = "none that begins with \"glTF\"";
  const char *end = strstr(kind, ". ");
  return TRN_ADVISE(context, TRN_UNKNOWN_FORMAT, "Export the model as binary glTF.",
                    "Expected a GLB file, but found %.*s.", (int)(end ? (size_t)(end - kind) : strlen(kind)),
                    kind);
}

trn_status trn_document_open(trn_context *context, trn_array file, const trn_meshoptimizer *library,
                             trn_document *document) {
  *document = (trn_document){context, library, {.memory = {allocate, keep, document}}};
  char *bytes;
  /* Its slack terminates it. */
  TRN_TRY(trn_array_load(context, file, &bytes));
  TRN_TRY(check_signature(context, file, bytes));
  TRN_TRY(status_of(document, cgltf_parse(&document->options, bytes, file.length, &document->data)));
  cgltf_data *data = document->data;
  TRN_TRY(check_extensions(document));
  if (data->nodes_count > TRN_MAX_MODEL_NODES) {
    return TRN_ADVISE(context, TRN_LIMIT_EXCEEDED, "Join its objects before you export it.",
                      "A model may have %d nodes, but this one has %zu.", TRN_MAX_MODEL_NODES,
                      data->nodes_count);
  }
  /* Before it has buffers, which it would read by sums that may overflow. */
  TRN_TRY(status_of(document, cgltf_validate(data)));
  TRN_TRY(attach_buffers(document));
  return TRN_SCRATCH_ZERO(context, document->unpacked, data->accessors_count);
}

static trn_status spend(trn_document *document, double bytes) {
  document->bytes += bytes;
  if (document->bytes <= MOST_BYTES) return TRN_OK;
  return TRN_ADVISE(document->context, TRN_LIMIT_EXCEEDED,
                    "Simplify it, or shrink its textures, before you export it.",
                    "A model's data may unpack to %d MiB, but this one's is more.", MOST_BYTES >> 20);
}

static trn_status reserve(trn_document *document, double bytes, void *pointer_out) {
  TRN_TRY(spend(document, bytes));
  return trn_scratch(document->context, (size_t)bytes, 1, pointer_out);
}

static bool holds(const cgltf_buffer *buffer, size_t offset, size_t size) {
  return buffer && buffer->data && offset <= buffer->size && size <= buffer->size - offset;
}

static trn_status decompress(trn_document *document, cgltf_buffer_view *view) {
  const cgltf_meshopt_compression *packed = &view->meshopt_compression;
  const trn_meshoptimizer *library = document->library;
  if (!library)
    return TRN_FAIL(document->context, TRN_MODEL_UNSUPPORTED, "The model is compressed with meshoptimizer.");
  if (!holds(packed->buffer, packed->offset, packed->size) || packed->stride == 0 ||
      (double)packed->count * (double)packed->stride != (double)view->size)
    return TRN_MODEL_REFUSE(document, "a compressed view does not fit its buffer");
  TRN_TRY(reserve(document, (double)view->size, &view->data));
  const unsigned char *from = (const unsigned char *)packed->buffer->data + packed->offset;
  if (library->decoders[packed->mode - 1](view->data, packed->count, packed->stride, from, packed->size) != 0)
    return TRN_MODEL_REFUSE(document, "its compressed data cannot be decoded");
  if (packed->filter) library->filters[packed->filter - 1](view->data, packed->count, packed->stride);
  return TRN_OK;
}

/* After this, all of the view's bytes can be read. */
static trn_status ready_view(trn_document *document, cgltf_buffer_view *view) {
  if (view->has_meshopt_compression) return view->data ? TRN_OK : decompress(document, view);
  if (holds(view->buffer, view->offset, view->size)) return TRN_OK;
  return TRN_MODEL_REFUSE(document, "a view lies outside its buffer");
}

/* Without any sparse values. */
static trn_status unpack(trn_document *document, cgltf_accessor accessor, float **values) {
  size_t width = cgltf_num_components(accessor.type);
  double size = (double)cgltf_calc_size(accessor.type, accessor.component_type);
  if (accessor.count == 0 || accessor.count > MOST_ELEMENTS)
    return TRN_MODEL_REFUSE(document, "an accessor has no elements, or over 16 million");
  if (accessor.buffer_view) {
    TRN_TRY(ready_view(document, accessor.buffer_view));
    double end = (double)accessor.offset + (double)accessor.stride * (double)(accessor.count - 1) + size;
    if (end > (double)accessor.buffer_view->size)
      return TRN_MODEL_REFUSE(document, "an accessor lies outside its view");
  }
  TRN_TRY(reserve(document, (double)accessor.count * (double)(width * sizeof(float)), values));
  accessor.is_sparse = false;
  (void)cgltf_accessor_unpack_floats(&accessor, *values, accessor.count * width);
  return TRN_OK;
}

/* cgltf would write to any index that the file states. */
static trn_status apply_sparse(trn_document *document, const cgltf_accessor *accessor, float *values) {
  const cgltf_accessor_sparse *sparse = &accessor->sparse;
  cgltf_accessor places = {.component_type = sparse->indices_component_type,
                           .type = cgltf_type_scalar,
                           .offset = sparse->indices_byte_offset,
                           .count = sparse->count,
                           .stride = cgltf_component_size(sparse->indices_component_type),
                           .buffer_view = sparse->indices_buffer_view};
  cgltf_accessor changes = *accessor;
  changes.offset = sparse->values_byte_offset;
  changes.count = sparse->count;
  changes.stride = cgltf_calc_size(accessor->type, accessor->component_type);
  changes.buffer_view = sparse->values_buffer_view;
  float *indices, *fresh;
  TRN_TRY(unpack(document, places, &indices));
  TRN_TRY(unpack(document, changes, &fresh));
  size_t width = cgltf_num_components(accessor->type);
  for (size_t i = 0; i < sparse->count; i++) {
    if (indices[i] >= (float)accessor->count)
      return TRN_MODEL_REFUSE(document, "a sparse value lies outside its accessor");
    memcpy(values + width * (size_t)indices[i], fresh + width * i, width * sizeof(float));
  }
  return TRN_OK;
}

trn_status trn_document_floats(trn_document *document, const cgltf_accessor *accessor, size_t width,
                               const float **values) {
  float **unpacked = &document->unpacked[accessor - document->data->accessors];
  if (accessor->type > cgltf_type_vec4 || cgltf_num_components(accessor->type) < width)
    return TRN_MODEL_REFUSE(document, "an attribute has the wrong type");
  if (!*unpacked) {
    TRN_TRY(unpack(document, *accessor, unpacked));
    if (accessor->is_sparse) TRN_TRY(apply_sparse(document, accessor, *unpacked));
  }
  *values = *unpacked;
  return TRN_OK;
}

trn_status trn_document_image(trn_document *document, const cgltf_image *image, trn_array *file) {
  trn_cursor bytes;
  if (image->buffer_view) {
    TRN_TRY(ready_view(document, image->buffer_view));
    bytes = (trn_cursor){cgltf_buffer_view_data(image->buffer_view), image->buffer_view->size};
  } else if (image->uri) {
    TRN_TRY(decode_uri(document, image->uri, &bytes));
  } else {
    return TRN_MODEL_REFUSE(document, "an image has no data");
  }
  *file = (trn_array){0};
  TRN_TRY(spend(document, (double)bytes.left));
  return trn_array_store(document->context, TRN_U8, bytes.at, bytes.left, file);
}
