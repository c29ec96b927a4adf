memopt_library(MemOptDriver OptMain.cpp LINK MemOptPipelines)
