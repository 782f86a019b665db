// Stubs cope with any name, and with callers that allocate registers across calls.
//
// RUN: %scratch
// RUN: footfall-c++ -O2 -c -DNAME=Größe %s -o accented.o
// RUN: footfall-c++ -O2 -c '-DNAME=A$B' %s -o dollar.o
// RUN: footfall-c++ -O2 -mllvm -enable-ipra %s -o prog
// RUN: ./prog 1 2 | tr -d '\n' | FileCheck %s --match-full-lines
// CHECK: abcdbcdcdabcdbcdcdabcdbcdcd

#include <cstdio>
#include <vector>

#ifdef NAME
struct NAME {
  int value;
};
extern template class std::vector<NAME>;

void copy(std::vector<NAME> *to, const std::vector<NAME> &from) {
  to[0] = from;
  to[1] = from;
  to[2] = from;
}
#endif

int main(int argc, char **) {
  static const char *volatile letters = "abcd";
  const char *text = letters;
  for (int i = 0; i < argc; i++) {
    std::puts(text);
    std::puts(text + 1);
    std::puts(text + 2);
  }
}
