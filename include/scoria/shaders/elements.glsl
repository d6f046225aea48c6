// The index of a thread's element in a kernel that is called with scoria::Elements.
#ifndef SCORIA_ELEMENTS_GLSL
#define SCORIA_ELEMENTS_GLSL

uint scoria_element_index(uint threads) {
  const uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  const uint index = group * threads + gl_LocalInvocationIndex;
  return group > ~0u / threads || index < gl_LocalInvocationIndex ? ~0u : index;
}

// Each index below the count goes to one thread. Spare threads get larger ones, so compare it with the count.
// A macro, so that the include may come before the workgroup's size.
#define element_index() scoria_element_index(gl_WorkGroupSize.x * gl_WorkGroupSize.y * gl_WorkGroupSize.z)

#endif
