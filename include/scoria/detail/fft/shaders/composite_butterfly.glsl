// The BUTTERFLY of a RADIX of ROWS * COLUMNS, as a matrix: the rows' transforms, and then the columns'. If the two
// numbers are COPRIME, another order of the points saves the twiddle factors in between (Good and Thomas).

void BUTTERFLY(inout Complex v[RADIX]) {
  Complex rows[ROWS][COLUMNS], columns[COLUMNS][ROWS];
  EACH_ROW(r,
    EACH_COLUMN(c, rows[r][c] = v[((COPRIME ? r * COLUMNS : r) + c * ROWS) % RADIX];)
    ROW_BUTTERFLY(rows[r]);
  )
  EACH_COLUMN(c,
    EACH_ROW(r, columns[c][r] = COPRIME || r * c == 0 ? rows[r][c] : rotate(rows[r][c], ROOTS[r * c]);)
    COLUMN_BUTTERFLY(columns[c]);
  )
  EACH_ROW(r, EACH_COLUMN(c, v[r * COLUMNS + c] = columns[c][COPRIME ? (r * COLUMNS + c) % ROWS : r];))
}
