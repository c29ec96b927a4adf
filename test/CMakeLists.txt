configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Test programs that link our libraries declare themselves beside their tests.
file(GLOB_RECURSE programs CONFIGURE_DEPENDS */CMakeLists.txt)
list(REMOVE_ITEM programs ${CMAKE_CURRENT_LIST_FILE})
foreach(file ${programs})
  cmake_path(GET file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

find_program(MEMOPT_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR})
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/bin/memopt-lit CONTENT [[#!/bin/sh
# Runs lit on paths under test/, with this build's tools.
exec "@MEMOPT_LIT@" -D"site=@CMAKE_CURRENT_BINARY_DIR@/lit.site.cfg.py" "$@"
]] @ONLY)
file(CHMOD ${PROJECT_BINARY_DIR}/bin/memopt-lit PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

# A test builds these examples against an installed copy. Here they only get flags, for the linter.
memopt_tool(memopt-outside-pass ${PROJECT_SOURCE_DIR}/examples/outside-pass/SilentStores.cpp)
memopt_tool(memopt-outside-dialect ${PROJECT_SOURCE_DIR}/examples/outside-dialect/Cells.cpp)
set_target_properties(memopt-outside-pass memopt-outside-dialect PROPERTIES EXCLUDE_FROM_ALL ON)
