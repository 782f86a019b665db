// faults NAME runs one piece of code that advice is for. With FOLLOWED, each has
// had its advice followed. A line that an entry names ends in "NAME: KIND".

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <fcntl.h>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <unistd.h>
#include <vector>

#ifndef FOLLOWED
#define FOLLOWED 0
#endif
#define APART __attribute__((noinline))

volatile long sink;
volatile int size = 4096;

#if FOLLOWED
#define TWICE inline
#define ANY_ORDER _Pragma("clang loop vectorize(enable)")
#define FINAL final
#define GIVEN const std::vector<int> &
#else
#define TWICE APART
#define ANY_ORDER
#define FINAL
#define GIVEN std::vector<int>
#endif

TWICE long twice(long x) { return 2 * x + sink; }

APART void inlining() {
  for (long i = 0; i < 30'000'000; i++)
    sink = twice(i); // inlining: inlining
}

struct Shape {
  virtual long area(long x) const { return x; }
};
struct Square FINAL : Shape {
  long area(long x) const override { return x * x; }
};
Square *volatile square = new Square;

APART void indirect() {
  for (long i = 0; i < 30'000'000; i++)
    sink = square->area(i); // indirect: indirect-call
}

APART float add(const float *all, int count) {
  float sum = 0;
  ANY_ORDER
  for (int i = 0; i < count; i++) // reordering: vectorisation
    sum += all[i];
  return sum;
}

void reordering() {
  const std::vector<float> all(size, 1);
  for (int i = 0; i < 20'000; i++)
    sink = static_cast<long>(add(all.data(), size));
}

struct Image {
  char *pixels;
  size_t count;
};

APART void brighten(Image &given) {
  std::conditional_t<FOLLOWED, Image, Image &> image = given;
  for (size_t i = 0; i < image.count; i++) // aliasing: vectorisation
    image.pixels[i] += 3;
}

void aliasing() {
  std::vector<char> all(size);
  Image image{all.data(), all.size()};
  for (int i = 0; i < 30'000; i++)
    brighten(image);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
APART long middle(GIVEN all) {
  for (int i = 0; i < 2000; i++)
    sink = all[i];
  return all[all.size() / 2];
}

APART void copying() {
  const std::vector<int> all(size * size_t{4}, 1);
  for (int i = 0; i < 50'000; i++)
    sink = middle(all); // copying: copy
}

APART void shifting() {
  std::conditional_t<FOLLOWED, std::deque<int>, std::vector<int>> all(size *
                                                                      20);
  while (!all.empty()) {
    sink = all.front();
    all.erase(all.begin()); // shifting: copy
  }
}

APART void fill(char *to) {
  for (int i = 0; i < 40; i++)
    *static_cast<volatile char *>(to) = 1;
}

APART void temporary() {
  for (int i = 0; i < 3'000'000; i++) {
    char here[64];
    void *block = FOLLOWED ? here : malloc(64); // temporary: allocations
    fill(static_cast<char *>(block));
    if (!FOLLOWED)
      free(block);
  }
}

APART void regrowing() {
  std::vector<std::string> kept;
  for (int i = 0; i < 100'000; i++) {
    std::vector<std::string> fresh, &all = FOLLOWED ? kept : fresh;
    all.clear();
    for (int j = 0; j < 33; j++)
      all.emplace_back(); // regrowing: regrowth
    sink = static_cast<long>(all.size());
  }
}

APART void pushing() {
  for (int i = 0; i < 300'000; i++) {
    std::vector<int> all;
    all.reserve(FOLLOWED ? 40 : 0);
    for (int j = 0; j < 40; j++)
      all.push_back(j); // pushing: regrowth
    sink = all[size % 40];
  }
}

APART void flip(std::vector<char> &all) {
#if FOLLOWED
  for (char &each : all)
    each ^= 5;
#else
  for (size_t i = 0; i < all.size(); i++) // flipping: vectorisation
    all[i] ^= 5;
#endif
}

void flipping() {
  std::vector<char> all(size);
  for (int i = 0; i < 20'000; i++)
    flip(all);
}

APART long chase(const unsigned *next, long steps) {
  unsigned at = 0;
  while (steps--)
    at = next[at]; // stalling: stall
  return at;
}

void stalling() {
  const unsigned count = FOLLOWED ? 1 << 10 : 1 << 24;
  std::vector<unsigned> next(count);
  for (unsigned i = 0; i < count; i++)
    next[i] = (i * 1664525 + 1013904223) % count;
  sink = chase(next.data(), 4'000'000);
}

APART void writing() {
  const int file = open("/dev/null", O_WRONLY);
  FILE *stream = fdopen(file, "w");
  for (int i = 0; i < 500'000; i++)
    sink = FOLLOWED ? fputc('x', stream)
                    : write(file, "x", 1); // writing: system-calls
  fclose(stream);
}

APART void logging() {
  FILE *stream = fopen("/dev/null", "w");
  if (!FOLLOWED)
    setvbuf(stream, nullptr, _IONBF, 0);
  for (int i = 0; i < 500'000; i++)
    fprintf(stream, "%d\n", i); // logging: system-calls
  fclose(stream);
}

APART void reopening() {
  for (int i = 0; i < (FOLLOWED ? 1 : 100'000); i++)
    close(open("/dev/null", O_RDONLY)); // reopening: system-calls
}

std::mutex ledger;

APART long audit() {
  for (long i = 0; i < 3'000'000; i++)
    asm volatile("");
  return sink;
}

APART void post() {
  for (int i = 0; i < 50; i++) {
    const long early = FOLLOWED ? audit() : 0;
    const std::lock_guard held(ledger);
    sink = FOLLOWED ? early : audit(); // locking: lock
  }
}

void locking() {
  std::thread first(post), second(post);
  first.join();
  second.join();
}

// Nothing can be done about these.

APART void recurrence() {
  std::vector<unsigned> all(size, 1);
  for (int round = 0; round < 20'000; round++)
    for (size_t i = 1; i < all.size(); i++)
      all[i] += all[i - 1] * 3;
  sink = all.back();
}

APART void histogram() {
  std::vector<unsigned char> all(size, 1);
  std::vector<int> counts(256);
  for (int round = 0; round < 10'000; round++)
    for (unsigned char each : all)
      counts[each]++;
  sink = counts[1];
}

struct Reader {
  APART explicit Reader(const std::vector<int> &all) {
    for (int i = 0; i < 1000; i++)
      sink = all[0];
  }
};

void constructing() {
  const std::vector<int> all(size);
  for (int i = 0; i < 100'000; i++)
    const Reader each(all);
}

Shape *volatile shapes[] = {new Shape, square};

APART void varied() {
  for (long i = 0; i < 20'000'000; i++)
    sink = shapes[i & 1]->area(i);
}

int main(int, char **argv) {
  const std::map<std::string, void (*)()> all{
      {"inlining", inlining},         {"indirect", indirect},
      {"reordering", reordering},     {"aliasing", aliasing},
      {"copying", copying},           {"shifting", shifting},
      {"temporary", temporary},       {"regrowing", regrowing},
      {"stalling", stalling},         {"writing", writing},
      {"locking", locking},           {"recurrence", recurrence},
      {"histogram", histogram},       {"varied", varied},
      {"pushing", pushing},           {"flipping", flipping},
      {"constructing", constructing}, {"logging", logging},
      {"reopening", reopening}};
  for (char **name = argv + 1; *name; name++)
    all.at (*name)();
}
