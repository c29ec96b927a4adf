struct Guard {
  Guard();
  ~Guard();
  int depth;
};
void step(int *), report(int);
int total;
int run(int *data, int n) {
  Guard guard;
  for (int i = 0; i < n; ++i) {
    try {
      step(data + i);
      total += data[i];
    } catch (int code) {
      switch (code) {
      case 1:
        data[i] = 0;
        break;
      case 2:
        report(total);
        break;
      default:
        throw;
      }
    }
  }
  return total + guard.depth;
}
