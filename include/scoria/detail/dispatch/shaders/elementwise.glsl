// The kernel of an Elementwise: calls the generated `scoria_apply` for each element.
#include "scoria/detail/dispatch/shaders/snippet_constants.glsl"
#include "scoria/shaders/address.glsl"
#include "scoria/shaders/group.glsl"

layout(push_constant) uniform Arguments {
  Address device_count;
  uint capacity;
  uint arguments[elementwise_argument_words];
};

#include "scoria/detail/dispatch/shaders/parameters.glsl"

const uint QUAD = elementwise_quad;

Row rows[QUAD];

// Where no span's elements are wider than a word, a thread takes four neighbours, with one instruction for each span
// that is aligned there.
#define IS_NARROW(number, bytes, slot, place, is_read, is_written) &&(!is_stepped(number) || bytes <= 4u)

void load_quad(uint index, uint number, uint bytes, uint slot, uint place) {
  const Address at = advance(span_of(slot), index, bytes);
  if (!is_stepped(number) || bytes > 4u || !is_aligned(at, QUAD * bytes)) {
    [[unroll]] for (uint k = 0u; k < QUAD; ++k) load_parameter(rows[k], index + k, number, bytes, slot, place);
    return;
  }
  const uvec4 bits = load_unit(at, QUAD * bytes);
  [[unroll]] for (uint k = 0u; k < QUAD; ++k) {
    rows[k][place] = bitfieldExtract(bits[k * bytes / 4u], int(k * bytes % 4u * 8u), int(8u * bytes));
  }
}

void store_quad(uint index, uint bytes, uint slot, uint place) {
  const Address at = advance(span_of(slot), index, bytes);
  if (bytes > 4u || !is_aligned(at, QUAD * bytes)) {
    [[unroll]] for (uint k = 0u; k < QUAD; ++k) store_parameter(rows[k], index + k, bytes, slot, place);
    return;
  }
  uvec4 bits = uvec4(0u);
  [[unroll]] for (uint k = 0u; k < QUAD; ++k) {
    bits[k * bytes / 4u] |= bitfieldExtract(rows[k][place], 0, int(8u * bytes)) << k * bytes % 4u * 8u;
  }
  store_unit(at, QUAD * bytes, bits);
}

#define LOAD_QUAD(number, bytes, slot, place, is_read, is_written) \
  if (is_read) load_quad(index, number, bytes, slot, place);
#define STORE_QUAD(number, bytes, slot, place, is_read, is_written) \
  if (is_written) store_quad(index, bytes, slot, place);

void apply_to_quad(uint index) {
  [[unroll]] for (uint k = 0u; k < QUAD; ++k) rows[k] = empty_row();
  PARAMETERS(LOAD_QUAD)
  [[unroll]] for (uint k = 0u; k < QUAD; ++k) rows[k] = scoria_apply(index + k, rows[k]);
  PARAMETERS(STORE_QUAD)
}

void apply_to_element(uint index) { store_row(index, scoria_apply(index, load_row(index))); }

// The elements before the last output reaches a multiple of 128 bytes.
#define FIND_LEAD(number, bytes, slot, place, is_read, is_written) \
  if (is_written) lead = (-span_of(slot).x & 127u) / bytes;

void main() {
  const uint count = element_count(device_count, capacity);
  if (!(true PARAMETERS(IS_NARROW))) {
    if (group_index() >= divide_up(count, THREADS)) return;
    const uint first = group_index() * THREADS;
    if (THREAD < count - first) apply_to_element(first + THREAD);
    return;
  }
  uint lead;
  PARAMETERS(FIND_LEAD)
  lead = min(lead, count);
  const uint quads = (count - lead) / QUAD;
  const uint quad = group_index() * THREADS + THREAD;
  if (quad < quads) apply_to_quad(lead + quad * QUAD);
  // The first workgroup also takes what comes before and after the quads.
  if (group_index() != 0u) return;
  for (uint i = THREAD; i < count - quads * QUAD; i += THREADS) apply_to_element(i < lead ? i : i + quads * QUAD);
}
