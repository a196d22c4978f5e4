#include "pack/container.h"

#include "base/checksum.h"
#include "image/format.h"

enum { VERSION = 1, FILE_HEADER_BYTES = TRN_SIGNATURE_BYTES + 4, CRC_BYTES = 4, MOST_SECTIONS = 4096 };
static const char END_TAG[] = "END ", END_CODEC[] = "none";
static const trn_container_kind ASSET = {TRN_TERRANE_SIGNATURE, ".terrane file"};

bool trn_is_four_letters(const char name[4]) {
  for (int i = 0; i < 4; i++) {
    if (name[i] < ' ' || name[i] > '~') return false;
  }
  return true;
}

static uint32_t crc_of(trn_context *context, trn_array file, size_t start, size_t end) {
  uint8_t piece[TRN_PIECE];
  uint32_t crc = 0;
  for (; start < end; start += TRN_PIECE) {
    size_t now = trn_min_size(end - start, TRN_PIECE);
    trn_array_read(context, file, start, now, piece);
    crc = trn_crc32(crc, piece, now);
  }
  return crc;
}

void trn_put(trn_writer *writer, const void *bytes, size_t length) {
  trn_sink_append(&writer->sink, bytes, length);
}

void trn_put_bytes(trn_writer *writer, trn_array bytes) {
  uint8_t piece[TRN_PIECE];
  for (size_t done = 0; done < bytes.length; done += TRN_PIECE) {
    size_t now = trn_min_size(bytes.length - done, TRN_PIECE);
    trn_array_read(writer->sink.context, bytes, done, now, piece);
    trn_put(writer, piece, now);
  }
}

void trn_put_u32(trn_writer *writer, size_t value) {
  trn_put(writer, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

void trn_put_sized(trn_writer *writer, const void *bytes, size_t length) {
  trn_put_u32(writer, length);
  trn_put(writer, bytes, length);
}

trn_writer trn_writer_start(trn_context *context) {
  return trn_writer_start_as(context, &ASSET);
}

trn_writer trn_writer_start_as(trn_context *context, const trn_container_kind *kind) {
  trn_writer writer = {.sink = {.context = context}};
  trn_put(&writer, kind->signature, TRN_SIGNATURE_BYTES);
  trn_put_u32(&writer, VERSION);
  return writer;
}

void trn_section_begin(trn_writer *writer, const char tag[4], const char codec[4], uint32_t flags) {
  trn_section_header header = {.flags = flags};
  memcpy(header.tag, tag, sizeof header.tag);
  memcpy(header.codec, codec, sizeof header.codec);
  writer->section_start = writer->sink.length;
  trn_put(writer, &header, sizeof header);
}

trn_status trn_section_end(trn_writer *writer) {
  trn_sink *sink = &writer->sink;
  TRN_TRY(sink->status);
  uint32_t length = (uint32_t)(sink->length - writer->section_start - sizeof(trn_section_header));
  trn_array_write(sink->context, sink->bytes, writer->section_start + offsetof(trn_section_header, length),
                  sizeof length, &length);
  trn_put_u32(writer, crc_of(sink->context, sink->bytes, writer->section_start, sink->length));
  writer->sections++;
  return sink->status;
}

trn_status trn_writer_finish(trn_writer *writer, trn_array *file) {
  if (writer->sections > MOST_SECTIONS) {
    return TRN_FAIL(writer->sink.context, TRN_LIMIT_EXCEEDED,
                    "A .terrane file may have %d sections, but this one would have %u.", MOST_SECTIONS,
                    writer->sections);
  }
  trn_section_begin(writer, END_TAG, END_CODEC, TRN_SECTION_REQUIRED);
  trn_put_u32(writer, writer->sections);
  TRN_TRY(trn_section_end(writer));
  return trn_sink_finish(&writer->sink, file);
}

static trn_status refuse_short(trn_context *context, const char *name, trn_array file) {
  return TRN_FAIL(context, TRN_TERRANE_TRUNCATED,
                  "The %s ends after %zu bytes, before its last section does. Was the download cut short?",
                  name, file.length);
}

static trn_status read_frame(trn_context *context, const char *name, trn_array file, size_t start,
                             trn_section *section) {
  trn_section_header header;
  if (file.length - start < sizeof header + CRC_BYTES) return refuse_short(context, name, file);
  trn_array_read(context, file, start, sizeof header, &header);
  if (!trn_is_four_letters(header.tag) || !trn_is_four_letters(header.codec)) {
    return TRN_FAIL(context, TRN_TERRANE_CORRUPT,
                    "Expected a section at byte %zu of the %s, but its tag or codec is not text.", start,
                    name);
  }
  if (header.length > file.length - start - sizeof header - CRC_BYTES)
    return refuse_short(context, name, file);
  *section = (trn_section){
      context, file, header, start + sizeof header, start + sizeof header + header.length, name};
  return TRN_OK;
}

static trn_status check_crc(const trn_section *section) {
  size_t start = section->at - sizeof section->header;
  uint32_t stated, found = crc_of(section->context, section->file, start, section->end);
  trn_array_read(section->context, section->file, section->end, sizeof stated, &stated);
  if (stated == found) return TRN_OK;
  return TRN_FAIL(section->context, TRN_TERRANE_CHECKSUM,
                  "The %s's %.4s section at byte %zu should have the CRC %08x, but has %08x. The "
                  "file is damaged.",
                  section->name, section->header.tag, start, stated, found);
}

static trn_status check_header(trn_context *context, const trn_container_kind *kind, trn_array file) {
  const char *name = kind->name;
  char signature[TRN_SIGNATURE_BYTES];
  uint32_t version;
  if (file.length < FILE_HEADER_BYTES) return refuse_short(context, name, file);
  trn_array_read(context, file, 0, sizeof signature, signature);
  if (memcmp(signature, kind->signature, sizeof signature) != 0)
    return TRN_FAIL(context, TRN_UNKNOWN_FORMAT, "The bytes do not start as a %s does.", name);
  trn_array_read(context, file, TRN_SIGNATURE_BYTES, sizeof version, &version);
  if (version == VERSION) return TRN_OK;
  return TRN_ADVISE(context, TRN_TERRANE_UNSUPPORTED, "Update Terrane.",
                    "This release reads version %d, but the %s is version %u.", VERSION, name, version);
}

/* Walks to the END section, and counts those before it. */
static trn_status find_end(trn_context *context, const char *name, trn_array file, size_t *count) {
  trn_section section = {.end = FILE_HEADER_BYTES - CRC_BYTES};
  for (*count = 0;; ++*count) {
    if (*count > MOST_SECTIONS)
      return TRN_FAIL(context, TRN_LIMIT_EXCEEDED, "A %s may have %d sections, but this one has more.", name,
                      MOST_SECTIONS);
    TRN_TRY(read_frame(context, name, file, section.end + CRC_BYTES, &section));
    TRN_TRY(check_crc(&section));
    if (memcmp(section.header.tag, END_TAG, 4) == 0) break;
  }
  if (memcmp(section.header.codec, END_CODEC, 4) != 0 || section.header.flags != TRN_SECTION_REQUIRED)
    return trn_section_refuse(&section, "has the wrong codec or flags");
  uint32_t stated;
  TRN_TRY(trn_take(&section, &stated, sizeof stated));
  if (stated != *count) return trn_section_refuse(&section, "counts other sections than the file has");
  return section.at + CRC_BYTES == file.length
             ? TRN_OK
             : trn_section_refuse(&section, "must end the file, but more bytes follow");
}

trn_status trn_sections_read(trn_context *context, trn_array file, trn_section **sections, size_t *count) {
  TRN_TRY(trn_expect_format(context, file, TRN_FORMAT_TERRANE));
  return trn_sections_read_as(context, &ASSET, file, sections, count);
}

trn_status trn_sections_read_as(trn_context *context, const trn_container_kind *kind, trn_array file,
                                trn_section **sections, size_t *count) {
  TRN_TRY(check_header(context, kind, file));
  TRN_TRY(find_end(context, kind->name, file, count));
  TRN_TRY(TRN_SCRATCH(context, *sections, *count));
  for (size_t i = 0, start = FILE_HEADER_BYTES; i < *count; start = (*sections)[i++].end + CRC_BYTES) {
    TRN_TRY(read_frame(context, kind->name, file, start, &(*sections)[i]));
  }
  return TRN_OK;
}

trn_status trn_section_refuse(const trn_section *section, const char *fault) {
  return TRN_FAIL(section->context, TRN_TERRANE_CORRUPT, "The %s's %.4s section %s.", section->name,
                  section->header.tag, fault);
}

static trn_status expect_left(const trn_section *section, size_t length) {
  if (length <= section->end - section->at) return TRN_OK;
  return TRN_FAIL(section->context, TRN_TERRANE_CORRUPT,
                  "The %s's %.4s section should have %zu more bytes, but has %zu.", section->name,
                  section->header.tag, length, section->end - section->at);
}

trn_status trn_take(trn_section *section, void *to, size_t length) {
  TRN_TRY(expect_left(section, length));
  trn_array_read(section->context, section->file, section->at, length, to);
  section->at += length;
  return TRN_OK;
}

trn_status trn_take_bytes(trn_section *section, size_t length, trn_array *bytes) {
  *bytes = (trn_array){0};
  TRN_TRY(expect_left(section, length));
  TRN_TRY(trn_array_create(section->context, TRN_U8, length, bytes));
  section->at += length;
  return trn_array_copy(section->context, section->file, section->at - length, *bytes, 0, length);
}

trn_status trn_take_sized(trn_section *section, size_t spare, trn_cursor *bytes) {
  uint32_t length;
  uint8_t *copy;
  TRN_TRY(trn_take(section, &length, sizeof length));
  TRN_TRY(expect_left(section, length));
  TRN_TRY(TRN_SCRATCH(section->context, copy, length + spare));
  memset(copy + length, 0, spare);
  *bytes = (trn_cursor){copy, length};
  return trn_take(section, copy, length);
}

trn_status trn_section_can_hold(const trn_section *section, double amount, double expansion) {
  if (amount <= (double)(section->end - section->at) * expansion) return TRN_OK;
  return TRN_FAIL(section->context, TRN_LIMIT_EXCEEDED,
                  "The %s's %.4s section states more data than its %u bytes can hold.", section->name,
                  section->header.tag, section->header.length);
}
