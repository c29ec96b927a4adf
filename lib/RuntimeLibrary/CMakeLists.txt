memopt_library(MemOptRuntimeLibrary
  Bitcode.cpp
  ContainerABI.cpp)
add_dependencies(MemOptRuntimeLibrary MemOptRuntime)
