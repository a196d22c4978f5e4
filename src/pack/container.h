/* The frame of a .terrane file: a header, then checksummed sections. docs/reference/format.md defines its
 * bytes. */
#ifndef TERRANE_PACK_CONTAINER_H
#define TERRANE_PACK_CONTAINER_H

#include "base/bytes.h"
#include "base/sink.h"

enum { TRN_SECTION_REQUIRED = 1, TRN_SECTION_GRID_BOUND = 2 };

/* A section's header, byte for byte as the file has it. */
typedef struct trn_section_header {
  char tag[4], codec[4];
  uint32_t flags, length;
} trn_section_header;

/* Whether a tag or a codec is four printable ASCII characters. */
bool trn_is_four_letters(const char name[4]);

/* Another kind of file in the same frame. */
typedef struct trn_container_kind {
  const char *signature; /* eight bytes */
  const char *name;      /* for messages, such as "tile" */
} trn_container_kind;

typedef struct trn_writer {
  trn_sink sink;
  size_t section_start;
  uint32_t sections;
} trn_writer;

trn_writer trn_writer_start(trn_context *context);
trn_writer trn_writer_start_as(trn_context *context, const trn_container_kind *kind);
void trn_section_begin(trn_writer *writer, const char tag[4], const char codec[4], uint32_t flags);
trn_status trn_section_end(trn_writer *writer);
trn_status trn_writer_finish(trn_writer *writer, trn_array *file);

void trn_put(trn_writer *writer, const void *bytes, size_t length);
/* All of a U8 array. */
void trn_put_bytes(trn_writer *writer, trn_array bytes);
void trn_put_u32(trn_writer *writer, size_t value);
/* A u32 length, then the bytes. */
void trn_put_sized(trn_writer *writer, const void *bytes, size_t length);

/* A section whose checksum holds, and how far it has been read. */
typedef struct trn_section {
  trn_context *context;
  trn_array file;
  trn_section_header header;
  size_t at, end;
  const char *name; /* of the kind of file */
} trn_section;

/* Checks the frame of a whole file, and lists its sections but the last in working memory. */
trn_status trn_sections_read(trn_context *context, trn_array file, trn_section **sections, size_t *count);
/* The same for another kind. It fails with TRN_UNKNOWN_FORMAT or a TRN_TERRANE_ status all the same. */
trn_status trn_sections_read_as(trn_context *context, const trn_container_kind *kind, trn_array file,
                                trn_section **sections, size_t *count);

/* TRN_TERRANE_CORRUPT, with a message that ends in `fault`. */
trn_status trn_section_refuse(const trn_section *section, const char *fault);
trn_status trn_take(trn_section *section, void *to, size_t length);
/* The same as a new U8 array. */
trn_status trn_take_bytes(trn_section *section, size_t length, trn_array *bytes);
/* What `trn_put_sized` wrote, in working memory, with `spare` zero bytes after it. */
trn_status trn_take_sized(trn_section *section, size_t spare, trn_cursor *bytes);
/* TRN_LIMIT_EXCEEDED unless what is left of the section, times `expansion`, reaches `amount`. */
trn_status trn_section_can_hold(const trn_section *section, double amount, double expansion);

#endif
