get_property(libraries GLOBAL PROPERTY MEMOPT_LIBRARIES)
memopt_library(MemOptPipelines
  CollPipelines.cpp
  MemPipelines.cpp
  MemStats.cpp
  Registration.cpp
  LINK ${libraries})
