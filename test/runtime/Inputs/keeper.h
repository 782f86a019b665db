// Finds this process's own keeper, by the lock that it holds on the live file.

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static inline const char *live_file(void) {
  static char line[4096];
  FILE *maps = fopen("/proc/self/maps", "r");
  while (fgets(line, sizeof line, maps))
    if (strstr(line, " rw-s ") && strstr(line, ".footfall\n")) {
      fclose(maps);
      *strchr(line, '\n') = '\0';
      return strchr(line, '/');
    }
  abort();
}

static inline pid_t keeper(void) {
  int file = open(live_file(), O_RDONLY);
  for (int tries = 0; tries != 10000; tries++, usleep(1000)) {
    struct flock lock = {
        .l_type = F_RDLCK, .l_start = INT64_MAX - 3, .l_len = 1};
    if (fcntl(file, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK) {
      close(file);
      return lock.l_pid;
    }
  }
  abort();
}

static inline void die_with_keeper(void) {
  kill(keeper(), SIGKILL);
  raise(SIGKILL);
}
