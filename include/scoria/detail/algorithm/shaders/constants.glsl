// What the host and the kernels of scan, reduce and select agree on. C++ includes this file too.
#ifndef SCORIA_ALGORITHM_CONSTANTS_GLSL
#define SCORIA_ALGORITHM_CONSTANTS_GLSL

// Specialisation constants, besides those of group.glsl, value.glsl and look_back.glsl.
const uint id_items = 2u;
const uint id_operation = 6u;
const uint id_source_bytes = 7u;
const uint id_source_kind = 8u;
const uint id_result_bytes = 9u;
const uint id_key_bytes = 10u;
const uint id_key_kind = 11u;
const uint id_output = 12u;
const uint id_cut = 13u;
const uint id_initial = 14u;
const uint id_mapped = 15u;
const uint id_marks = 16u;
const uint id_partition = 17u;
const uint id_unit_bytes = 18u;
const uint id_units = 19u;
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

const uint initial_none = 0u;
const uint initial_pushed = 1u;
const uint initial_on_device = 2u;

// Its flags.
const uint flag_inclusive = 1u;
const uint flag_append_total = 2u;
const uint flag_in_place = 4u;

// What the select kernel keeps.
const uint marks_word_flags = 0u;
const uint marks_byte_flags = 1u;
const uint marks_runs = 2u;
const uint marks_predicate = 3u;

// The pyramid and the teams of reduce_segments.comp.
const uint fan = 64u;
const uint elements_per_member = 8u;
const uint largest_team = 32u;

#endif
