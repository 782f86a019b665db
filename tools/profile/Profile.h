// The one model that every view reads: any number of files, added up.

#ifndef FOOTFALL_PROFILE_PROFILE_H
#define FOOTFALL_PROFILE_PROFILE_H

#include "profile/Timeline.h"
#include "profile/Values.h"

namespace footfall::profile {

/// The live heap over one set.
struct HeapHistory {
  struct Moment {
    /// Since the Unix epoch.
    uint64_t AtNs;
    uint64_t Bytes;
    bool IsPeak;
    /// The largest, each an index in the stacks, with its bytes.
    std::vector<std::pair<Index, uint64_t>> Holders;
  };
  std::vector<Moment> Moments;
  /// Of functions: the innermost few, from the inside out.
  std::vector<std::vector<Index>> Stacks;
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
  /// None if it does not know why its threads waited.
  std::optional<trace::Activity> Threads;
  /// None if the heap was not recorded.
  std::optional<HeapHistory> Heap;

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

struct Position {
  Index File = None;
  uint32_t Line = 0;
  auto operator<=>(const Position &) const = default;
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
  /// In probes, and in the runtime's work for them. Its contexts have neither.
  uint64_t ProbeNs = 0, BookkeepingNs = 0;
  /// The part of its idle time in which it waited for a time to pass, or for a
  /// child.
  uint64_t AsleepNs = 0;
};

/// One that a thread has waited for, in one set.
struct Lock {
  Index Set;
  file::LockKind Kind;
  /// Zero if it is not known, or if the record stands for many.
  uint64_t Address;
  /// The variable that it is in, or a task's name. Empty if neither is known.
  std::string Name;
  uint32_t Offset;
  /// The function that initialised it, if that is known, and where.
  std::string MadeIn;
  Position MadeAt;
};

/// A part of one context's own time that was spent waiting for a lock, or of
/// its blame.
struct LockUse {
  enum Role : uint8_t {
    Waiter,
    Holder,
    /// It has no time. The thread is stuck there, in a cycle of waits.
    Stuck
  };
  Index Context, Lock;
  Role As;
  bool IsSpinning;
  uint64_t Ns;
  /// For one that is stuck: the thread that holds the lock.
  Index HeldBy = None;
};

struct Module {
  std::string Path, Name, BuildId;
  /// Its code's running time is known line by line.
  bool HasTimedLines = false;
};

/// A file in which addresses were sampled.
struct Binary {
  /// Under `footfall run`, its path is a copy's, and its module's the
  /// original's.
  std::string Path, BuildId;
  uint64_t Fingerprint, StartNs;
  Index Module;
};

/// One that was sampled.
struct Instruction {
  Index Binary;
  /// Its own address in that file, and the start of the code around it.
  uint64_t At, Start;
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

/// How a unit was compiled. What is empty is not known.
struct Build {
  std::string Compiler, Flags;
  /// Its probes were added after linking.
  bool IsRewritten;

  auto operator<=>(const Build &) const = default;
};

/// The name of a function for light code's time that is on no sampled stack.
constexpr llvm::StringLiteral NotSampled = "[not sampled]";

struct Function {
  std::string Symbol;
  /// Demangled.
  std::string Name;
  Index Module = None;
  Position Start;
  bool IsInstrumented = false;
  bool HasCycles = false;
  /// They are from a version that did not price its calls into libraries.
  bool LacksLibraryWork = false;
  /// It also ran in a build that counts none, so its cycles are of only some of
  /// its calls.
  bool HasUnevenCycles = false;
  /// False if its calls were not counted, even where others' were.
  bool HasCalls = true;
  /// It stands for the copies that were inlined into other functions.
  bool IsInlined = false;
  /// Its own time is a part of what the cursor saw in one context. Sampled
  /// addresses said which part, or else counted cycles did.
  bool IsSplitByAddress = false, IsSplitByCycles = false;
  /// Some of its time is under callers whose calls nothing counts.
  bool HasUncountedCalls = false;
  /// Some of its calls are in no arc's count. It is light, and code without
  /// probes made those.
  bool HasUnknownCallers = false;
  /// False if a text filter keeps it out of lists.
  bool IsListed = true;
  /// In a comparison: only the other profile has it.
  bool IsAbsent = false;
  /// The name as the user wants to see it, if that is not Name.
  std::string Label;
  /// Null unless its unit says.
  std::shared_ptr<const Build> Built;

  /// It has no probes, and samples found it calling others or being called by
  /// them. Nothing counts such calls.
  bool isSampledInside() const { return !IsInstrumented && IsSplitByAddress; }
  llvm::StringRef label() const { return Label.empty() ? Name : Label; }
  /// Takes on the marks of a function whose figures are added to its own.
  void standFor(const Function &Other) {
    IsListed |= Other.IsListed;
    HasUncountedCalls |= Other.HasUncountedCalls;
    HasUnknownCallers |= Other.HasUnknownCallers;
    HasUnevenCycles |= Other.HasUnevenCycles;
  }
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
  /// It shared its counters with other contexts, so its counts are estimates.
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

/// Most lead from a context to its child. A recursive one may lead back up.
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
  /// Of its own code, and of the code that was inlined at it.
  Values Self, Inlined;
  /// Only a flow graph says how often it ran.
  std::optional<uint64_t> Count;
  /// The line ran, but not all of its code did.
  bool IsPartial = false;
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
  Values Total;
};

/// Where in its function's code a part of a context's own value arose.
struct Spot {
  Index Context;
  /// As for a Call.
  Position Site;
  Index InlinedSite;
  MetricId Of;
  uint64_t Value;
  /// An index in Instructions. With one, it may have no site.
  Index Instruction = None;
  /// For allocations.
  std::optional<uint8_t> SizeClass;
};

/// One context's count at one of its function's gauges.
struct Flow {
  Index Context;
  /// An index in the Code's list of all gauges.
  uint32_t Gauge;
  uint64_t Count;
};

/// The flow graphs, from which lines are counted when they are wanted.
struct Code;

/// All of a profile but its bulk, which filters rebuild.
struct Description {
  MetricList Metrics;
  /// The one that the user or an imported file put first.
  std::optional<MetricId> Chosen;
  std::vector<Set> Sets;
  std::vector<Thread> Threads;
  std::vector<Lock> Locks;
  std::vector<Module> Modules;
  std::vector<File> Files;
  /// Some of them never ran.
  std::vector<Function> Functions;
  std::vector<std::string> InlinedNames;
  std::vector<InlinedSite> InlinedSites;
  std::vector<Track> Tracks;
  std::vector<Binary> Binaries;
  std::vector<Instruction> Instructions;
  /// What a sample of an address stands for, on average. Zero if there are
  /// none.
  uint64_t AddressPeriodNs = 0;
  /// The time in probes that was left out, over the running time that was not.
  double ProbeRatio = 0;
  /// In a comparison: only one side could have left it out, so neither does.
  bool KeepsProbesToCompare = false;
  /// Only some of the sets have any.
  bool HasUnevenAddresses = false;

  /// Views read lines through analysis::forEachLine. These are of imported
  /// files that do not know their contexts.
  std::vector<Line> Lines;
  std::shared_ptr<const Code> Graphs;
  /// For each of the graphs' bodies. Functions may have been joined since.
  std::vector<Index> FunctionOfBody;

  std::vector<StatedTotal> Stated;
  /// What the filters on threads or stacks took away, if there were any.
  std::optional<Values> LeftOut;
  /// What a reader has to know about the figures, a sentence each.
  std::vector<std::string> Notes;

  /// Imported formats lack some of these.
  bool HasArcCounts = true, HasTotals = true, HasCallSites = true;
  /// It was made from the events in a part of a timeline.
  bool IsOfRange = false;
  /// Whether trees, and the totals of functions and arcs, were worked out on
  /// the assumption that a function costs the same wherever it is called from.
  bool HasEstimatedPaths = false, HasEstimatedTotals = false;
  /// So were functions' own figures: they are of some of those paths, or of a
  /// sample of a range.
  bool HasEstimatedSelves = false;
  /// Those estimates are only of what was counted in coarse contexts. Samples
  /// have their true paths.
  bool HasSampledPaths = false;

  bool has(MetricId Of) const { return Metrics[Of].IsPresent; }
  /// The one that views lead with.
  MetricId mainMetric() const {
    if (Chosen)
      return *Chosen;
    for (MetricId Of : {metric::Time, metric::Cycles, metric::Samples})
      if (has(Of))
        return Of;
    return metric::Calls;
  }
};

struct Profile : Description {
  std::vector<Context> Contexts;
  std::vector<Call> Calls;
  /// Empty unless the profile was loaded so that lines can be filtered.
  std::vector<Flow> Flows;
  std::vector<Spot> Spots;
  std::vector<LockUse> LockUses;
  RunningSums Sums;

  /// A context's own values. Its calls are the entries into it.
  ValueSpan self(Index Context) const {
    return Sums.between(Context, Context + 1);
  }
  /// With those of all the contexts below it.
  ValueSpan total(Index Context) const {
    return Sums.between(Context, Contexts[Context].End);
  }
  ValueSpan whole() const { return Sums.between(0, Contexts.size()); }

  /// Calls \p Visit with each reference to a context from outside Contexts.
  template <typename Visitor> void forEachContextReference(Visitor Visit) {
    for (Call &C : Calls) {
      Visit(C.From);
      Visit(C.To);
    }
    for (Flow &F : Flows)
      Visit(F.Context);
    for (Spot &S : Spots)
      Visit(S.Context);
    for (LockUse &U : LockUses)
      Visit(U.Context);
  }

  bool hasTimeline() const {
    return llvm::any_of(Sets, [](const Set &S) { return S.Events != nullptr; });
  }
  /// Then every context is coarse, and none needs a mark for that.
  bool isLight() const {
    return llvm::all_of(Sets, [](const Set &S) { return S.Run.IsLight; });
  }
  /// False if all of it was imported.
  bool hasProbes() const {
    return llvm::any_of(Sets, [](const Set &S) { return S.Format.empty(); });
  }
  /// A timeline can have calls of None.
  llvm::StringRef nameOf(Index Function) const {
    return Function == None ? "[unknown]"
                            : llvm::StringRef(Functions[Function].Name);
  }
  llvm::StringRef labelOf(Index Function) const {
    return Function == None ? nameOf(None) : Functions[Function].label();
  }
  const Set &setOf(const Context &C) const {
    return Sets[Threads[C.Thread].Set];
  }
  const Set &setOf(const Track &T) const { return Sets[Threads[T.Thread].Set]; }
  bool isComplete() const {
    return llvm::all_of(
        Sets, [](const Set &S) { return !S.IsSelected || S.isComplete(); });
  }
};

} // namespace footfall::profile

#endif
