# test/unittests.test runs them.
find_package(GTest CONFIG QUIET)
if(NOT GTest_FOUND)
  return()
endif()

memopt_tool(memopt-unittests
  Analysis/ConstraintSystemTest.cpp
  Support/OffsetsTest.cpp
  Support/PolyTest.cpp
  Support/SetPoolTest.cpp
  LINK MemOptDependence GTest::gtest_main)
