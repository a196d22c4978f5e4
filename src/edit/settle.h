#ifndef TERRANE_EDIT_SETTLE_H
#define TERRANE_EDIT_SETTLE_H

#include "edit/editor.h"

/* Puts into `heights` those of `after` that differ from `before` and are numbers, held within the range. The
 * others keep every bit. */
void trn_settle(trn_editor *editor, const trn_grid *grid, const float *before, const float *after,
                size_t count, float *heights);

#endif
