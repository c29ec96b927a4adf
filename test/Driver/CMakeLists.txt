memopt_tool(memopt-test-remarks Inputs/Remarks.cpp LINK MemOptDriver)
target_include_directories(memopt-test-remarks PRIVATE ${PROJECT_SOURCE_DIR}/lib/Driver)
