#include "asset/pose.h"

#include "base/portable_math.h"

TRN_INLINE void set_axes(trn_pose *pose) {
  double x = pose->quaternion[0], y = pose->quaternion[1], z = pose->quaternion[2], w = pose->quaternion[3];
  const double axes[3][3] = {
      {1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
      {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)},
      {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)},
  };
  memcpy(pose->axes, axes, sizeof axes);
}

trn_pose trn_pose_of(const double record[TRN_INSTANCE_STRIDE]) {
  double up_x = record[TRN_TILT_X], up_z = record[TRN_TILT_Z], lean = up_x * up_x + up_z * up_z;
  /* The shortest turn from +Y to a unit vector n is the quaternion (n.z, 0, -n.x, 1 + n.y), normalised. */
  double w = lean < 1 ? 1 + sqrt(1 - lean) : sqrt(lean), unit = 1 / sqrt(lean + w * w);
  double x = up_z * unit, z = (0 - up_x) * unit, sine, cosine;
  w *= unit;
  trn_sine_cosine(record[TRN_YAW] / (2 * TRN_TURN), &sine, &cosine);
  trn_pose pose = {
      {record[TRN_AT_X], record[TRN_AT_Y], record[TRN_AT_Z]},
      record[TRN_SCALE],
      {record[TRN_TINT], record[TRN_TINT + 1], record[TRN_TINT + 2]},
      {x * cosine - z * sine, w * sine, x * sine + z * cosine, w * cosine},
  };
  set_axes(&pose);
  return pose;
}

trn_status trn_record_check(trn_context *context, const double record[TRN_INSTANCE_STRIDE], size_t index) {
  static const char *const names[] = {"x",   "y",     "z",    "scale",  "yaw",
                                      "red", "green", "blue", "tilt x", "tilt z"};
  for (int i = 0; i < TRN_INSTANCE_STRIDE; i++) {
    double lowest = i == TRN_SCALE ? 0 : -1e12;
    if (record[i] >= lowest && record[i] <= 1e12) continue;
    return TRN_FAIL(context, TRN_INVALID_ARGUMENT,
                    "The %s of instance %zu must be from %g to 1e+12, but is %g.", names[i], index, lowest,
                    record[i]);
  }
  return TRN_OK;
}

trn_status trn_instance_apply(trn_context *context, const double record[TRN_INSTANCE_STRIDE], bool is_point,
                              double vector[3]) {
  TRN_TRY(trn_record_check(context, record, 0));
  trn_pose pose = trn_pose_of(record);
  double x = vector[0], y = vector[1], z = vector[2];
  for (int i = 0; i < 3; i++) {
    double turned = pose.axes[0][i] * x + pose.axes[1][i] * y + pose.axes[2][i] * z;
    vector[i] = is_point ? turned * pose.scale + pose.position[i] : turned + 0.0;
  }
  return TRN_OK;
}

trn_status trn_select(trn_context *context, const trn_selection *selection, trn_selected *selected) {
  const trn_field *field = selection->field;
  TRN_TRY(trn_field_check(context, field));
  if (selection->stride < 1)
    return TRN_REFUSE(context, TRN_INVALID_ARGUMENT, "stride", "must be 1 or more, but is %d.",
                      selection->stride);
  trn_chunk chunk = {selection->chunk_x, selection->chunk_z, trn_field_chunk_res(field)};
  *selected = (trn_selected){.grid = field->grid, .stride = (size_t)selection->stride};
  TRN_TRY(trn_chunk_origin(context, &field->grid, chunk, selected->origin));
  TRN_TRY(trn_layer_select(context, field, selection->layer, selection->runs, chunk, &selected->all));
  selected->count = (selected->all.count + selected->stride - 1) / selected->stride;
  return TRN_OK;
}

trn_pose trn_selected_pose(const trn_selected *selected, size_t index) {
  double record[TRN_INSTANCE_STRIDE];
  index *= selected->stride;
  trn_instance_decode(&selected->grid, selected->positions ? (uint16_t[3]){0} : selected->all.pos + 3 * index,
                      selected->all.attr + TRN_ATTR_STRIDE * index, record);
  record[TRN_AT_X] -= selected->origin[TRN_X];
  record[TRN_AT_Z] -= selected->origin[TRN_Z];
  if (selected->positions) memcpy(record, selected->positions + 3 * index, 3 * sizeof *record);
  return trn_pose_of(record);
}
