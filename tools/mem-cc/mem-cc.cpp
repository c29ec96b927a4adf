//===- mem-cc.cpp - Stands in for clang, or as mem-c++ for clang++ --------===//

#include "memopt/Tools/CC/CompilerMain.h"

int main(int argc, char **argv) {
  return memopt::compilerMain(argc, argv,
                              {.clang = MEMOPT_CLANG,
                               .driverHook = MEMOPT_DRIVER_HOOK,
                               .passPlugin = MEMOPT_PASS_PLUGIN,
                               .frontend = MEMOPT_FRONTEND,
                               .ltoHook = MEMOPT_LTO_HOOK,
                               .headers = MEMOPT_HEADERS});
}
