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
  /// For an imported file, such as "callgrind"; empty for one of Footfall's.
  std::string Format;
  /// False if a filter left the whole process out.
  bool IsSelected = true;

  /// Damage to events shows only once they have been read.
  const std::string &damage() const {
    return Damage.empty() && Events ? Events->Events->Damage : Damage;
  }
  bool isComplete() const {
    return damage().empty() && !Run.Losses && !wasCutOff();
  }
  /// Other tools do not say how the program ended.
  bool wasCutOff() const {
    return Format.empty() && (Run.Ending == file::Ending::Unknown ||
                              Run.Ending == file::Ending::Signal);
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
  /// The MD5 of each version of it that was compiled, as 16 bytes.
  std::vector<std::string> Digests;
  /// Null unless the profile has a copy.
  std::shared_ptr<const std::string> Text;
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
  /// False if its calls were not counted, even where others' were.
  bool HasCalls = true;
  /// It stands for the copies that were inlined into other functions.
  bool IsInlined = false;
  /// False if a text filter keeps it out of lists.
  bool IsListed = true;
  /// The name as the user wants to see it, if that is not Name.
  std::string Label;

  llvm::StringRef label() const { return Label.empty() ? Name : Label; }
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
  /// If inlined code made the call: an index in InlinedSites.
  Index InlinedSite = None;
};

/// Where in inlined code a call is. The Site beside it is in the host's source.
struct InlinedSite {
  Position Where;
  /// An index in InlinedNames.
  Index InlinedFrom;
  /// None if that was inlined straight into the host.
  Index Outer;
};

/// Most lead from a context to its child. A recursive one may lead back up, and
/// one past the memory budget to a coarse context.
struct Call {
  Index From, To;
  Position Site;
  uint64_t Count;
  Index InlinedSite = None;
};

/// One way out of a line that ends in a choice.
struct Way {
  /// Unknown if it leads to code of no line.
  Position To;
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
  /// Only imported files say how long a line took.
  uint64_t TimeNs = 0;
  /// Of the code that was inlined at this line.
  uint64_t InlinedCycles = 0;
  /// Of the loops that start here: how often control came to them, and how
  /// often it passed their heads.
  uint64_t LoopEntries = 0, LoopTrips = 0;
  /// Each conditional jump or switch on the line.
  std::vector<std::vector<Way>> Branches;
};

/// A figure that an imported call graph states. It takes the place of the one
/// from that thread's contexts, which are only estimated from the graph.
struct StatedTotal {
  Index Thread;
  /// None for the callee's whole total; otherwise this is of one arc.
  Index Caller;
  Index Callee;
  Position Site;
  Cost Total;
};

/// One context's count at one of its function's gauges.
struct Flow {
  Index Context;
  /// An index in the Code's list of all gauges.
  uint32_t Gauge;
  uint64_t Count;
};

/// What the filters took away.
struct Omission {
  uint64_t Calls = 0;
  Cost Sum;
};

/// The flow graphs, from which lines are counted when they are wanted.
struct Code;

/// All of a profile but its bulk, which filters rebuild.
struct Description {
  std::vector<Set> Sets;
  std::vector<Thread> Threads;
  std::vector<Module> Modules;
  std::vector<File> Files;
  /// Some of them never ran.
  std::vector<Function> Functions;
  std::vector<std::string> InlinedNames;
  std::vector<InlinedSite> InlinedSites;
  std::vector<Track> Tracks;

  /// Views read lines through analysis::listLines. These are imported ones.
  std::vector<Line> Lines;
  std::shared_ptr<const Code> Graphs;

  std::vector<StatedTotal> Stated;
  /// Nothing unless a filter on threads or stacks was applied.
  std::optional<Omission> LeftOut;
  /// What a reader has to know about the figures, a sentence each.
  std::vector<std::string> Notes;

  bool HasTime = false, HasCycles = false;
  /// Imported formats lack some of these. Without samples, a time was read from
  /// a clock; without waiting, all of it is in RunningNs.
  bool HasCalls = true, HasSamples = true, HasWaiting = true;
  bool HasArcCounts = true, HasTotals = true, HasLineCounts = true;
  /// Whether trees, and the totals of functions and arcs, were worked out on
  /// the assumption that a function costs the same wherever it is called from.
  bool HasEstimatedPaths = false, HasEstimatedTotals = false;
};

struct Profile : Description {
  std::vector<Context> Contexts;
  std::vector<Call> Calls;
  /// Empty unless the profile was loaded so that lines can be filtered.
  std::vector<Flow> Flows;

  bool hasTimeline() const {
    return llvm::any_of(Sets, [](const Set &S) { return S.Events != nullptr; });
  }
  /// A timeline can have calls of None.
  llvm::StringRef nameOf(Index Function) const {
    return Function == None ? "[unknown]"
                            : llvm::StringRef(Functions[Function].Name);
  }
  llvm::StringRef labelOf(Index Function) const {
    return Function == None ? nameOf(None) : Functions[Function].label();
  }
  const Set &setOf(const Track &T) const { return Sets[Threads[T.Thread].Set]; }
  bool isComplete() const {
    return llvm::all_of(
        Sets, [](const Set &S) { return !S.IsSelected || S.isComplete(); });
  }
};

} // namespace footfall::profile

#endif
