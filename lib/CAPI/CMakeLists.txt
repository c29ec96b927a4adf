memopt_library(MemOptCAPI
  Analysis.cpp
  Dialects.cpp
  IR.cpp
  Module.cpp
  LINK MemOptExecutionEngine)

# libMLIR does not hold upstream's C API. Its archives are named as files, since their targets would
# bring a second, static copy of MLIR.
foreach(name IR Interfaces Transforms Func LLVM)
  list(APPEND archives $<TARGET_FILE:MLIRCAPI${name}>)
endforeach()

# The one library that a C program links: our C interface, and upstream's.
file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
add_library(MemOptC SHARED ${CMAKE_CURRENT_BINARY_DIR}/Empty.cpp)
target_link_libraries(MemOptC PRIVATE
  -Wl,--whole-archive $<TARGET_FILE:MemOptCAPI> ${archives} -Wl,--no-whole-archive MemOptCAPI)
target_include_directories(MemOptC INTERFACE $<INSTALL_INTERFACE:include>)
set_target_properties(MemOptC PROPERTIES EXPORT_NAME C EXCLUDE_FROM_ALL "$<OR:$<BOOL:${SKBUILD}>,$<BOOL:${MEMOPT_SANITIZE}>>")
