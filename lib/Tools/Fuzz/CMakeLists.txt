memopt_library(MemOptFuzz
  Build.cpp
  Collections.cpp
  ControlFlow.cpp
  DataFlow.cpp
  Editing.cpp
  FuzzMain.cpp
  Inputs.cpp
  Oracle.cpp
  Routes.cpp
  Sequence.cpp
  Toolchain.cpp
  Variant.cpp
  LINK MemOptOptMain)
