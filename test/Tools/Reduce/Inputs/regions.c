void visit(int *);

int sum(int *cells, int rows, int columns) {
  int last = 0;
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < columns; ++j) {
      if (j != i)
        cells[j] = i;
      visit(cells);
      if (j % 3)
        last += cells[i];
    }
  return last;
}
