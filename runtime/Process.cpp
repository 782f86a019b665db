// The runtime starts with the first instrumented module's constructor. Probes
// may run before that, in resolvers and other libraries' constructors; they
// count in ordinary memory, which the live file then takes over.

#include "Process.h"
#include "Inheritance.h"
#include "Keeper.h"
#include "LiveFile.h"
#include "MissCache.h"
#include "Modules.h"
#include "Options.h"
#include "OutputName.h"
#include "ProcessFacts.h"
#include "Recording.h"
#include "Sampler.h"
#include "Save.h"
#include "Signals.h"
#include "Streams.h"
#include "SymbolNames.h"
#include "Warning.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __cxa_finalize(void *);

using footfall::abi::Event;
using footfall::file::Ending;

namespace footfall::rt {
namespace {

/// Set once, under the loader's lock or before there are threads.
bool Started, KernelWipesCache;
/// The process that is recording; zero once it has finished, or if it is not
/// to record. Relaxed: finishProfile decides under the keeper's exclusion.
int RecordingPid;

void openProfile(bool RecordingIsOn) {
  recording::begin(RecordingIsOn);
  if (options().Output.slice() == "/dev/null")
    return timeline::shutDown();
  __atomic_store_n(&RecordingPid, processId(), __ATOMIC_RELAXED);
  keeper::start();
  keeper::run(live::create);
}

void becomeChild() {
  SignalBlock Blocked;
  if (FootfallMissCache.SameProcess)
    return;
  FootfallMissCache.SameProcess = true;
  keeper::forget();
  live::forget();
  RecordingPid = 0;
  if (!inheritArena()) {
    warn("no memory for a forked child's profile; its calls go to its parent");
    timeline::shutDown();
    return;
  }
  resetSamplesInChild();
  resetModulesInChild();
  resetThreadsInChild();
  timeline::resetInChild();
  describeForkedChild(arena::header());
  if (options().RecordChildren)
    openProfile(recording::isOn());
  else
    timeline::shutDown();
}

void afterFork() {
  if (!KernelWipesCache)
    __builtin_memset(&FootfallMissCache, 0, sizeof(FootfallMissCache));
  checkForFork();
}

void start() {
  SignalBlock Blocked;
  int SavedErrno = errno;
  rememberStandardError();
  rememberStartDirectory();
  readOptions();
  if (!arena::create()) {
    warn("no address space for a profile; the program runs without one");
    return;
  }
  describeProcess(arena::header());
  startModules(arena::text(arena::header().Program));
  watchThreadEnds();
  FootfallMissCache.SameProcess = true;
  KernelWipesCache =
      systemCall(SYS_madvise, &FootfallMissCache, sizeof(FootfallMissCache),
                 MADV_WIPEONFORK) == 0;
  Started = true;
  openProfile(options().RecordData);
  pthread_atfork(nullptr, nullptr, afterFork);
  at_quick_exit([] { finishProfile(Ending::Exit, file::NoStatus); });
  installSignalHandlers();
  errno = SavedErrno;
}

void finishAtExit(int Status, void *) {
  if (!isProfiling())
    return;
  // What exit would do next, done first because it can call the program: the
  // remaining handlers, and the flush of every stream.
  noteEnding(Ending::Exit, Status & 0xff);
  __cxa_finalize(nullptr);
  fcloseall();
  finishProfile(Ending::Exit, Status & 0xff);
}

/// Destructors run from an exit handler. A handler added now runs after that
/// one, and so after every module's destructors.
[[gnu::destructor]] void finishAfterDestructors() {
  checkForFork();
  if (!isProfiling())
    return;
  // After dlmopen, this C library is not the one that is exiting.
  noteEnding(Ending::Exit, file::NoStatus);
  if (on_exit(finishAtExit, nullptr) != 0)
    finishProfile(Ending::Exit, file::NoStatus);
}

/// The process may be about to go, or the call may fail.
void prepareToVanish(Ending How) {
  keeper::run([How] {
    nameSymbols();
    recording::updateElapsed(readClock());
    noteEnding(How, 0);
  });
}

} // namespace

void checkForFork() {
  if (Started && !FootfallMissCache.SameProcess)
    becomeChild();
}

bool isProfiling() {
  return __atomic_load_n(&RecordingPid, __ATOMIC_RELAXED) == processId();
}

void noteEnding(Ending How, uint32_t Detail) {
  arena::header().EndingDetail = Detail;
  arena::header().Ending = How;
}

void finishProfile(Ending How, uint32_t Detail) {
  checkForFork();
  if (!isProfiling())
    return;
  keeper::run([&] {
    if (!isProfiling())
      return;
    noteEnding(How, Detail);
    saveLastSet();
    // Only now: a second thread that exits has to wait for the file.
    __atomic_store_n(&RecordingPid, 0, __ATOMIC_RELAXED);
  });
}

FOOTFALL_EXPORT void
registerModule(const abi::Unit *Begin,
               const abi::Unit *End) asm(FOOTFALL_REGISTER);
void registerModule(const abi::Unit *Begin, const abi::Unit *End) {
  static bool Tried;
  if (!Tried) {
    Tried = true;
    start();
  }
  checkForFork();
  if (Started)
    registerUnits(Begin, End);
}

void notify(Event What, int Value) {
  if (What == Event::Resolver)
    return prepareEarlyCursor();
  checkForFork();
  if (!isProfiling())
    return;
  switch (What) {
  case Event::BeforeExit:
    return finishProfile(Ending::ImmediateExit, Value & 0xff);
  case Event::BeforeExec:
    return prepareToVanish(Ending::Exec);
  case Event::BeforeDaemon:
    return prepareToVanish(Ending::ImmediateExit);
  case Event::Survived:
    return noteEnding(Ending::Unknown, 0);
  case Event::Resolver:
  case Event::MaybeForked:
  case Event::SystemCall:
  case Event::None:
    return;
  }
}

} // namespace footfall::rt
