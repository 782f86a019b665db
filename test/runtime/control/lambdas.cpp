// A lambda outside any function gets probes like one inside. One in a function
// that opts out does not.
//
// RUN: %program
// LEVELS: -O0
// EXPECT: calls note 7
// EXPECT: unprobed _Z7quietlyIZZ4mainENK3$_0clEvEUlvE_EvT_
// EXPECT: edge quiet note 1

static volatile int Sink;
void note(int n) { Sink = n; }

static auto Plain = [](int n) {
  note(n); // COUNT: 1
};
static auto Generic = [](auto n) {
  auto inner = [](int m) {
    note(m); // COUNT: 1
  };
  inner(n);
};
void (*Table[])(int) = {[](int n) {
  note(n); // COUNT: 2
}};
struct Holder {
  void (*Handler)(int) = [](int n) {
    note(n); // COUNT: 1
  };
};

__attribute__((no_instrument_function)) void quiet() {
  [] { note(0); }();
}

template <typename Action>
__attribute__((no_instrument_function)) void quietly(Action) {
  note(0);
}

int main() {
  [] { quietly([] {}); }();
  Plain(1);
  Generic(2);
  Table[0](3);
  Table[0](4);
  Holder().Handler(5);
  quiet();
}
