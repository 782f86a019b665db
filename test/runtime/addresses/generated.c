// Generated code is named by the list that its program writes for perf.
//
// RUN: %scratch
// RUN: footfall-cc -O2 %s -o prog && ./prog > pid
// RUN: %holds NAMED; status=$?; footfall merge -o kept.footfall prog.*.footfall; \
// RUN:   rm /tmp/perf-$(cat pid).map; test $status = 0
// RUN: %holds NAMED kept.footfall && %holds UNNAMED prog.*.footfall
//
// NAMED: own("script:slow") > 1.5 * own("script:quick") > 0
// NAMED: own("script:slow") + own("script:quick") > 0.9 * total("[unknown code]")
// NAMED: module("script:slow") == "[generated code]"
// UNNAMED: own("[unknown code]") > 0.9 * whole()

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// 1: imul %rax, %rax; dec %rdi; jnz 1b; ret
static const char loop[] = "\x48\x0f\xaf\xc0\x48\xff\xcf\x75\xf7\xc3";

int main(void) {
  char *code = mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(code, loop, sizeof loop);
  memcpy(code + 64, loop, sizeof loop);
  char path[64];
  snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
  FILE *list = fopen(path, "w");
  fprintf(list, "%lx 40 script:slow\n%lx 40 script:quick\n", (long)code,
          (long)code + 64);
  fclose(list);
  for (int i = 0; i < 4000; i++) {
    ((void (*)(long))code)(60000);
    ((void (*)(long))(code + 64))(20000);
  }
  printf("%d\n", getpid());
}
