get_property(libraries GLOBAL PROPERTY MEMOPT_LIBRARIES)
memopt_library(MemOptPipelines
  CollPipelines.cpp
  Registration.cpp
  LINK ${libraries})
