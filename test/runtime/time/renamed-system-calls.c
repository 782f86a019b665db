// _FORTIFY_SOURCE and _FILE_OFFSET_BITS give read and open other names. Their running
// time is left out all the same.
//
// RUN: %program gcc
// LEVELS: -O2
// BUILD: $CC $CFLAGS -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64 $SRC -o prog
// START: FOOTFALL_OPTIONS=record-system-calls=no ./prog
// START: FOOTFALL_OPTIONS=avoid-recording-system-calls=SYS_read,SYS_pread64,SYS_open,SYS_stat,SYS_close ./prog named
// START: footfall report --json . | python3 $INPUTS/timed.py __read_chk __pread64_chk open64 __open64_2 stat64 syscall
// EXPECT: stdout none has time
// EXPECT: calls __read_chk 2000
// EXPECT: more totals.excluded_ns totals.time_ns

#define _GNU_SOURCE
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static char buffer[1 << 20];
static volatile size_t size = sizeof(buffer);
static volatile int flags = O_RDONLY;

int main(int argc, char **argv) {
  (void)argv;
  int zero = open("/dev/zero", O_RDONLY), failures = 0;
  for (int i = 0; i < 1000; i++) {
    failures += read(zero, buffer, size) < 0;
    failures += pread(zero, buffer, size, 0) < 0;
    if (argc == 1)
      failures += syscall(SYS_read, zero, buffer, size) < 0;
  }
  struct stat status;
  for (int i = 0; i < 20000; i++) {
    failures += close(open("/dev/null", O_RDONLY));
    failures += close(open("/dev/null", flags));
    failures += stat("/dev/null", &status);
  }
  return failures != 0;
}
