// clang-format off
struct Machine { int top, steps; };
void grow(void), shrink(void), stop(void);
void run(struct Machine *machine, const char *code) {
  for (; *code; ++code)
    switch (*code) {
    case 1:
      if (++machine->top > 9)
        grow();
      break;
    case 2:
      if (--machine->top < 0)
        shrink();
      break;
    default:
      stop();
    }
}
