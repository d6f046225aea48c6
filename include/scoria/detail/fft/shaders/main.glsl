// Follows the body. The workgroups are dispatched in rows as long as the device allows, whatever their own grid.

void main() {
#if HAS_ONE_ROW
  const uint group = gl_WorkGroupID.x;
#else
  const uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  if (group >= GROUPS.x * GROUPS.y * GROUPS.z) return;
#endif
  group_id = GROUPS.y * GROUPS.z == 1
                 ? uvec3(group, 0, 0)
                 : uvec3(group % GROUPS.x, group / GROUPS.x % GROUPS.y, group / (GROUPS.x * GROUPS.y));
  global_id = group_id * gl_WorkGroupSize + gl_LocalInvocationID;
  transform();
}
