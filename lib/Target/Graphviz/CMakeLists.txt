file(READ Page.css style)
set(scripts Picture.js Folds.js Outline.js Page.js)
set(script "")
foreach(file ${scripts})
  file(READ ${file} text)
  string(APPEND script "${text}")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Page.css ${scripts})
configure_file(Page.inc.in Page.inc @ONLY)

memopt_library(MemOptGraphviz
  Dot.cpp
  FunctionGraph.cpp
  Graphs.cpp
  Html.cpp
  Labels.cpp
  LoopNumbers.cpp
  PointsToGraph.cpp
  Routes.cpp
  RunDot.cpp
  ViewPass.cpp
  LINK MemOptAnalysis MemOptCollDialect)
target_include_directories(MemOptGraphviz SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
