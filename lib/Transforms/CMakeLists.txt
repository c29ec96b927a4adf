memopt_library(MemOptTransforms
  BlockArguments.cpp
  EditableFlowGraph.cpp
  RegionInputs.cpp
  SSABuilder.cpp
  LINK MemOptAnalysis)
