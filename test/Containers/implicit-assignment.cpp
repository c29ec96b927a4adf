// A model is the first to need an implicit assignment, for which clang declares
// a builtin.
// RUN: %compare | FileCheck %s

#include "Inputs/show.h"

struct Record {
  long parts[5];
};

int main() {
  // CHECK: 'records': container is lifted
  std::vector<Record> records;
  records = {{{1}}, {{2}}};
  SHOW(records[1].parts[0]);
}
