memopt_library(MemOptInterfaces
  MemoryModel.cpp
  UpstreamModels.cpp)
