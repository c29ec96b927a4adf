memopt_library(MemOptCollToLLVM
  CollToLLVM.cpp
  Emitter.cpp
  Keys.cpp
  Layouts.cpp
  LowerOps.cpp
  Runtime.cpp
  LINK MemOptCollTransforms MemOptSupport)
target_include_directories(MemOptCollToLLVM PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
add_dependencies(MemOptCollToLLVM MemOptRuntime)
