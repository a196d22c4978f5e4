/* A descriptor is refused with issues that can be shown, or is one that a stream can use. */
#include "terrane/descriptor.h"
#include "support/target.h"

/* Reads all of it, for the sanitizer to see. */
static bool is_text(trn_text text) {
  return text.length == 0 || !memchr(text.bytes, UINT8_MAX, text.length);
}

static void check_issues(trn_list issues) {
  const trn_issue *all = issues.items;
  CHECK(issues.count > 0 && issues.count <= TRN_MAX_ISSUES);
  for (const trn_issue *issue = all; issue < all + issues.count; issue++) {
    CHECK(issue->code[0] && issue->message.length > 0 && is_text(issue->message) && is_text(issue->pointer));
    CHECK(issue->line >= (issue > all ? issue[-1].line : 1) && issue->column >= 1);
  }
}

void try_file(trn_context *context, trn_array file) {
  trn_descriptor read;
  trn_list issues;
  trn_status status = trn_descriptor_parse(context, file, &read, &issues);
  if (status == TRN_DESCRIPTOR_INVALID) check_issues(issues);
  if (!succeeds(context, status)) return;
  CHECK(is_text(read.name) && is_text(read.height_url) && is_text(read.splat_url));
  CHECK(read.height_min < read.height_max && read.chunk_size > 0 && read.tile_resolution >= 2);
  CHECK(read.grid_size[0] >= 1 && read.grid_size[1] >= 1 && read.unload_radius >= read.load_radius);
  CHECK(isfinite(read.origin[0]) && isfinite(read.origin[1]));
}
