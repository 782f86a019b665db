// The kernel's time and page faults go to their contexts and lines: in threads
// and children, in the sets that were being recorded, and for a user who may not
// sample the kernel.
//
// REQUIRES: root
// RUN: %scratch
// RUN: footfall-cc -O2 -static -pthread %s -o prog && cc %S/Inputs/restricted.c -o restricted
// RUN: for way in main thread; do rm -f *.footfall; ./prog $way && %holds ALL || exit 1; done
// RUN: %holds FRESH --focus fresh && %holds USED --focus used
// RUN: footfall report --view modules | FileCheck %s
// RUN: rm *.footfall && ./prog child && %holds ALL
// RUN: rm *.footfall && ./prog cleared && %holds ALL
// RUN: rm *.footfall && ./prog paused && %holds ALL
//
// RUN: rm *.footfall && folder=$(mktemp -d -p /tmp) && cp prog $folder && chmod 777 $folder
// RUN: (cd $folder && %t/restricted user ./prog main); status=$?; \
// RUN:   %holds ALL $folder && footfall report --metric kernel $folder > kernel.txt; \
// RUN:   status=$((status + $?)); rm -r $folder; test $status = 0
// RUN: test $(cat /proc/sys/kernel/perf_event_paranoid) -lt 2 || \
// RUN:   FileCheck %s --check-prefix=USER < kernel.txt
//
// ALL: near(total("fresh", "page-faults"), 32768, 0.1) and total("used", "page-faults") < 1500
// ALL: near(line("touch", "page-faults"), 32768, 0.1)
// ALL: near(total("memset", "page-faults"), 16384, 0.1)
// ALL: near(whole("page-faults"), 32768 + 16384, 0.1)
// ALL: line("touch", "kernel") > 0.5 * line("touch") > 0
// ALL: total("reads", "kernel") > 0.7 * total("reads") > 0
// ALL: line("compute", "kernel") < 0.3 * line("compute")
// ALL: all(f["metrics"]["kernel"]["self"] <= f["self_running_ns"] for f in report["functions"])
// FRESH: near(line("touch", "page-faults"), 32768, 0.1)
// USED: line("touch", "page-faults") < 1500
// CHECK: self% self active kernel total active calls module
// CHECK: Of the running time, the kernel has {{[0-9.]+}}%; outside it,
// USER: Where the kernel's time went is an estimate
// USER: ~{{[0-9.]+}} ms

#include "Inputs/work.h"

#include <fcntl.h>
#include <footfall.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile long page = 4096;
static volatile int sink;

static char *map(long pages) {
  char *start = mmap(0, pages * page, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(start, pages * page, MADV_NOHUGEPAGE);
  return start;
}

NOINLINE void touch(volatile char *pages) {
#pragma nounroll
  for (long i = 0; i < 32768; i++)
    pages[i * 4096] = 1; // @touch
  WORK(40 * MILLION);    // @compute
}

NOINLINE void fresh(char *pages) {
  touch(pages);
  sink++;
}

NOINLINE void used(char *pages) {
  touch(pages);
  sink++;
}

NOINLINE void reads(char *into) {
  int zeroes = open("/dev/zero", O_RDONLY);
  for (int i = 0; i < 2000; i++)
    sink += (int)read(zeroes, into, 1 << 20);
}

NOINLINE void *all(void *result) {
  char *pages = map(32768);
  fresh(pages);
  used(pages);
  sink += *(volatile char *)memset(map(16384), 1, 16384 * page);
  reads(pages);
  return result;
}

int main(int argc, char **argv) {
  const char *way = argv[argc - 1];
  pthread_t thread;
  if (!strcmp(way, "thread"))
    return pthread_create(&thread, 0, all, 0) || pthread_join(thread, 0);
  if (!strcmp(way, "child") && fork())
    return wait(0) < 0;
  if (!strcmp(way, "cleared")) {
    all(0);
    footfall_clear();
  }
  all(0);
  if (!strcmp(way, "paused")) {
    footfall_stop_recording();
    all(0);
  }
}
