memopt_tool(memopt-test-cuts Inputs/Cuts.cpp LINK MemOptPipelines)
