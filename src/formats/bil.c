/* Samples whose header is a file of its own. */
#include "formats/hdr.h"
#include "image/format.h"
#include "image/raw.h"
#include "image/signature.h"

/* Bytes: to the band's first sample, from one row to the next, and from one sample to the next. */
typedef struct strides {
  double first, row, sample;
} strides;

static double or_zero(double stated) {
  return isnan(stated) ? 0 : stated;
}

static strides strides_of(const trn_hdr *header, double bands, double band) {
  double size = header->bits / 8, skipped = or_zero(header->skipped_bytes), line = header->columns * size;
  double band_row = trn_greater(header->band_row_bytes, line);
  if (header->interleave == TRN_BY_PIXEL)
    return (strides){skipped + band * size, trn_greater(header->total_row_bytes, line * bands), size * bands};
  if (header->interleave == TRN_BY_LINE)
    return (strides){skipped + band * band_row, trn_greater(header->total_row_bytes, band_row * bands), size};
  return (strides){skipped + band * (band_row * header->rows + or_zero(header->band_gap_bytes)), band_row,
                   size};
}

/* The bytes up to the end of a band's last sample. */
static double end_of(const trn_hdr *header, strides by) {
  return by.first + by.row * (header->rows - 1) + by.sample * (header->columns - 1) + header->bits / 8;
}

static trn_status gather(trn_context *context, trn_array file, const int32_t resolution[2], strides by,
                         size_t size, uint8_t **samples) {
  size_t width = (size_t)resolution[TRN_X], step = (size_t)by.sample, span = (width - 1) * step + size;
  uint8_t *row;
  TRN_TRY(trn_scratch(context, width * (size_t)resolution[TRN_Z], size, samples));
  TRN_TRY(TRN_SCRATCH(context, row, span));
  for (size_t z = 0; z < (size_t)resolution[TRN_Z]; z++) {
    uint8_t *to = *samples + z * width * size;
    trn_array_read(context, file, (size_t)by.first + z * (size_t)by.row, span, step == size ? to : row);
    for (size_t x = 0; step != size && x < width; x++) memcpy(to + x * size, row + x * step, size);
  }
  return TRN_OK;
}

/* The standard leaves it to the machine that wrote the file, so the smoother of the two is taken. */
static trn_byte_order guess_order(trn_context *context, const uint8_t *samples, trn_raw_layout layout) {
  double little = trn_raw_roughness(samples, &layout);
  layout.order = TRN_BIG_ENDIAN;
  bool is_big = trn_raw_roughness(samples, &layout) < little;
  trn_note(context, "byte_order_guessed", NULL,
           "The .hdr file states no byte order, so the samples were read as %s-endian, as the other order is "
           "no smoother.",
           is_big ? "big" : "little");
  return is_big ? TRN_BIG_ENDIAN : TRN_LITTLE_ENDIAN;
}

/* Unsigned is the standard's default, but the headers of SRTM, GTOPO30 and FLT files leave out other kinds
 * too. */
static trn_number_kind guess_kind(const trn_hdr *header, const uint8_t *samples,
                                  const trn_raw_layout *layout) {
  if (header->bits == 8) return TRN_UNSIGNED;
  if (header->bits == 16)
    return header->nodata < 0 || trn_raw_is_signed(samples, layout) ? TRN_SIGNED : TRN_UNSIGNED;
  /* As floats, whole numbers would be too small for heights. */
  return header->bits == 32 && isinf(trn_raw_roughness(samples, layout)) ? TRN_SIGNED : TRN_FLOAT;
}

static trn_status settle_type(trn_context *context, trn_hdr *header, const uint8_t *samples,
                              trn_decoded *decoded) {
  static const trn_sample_type types[][4] = {[TRN_UNSIGNED] = {TRN_SAMPLE_U8, TRN_SAMPLE_U16, TRN_SAMPLE_U32},
                                             [TRN_SIGNED] = {TRN_SAMPLE_I8, TRN_SAMPLE_I16, TRN_SAMPLE_I32},
                                             [TRN_FLOAT] = {[2] = TRN_SAMPLE_F32, TRN_SAMPLE_F64}};
  trn_raw_layout layout = {{decoded->resolution[TRN_X], decoded->resolution[TRN_Z]},
                           header->bits == 16 ? TRN_SAMPLE_I16 : TRN_SAMPLE_F32,
                           TRN_LITTLE_ENDIAN};
  if (!header->order && (header->bits == 16 || header->bits == 32))
    header->order = guess_order(context, samples, layout);
  if (header->order) layout.order = header->order;
  if (!header->kind) header->kind = guess_kind(header, samples, &layout);
  decoded->type = types[header->kind][trn_floor_log2((uint32_t)header->bits / 8)];
  if (decoded->type) return TRN_OK;
  return TRN_FAIL(context, TRN_GRID_CORRUPT, "The .hdr file states %s of %g bits, which cannot be read.",
                  header->kind == TRN_FLOAT ? "floats" : "whole numbers", header->bits);
}

static trn_status check_band(trn_context *context, double bands, int32_t band) {
  if (band < 0 || band > bands)
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "band", "must be from 1 to %g, but is %d.", bands, band);
  if (band > 0 || bands == 1) return TRN_OK;
  return TRN_ADVISE(context, TRN_AMBIGUOUS_INPUT, "Set {band} to the one whose stored values are heights.",
                    "Expected one band of heights, but the .hdr file states %g.", bands);
}

/* Settles the samples' bits, and checks them against the file's length. */
static trn_status locate(trn_context *context, trn_hdr *header, double length, int32_t band, strides *by) {
  double bands = trn_greater(header->bands, 1), count = header->columns * header->rows;
  TRN_TRY(check_band(context, bands, band));
  /* The header of an FLT file never states it. Only an exact fit will do, or a file that was cut short could
   * pass. */
  bool has_bits = !isnan(header->bits);
  if (!has_bits) header->bits = 8 * (length - or_zero(header->skipped_bytes)) / (count * bands);
  if (header->bits != 8 && header->bits != 16 && header->bits != 32 && header->bits != 64) {
    if (has_bits)
      return TRN_FAIL(context, TRN_GRID_CORRUPT,
                      "The .hdr file states samples of %g bits, but they must have 8, 16, 32 or 64.",
                      header->bits);
    return TRN_FAIL(
        context, TRN_GRID_TRUNCATED,
        "The .hdr file states %g x %g samples, which do not make %.0f bytes. Was the download cut short?",
        header->columns, header->rows, length);
  }
  *by = strides_of(header, bands, trn_max(band, 1) - 1);
  double needed = end_of(header, *by);
  if (needed > length) {
    return TRN_FAIL(
        context, TRN_GRID_TRUNCATED,
        "The .hdr file states %g x %g samples in %.0f bytes, but there are %.0f. Was the download cut short?",
        header->columns, header->rows, needed, length);
  }
  /* Some writers pad the file, but by less than this. */
  double whole = end_of(header, strides_of(header, bands, bands - 1));
  if (length > 1.25 * whole + 4096) {
    return TRN_FAIL(
        context, TRN_GRID_CORRUPT,
        "The .hdr file states %g x %g samples in %.0f bytes, but there are %.0f. Is it another file's?",
        header->columns, header->rows, whole, length);
  }
  return TRN_OK;
}

static void take_statements(const trn_hdr *header, trn_stored_grid *grid) {
  grid->decoded.nodata = header->nodata;
  if (!isnan(header->scale)) grid->decoded.scale = header->scale;
  grid->decoded.offset = or_zero(header->offset);
  grid->decoded.where = header->where;
  grid->epsg = header->epsg;
}

trn_status trn_bil_locate(trn_context *context, trn_array header_file, double length, int32_t band,
                          trn_bil_layout *layout, trn_stored_grid *grid) {
  trn_hdr header;
  strides by;
  TRN_TRY(trn_hdr_read(context, header_file, band, &header));
  if (!(header.columns >= 2 && header.rows >= 2 && header.columns <= INT32_MAX && header.rows <= INT32_MAX))
    return trn_stored_start(context, header.columns, header.rows, TRN_SAMPLE_UNKNOWN, grid);
  bool has_bits = !isnan(header.bits);
  TRN_TRY(locate(context, &header, length, band, &by));
  /* Where the header leaves no doubt of what `guess_kind` would say. */
  if (!header.kind && header.bits == 8) header.kind = TRN_UNSIGNED;
  if (!header.kind && header.bits == 16 && header.nodata < 0) header.kind = TRN_SIGNED;
  if (!header.kind && (header.bits == 64 || (header.bits == 32 && !has_bits))) header.kind = TRN_FLOAT;
  if (!header.order && (header.bits == 8 || header.bits == 64)) header.order = TRN_LITTLE_ENDIAN;
  *grid = (trn_stored_grid){{{(int32_t)header.columns, (int32_t)header.rows}, .channels = 1, .scale = 1}};
  if (header.kind && header.order) TRN_TRY(settle_type(context, &header, NULL, &grid->decoded));
  *layout = (trn_bil_layout){by.first, by.row, by.sample, (int32_t)header.bits, header.order};
  take_statements(&header, grid);
  return TRN_OK;
}

trn_status trn_bil_decode(trn_context *context, trn_array file, trn_array header_file, int32_t band,
                          trn_stored_grid *grid) {
  trn_hdr header;
  strides by;
  if (trn_signature_of(context, file).is_certain) return trn_refuse_likeness(context, file, "BIL");
  TRN_TRY(trn_hdr_read(context, header_file, band, &header));
  TRN_TRY(trn_stored_start(context, header.columns, header.rows, TRN_SAMPLE_UNKNOWN, grid));
  TRN_TRY(locate(context, &header, (double)file.length, band, &by));
  size_t size = (size_t)header.bits / 8, count = (size_t)(header.columns * header.rows);
  uint8_t *samples;
  trn_decoded *decoded = &grid->decoded;
  TRN_TRY(gather(context, file, decoded->resolution, by, size, &samples));
  TRN_TRY(settle_type(context, &header, samples, decoded));
  if (header.order == TRN_BIG_ENDIAN) trn_reverse_each(samples, count, size);
  take_statements(&header, grid);
  return trn_array_store(context, TRN_U8, samples, count * size, &decoded->bytes);
}
