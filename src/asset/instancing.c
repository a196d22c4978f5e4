/* A chunk's instances as matrices and colours. */
#include "asset/pose.h"

/* Writes the matrix, and widens the bounds by the placed box of the prototype. */
TRN_KERNEL void put_instance(const trn_pose *pose, const trn_mesh *proto, float matrix[16],
                             trn_instancing *instancing) {
  for (int row = 0; row < 3; row++) {
    double centre = pose->position[row], reach = 0;
    for (int column = 0; column < 3; column++) {
      double element = pose->axes[column][row] * pose->scale;
      matrix[4 * column + row] = (float)element;
      centre += element * (proto->max[column] + proto->min[column]) / 2;
      reach += fabs(element) * (proto->max[column] - proto->min[column]) / 2;
    }
    matrix[12 + row] = (float)pose->position[row];
    matrix[4 * row + 3] = 0;
    instancing->min[row] = trn_lesser(centre - reach, instancing->min[row]);
    instancing->max[row] = trn_greater(centre + reach, instancing->max[row]);
  }
  matrix[15] = 1;
}

/* Where instance `index` of `count` goes, so that the first count / 16 and count / 4 (rounded up) are those
 * strides'. */
static size_t thinning_place(size_t index, size_t count) {
  if (index % 16 == 0) return index / 16;
  if (index % 4 == 0) return (count + 15) / 16 + index / 4 - (index + 15) / 16;
  return (count + 3) / 4 + index - (index + 3) / 4;
}

trn_status trn_selected_instancing(trn_context *context, trn_mesh proto, const trn_selected *selected,
                                   trn_instancing *instancing) {
  float *matrices, *colors;
  TRN_TRY(trn_proto_measure(context, &proto, "layer.proto"));
  size_t count = instancing->count = selected->count;
  TRN_TRY(trn_scratch(context, count, 16 * sizeof *matrices, &matrices));
  TRN_TRY(TRN_SCRATCH(context, colors, 3 * count));
  for (int i = 0; i < 3; i++) {
    instancing->min[i] = count > 0 ? INFINITY : 0;
    instancing->max[i] = count > 0 ? -INFINITY : 0;
  }
  for (size_t i = 0; i < count; i++) {
    trn_pose pose = trn_selected_pose(selected, i);
    size_t place = thinning_place(i, count);
    put_instance(&pose, &proto, matrices + 16 * place, instancing);
    for (size_t channel = 0; channel < 3; channel++) colors[3 * place + channel] = (float)pose.tint[channel];
  }
  TRN_TRY(trn_array_store(context, TRN_F32, matrices, 16 * count, &instancing->matrices));
  return trn_array_store(context, TRN_F32, colors, 3 * count, &instancing->colors);
}

trn_status trn_chunk_instancing(trn_context *context, const trn_selection *selection,
                                trn_instancing *instancing) {
  trn_selected selected;
  TRN_TRY(trn_select(context, selection, &selected));
  return trn_selected_instancing(context, selection->layer->proto, &selected, instancing);
}
