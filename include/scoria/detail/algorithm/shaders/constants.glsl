// What the host and the algorithms' kernels agree on. C++ includes this file too.
#ifndef SCORIA_ALGORITHM_CONSTANTS_GLSL
#define SCORIA_ALGORITHM_CONSTANTS_GLSL

#ifndef __cplusplus
#define SCORIA_DETAIL_FUNCTION
#endif

// Specialisation constants, besides those of scoria/shaders/constants.glsl and snippet_constants.glsl.
const uint id_kind = 8u;
const uint id_items = 9u;
const uint id_operation = 10u;
const uint id_source_bytes = 11u;
const uint id_source_kind = 12u;
const uint id_result_bytes = 13u;
const uint id_key_bytes = 14u;
const uint id_key_kind = 15u;
const uint id_output = 16u;
const uint id_cut = 17u;
const uint id_initial = 18u;
const uint id_mapped = 19u;
const uint id_marks = 20u;
const uint id_partition = 21u;
const uint id_unit_bytes = 22u;
const uint id_units = 23u;
const uint id_element_bytes = 24u;
const uint id_own = 25u;       // what only one kernel has
const uint id_identity = 32u;  // and one more for each further word

// The values of scoria::Operation.
const uint operation_sum = 0u;
const uint operation_minimum = 1u;
const uint operation_maximum = 2u;

// What the scan kernel stores.
const uint output_prefixes = 0u;
const uint output_tile_totals = 1u;
const uint output_run_totals = 2u;

// Where its segments start.
const uint cut_rows = 0u;
const uint cut_bits = 1u;  // four words, of which the first two bound all segments, then a bit for each element
const uint cut_keys = 2u;
const uint cut_none = 3u;

const uint initial_none = 0u;
const uint initial_pushed = 1u;
const uint initial_on_device = 2u;

// Its flags.
const uint flag_inclusive = 1u;
const uint flag_append_total = 2u;
const uint flag_in_place = 4u;

// A reduction by key has shared memory for a run in so many elements at a time.
const uint elements_per_staged_run = 8u;

// What the select kernel keeps.
const uint marks_word_flags = 0u;
const uint marks_byte_flags = 1u;
const uint marks_runs = 2u;
const uint marks_predicate = 3u;

// The pyramid and the teams of reduce_segments.comp.
const uint fan = 64u;
const uint elements_per_member = 8u;
const uint largest_team = 32u;

// The counters of histogram.comp for elements that count nowhere.
const uint spare_counters = 32u;

// A node of a search's index has 2^search_fan_bits keys.
const uint search_fan_bits = 3u;

// With what fills the level up.
SCORIA_DETAIL_FUNCTION uint search_level_entries(uint keys, uint level) {
  return (keys >> (level * search_fan_bits) | ((1u << search_fan_bits) - 1u)) + 1u;
}

// The words that follow the counts of a digit in the ledger of top_k_select.comp.
const uint threshold_words = 4u;

// What random.comp makes.
const uint draw_bits = 0u;
const uint draw_uniform_float = 1u;
const uint draw_uniform_double = 2u;
const uint draw_normal_float = 3u;
const uint draw_advance = 4u;  // nothing, but it adds the offset to the 64 bits at the target

#endif
