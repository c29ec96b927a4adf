int tell(void);
int ask(void) { return tell(); }
