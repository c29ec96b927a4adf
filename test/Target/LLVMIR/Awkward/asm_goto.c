// RUN: %check-like-clang

int main(void) {
  asm goto("jmp %l0" :: ::out);
  return 1;
out:
  return 0;
}
