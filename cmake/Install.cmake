# What `cmake --install` copies. The folders are not configurable, because mem-cc finds its
# libraries and the containers' headers in ../lib from itself.

# A wheel holds the tools inside the package.
if(SKBUILD)
  set(root memopt/_tools/)
endif()

# Every executable that tools/ declares.
set(tools "")
get_property(folders DIRECTORY tools PROPERTY SUBDIRECTORIES)
foreach(folder tools ${folders})
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  list(FILTER targets INCLUDE REGEX "^mem-")
  list(APPEND tools ${targets})
endforeach()
foreach(target ${tools} MemOptPlugin MemOptPasses MemOptFrontend MemOptDriverHook MemOptLTOHook)
  install(TARGETS ${target} EXPORT MemOpt
    RUNTIME DESTINATION ${root}bin COMPONENT Tools
    LIBRARY DESTINATION ${root}lib COMPONENT Tools)
endforeach()
install(DIRECTORY runtime/include/ DESTINATION ${root}include COMPONENT Tools)
# Other packages share include/, so our tools put this copy on the include path.
install(DIRECTORY runtime/include/ DESTINATION ${root}lib/memopt/include COMPONENT Tools)

# The build folder has the layout of an installed copy, so the toolchain file works in both.
set(toolchain ${PROJECT_BINARY_DIR}/lib/cmake/MemOpt/Toolchain.cmake)
configure_file(cmake/Toolchain.cmake.in ${toolchain} @ONLY)
install(FILES ${toolchain} DESTINATION ${root}lib/cmake/MemOpt COMPONENT Tools)

if(SKBUILD)
  install(TARGETS MemOptPython LIBRARY DESTINATION memopt COMPONENT Tools)
  install(FILES python/_memopt_launcher.py DESTINATION . COMPONENT Tools)
  file(REAL_PATH ${MEMOPT_CLANG} clang)
  file(GENERATE OUTPUT needs.txt
    CONTENT "$<TARGET_SONAME_FILE:LLVM>\n$<TARGET_SONAME_FILE:MLIR>\n${clang}\n")
  install(FILES ${PROJECT_BINARY_DIR}/needs.txt DESTINATION ${root} COMPONENT Tools)
  return()
endif()

# The one library that outside projects name. How it is cut into archives may change.
get_property(libraries GLOBAL PROPERTY MEMOPT_LIBRARIES)
add_library(MemOpt INTERFACE)
target_link_libraries(MemOpt INTERFACE ${libraries})
install(TARGETS MemOpt MemOptOptions ${libraries} EXPORT MemOpt
  ARCHIVE DESTINATION lib COMPONENT Development)
install(TARGETS MemOptC EXPORT MemOpt LIBRARY DESTINATION lib COMPONENT Development)
install(DIRECTORY include/ DESTINATION include COMPONENT Development
  PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/ DESTINATION include COMPONENT Development
  FILES_MATCHING PATTERN *.h.inc PATTERN CMakeFiles EXCLUDE PATTERN Runtime EXCLUDE)

include(CMakePackageConfigHelpers)
set(folder lib/cmake/MemOpt)
configure_package_config_file(cmake/MemOptConfig.cmake.in MemOptConfig.cmake
  INSTALL_DESTINATION ${folder})
write_basic_package_version_file(MemOptConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT MemOpt NAMESPACE MemOpt:: FILE MemOptTargets.cmake DESTINATION ${folder}
  COMPONENT Development)
install(FILES ${PROJECT_BINARY_DIR}/MemOptConfig.cmake ${PROJECT_BINARY_DIR}/MemOptConfigVersion.cmake
  DESTINATION ${folder} COMPONENT Development)
install(FILES LICENSE DESTINATION share/doc/mem-opt COMPONENT Tools)
