//===- Extension.cpp - The entry point of memopt._native ------------------===//

#include "Module.h"

using namespace memopt::python;

// NOLINTNEXTLINE: the names and the by-value parameter are the macro's.
NB_MODULE(_native, scope) {
  // Notebooks keep objects alive until the very end.
  nb::set_leak_warnings(false);
  scope.attr("CLANG") = MEMOPT_CLANG;
  scope.attr("VERSION") = MEMOPT_VERSION;
  Classes classes = {{scope, "Module"}, {scope, "Operation"},
                     {scope, "Region"}, {scope, "Block"},
                     {scope, "Value"},  {scope, "Attribute"}};
  bindModule(scope, classes);
  bindIR(classes);
  bindEdits(classes);
  bindAnalysis(scope);
  bindJit(scope);
}
