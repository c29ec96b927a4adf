memopt_tool(memopt-test-remarks Inputs/Remarks.cpp LINK MemOptPipelines)
