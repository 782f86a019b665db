// Installs a seccomp filter on all threads.

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ON(call, action)                                                       \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##call, 0, 1),                       \
      BPF_STMT(BPF_RET | BPF_K, action)
#define ALLOW(call) ON(call, SECCOMP_RET_ALLOW)
#define FORBID(call) ON(call, SECCOMP_RET_KILL_PROCESS)

#define FILTER(otherwise, ...)                                                 \
  do {                                                                         \
    struct sock_filter rules[] = {                                             \
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)), \
        __VA_ARGS__, BPF_STMT(BPF_RET | BPF_K, otherwise)};                    \
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};          \
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||                              \
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,                          \
                SECCOMP_FILTER_FLAG_TSYNC, &filter))                           \
      abort();                                                                 \
  } while (0)
