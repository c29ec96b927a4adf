#include <cstdio>
#include <unordered_map>

extern "C" int getLimit();

int main() {
  std::unordered_map<int, int> counts;
  for (int i = 0; i < getLimit(); ++i)
    ++counts[i % 7];
  std::printf("%d\n", counts[3]);
}
