memopt_library(MemOptReduce
  Cuts.cpp
  ReduceMain.cpp
  Reducer.cpp
  StandIns.cpp
  LINK MemOptPipelines)
