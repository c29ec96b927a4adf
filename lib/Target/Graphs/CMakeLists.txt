file(READ Page.css style)
file(READ Page.js script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Page.css Page.js)
configure_file(Page.inc.in Page.inc @ONLY)

memopt_library(MemOptGraphs
  Dot.cpp
  FunctionGraph.cpp
  Graphs.cpp
  Graphviz.cpp
  Html.cpp
  Labels.cpp
  Loops.cpp
  PointsToGraph.cpp
  Routes.cpp
  ViewPass.cpp
  LINK MemOptAnalysis MemOptCollDialect MemOptTarget MemOptSupport)
target_include_directories(MemOptGraphs SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
