static int table[8][8], total;
void report(int);

int sum(int rows) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < 8; j++)
      table[i][j] = total;
  while (total < rows)
    report(total++);
  return table[rows][total];
}
