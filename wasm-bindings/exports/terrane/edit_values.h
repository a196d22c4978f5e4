/* What is edited, as it crosses. glue/edit/target.ts is the other half. */
#ifndef TERRANE_EXPORTS_EDIT_VALUES_H
#define TERRANE_EXPORTS_EDIT_VALUES_H

#include "asset_values.h"
#include "terrane/edit.h"

trn_frame take_frame(void);
trn_status take_target(trn_context *context, trn_edit_target *target);
void give_target(const trn_edit_target *target);

#endif
