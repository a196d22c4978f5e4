/* The twin of erosion.js. */
#include "support/check.h"
#include "support/editing.h"
#include "support/hashes.h"
#include "terrane/noise.h"

enum { COLUMNS = 391, ROWS = 385, SAMPLES = COLUMNS * ROWS };

int main(void) {
  static float heights[SAMPLES];
  for (int i = 0; i < SAMPLES; i++) {
    int x = i % COLUMNS - 180, z = i / COLUMNS - 200;
    heights[i] = (float)(120000 - x * x - z * z + i * 7 % 131) / 131072;
  }
  trn_context context = trn_native_context();
  trn_array all = trn_native_array(TRN_F32, heights, SAMPLES);
  trn_edit_target target = {{{{{COLUMNS, ROWS}, {390, 450}, 0, 100}, all}}};
  trn_editor *editor;
  CHECK_OK(&context, trn_editor_create(&context, &editor));
  trn_brush brush = trn_brush_defaults(TRN_ERODE);
  brush.seed = trn_seed_from_text((trn_text){"rain", 4});
  brush.droplets = 600;
  CHECK_OK(&context, sweep(&context, editor, &target, &brush));
  print_hash("erode-all", &all, 1);
  brush.x = 160.3;
  brush.z = -7.1;
  brush.radius = 45;
  CHECK_OK(&context, dab(&context, editor, &target, &brush));
  print_hash("erode-dab", &all, 1);
  brush.tool = TRN_THERMAL;
  brush.talus_degrees = 10;
  CHECK_OK(&context, dab(&context, editor, &target, &brush));
  print_hash("thermal-dab", &all, 1);
  trn_editor_destroy(&context, editor);
  trn_context_clear(&context);
}
