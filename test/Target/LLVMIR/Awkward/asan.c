// RUN: %check-like-clang -fsanitize=address

int g[4];
int main(int c, char **v) { return g[c]; }
