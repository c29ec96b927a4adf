struct Shape {
  virtual int sides() { return 0; }
};
struct Square final : Shape {
  int sides() override { return 4; }
};
__attribute__((noinline)) inline int next_ticket() {
  static int ticket;
  return ++ticket;
}
int ticket_elsewhere();
bool is_square(Shape *shape);
