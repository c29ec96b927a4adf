memopt_library(MemOptExecutionEngine
  CollEntries.cpp
  Engine.cpp
  Host.cpp
  MemRefs.cpp
  ModuleBytes.cpp
  NativeEntries.cpp
  LINK MemOptPipelines ${CMAKE_DL_LIBS})

# It catches what compiled code throws.
set_source_files_properties(Host.cpp PROPERTIES
  COMPILE_OPTIONS -fexceptions SKIP_PRECOMPILE_HEADERS ON)
