// The system call filters that the program has installed. The runtime asks them
// first, and does without a call that they would refuse or kill for.

#ifndef FOOTFALL_RUNTIME_SYSTEM_SECCOMP_H
#define FOOTFALL_RUNTIME_SYSTEM_SECCOMP_H

#include <linux/filter.h>

namespace footfall::rt::seccomp {

struct Filter;

/// A copy of one that is about to be installed; null stands for strict mode.
/// Returns null if it is so malformed that the kernel will refuse it.
Filter *copy(const sock_fprog *Program);

bool permits(const Filter &F, long Number, const long *Arguments);

/// It is taken to bind every thread.
void obey(Filter &F);

/// The kernel has refused it.
void withdraw(Filter &F);

/// For the keeper: whether a filter that it has inherited kills whoever makes
/// this call, as systemd's do. A child tries it, with zeroes as its arguments.
bool killsFor(long Number);

/// Inherited or not.
bool hasFilter();

} // namespace footfall::rt::seccomp

#endif
