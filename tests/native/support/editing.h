#ifndef TERRANE_TESTS_EDITING_H
#define TERRANE_TESTS_EDITING_H

#include "terrane/edit.h"

/* Every part of a sweep over the whole grid. */
trn_status sweep(trn_context *context, trn_editor *editor, trn_edit_target *target, const trn_brush *brush);
/* A stroke of one dab. */
trn_status dab(trn_context *context, trn_editor *editor, trn_edit_target *target, const trn_brush *brush);

#endif
