# Builds memopt._native, and assembles a package that PYTHONPATH=<build>/python can import.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/memopt)

# nanobind needs both. These flags come after those of MemOptOptions, and so override them.
add_library(MemOptPythonOptions INTERFACE)
target_compile_options(MemOptPythonOptions INTERFACE -fexceptions -frtti)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(MemOptPython NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(MemOptPython PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(MemOptPython PRIVATE
  MemOptOptions MemOptPythonOptions
  MemOptCAPI $<TARGET_FILE:MLIRCAPIIR>)
add_dependencies(MemOptPython MemOptGenerated)

file(REAL_PATH ${MEMOPT_CLANG} clang)
set_source_files_properties(native/Extension.cpp PROPERTIES
  COMPILE_DEFINITIONS "MEMOPT_CLANG=\"${clang}\";MEMOPT_VERSION=\"${PROJECT_VERSION}\"")

function(memopt_link_into_package target name)
  cmake_path(GET name PARENT_PATH folder)
  file(MAKE_DIRECTORY ${package}/${folder})
  file(CREATE_LINK ${target} ${package}/${name} SYMBOLIC)
endfunction()

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/memopt
  memopt/*.py memopt/*.pyi memopt/*.css memopt/py.typed)
foreach(file ${files})
  memopt_link_into_package(${CMAKE_CURRENT_SOURCE_DIR}/memopt/${file} ${file})
endforeach()
foreach(folder bin lib include)
  memopt_link_into_package(../../../${folder} _tools/${folder})
endforeach()

# The interpreter for test/Python.
set(MEMOPT_PACKAGE_PYTHON ${Python_EXECUTABLE} PARENT_SCOPE)
