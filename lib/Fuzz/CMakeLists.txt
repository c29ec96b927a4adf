memopt_library(MemOptFuzz
  Build.cpp
  Collections.cpp
  ControlFlow.cpp
  DataFlow.cpp
  Editing.cpp
  FuzzMain.cpp
  Oracle.cpp
  Sequence.cpp
  Toolchain.cpp
  Variant.cpp
  LINK MemOptDriver)
