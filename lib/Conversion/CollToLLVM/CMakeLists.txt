memopt_library(MemOptCollToLLVM
  CollToLLVM.cpp
  Emitter.cpp
  Keys.cpp
  Layouts.cpp
  LowerOps.cpp
  RuntimeInstances.cpp
  LINK MemOptCollTransforms MemOptRuntimeLibrary)
