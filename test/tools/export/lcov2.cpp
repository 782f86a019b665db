// No record contradicts the lines by lcov 2's rules, with lambdas, templates and
// inlining.
//
// RUN: %scratch
// RUN: for level in -O0 -O2; do rm -f *.footfall && \
// RUN:   footfall-c++ $level --footfall-granularity=block %s -o prog && ./prog && \
// RUN:   footfall export --format lcov -o - | %python %S/Inputs/consistent.py || exit 1; done

#include <map>
#include <string>

int unused(int n) {
  n++;
  return n;
}
template <typename Action> int apply(Action act) { return act(); }

int main(int argc, char **argv) {
  auto never = [&] { return argc; };
  apply([] { return 0; });
  std::map<std::string, int> all;
  return argc > 5 ? never() : all[argv[0]];
}
