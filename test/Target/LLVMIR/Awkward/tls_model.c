// RUN: %check-like-clang -fPIC -fcommon

__thread int a __attribute__((tls_model("initial-exec")));
int com;
extern int wk __attribute__((weak));
__attribute__((retain, used)) static int keep;
__attribute__((aligned(64), section("foo"), cold)) int f(void) {
  return a + com;
}
int main(void) { return f() + (&wk != 0); }
