// How sort_pass.comp moves a tile from the columns `from` to `to`: through shared memory, so that neighbouring threads
// write neighbouring words.

uint destinations[ROWS];
uint slot_pairs[(ROWS + 1) / 2];

uint output_slot(uint row) { return thread + row * THREADS; }
bool has_output(uint row) { return int(row * THREADS) < int(tile_size - thread); }

void stage_keys() {
  EACH_ROW(row) {
    staged[slots[row]] = keys[row].x;
    if (KEY_IS_WIDE) staged[TILE + slots[row]] = keys[row].y;
  }
}

Key staged_key(uint slot) { return Key(staged[slot], KEY_IS_WIDE ? staged[TILE + slot] : 0u); }

// Registers are short while the keys are written, so the values' slots wait two to a word.
void request_values(uint begin) {
  EACH_ROW(row) slot_pairs[row / 2] = row % 2 == 0 ? slots[row] : slot_pairs[row / 2] + (slots[row] << 16);
  load_values(from.values, begin, 0);
}

// `whole` is a constant, so that only the last tile pays for a bound.
void write_keys(const bool whole) {
  EACH_ROW(row) {
    const Key key = staged_key(output_slot(row));
    destinations[row] = offsets[digit_of(key)] + output_slot(row);
    if (whole || has_output(row)) store_key(to.keys, destinations[row], converted(key, pass.decodes));
  }
}

void write_values(const bool whole) {
  barrier();
  EACH_ROW(row) staged[slot_pairs[row / 2] >> (row % 2 * 16) & 0xFFFFu] = values[row];
  barrier();
  EACH_ROW(row) {
    const uint value = staged[output_slot(row)];
    if (whole || has_output(row)) store_value(to.values, destinations[row], 0, value);
  }
}

// Wider values are fetched in the order of the output, so that whole values are written at once.
void gather_values(uint begin) {
  barrier();
  EACH_ROW(row) staged[slots[row]] = witness(row);
  barrier();
  const uint words = max(VALUE_WORDS, 1u);
  [[dont_unroll]] for (uint first = thread; first < tile_size * words; first += 8 * THREADS) {
    uint batch[8];
    [[unroll]] for (uint k = 0; k < 8; ++k) {
      const uint item = min(first + k * THREADS, tile_size * words - 1);
      batch[k] = Words(value_address(from.values, begin)).at[(staged[item / words] & 0xFFFFu) * words + item % words];
    }
    [[unroll]] for (uint k = 0; k < 8; ++k) {
      const uint item = first + k * THREADS;
      const uint slot = item / words;
      if (slot < tile_size) store_value(to.values, offsets[staged[slot] >> 16] + slot, item % words, batch[k]);
    }
  }
}

// From staged keys and their offsets.
void scatter_tile(uint begin) {
  if (tile_size == TILE) {
    write_keys(true);
    if (VALUE_WORDS == 1) write_values(true);
  } else {
    write_keys(false);
    if (VALUE_WORDS == 1) write_values(false);
  }
  if (VALUE_WORDS > 1) gather_values(begin);
}

void copy_tile(uint begin, uint size) {
  begin_tile(size, ROWS);
  load_keys(from.keys, begin);
  EACH_ROW(row) if (index_of(row) < size) store_key(to.keys, begin + index_of(row), keys[row]);
  Words target = Words(value_address(to.values, begin));
  [[dont_unroll]] for (uint first = thread; first < size * VALUE_WORDS; first += 8 * THREADS) {
    uint batch[8];
    [[unroll]] for (uint k = 0; k < 8; ++k) {
      const uint word = min(first + k * THREADS, size * VALUE_WORDS - 1);
      batch[k] = is_null(from.values) ? begin + word : Words(value_address(from.values, begin)).at[word];
    }
    [[unroll]] for (uint k = 0; k < 8; ++k) {
      if (first + k * THREADS < size * VALUE_WORDS) target.at[first + k * THREADS] = batch[k];
    }
  }
}
