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

constexpr struct {
  const char *Name;
  Events Around;
} WatchedFunctions[] = {{"_exit", AroundExit},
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
                        {"syscall", {Event::SystemCall, Event::SystemCall}}};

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
