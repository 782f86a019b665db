// The runtime starts with the first instrumented module's constructor. Probes
// may run before that, in resolvers and other libraries' constructors; they
// count in ordinary memory, which the live file then takes over.

#include "process/Process.h"
#include "addresses/AddressSampler.h"
#include "fork/Children.h"
#include "fork/Inheritance.h"
#include "heap/Accounts.h"
#include "heap/Hooks.h"
#include "keeper/Control.h"
#include "keeper/Keeper.h"
#include "keeper/KeeperStart.h"
#include "measure/Recording.h"
#include "output/OutputName.h"
#include "process/Options.h"
#include "process/ProcessFacts.h"
#include "process/Signals.h"
#include "system/OwnCode.h"
#include "system/ProcFs.h"
#include "timeline/Streams.h"
#include "tree/MissCache.h"
#include "tree/Modules.h"
#include "tree/Threads.h"
#include "waits/LockNotes.h"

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
/// to record. Relaxed: finishProfile decides within a keeper::Turn.
int RecordingPid;

bool ChildrenGetProfiles;

/// Then the program has not yet begun, or named any tracer of its own.
bool ExecutableHasProbes;

void beginProfile() {
  __atomic_store_n(&RecordingPid, processId(), __ATOMIC_RELAXED);
  timeline::setOn(recording::isOn());
  allowWhatOptionsNeed();
}

void resetInChild() {
  resetModulesInChild();
  resetThreadsInChild();
  timeline::resetInChild();
  heap::resetInChild(/*Records=*/true);
}

bool leaveParentsControl() {
  bool HasWarned = Shared.Failure.State != WriteFailure::None;
  if (mapZeroes(&Shared, sizeof(Shared)) != 0)
    return false;
  Shared.Failure.State =
      HasWarned ? WriteFailure::Reported : WriteFailure::None;
  extents::reset();
  return true;
}

/// Its probes go on, in memory that nobody reads.
void recordNothing() {
  ChildrenGetProfiles = false;
  heap::resetInChild(/*Records=*/false);
  timeline::shutDown();
  if (!extents::first())
    return;
  image::Header Facts = arena::header();
  uint64_t Used = arena::used();
  if (mapZeroes(arena::base(), arena::mapped()) != 0)
    return arena::noteLoss(file::SharedCounters);
  arena::header() = Facts;
  arena::restart(Used, arena::mapped(), arena::mapped());
  leaveParentsControl();
  resetModulesInChild();
  resetThreadsInChild();
}

bool makeOwnProfile() {
  if (!isInStartRoot() || !inherit::everything())
    return false;
  leaveParentsControl();
  describeForkedChild(processId(), ownStatus().StartTicks);
  recording::begin(recording::isOn());
  return true;
}

bool expectsChild() {
  return ChildrenGetProfiles && keeper::role() == keeper::Role::Kept;
}

void becomeChild(bool IsExpected) {
  SignalBlock Blocked;
  if (FootfallMissCache.SameProcess)
    return;
  FootfallMissCache.SameProcess = true;
  LocksNewMemory = false;
  RecordingPid = 0;
  keeper::forget();
  live::forget();
  arena::settleAfterFork();
  bool IsKept = expectsChild() && children::askForProfile(IsExpected);
  keeper::setRole(IsKept ? keeper::Role::Kept : keeper::Role::Alone);
  if (!IsKept && !(ChildrenGetProfiles && makeOwnProfile())) {
    if (ChildrenGetProfiles)
      arena::noteLoss(file::LostChild);
    return recordNothing();
  }
  if (IsKept)
    inherit::handOverStack();
  resetInChild();
  if (IsKept)
    rememberNameFacts(/*IsChild=*/true);
  else
    keeper::start();
  beginProfile();
  if (ThisThread)
    addresses::awaitSampling();
}

void beforeFork() {
  checkForFork();
  addresses::noteFork();
  if (ChildrenGetProfiles)
    inherit::noteStack();
  if (expectsChild())
    __atomic_fetch_add(&Shared.ExpectedChildren, 1, __ATOMIC_RELEASE);
}

void afterFork() {
  if (!KernelWipesCache)
    __builtin_memset(&FootfallMissCache, 0, sizeof(FootfallMissCache));
  becomeChild(/*IsExpected=*/true);
  inherit::forgetStack();
}

/// Writes the last set. Probes that run later count in memory only.
void finishProfile(Ending How, uint32_t Detail) {
  checkForFork();
  if (!isProfiling())
    return;
  keeper::Turn Mine;
  if (!isProfiling())
    return;
  timeline::shutDown();
  keeper::ask(Job::Finish, static_cast<uint32_t>(How), Detail);
  // Only now: a second thread that exits has to wait for the file.
  __atomic_store_n(&RecordingPid, 0, __ATOMIC_RELAXED);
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
  describeProcess();
  startModules(arena::text(arena::header().Program));
  findOwnCode();
  watchThreadEnds();
  FootfallMissCache.SameProcess = true;
  KernelWipesCache =
      systemCall(SYS_madvise, &FootfallMissCache, sizeof(FootfallMissCache),
                 MADV_WIPEONFORK) == 0;
  Started = true;
  recording::begin(options().RecordData);
  if (options().Output.slice() == "/dev/null") {
    timeline::shutDown();
  } else {
    ChildrenGetProfiles = options().RecordChildren;
    keeper::start();
    beginProfile();
    if (ThisThread)
      addresses::awaitSampling();
  }
  pthread_atfork(beforeFork, inherit::forgetStack, afterFork);
  at_quick_exit([] { finishProfile(Ending::Exit, file::NoStatus); });
  installSignalHandlers();
  if ((options().RecordsHeap || heap::isLinkedIn()) && isProfiling())
    heap::record();
  errno = SavedErrno;
}

void finishAtExit(int Status, void *) {
  if (!isProfiling())
    return;
  // What exit would do next, done first because it can call the program: the
  // remaining handlers, and the flush of every stream.
  arena::noteEnding(Ending::Exit, Status & 0xff);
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
  arena::noteEnding(Ending::Exit, file::NoStatus);
  if (on_exit(finishAtExit, nullptr) != 0)
    finishProfile(Ending::Exit, file::NoStatus);
}

} // namespace

void checkForFork() {
  if (Started && !FootfallMissCache.SameProcess)
    becomeChild(/*IsExpected=*/false);
}

bool isBorrowingMemory() {
  int Recording = __atomic_load_n(&RecordingPid, __ATOMIC_RELAXED);
  int Own = Recording ? processId() : 0;
  // A sandbox may refuse to say.
  return Own > 0 && Own != Recording;
}

bool isProfiling() {
  return __atomic_load_n(&RecordingPid, __ATOMIC_RELAXED) &&
         !isBorrowingMemory();
}

void allowWhatOptionsNeed() {
  if (ExecutableHasProbes || !options().RecordSystemCalls ||
      !options().AvoidedSystemCalls.empty())
    keeper::allowInspection(true);
}

FOOTFALL_EXPORT void
registerModule(const abi::Unit *Begin,
               const abi::Unit *End) asm(FOOTFALL_REGISTER);
void registerModule(const abi::Unit *Begin, const abi::Unit *End) {
  static bool Tried;
  if (!Tried) {
    Tried = true;
    keepingVectors([] { start(); });
  }
  checkForFork();
  if (!Started)
    return;
  registerUnits(Begin, End);
  if (Begin != End && libraryAt(addressOf(Begin)).empty()) {
    ExecutableHasProbes = true;
    allowWhatOptionsNeed();
  }
}

FOOTFALL_EXPORT void recordHeap() asm(FOOTFALL_RECORD_HEAP);
void recordHeap() {
  registerModule(nullptr, nullptr);
  if (SignalBlock Blocked; isProfiling())
    heap::record();
}

void notify(Event What, int Value) {
  if (What == Event::Resolver)
    return prepareEarlyCursor();
  if (notes::take(What, Value))
    return;
  checkForFork();
  // A child of vfork must not be taken for its parent.
  if (!isProfiling() || processId() < 0)
    return;
  switch (What) {
  case Event::BeforeExit:
    return finishProfile(Ending::ImmediateExit, Value & 0xff);
  case Event::BeforeExec:
    keeper::ask(Job::PrepareToVanish, static_cast<uint32_t>(Ending::Exec));
    return;
  case Event::BeforeDaemon:
    keeper::ask(Job::PrepareToVanish,
                static_cast<uint32_t>(Ending::ImmediateExit));
    return;
  case Event::Survived:
    return arena::noteEnding(Ending::Unknown, 0);
  default:
    return;
  }
}

} // namespace footfall::rt
