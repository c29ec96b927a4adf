find_path(MEMOPT_CLANG_HEADERS clang/Sema/Sema.h HINTS ${LLVM_INCLUDE_DIRS})
if(NOT MEMOPT_CLANG_HEADERS)
  message(FATAL_ERROR ${MEMOPT_MISSING_MLIR})
endif()

# The models are embedded as one text, each after those that it includes.
set(models Binding Heap Keys Index Pool ReplayInPlace Order NodeStore TableMembers
  TreeIndex Allocator Primitives ValueStore VectorMembers QueueMembers Strings Links Scans)
list(TRANSFORM models REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/runtime/Models/\\1.h")
list(PREPEND models ${PROJECT_SOURCE_DIR}/include/memopt/Containers/Facts.h)
add_custom_command(OUTPUT ModelText.inc
  COMMAND ${CMAKE_COMMAND} -E cat ${models} > ModelText.txt
  COMMAND ${CMAKE_COMMAND} -DINPUT=ModelText.txt -DOUTPUT=ModelText.inc
    -P ${PROJECT_SOURCE_DIR}/runtime/Embed.cmake
  DEPENDS ${models})
file(CONFIGURE OUTPUT ModelText.cpp
  CONTENT "extern const char memoptModels[] = {\n#include \"ModelText.inc\"\n0};\n")
add_library(MemOptModelText OBJECT ${CMAKE_CURRENT_BINARY_DIR}/ModelText.cpp ModelText.inc)
set_target_properties(MemOptModelText PROPERTIES POSITION_INDEPENDENT_CODE ON)

# clang's own symbols come from the process that loads this.
add_library(MemOptFrontend MODULE
  Elements.cpp
  FindShortcuts.cpp
  Library.cpp
  Models.cpp
  Plugin.cpp
  Summarize.cpp
  Survey.cpp
  Symbols.cpp
  TypeGraph.cpp)
set_target_properties(MemOptFrontend PROPERTIES DEFINE_SYMBOL "")
memopt_group_sources(MemOptFrontend)
target_include_directories(MemOptFrontend SYSTEM PRIVATE ${MEMOPT_CLANG_HEADERS})
target_link_libraries(MemOptFrontend PRIVATE MemOptContainers MemOptModelText)
