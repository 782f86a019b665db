// Each kind of work that is asked of a library has its price, at the call,
// through the pass and the rewriter.
//
// RUN: %scratch
// RUN: footfall-c++ -O2 --footfall-granularity=block %s -o O2
// RUN: footfall-c++ -O0 --footfall-granularity=block %s -o O0
// RUN: footfall-c++ -O2 -flto -fuse-ld=lld --footfall-granularity=block --footfall-mode=timeline %s -o lto
// RUN: g++ -O2 -g %s -o plain && footfall instrument --granularity=block plain -o gcc
// RUN: for prog in O2 O0 lto gcc; do \
// RUN:   env FOOTFALL_OPTIONS=output=$prog.old/ ./$prog 0 && \
// RUN:   env FOOTFALL_OPTIONS=output=$prog.new/ ./$prog 6400 && \
// RUN:   footfall diff --json $prog.old $prog.new | %python %S/Inputs/prices.py $prog || exit 1; done
// RUN: footfall diff O2.old O2.new | not grep Warning:.*compiler
// RUN: footfall annotate --metric cycles sleeping O2.new | grep '19.4M .*usleep(size)'
// RUN: footfall annotate --metric cycles sleeping gcc.new | grep '19.4M .*usleep(size)'
// RUN: footfall diff --json O2.old O2.new | grep '"name":"napping"[^\[]*"delta":19200000,'
//
// A function of the program's own that only has the same name is not priced.
// RUN: echo 'long send(void *to, int kind, long key) { return 0; }' > own.c
// RUN: echo 'long send(void *, int, long); int main() { return send(0, 0, 1L << 40); }' > main.c
// RUN: gcc -shared -fPIC own.c -o libown.so && gcc -w main.c ./libown.so -o sends
// RUN: footfall run --granularity block --quiet -- ./sends
// RUN: footfall report --json | grep '"totals":{[^}]*"cycles":[0-9]\{1,3\},'
// RUN: footfall-cc -w --footfall-granularity=block main.c ./libown.so -o sends && ./sends
// RUN: footfall report --json | grep '"totals":{[^}]*"cycles":[0-9]\{1,3\},'

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <sstream>
#include <string>
#include <thread>
#include <unistd.h>

#define WORK extern "C" __attribute__((noinline)) void

static char From[8000], To[8000];
static volatile long Sink;
static void *volatile Block;

WORK setting(long size) { memset(From, 'x', size); }
WORK copying(long size) { memcpy(To, From, size); }
WORK scanning(const char *text) { Sink = static_cast<long>(strlen(text)); }
// Tail calls, where the compiler makes any.
#define TAIL extern "C" __attribute__((noinline))
TAIL size_t measuring(const char *text) { return strlen(text); }
TAIL int comparing(const char *a, const char *b) { return strcmp(a, b); }
TAIL const char *searching(const char *text) { return strstr(text, "needle"); }
WORK differing(const char *text) { Sink = strcmp(text, "other"); }
WORK folding(const char *a, const char *b, long most) {
  Sink = strncasecmp(a, b, most);
}
WORK missing(const char *text) { Sink = !strchr(text, '!'); }
WORK finding(const char *text) { Sink = !memchr(text, 0, sizeof(To)); }
WORK duplicating(const char *text) { Block = strdup(text); }
WORK joining(char *to) { strncat(to, From, Sink & 1); }
WORK formatting(const char *text) { Sink = snprintf(nullptr, 0, "%s.", text); }
WORK seeking(const std::string &text) {
  std::string name(To, 1);
  Sink = static_cast<long>(text.find("needle", 0, 6)) + name[0];
}
WORK inserting(std::string &text) { text.insert(16, "x", 1); }
WORK overwriting(std::string &text) { text.replace(0, 1, "x", 1); }
WORK overreaching(std::string &text) {
  try {
    text.insert(text.size() + 1, "x");
  } catch (const std::out_of_range &) {
    Sink = 0;
  }
}
WORK streaming(const std::string &text, std::string &word) {
  std::istringstream in(text);
  in >> word;
}
WORK repeating(long size) {
  char *to = To, *from = From;
  bool isSmall = false;
  asm volatile("cmp $64, %2\nrep movsb\nsetb %3"
               : "+D"(to), "+S"(from), "+c"(size), "=r"(isSmall)::"memory");
  Sink = isSmall;
}
WORK assigning(std::string &to, const std::string &from) { to = from; }
WORK erasing(std::string &text) { text.erase(16, 1); }
WORK writing(int file, long size) { Sink = write(file, From, size); }
WORK reading(int file, long size) { Sink = read(file, To, size); }
WORK failing(long size) { Sink = read(-1, To, size); }
WORK guarded(int file, long size) {
  std::string name(To, 1);
  Sink = read(file, To, size) + name[0];
}
WORK buffering(FILE *file, long size) { Sink += !fwrite(From, size, 1, file); }
WORK allocating(long size) { Block = malloc(size * 8); }
WORK clearing(long size) { Block = calloc(size, 1); }
WORK napping(long size) {
  std::this_thread::sleep_for(std::chrono::microseconds(size + 1));
}
WORK yielding() { sleep(0); }
WORK sleeping(unsigned size) { usleep(size); }

int main(int argc, char **argv) {
  long size = atol(argv[argc - 1]);
  int file = open("/dev/zero", O_RDWR);
  setting(size);
  copying(size);
  scanning(To);
  std::string text;
  assigning(text, To);
  if (static_cast<long>(measuring(To)) != size || comparing(To, From) ||
      searching(To))
    return 2;
  differing(To);
  folding(To, From, size / 2);
  missing(To);
  finding(To);
  duplicating(To);
  joining(To);
  formatting(To);
  seeking(text);
  overreaching(text);
  std::string word;
  streaming(text, word);
  repeating(size);
  if (Sink != (size < 64))
    return 3;
  std::string longer(size + 32, 1);
  erasing(longer);
  inserting(longer);
  overwriting(longer);
  writing(file, size);
  reading(file, size);
  guarded(file, size);
  buffering(fdopen(file, "w"), size);
  allocating(size);
  clearing(size);
  napping(size);
  yielding();
  failing(size);
  sleeping(size);
  return Sink != -1 || static_cast<long>(text.size()) != size;
}
