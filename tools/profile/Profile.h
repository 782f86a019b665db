// The one model that every view reads: any number of files, added up.

#ifndef FOOTFALL_PROFILE_PROFILE_H
#define FOOTFALL_PROFILE_PROFILE_H

#include "profile/Timeline.h"

namespace footfall::profile {

struct Cost {
  uint64_t RunningNs = 0, WaitingNs = 0, Samples = 0;
  /// Wraps round. A part can be "negative", where a frame was live at a save.
  uint64_t RawCycles = 0;

  uint64_t timeNs() const { return RunningNs + WaitingNs; }
  uint64_t cycles() const {
    return static_cast<int64_t>(RawCycles) < 0 ? 0 : RawCycles;
  }

  Cost &operator+=(const Cost &Other) {
    RunningNs += Other.RunningNs;
    WaitingNs += Other.WaitingNs;
    Samples += Other.Samples;
    RawCycles += Other.RawCycles;
    return *this;
  }
};

/// One file's worth: a process, or a part of one between saves.
struct Set {
  std::string Path;
  trace::Process Run;
  std::vector<std::string> Annotations;
  /// Empty if the file was whole.
  std::string Damage;
  /// Null without a timeline.
  std::shared_ptr<Timeline> Events;

  /// Damage to events shows only once they have been read.
  const std::string &damage() const {
    return Damage.empty() && Events ? Events->Events->Damage : Damage;
  }
  bool isComplete() const {
    return damage().empty() && !Run.Losses &&
           Run.Ending != file::Ending::Unknown &&
           Run.Ending != file::Ending::Signal;
  }
};

struct Thread {
  Index Set;
  uint32_t Tid;
  /// More than one where ended threads of a kind share a tree.
  uint32_t NumThreads;
  std::string Name;
  /// With no instrumented function on the stack.
  uint64_t OutsideNs = 0;
  /// Left out at the user's request.
  uint64_t ExcludedNs = 0;
};

struct Module {
  std::string Path, Name, BuildId;
};

struct File {
  std::string Path;
  /// Relative to where the program was built, if it lies below there.
  std::string Name;
};

struct Position {
  Index File = None;
  uint32_t Line = 0;
  auto operator<=>(const Position &) const = default;
};

struct Function {
  std::string Symbol;
  /// Demangled.
  std::string Name;
  Index Module = None;
  Position Start;
  bool IsInstrumented = false;
  bool HasCycles = false;
};

/// A function as reached by one path, in one thread. Contexts are in preorder.
struct Context {
  /// Both None for the top of a thread's tree.
  Index Parent, Function;
  Index Thread;
  /// Its descendants are the contexts after it, up to here.
  Index End = 0;
  /// Of the call that made it.
  Position Site;
  uint64_t Calls = 0;
  Cost Self, Total;
  /// Past the memory budget, so that its parent is only a distant caller.
  bool IsCoarse = false;
};

/// Most lead from a context to its child. A recursive one may lead back up, and
/// one past the memory budget to a coarse context.
struct Call {
  Index From, To;
  Position Site;
  uint64_t Count;
};

/// One source line's code in one function, which may have inlined it.
struct Line {
  Index Function;
  Position Where;
  /// An index in InlinedNames, or None for the function's own lines.
  Index InlinedFrom;
  uint64_t Count, Cycles;
  /// The line ran, but not all of its code did.
  bool IsPartial;
};

struct Profile {
  std::vector<Set> Sets;
  std::vector<Thread> Threads;
  std::vector<Module> Modules;
  std::vector<File> Files;
  /// Some of them never ran.
  std::vector<Function> Functions;
  std::vector<Context> Contexts;
  std::vector<Call> Calls;
  std::vector<Line> Lines;
  std::vector<std::string> InlinedNames;
  std::vector<Track> Tracks;

  bool HasTime = false, HasCycles = false;

  bool hasTimeline() const {
    return llvm::any_of(Sets, [](const Set &S) { return S.Events != nullptr; });
  }
  /// A timeline can have calls of None.
  llvm::StringRef nameOf(Index Function) const {
    return Function == None ? "[unknown]"
                            : llvm::StringRef(Functions[Function].Name);
  }
  const Set &setOf(const Track &T) const { return Sets[Threads[T.Thread].Set]; }
  bool isComplete() const {
    return llvm::all_of(Sets, [](const Set &S) { return S.isComplete(); });
  }
};

} // namespace footfall::profile

#endif
