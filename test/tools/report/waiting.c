// A function that waits in its own code is not passed off as computing.
//
// RUN: %scratch && footfall-cc -O1 --footfall-granularity=block %s -o prog
// RUN: ./prog && footfall report | FileCheck %s
// RUN: footfall function doze | grep 'doze is waiting, not computing'
// RUN: footfall annotate doze | grep 'is waiting, not computing'
// RUN: footfall annotate doze | not grep 'rests on only'
// RUN: footfall report --json | grep '"name":"doze"[^}]*"held_up":"waiting"'

// CHECK: doze [waiting]
// CHECK: [waiting]: its time was mostly spent off the processor

#include <sys/syscall.h>
#include <time.h>

__attribute__((noinline)) void doze(void) {
  struct timespec length = {0, 400000000};
  long result = SYS_nanosleep;
  __asm__ volatile("syscall"
                   : "+a"(result)
                   : "D"(&length), "S"(0)
                   : "rcx", "r11", "memory");
}

int main(void) { doze(); }
