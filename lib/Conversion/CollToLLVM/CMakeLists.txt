memopt_library(MemOptCollToLLVM
  CollToLLVM.cpp
  Compare.cpp
  Emitter.cpp
  Keys.cpp
  Layouts.cpp
  LowerOps.cpp
  LowerWholeOps.cpp
  RuntimeInstances.cpp
  LINK MemOptCollTransforms MemOptRuntimeLibrary)
