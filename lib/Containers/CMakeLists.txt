memopt_library(MemOptContainers
  Exposure.cpp
  ModuleSummary.cpp
  NodeTables.cpp
  Purity.cpp
  Reports.cpp
  Sharing.cpp
  Summary.cpp)
