// Runs a program as if on a file system that lacks some operations:
//
//   file-system nfs PROGRAM    no flags for rename, and no fallocate
//   file-system fuse PROGRAM   and no links
//   file-system direct PROGRAM and no shared mappings

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/// Makes a system call fail if its fourth argument has all of the flags.
static void refuse(unsigned number, unsigned flags, unsigned error) {
  struct sock_filter code[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 4),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
               offsetof(struct seccomp_data, args[3])),
      BPF_STMT(BPF_ALU | BPF_AND | BPF_K, flags),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, flags, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  struct sock_fprog filter = {sizeof(code) / sizeof(*code), code};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
    _exit(1);
}

int main(int count, char **words) {
  if (count < 3)
    return 1;
  refuse(SYS_renameat2, 0, EINVAL);
  refuse(SYS_fallocate, 0, EOPNOTSUPP);
  if (strcmp(words[1], "nfs") != 0)
    refuse(SYS_link, 0, EPERM);
  if (strcmp(words[1], "direct") == 0)
    refuse(SYS_mmap, MAP_SHARED, ENODEV);
  return execv(words[2], words + 2);
}
