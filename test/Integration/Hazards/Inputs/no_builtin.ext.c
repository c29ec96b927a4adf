extern int calls;
unsigned long strlen(const char *text) {
  unsigned long n = 0;
  while (text[n])
    n++;
  calls++;
  return n;
}
