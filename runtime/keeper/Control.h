// The pages through which a process and its keeper talk. The process can write
// anything here, so the keeper copies a request before it looks at it, and
// never reads back what it has published.

#ifndef FOOTFALL_RUNTIME_KEEPER_CONTROL_H
#define FOOTFALL_RUNTIME_KEEPER_CONTROL_H

#include "arena/Extents.h"
#include "keeper/Jobs.h"
#include "output/LiveFile.h"
#include "output/Warning.h"

#include <linux/futex.h>

namespace footfall::rt {

struct alignas(PageSize) Control {
  /// The keeper sleeps on it, and whoever wants the keeper changes it.
  uint32_t Bell;
  /// Nonzero from the posting of a job to its end. It passes with release and
  /// acquire, and the job and its results with it.
  uint32_t IsPosted;
  /// A robust futex: the kernel marks it if the keeper dies.
  uint32_t Life;
  /// As the process knows it; zero if they are in different namespaces.
  uint32_t KeeperPid;
  /// Children that fork has made, and that are yet to ask for a profile.
  int32_t ExpectedChildren;

  Request Asked;
  bool Succeeded;
  /// Of Job::BeginSave.
  long SaveResult;

  /// It rises with release.
  uint32_t NumExtents;
  Extent Extents[MostExtents];
  /// For the process to go on with, if its keeper dies.
  live::State File;
  WriteFailure Failure;

  void ring() {
    __atomic_fetch_add(&Bell, 1, __ATOMIC_RELEASE);
    wakeWaiter(Bell);
  }
  bool hasLostKeeper() const {
    return __atomic_load_n(&Life, __ATOMIC_ACQUIRE) & FUTEX_OWNER_DIED;
  }
};

/// Ordinary memory, until there is a keeper.
extern Control Shared;

} // namespace footfall::rt

#endif
