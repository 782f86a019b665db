// Each stack is matched with contexts, and its amount is shared among those. A
// share that is below a call into a library then moves down, to a context for
// each of the frames there.

#include "profile/addresses/Joining.h"
#include "names/Addresses.h"
#include "profile/addresses/ProbeTime.h"
#include "profile/addresses/Sharing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace footfall::profile {
namespace {

constexpr StringLiteral GeneratedCode = "[generated code]";
/// Of a metric's whole. If more than the first has no place, a note says so.
/// Past the second, no function's figure could be trusted.
constexpr double Little = 0.05, TooMuch = 0.25;
/// A start and an end leave this many unplaced.
constexpr uint64_t FewEvents = 200, FewSamples = 100;

/// glibc's versions of a function, such as __memset_avx2_unaligned, jump into
/// each other's code.
bool isVersionForProcessor(StringRef Symbol) {
  static constexpr StringLiteral Marks[] = {"_sse",  "_ssse", "_avx",
                                            "_evex", "_erms", "_fma"};
  return Symbol.starts_with("__") &&
         any_of(Marks, [&](StringRef Mark) { return Symbol.contains(Mark); });
}

void findModules(Profile &P, Catalog &Program, const SampledStacks &All) {
  for (Binary &B : P.Binaries) {
    if (B.Module != None)
      continue;
    auto Same = find_if(P.Modules, [&](const Module &M) {
      return !B.BuildId.empty() && M.BuildId == B.BuildId;
    });
    B.Module = Same != P.Modules.end()
                   ? Same - P.Modules.begin()
                   : Program.addModule({0, withoutMinorVersion(B.Path).str(),
                                        fromHex(B.BuildId)});
  }
  for (const auto &[Entry, Names] : All.Imports)
    for (StringRef Name : Names)
      if (Index F = Program.findTarget(Name);
          F != None && P.Functions[F].Module == None)
        P.Functions[F].Module = P.Binaries[Entry.first].Module;
}

class Joiner {
public:
  Joiner(Profile &P, ValueTable &Own, Catalog &Program,
         const SampledStacks &All)
      : P(P), Own(Own), Program(Program), All(All), Contexts(P, Program, All),
        Wholes(All.Events.size()), Counts(All.Events.size()) {}

  void run() {
    if (std::optional<MetricId> Of = P.Metrics.findOfWaits(Active))
      OfAllRunning.push_back(*Of);
    for (MetricId Of : P.Metrics.others())
      if (P.Metrics[Of].PartOf == metric::Running)
        OfRunning.push_back(Of);
    Matches.reserve(All.Stacks.size());
    std::vector<uint64_t> Sampled(All.Events.size());
    for (const SampledStack &S : All.Stacks) {
      Matches.push_back(Contexts.match(S));
      Wholes[S.Event] += S.Amount;
      Counts[S.Event] += S.Count;
      Sampled[S.Event] += S.Count ? S.Amount : 0;
    }
    for (auto [Amount, Count] : zip_equal(Sampled, Counts))
      Periods.push_back(std::max<uint64_t>(Amount / std::max(Count, 1UL), 1));
    P.AddressPeriodNs = Counts[Time] ? Periods[Time] : 0;
    Periods[Time] = Counts[Time] ? Periods[Time] : UsualPeriodNs;
    leaveOutProbes();
    Shares Dealt = shareOut(P, Own, All, Matches, Periods[Time]);
    addMetrics(Dealt);
    for (ArrayRef<Share> Rest = Dealt.Time; !Rest.empty();) {
      ArrayRef<Share> Its = Rest.take_while(
          [&](const Share &S) { return S.Context == Rest[0].Context; });
      addTime(Its);
      Rest = Rest.drop_front(Its.size());
    }
    for (const Share &S : Dealt.Others)
      if (std::optional<MetricId> Of = Metrics[All.Stacks[S.Stack].Event]) {
        auto [Context, At] = placeOf(S);
        Own.at(Context, *Of) += S.Amount;
        addSpot(Context, At, *Of, S.Amount);
      }
    noteLines();
  }

private:
  static constexpr Index Time = SampledStacks::Time;
  static constexpr uint64_t UsualPeriodNs = 1000000;

  /// That of time is the kernel's part of it.
  void addMetrics(const Shares &Dealt) {
    Wholes[Time] = 0;
    for (Index I = 0; I != P.Contexts.size(); ++I)
      Wholes[Time] += Own.raw(I, metric::Running);
    for (auto [Event, Name] : enumerate(All.Events)) {
      bool IsTime = Event == Time;
      Metric New{.Name = IsTime ? KernelTime : Name,
                 .Unit = IsTime ? unit::Nanoseconds : unit::Count,
                 .IsExact = false,
                 .IsRoutine = IsTime || Name == PageFaults,
                 .ForEachSample = Periods[Event],
                 .IsUneven = All.NumSets[Event] != NumSets};
      New.IsEstimate =
          IsTime && any_of(P.Sets, [](const Set &S) {
            return S.Run.Addresses.State == file::Sampling::UserOnly;
          });
      Metrics.push_back(
          (IsTime ? mayShowKernel(Dealt)
                  : mayShow(Name, Dealt.Unplaced[Event], Wholes[Event]))
              ? std::optional(addUnderOwnName(std::move(New)))
              : std::nullopt);
    }
  }

  /// A program's own metric of that name keeps it.
  MetricId addUnderOwnName(Metric New) {
    while (P.Metrics.find(New.Name))
      New.Name += "-sampled";
    return P.Metrics.add(std::move(New));
  }

  /// Zero if it is too little to speak of.
  static double partOf(uint64_t Amount, uint64_t Whole, uint64_t Few) {
    double Part = static_cast<double>(Amount) / static_cast<double>(Whole);
    return Amount <= Few || Part <= Little ? 0 : Part;
  }

  static std::string describeLack(StringRef Name, double Part) {
    return Part > TooMuch ? (", and there is no " + Name + " metric.").str()
           : Part > 0 ? formatv(", and the {0} metric may lack {1:F0}%.", Name,
                                100 * Part)
                            .str()
                      : ".";
  }

  bool mayShow(StringRef Name, uint64_t Unplaced, uint64_t Whole) {
    double Part = partOf(Unplaced, Whole, FewEvents);
    if (Part > 0)
      P.Notes.push_back(formatv(
          "{0:F0}% of the {1} could not be placed in any function{2}",
          100 * Part, Name, Part > TooMuch ? describeLack(Name, Part) : "."));
    return Part <= TooMuch;
  }

  bool mayShowKernel(const Shares &Dealt) {
    const uint64_t Few = FewSamples * Periods[Time];
    double Unplaced = partOf(Dealt.Unplaced[Time], Wholes[Time], Few),
           Unsampled = partOf(Dealt.UnsampledNs, Wholes[Time], Few);
    if (Unplaced > 0)
      P.Notes.push_back(
          formatv("No sampled addresses fit {0:F0}% of the running time, "
                  "so that is on no line{1}",
                  100 * Unplaced, describeLack(KernelTime, Unsampled)));
    return Unsampled <= TooMuch;
  }

  Index moduleOf(const SampledFrame &F) {
    return F.Binary != None ? P.Binaries[F.Binary].Module
                            : Program.addModule({0, GeneratedCode.str()});
  }

  /// The functions on the way from \p Called down to the innermost frame. A
  /// frame with no name goes with its caller, if that is in the same module.
  SmallVector<Index> pathBelow(Index Called, ArrayRef<Index> Inner) {
    SmallVector<Index> Path{Called};
    for (Index Number : reverse(Inner)) {
      const SampledFrame &F = All.Frames[Number];
      if (Number == Inner.back() && isVersionForProcessor(F.Symbol) &&
          P.Functions[Called].Module == moduleOf(F))
        continue;
      if (Contexts.isIn(F, Called) && (F.Binary != None || F.Symbol.empty())) {
        if (P.Functions[Called].Module == None && F.Binary != None &&
            !F.Symbol.ends_with(StubSuffix))
          P.Functions[Called].Module = moduleOf(F);
        Path = {Called};
        continue;
      }
      auto Import = All.Imports.find({F.Binary, F.Start});
      StringRef Name = Import != All.Imports.end() && F.Symbol.empty()
                           ? *Import->second.begin()
                           : F.Symbol;
      Index Module = moduleOf(F);
      if (Name.ends_with(StubSuffix) ||
          (Name.empty() &&
           (F.Binary == None || P.Functions[Path.back()].Module == Module)))
        continue;
      Index Function = Program.addInner(
          Name.empty() ? names::nameForAddress(P.Modules[Module].Path, F.Start)
                       : Name,
          Module);
      Path.erase(find(Path, Function), Path.end());
      Path.push_back(Function);
    }
    return {std::next(Path.begin()), Path.end()};
  }

  std::pair<Index, Point> placeOf(const Share &S) {
    if (S.Stack == None)
      return {S.Context, {}};
    const Matcher::Match &Found = Matches[S.Stack];
    Index At = S.Context;
    auto [Path, IsNew] = Paths.try_emplace(S.Stack);
    if (IsNew && !Found.Inner.empty())
      Path->second = pathBelow(P.Contexts[At].Function, Found.Inner);
    for (Index Function : Path->second) {
      P.Functions[P.Contexts[At].Function].IsSplitByAddress =
          P.Functions[Function].IsSplitByAddress = true;
      P.Functions[Function].HasUncountedCalls = true;
      auto [Child, IsFirst] =
          Children.try_emplace({At, Function}, P.Contexts.size());
      if (IsFirst)
        P.Contexts.push_back({At,
                              Function,
                              P.Contexts[At].Thread,
                              0,
                              {},
                              P.Contexts[At].IsCoarse});
      At = Child->second;
    }
    if (Found.Frame == None)
      return {At, {}};
    const SampledFrame &F = All.Frames[Found.Frame];
    const SampledStack &Stack = All.Stacks[S.Stack];
    return {At, Stack.Event == Time && !Stack.IsInKernel ? F.Blamed : F.At};
  }

  void addSpot(Index Context, Point At, MetricId Of, uint64_t Value) {
    if (All.HasInstructions && Value && At.Instruction != None)
      P.Spots.push_back(
          {Context, At.Site.Where, At.Site.Inlined, Of, Value, At.Instruction});
  }

  /// Takes a context's running time away bit by bit. Each metric goes in step
  /// with the time that it is spread over. So samples that found it waiting
  /// stay.
  class Taker {
  public:
    Taker(Joiner &J, Index From, bool TakesSamples) : Own(J.Own), From(From) {
      for (MetricId Of : J.OfRunning)
        Parts.push_back(
            {Of, Own.raw(From, Of), Own.raw(From, metric::Running)});
      for (MetricId Of : J.OfAllRunning)
        Parts.push_back({Of, 1, 1});
      if (TakesSamples)
        Parts.push_back({metric::Samples, Own.raw(From, metric::Samples),
                         Own.raw(From, metric::Time)});
    }

    void take(uint64_t Ns, function_ref<void(MetricId, uint64_t)> Receive) {
      DoneNs += Ns;
      for (auto &[Of, Amount, OverNs, Done] : Parts) {
        uint64_t Due = (__uint128_t{Amount} * DoneNs + OverNs / 2) /
                       std::max(OverNs, uint64_t{1});
        uint64_t Value = Due - std::exchange(Done, Due);
        Own.at(From, Of) -= Value;
        Receive(Of, Value);
      }
    }

  private:
    struct Moving {
      MetricId Of;
      uint64_t Amount, OverNs, Done = 0;
    };
    ValueTable &Own;
    Index From;
    SmallVector<Moving> Parts;
    uint64_t DoneNs = 0;
  };

  void leaveOutProbes() {
    std::vector<uint64_t> Found =
        findProbeTime(P, Own, All, Matches, Periods[Time]);
    uint64_t TakenNs = 0, LeftNs = 0;
    for (auto [Context, Ns] : enumerate(Found)) {
      // The samples stay, and say how sure the rest is.
      if (Ns)
        Taker(*this, Context, /*TakesSamples=*/false)
            .take(Ns, [](MetricId, uint64_t) {});
      P.Threads[P.Contexts[Context].Thread].ProbeNs += Ns;
      TakenNs += Ns;
      LeftNs += Own.raw(Context, metric::Running);
    }
    auto IsOfPass = [](const Function &F) {
      return F.IsInstrumented && !(F.Built && F.Built->IsRewritten);
    };
    if (All.HasLostProbes && any_of(P.Functions, IsOfPass))
      P.Notes.emplace_back(
          "A binary has changed or gone since the run, so the time of probes "
          "is left in. It stays out of a profile that is merged before that.");
    if (TakenNs)
      P.ProbeRatio = static_cast<double>(TakenNs) / static_cast<double>(LeftNs);
  }

  /// They are all of one context's running time.
  void addTime(ArrayRef<Share> Its) {
    Taker From(*this, Its.front().Context, /*TakesSamples=*/true);
    for (const Share &S : Its) {
      auto [To, At] = placeOf(S);
      From.take(S.Amount, [&, To = To, At = At](MetricId Of, uint64_t Value) {
        Own.at(To, Of) += Value;
        addSpot(To, At, Of, Value);
      });
      if (std::optional<MetricId> Kernel = Metrics[Time];
          Kernel && S.IsInKernel) {
        Own.at(To, *Kernel) += S.Amount;
        addSpot(To, At, *Kernel, S.Amount);
      }
    }
  }

  void noteLines() {
    P.HasUnevenAddresses = All.NumSets[Time] != NumSets;
    if (P.HasUnevenAddresses)
      P.Notes.push_back(formatv(
          "Addresses were sampled in only {0} of the {1} profiles. The "
          "time on lines and inside libraries, the kernel's time and page "
          "faults are from those.",
          All.NumSets[Time], NumSets));
    if (none_of(P.Modules, std::mem_fn(&Module::HasTimedLines)))
      return;
    P.Metrics[metric::Samples].HasLines = true;
    for (MetricId Of : concat<MetricId>(OfAllRunning, OfRunning))
      P.Metrics[Of].HasLines = true;
    for (std::optional<MetricId> Of : Metrics)
      if (Of)
        P.Metrics[*Of].HasLines = true;
  }

  Profile &P;
  ValueTable &Own;
  Catalog &Program;
  const SampledStacks &All;
  Matcher Contexts;
  /// A child that ends at once is never sampled, and has nothing to miss.
  const size_t NumSets = count_if(P.Sets, [](const Set &S) {
    constexpr uint64_t BriefNs = 10000000;
    return S.Run.Addresses.hasSamples() || S.Run.ElapsedNs > BriefNs;
  });
  /// The metrics that have all of the running time, and those that have some.
  std::vector<MetricId> OfAllRunning{metric::Time, metric::Running}, OfRunning;
  /// By stack.
  std::vector<Matcher::Match> Matches;
  DenseMap<Index, SmallVector<Index>> Paths;
  /// By event.
  std::vector<uint64_t> Wholes, Counts, Periods;
  std::vector<std::optional<MetricId>> Metrics;
  /// By the parent and the function.
  DenseMap<std::pair<Index, Index>, Index> Children;
};

} // namespace

void joinAddresses(Profile &P, ValueTable &Own, Catalog &Program,
                   const SampledStacks &All) {
  findModules(P, Program, All);
  if (All.NumSets[SampledStacks::Time])
    Joiner(P, Own, Program, All).run();
}

} // namespace footfall::profile
