# MEMOPT_SANITIZE builds with AddressSanitizer and UBSan, and adds the libFuzzer targets.

option(MEMOPT_SANITIZE "Build with AddressSanitizer and UBSan; needs clang" OFF)
if(NOT MEMOPT_SANITIZE)
  return()
endif()

# The run-time library is shared, so that the plugins can bring it into clang and mlir-opt.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
  OUTPUT_VARIABLE MEMOPT_SANITIZER_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET MEMOPT_SANITIZER_RUNTIME PARENT_PATH folder)
add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined -shared-libasan LINKER:-rpath,${folder})
