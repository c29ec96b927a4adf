//===- mem-cc.cpp - Stands in for clang, or as mem-c++ for clang++ --------===//

#include "memopt/Driver/CompilerMain.h"

int main(int argc, char **argv) {
  return memopt::compilerMain(argc, argv, MEMOPT_CLANG, MEMOPT_PASS_PLUGIN);
}
