// RUN: %check-like-clang

__attribute__((target_clones("avx2", "default"))) int f(int x) { return x - 1; }
int main(int c, char **v) { return f(c); }
