/* Checks of one setting, which fail with TRN_INVALID_ARGUMENT. */
#ifndef TERRANE_PLANET_RANGES_H
#define TERRANE_PLANET_RANGES_H

#include "base/core.h"

trn_status trn_check_between(trn_context *context, const char *name, double value, double low, double high);
trn_status trn_check_positive(trn_context *context, const char *name, double value, double high);

/* But TRN_LIMIT_EXCEEDED above `limit`. */
trn_status trn_check_count(trn_context *context, const char *name, int32_t value, int32_t least,
                           int32_t limit);

#endif
