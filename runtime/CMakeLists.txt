# Compiles each row of the table of implementations to bitcode, which
# lib/RuntimeLibrary embeds. Bitcode.inc holds the arrays, and a table of them.

set(table ${PROJECT_SOURCE_DIR}/include/memopt/Dialect/Coll/IR/Implementations.def)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
set(folder ${PROJECT_BINARY_DIR}/include/memopt/Runtime)
file(MAKE_DIRECTORY ${folder})

# Loops are vectorized and unrolled later, when the layouts are constants. Headers and elements
# are also accessed by generated code, which has no C++ types.
set(flags -std=c++20 -O2 -fPIC -fno-exceptions -fno-rtti -fno-strict-aliasing -fno-vectorize
  -fno-slp-vectorize -fno-unroll-loops -fno-jump-tables -fno-stack-protector -Wall -Wextra
  -I${PROJECT_SOURCE_DIR}/include)

function(embed_bitcode name source)
  add_custom_command(OUTPUT ${folder}/${name}.inc
    COMMAND ${MEMOPT_CLANG} ${flags} ${ARGN} -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/${source}
      -o ${name}.bc -MD -MF ${name}.d -MT ${folder}/${name}.inc
    COMMAND ${CMAKE_COMMAND} -DINPUT=${name}.bc -DOUTPUT=${folder}/${name}.inc
      -P ${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake
    DEPENDS ${source} Embed.cmake DEPFILE ${name}.d)
  set(outputs ${outputs} ${folder}/${name}.inc PARENT_SCOPE)
  set(arrays "${arrays}alignas(4) static const unsigned char ${name}Bitcode[] = {
#include \"${name}.inc\"
};\n" PARENT_SCOPE)
  set(rows "${rows}  {\"${name}\", ${name}Bitcode},\n" PARENT_SCOPE)
endfunction()

embed_bitcode(support Collections/Support.cpp)
embed_bitcode(supportPortable Collections/Support.cpp -DCOLL_PORTABLE)
embed_bitcode(order Collections/ExportOrder.cpp)

file(STRINGS ${table} lines REGEX "^COLL_IMPLEMENTATION")
foreach(line ${lines})
  string(REGEX MATCHALL "[A-Za-z0-9_]+" cells "${line}")
  list(POP_FRONT cells macro name class shapes keys words)
  set(source Collections/ExportAssoc.cpp)
  if(shapes STREQUAL Seq)
    set(source Collections/ExportSeq.cpp)
  endif()
  set(row -include ${CMAKE_CURRENT_SOURCE_DIR}/Collections/${class}.h -DCOLL_CLASS=${class}
    -DCOLL_WORDS=${words})
  embed_bitcode(${name} ${source} ${row})
  embed_bitcode(${name}Portable ${source} ${row} -DCOLL_PORTABLE)
endforeach()

# What --mem-instrument puts into a program. LLVM must not turn its loops into calls of
# functions that the program may define.
embed_bitcode(check Check/Check.cpp -fno-builtin)

file(CONFIGURE OUTPUT ${folder}/Bitcode.inc
  CONTENT "${arrays}static const Bitcode bitcodes[] = {\n${rows}};\n")

add_custom_target(MemOptRuntime DEPENDS ${outputs})

# The containers' headers are laid out as in an installed copy: in include/ for other compilers, and
# in lib/memopt/include/ for our own tools.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/*)
foreach(header ${headers})
  configure_file(${header} ${PROJECT_BINARY_DIR}/${header} COPYONLY)
  configure_file(${header} ${PROJECT_BINARY_DIR}/lib/memopt/${header} COPYONLY)
endforeach()
