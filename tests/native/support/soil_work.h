/* Edits of a soil terrain, each made from eight numbers in 0..1. support/soil-work.js does the same in
 * JavaScript. */
#ifndef TERRANE_TESTS_SOIL_WORK_H
#define TERRANE_TESTS_SOIL_WORK_H

#include "terrane/soil.h"

enum { WORK_NUMBERS = 8, WORK_KINDS = 10 };

trn_status make_work_site(trn_context *context, trn_soil_terrain **terrain);
trn_status do_work(trn_context *context, trn_soil_terrain *terrain, const double numbers[WORK_NUMBERS]);
trn_status save_work_site(trn_context *context, trn_soil_terrain *terrain, trn_array *bytes);

#endif
