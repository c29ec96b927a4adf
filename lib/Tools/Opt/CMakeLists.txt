memopt_library(MemOptOptMain
  OptMain.cpp
  RemarkOptions.cpp
  LINK MemOptPipelines)
