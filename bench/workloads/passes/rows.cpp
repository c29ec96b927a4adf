// Adds to the bytes of each row, whose size a store might seem to change.
#include "../containers.hpp"

int main(int argc, char **argv) {
  u64 rounds = problemSize(argc, argv, 2000), sum = 0;
  Vec<Vec<unsigned char>> rows(100, Vec<unsigned char>(1000 + rounds % 7));
  for (u64 round = 0; round < rounds; ++round)
    for (u64 row = 0; row < rows.size(); ++row)
      for (u64 i = 1, end = rows[row].size(); i < end; i += 2)
        rows[row][i] += round + i;
  for (const Vec<unsigned char> &row : rows)
    sum += row[1] + row[777];
  printResult(sum);
}
