// restricted HOW PROGRAM... runs a program as machines other than a developer's
// would.
//
//   errno, kill   a seccomp filter answers perf_event_open in that way, and
//                 the calls that systemd forbids as @resources
//   user          as nobody, who may not sample the kernel
//   locked        the same, with all of nobody's locked memory in use

#include <errno.h>
#include <linux/filter.h>
#include <linux/perf_event.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static int forbid(unsigned answer) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_sched_setattr, 2, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_setrlimit, 1, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, answer),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

static void use_up_locked_memory(void) {
  setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){0, 0});
  struct perf_event_attr nothing = {.type = PERF_TYPE_SOFTWARE,
                                    .size = sizeof nothing,
                                    .config = PERF_COUNT_SW_DUMMY,
                                    .exclude_kernel = 1};
  for (long pages = 1 << 14, tries = 0; pages && tries < 500; tries++) {
    int event = (int)syscall(SYS_perf_event_open, &nothing, 0, -1, -1,
                             PERF_FLAG_FD_CLOEXEC);
    if (mmap(0, (pages + 1) * 4096, PROT_READ, MAP_SHARED, event, 0) ==
        MAP_FAILED)
      pages /= 2;
  }
}

int main(int argc, char **argv) {
  (void)argc;
  int is_locked = !strcmp(argv[1], "locked");
  // Each has a user of its own, since the allowance is a user's.
  uid_t user = is_locked ? 65533 : 65534;
  if (!strcmp(argv[1], "errno")  ? forbid(SECCOMP_RET_ERRNO | EPERM)
      : !strcmp(argv[1], "kill") ? forbid(SECCOMP_RET_KILL_PROCESS)
                                 : setgid(user) || setuid(user))
    return 99;
  if (is_locked)
    use_up_locked_memory();
  int status = 0;
  if (fork() == 0) {
    execv(argv[2], argv + 2);
    _exit(98);
  }
  wait(&status);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 97;
}
