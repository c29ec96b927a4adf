ptype Color
ptype Shape<int>
info line shapes.cpp:20
break shapes.cpp:23
run
info args
print *shape
print Shape<int>::made
backtrace
