// Turns perf's samples into a tree. Each event is a metric, of the events that
// its samples stand for. A frame is a function as the compiler left it, and
// what was inlined there is kept for --inlined.

#include "import/Formats.h"
#include "import/PerfSamples.h"
#include "import/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::imports {
namespace {

/// As in "cycles:ppp" or "cpu_core/cycles/u": the unit that counts it, and its
/// name with no modifiers.
std::pair<StringRef, StringRef> splitEvent(StringRef Spelling) {
  if (auto [Unit, Rest] = Spelling.split('/'); Rest.contains('/')) {
    StringRef Terms = Rest.rsplit('/').first;
    // In "cpu-clock/period=1000/", the name comes first.
    if (Terms.split(',').first.contains('='))
      return {"", Terms.contains("event=") ? Spelling : Unit};
    return {Unit, Terms.split(',').first.split(':').first};
  }
  auto [Name, Modifiers] = Spelling.rsplit(':');
  return {"", Modifiers.ltrim("ukhIGHpPSDWebR").empty() ? Name : Spelling};
}

bool isClock(StringRef Name) {
  return Name == "cpu-clock" || Name == "task-clock";
}

class PerfReader {
public:
  PerfReader(const PerfSamples &All, Draft &To)
      : All(All), To(To), Frames(All.Frames.size()) {}

  Error run(StringRef Event) {
    if (All.Sums.empty())
      return createStringError(
          "it has no samples" +
          (All.Damage.empty() ? "" : ", and " + All.Damage));
    if (Error E = addMetrics(Event))
      return E;
    describe();
    for (const auto &[Tid, Name] : All.Threads)
      Tops.push_back(To.addThread(Tid, Name));
    for (const auto &[Key, Sum] : All.Sums) {
      if (To.isTooLarge())
        break;
      auto [Thread, Stack, Of] = Key;
      Index Innermost = All.Stacks[Stack].Frame;
      Values Self{{Metrics[Of], HasPeriods[Of] ? Sum.Events : Sum.Samples}};
      if (Metrics[Of] == Lead)
        Self.at(metric::Samples) = Sum.Samples;
      if (Metrics[Of] == Lead && To.Out.has(metric::Time))
        Self.at(metric::Time) = Sum.Events;
      if (Metrics[Of] == Lead && Kernel && All.Frames[Innermost].IsKernel)
        Self.at(*Kernel) = Sum.Events;
      const Frame &F = frame(Innermost);
      To.add(contextOf(Thread, Stack), Self, F.Where, F.Inlined);
    }
    for (profile::Module &M : To.Out.Modules)
      if (auto It = All.BuildIds.find(M.Path); It != All.BuildIds.end())
        M.BuildId = It->second;
    return Error::success();
  }

private:
  struct Frame {
    Index Function = None;
    Position Where;
    Index Inlined = None;
  };

  /// Each kind of core counts its own part of an event. But "cycles:u" is in
  /// "cycles" already, so those two keep their spellings.
  Error addMetrics(StringRef Wanted) {
    std::vector<PerfSamples::Sum> Totals(All.Events.size());
    for (const auto &[Key, Sum] : All.Sums) {
      addTo(Totals[std::get<2>(Key)].Samples, Sum.Samples);
      addTo(Totals[std::get<2>(Key)].Events, Sum.Events);
    }
    std::map<std::pair<StringRef, StringRef>, unsigned> Uses;
    for (StringRef Spelling : All.Events)
      ++Uses[splitEvent(Spelling)];

    std::optional<MetricId> Found;
    bool HasUsual = false;
    for (auto [Spelling, Total] : zip_equal(All.Events, Totals)) {
      if (To.isTooLarge())
        return To.checkSize();
      StringRef Base = splitEvent(Spelling).second;
      std::string Name = Uses[splitEvent(Spelling)] > 1 ? Spelling : Base.str();
      // Footfall's own cycles are counted.
      if (Name == "cycles")
        Name = "cpu-cycles";
      bool HasPeriod = HasPeriods.emplace_back(Total.Events || !Total.Samples);
      Metrics.push_back(To.addMetric(
          {.Name = HasPeriod ? Name : Name + "-samples",
           .Unit = HasPeriod && isClock(Base) ? profile::unit::Nanoseconds
                                              : profile::unit::Count,
           .IsExact = Total.Samples && Total.Samples == Total.Events,
           .ForEachSample = std::max<uint64_t>(
               Total.Events / std::max<uint64_t>(Total.Samples, 1), 1)}));
      // The text does not say which event was asked for first.
      bool IsUsual = isClock(Base) || Base == "cycles";
      if (Wanted.empty() ? Total.Samples && (!Found || (IsUsual && !HasUsual))
                         : !Found && is_contained<StringRef>(
                                         {Spelling, Base, Name}, Wanted)) {
        Found = Metrics.back();
        HasUsual = IsUsual;
      }
    }
    if (!Found)
      return createStringError("there is no event " + quote(Wanted) +
                               "; use --event with one of " +
                               join(All.Events, ", "));
    lead(*Found);
    return Error::success();
  }

  void lead(MetricId Of) {
    Lead = Of;
    To.claim(metric::Samples);
    uint64_t Period = std::exchange(To.Out.Metrics[Of].ForEachSample, 0);
    if (!To.Out.Metrics[Of].isTime()) {
      To.Out.Chosen = Of;
      return;
    }
    To.claim(metric::Time);
    To.Out.Metrics[metric::Time].IsStandIn = true;
    To.note("Time is perf's " + To.Out.Metrics[Of].Name +
            ", which leaves out waiting.");
    if (any_of(All.Frames, std::mem_fn(&PerfSamples::Frame::IsKernel)))
      Kernel = To.addMetric({.Name = "kernel",
                             .Unit = profile::unit::Nanoseconds,
                             .IsExact = false,
                             .ForEachSample = Period});
  }

  void describe() {
    To.run().Host = All.Host;
    To.run().Program = All.Program;
    To.run().ElapsedNs = All.ElapsedNs;
    To.noteDamage(All.Damage);
    To.Out.HasTotals = All.HasCallers;
    for (StringRef Note : All.Notes)
      To.note(Note);
  }

  Position place(const PerfSamples::Place &P) {
    return P.File.empty() ? Position() : Position{To.fileFor(P.File), P.Line};
  }

  const Frame &frame(Index Number) {
    Frame &F = Frames[Number];
    if (F.Function != None)
      return F;
    const PerfSamples::Frame &From = All.Frames[Number];
    F = {To.functionFor(From.Symbol, To.moduleFor(From.Module),
                        place(From.Definition)),
         place(From.Where)};
    profile::Function &Own = To.Out.Functions[F.Function];
    Own.Name = From.Name;
    // Its first line that was seen has to do.
    if (From.Definition.File.empty() && F.Where.Line &&
        (Own.Start.File == None ||
         (Own.Start.File == F.Where.File && F.Where.Line < Own.Start.Line)))
      Own.Start = F.Where;
    for (const PerfSamples::InlinedCall &C : From.Inlined)
      F.Inlined = To.inlinedSite(C.Name, place(C.Where), F.Inlined, F.Where);
    return F;
  }

  Index contextOf(Index Thread, Index Stack) {
    SmallVector<Index> Missing;
    for (; Stack != None && !Contexts.contains({Thread, Stack});
         Stack = All.Stacks[Stack].Outer)
      Missing.push_back(Stack);
    To.spend(Missing.size() * 2 * sizeof(*Contexts.begin()));
    Index Context = Stack == None ? Tops[Thread] : Contexts[{Thread, Stack}];
    for (Index Each : reverse(Missing)) {
      auto [Outer, Own] = All.Stacks[Each];
      Frame Caller = Outer == None ? Frame() : frame(All.Stacks[Outer].Frame);
      Contexts[{Thread, Each}] = Context = To.contextFor(
          Context, frame(Own).Function, Caller.Where, Caller.Inlined);
    }
    return Context;
  }

  const PerfSamples &All;
  Draft &To;
  /// By event.
  std::vector<MetricId> Metrics;
  SmallVector<bool> HasPeriods;
  MetricId Lead = 0;
  std::optional<MetricId> Kernel;
  std::vector<Frame> Frames;
  std::vector<Index> Tops;
  /// By thread and stack.
  DenseMap<std::pair<Index, Index>, Index> Contexts;
};

} // namespace

Error addPerfSamples(const PerfSamples &All, StringRef Event, Draft &To) {
  return PerfReader(All, To).run(Event);
}

Error readPerfData(StringRef Bytes, const Hints &Given, Draft &To) {
  std::optional<PerfSamples> All = PerfSamples::decode(Bytes);
  if (!All)
    return createStringError("its named stacks are damaged");
  return addPerfSamples(*All, Given.Event, To);
}

} // namespace footfall::imports
