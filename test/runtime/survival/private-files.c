// A profile is its owner's alone. While it is the program's memory, even its
// owner cannot cut it short. The keeper shows nothing of the command line.
//
// RUN: %program pass
// LEVELS: -O2
// START: umask 0; drop=; [ $(id -u) != 0 ] || drop='setpriv --bounding-set -dac_override'
// START: $drop ./prog --password=secret; stat -c 'finished %a' *.footfall
// EXPECT: stdout live 400 emptied 0 shown 0
// EXPECT: stdout finished 600

#include "../Inputs/keeper.h"

#include <sys/stat.h>

int main(void) {
  struct stat file;
  char path[64], line[256] = "";
  stat(live_file(), &file);
  snprintf(path, sizeof path, "/proc/%d/cmdline", keeper());
  if (read(open(path, O_RDONLY), line, sizeof line) < 0)
    return 1;
  printf("live %o emptied %d shown %d\n", file.st_mode & 0777,
         truncate(live_file(), 0) == 0,
         memmem(line, sizeof line, "secret", 6) != 0);
}
