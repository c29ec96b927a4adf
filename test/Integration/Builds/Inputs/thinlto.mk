# Links the bitcode files in $(OBJECTS) by distributed ThinLTO, as docs/build-systems.md shows.

program: $(OBJECTS:.o=.native)
	mem-cc $^ $(LIBS) -o $@

index: $(OBJECTS)
	mem-cc -O2 -flto=thin -Wl,-plugin-opt=thinlto-index-only $^ $(LIBS) -o unused
	touch $@

%.native: %.o index
	mem-cc -O2 $(FLAGS) -c -x ir $< -fthinlto-index=$<.thinlto.bc -o $@
