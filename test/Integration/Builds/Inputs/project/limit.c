int getLimit(void) { return 1000; }
