// A program whose seccomp filter kills it for opening a socket still gets probes in its
// plugins, and in itself when it is executed again. It can run other programs too.

// RUN: %fresh && gcc -O1 %s -o prog
// RUN: plugin() { echo "int $1(void) { return 7; }" | gcc -O1 -shared -fpic -xc - -o $1.so; }
// RUN: plugin one && plugin two
// RUN: footfall run --quiet ./prog load && %calls one=1 && rm *.footfall
// RUN: footfall run --quiet ./prog crowd && %calls one=120 two=120 && rm *.footfall
// RUN: footfall run --quiet ./prog again && %calls main=2 one=1 && rm *.footfall
// RUN: footfall run --quiet ./prog other | grep -x hello && rm *.footfall

// Once footfall has gone, nobody waits for it.
// RUN: footfall run --quiet ./prog daemon | grep -x loaded

#include <dlfcn.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void confine(void) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  struct sock_fprog filter = {sizeof(rules) / sizeof(*rules), rules};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
    abort();
}

static void use(const char *path, const char *name) {
  void *plugin = dlopen(path, RTLD_NOW);
  if (!plugin || ((int (*)(void))dlsym(plugin, name))() != 7)
    abort();
  dlclose(plugin);
}

// More processes than the mailbox has letters.
static int crowd(void) {
  for (int child = 0; child < 12; child++) {
    if (fork() != 0)
      continue;
    alarm(120);
    confine();
    for (int i = 0; i < 10; i++) {
      use("./one.so", "one");
      use("./two.so", "two");
    }
    exit(0);
  }
  int failed = 0;
  for (int status; wait(&status) > 0;)
    failed |= status != 0;
  return failed;
}

int main(int argc, char **argv) {
  const char *what = argv[argc - 1];
  pid_t footfall = getppid();
  if (!strcmp(what, "crowd"))
    return crowd();
  if (!strcmp(what, "daemon") && fork() != 0)
    return 0;
  alarm(120);
  confine();
  if (!strcmp(what, "again"))
    return execl(argv[0], argv[0], "load", NULL);
  if (!strcmp(what, "other"))
    return execl("/bin/echo", "echo", "hello", NULL);
  while (!strcmp(what, "daemon") && kill(footfall, 0) == 0)
    usleep(1000);
  use("./one.so", "one");
  puts("loaded");
}
