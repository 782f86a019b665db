// Which calls the runtime has to hear of, and when.

#ifndef FOOTFALL_ABI_WATCHEDCALLS_H
#define FOOTFALL_ABI_WATCHEDCALLS_H

#include "footfall/abi/ProbeABI.h"

#include <asm/unistd.h>

namespace footfall::abi {

struct Events {
  Event Before = Event::None, After = Event::None;

  explicit constexpr operator bool() const {
    return Before != Event::None || After != Event::None;
  }
  constexpr uint32_t packed() const {
    return static_cast<uint32_t>(Before) | static_cast<uint32_t>(After) << 8;
  }
  static constexpr Events unpack(uint64_t Word) {
    return {static_cast<Event>(Word & 0xff),
            static_cast<Event>(Word >> 8 & 0xff)};
  }
};

constexpr Events AroundExit{Event::BeforeExit};
constexpr Events AroundExec{Event::BeforeExec, Event::Survived};
constexpr Events AroundFork{Event::None, Event::MaybeForked};
constexpr Events AroundMaking{Event::MakingLock};
constexpr Events AroundProtected{Event::MakingProtected};
constexpr Events AroundDestroying{Event::DestroyingLock};
constexpr Events AroundTry{Event::None, Event::TriedLock};
constexpr Events AroundTest{Event::None, Event::TestedLock};

constexpr struct {
  const char *Name;
  Events Around;
} WatchedFunctions[] = {
    {"_exit", AroundExit},
    {"_Exit", AroundExit},
    {"execl", AroundExec},
    {"execle", AroundExec},
    {"execlp", AroundExec},
    {"execv", AroundExec},
    {"execve", AroundExec},
    {"execveat", AroundExec},
    {"execvp", AroundExec},
    {"execvpe", AroundExec},
    {"fexecve", AroundExec},
    {"daemon", {Event::BeforeDaemon, Event::Survived}},
    {"_Fork", AroundFork},
    {"syscall", {Event::SystemCall, Event::SystemCall}},
    {"pthread_mutex_init", AroundMaking},
    {"pthread_rwlock_init", AroundMaking},
    {"mtx_init", AroundMaking},
    {"omp_init_lock", AroundMaking},
    {"omp_init_lock_", AroundMaking},
    {"omp_init_nest_lock", AroundMaking},
    {"omp_init_nest_lock_", AroundMaking},
    {"system__tasking__protected_objects__initialize_protection",
     AroundProtected},
    {"system__tasking__protected_objects__"
     "entries__initialize_protection_entries",
     AroundProtected},
    {"system__tasking__protected_objects__"
     "single_entry__initialize_protection_entry",
     AroundProtected},
    {"pthread_mutex_destroy", AroundDestroying},
    {"pthread_rwlock_destroy", AroundDestroying},
    {"mtx_destroy", AroundDestroying},
    {"pthread_rwlock_tryrdlock", AroundTry},
    {"pthread_rwlock_trywrlock", AroundTry},
    {"pthread_rwlock_timedrdlock", AroundTry},
    {"pthread_rwlock_timedwrlock", AroundTry},
    {"pthread_rwlock_clockrdlock", AroundTry},
    {"pthread_rwlock_clockwrlock", AroundTry},
    {"omp_test_lock", AroundTest},
    {"omp_test_lock_", AroundTest},
    {"omp_test_nest_lock", AroundTest},
    {"omp_test_nest_lock_", AroundTest}};

template <typename Text> Events eventsAround(Text Name) {
  for (const auto &Watched : WatchedFunctions)
    if (Name == Watched.Name)
      return Watched.Around;
  return {};
}

/// Whether footfall.h declares it.
template <typename Text> bool isApi(Text Name) {
  bool Is = false;
#define FOOTFALL_API(Function) Is |= Name == #Function;
#include "footfall/abi/API.def"
  return Is;
}

constexpr Events aroundSystemCall(uint64_t Number) {
  switch (Number) {
  case __NR_fork:
  case __NR_clone:
  case __NR_clone3:
    return AroundFork;
  case __NR_exit_group:
    return AroundExit;
  case __NR_execve:
  case __NR_execveat:
    return AroundExec;
  default:
    return {};
  }
}

} // namespace footfall::abi

#endif
