#include "base/blame.h"

#include <stdio.h>

trn_path trn_element_path(const char *array, size_t index) {
  trn_path path;
  (void)snprintf(path.text, sizeof path.text, "%.50s[%zu]", array, index);
  return path;
}

trn_path trn_path_join(const char *parent, const char *member) {
  trn_path path;
  (void)snprintf(path.text, sizeof path.text, "%.42s.%.20s", parent, member);
  return path;
}

trn_status trn_blame_member(trn_context *context, trn_status status, const char *parent) {
  if (status == TRN_OK || context->option_length == 0) return status;
  char member[TRN_MESSAGE_BYTES];
  memcpy(member, context->message, sizeof member);
  member[context->option_length] = 0;
  trn_set_message(context, trn_path_join(parent, member).text, context->advice, "%s",
                  member + context->option_length + 1);
  return status;
}

trn_status trn_blame_file(trn_context *context, trn_status status, const char *words) {
  char fault[TRN_MESSAGE_BYTES];
  memcpy(fault, context->message, sizeof fault);
  return TRN_FAIL(context, status, "%s %s", words, fault);
}
