//===- Extension.cpp - The entry point of memopt._native ------------------===//

#include "Module.h"

using namespace memopt::python;

// NOLINTNEXTLINE: the names and the by-value parameter are the macro's.
NB_MODULE(_native, scope) {
  // Notebooks keep objects alive until the very end.
  nb::set_leak_warnings(false);
  scope.attr("CLANG") = MEMOPT_CLANG;
  scope.attr("VERSION") = MEMOPT_VERSION;
  bindModule(scope);
  bindIR(scope);
  bindAnalysis(scope);
  bindJit(scope);
}
