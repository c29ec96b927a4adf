# Finds MLIR 22, and the LLVM tools that the build and the tests run.

if(NOT MLIR_DIR AND DEFINED ENV{MLIR_DIR})
  set(MLIR_DIR $ENV{MLIR_DIR} CACHE PATH "The folder that holds MLIRConfig.cmake")
endif()
find_program(MEMOPT_LLVM_CONFIG llvm-config-22)
if(NOT MLIR_DIR AND MEMOPT_LLVM_CONFIG)
  execute_process(COMMAND ${MEMOPT_LLVM_CONFIG} --prefix
    OUTPUT_VARIABLE llvm_prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

string(CONCAT MEMOPT_MISSING_MLIR "mem-opt needs LLVM 22 and MLIR 22. On Debian: apt-get install "
  "libmlir-22-dev mlir-22-tools llvm-22-dev llvm-22-tools clang-22 clang-tools-22 lld-22 "
  "libclang-22-dev libzstd-dev zlib1g-dev. Elsewhere, set MLIR_DIR to the folder that holds "
  "MLIRConfig.cmake.")
find_package(MLIR CONFIG QUIET HINTS ${llvm_prefix}/lib/cmake/mlir)
if(NOT MLIR_FOUND OR NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR ${MEMOPT_MISSING_MLIR})
endif()
if(NOT TARGET MLIR OR NOT TARGET LLVM)
  message(FATAL_ERROR "mem-opt links the shared libMLIR and libLLVM, but the MLIR in "
    "${MLIR_DIR} has none. Build it with -DLLVM_LINK_LLVM_DYLIB=ON.")
endif()

find_program(MEMOPT_TABLEGEN mlir-tblgen HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
find_program(MEMOPT_CLANG NAMES clang-22 clang HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
