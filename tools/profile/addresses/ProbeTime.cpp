// Probes slow most the phases that make many small calls, which moves totals by
// several points. Samples say how long the probes took, but a large program has
// few for each function. So a function starts from its calls, at its module's
// cost for each, and its own samples move it from there.

#include "profile/addresses/ProbeTime.h"
#include "profile/Graph.h"

using namespace llvm;

namespace footfall::profile {
namespace {

/// Below either, a set keeps its time as it was measured.
constexpr double LeastShare = 0.07, FewestSamples = 40;
/// A function's calls weigh as much as this many of its samples.
constexpr double SamplesForCalls = 3;
/// For each call that a function takes or makes. Any more is likely a stall of
/// its own, which a probe has had to wait for.
constexpr double MostNsForCall = 20;
constexpr double LargestShare = 0.75;
/// A context with much less time than this is taken to be like its function's
/// others.
constexpr double TellingNs = 2e6;

struct Tally {
  double RunningNs = 0, Calls = 0, SampledNs = 0;

  void add(const Tally &More) {
    RunningNs += More.RunningNs;
    Calls += More.Calls;
    SampledNs += More.SampledNs;
  }
};

/// One function, in one set.
struct Subject : Tally {
  std::vector<Index> Contexts, Stacks;
};

class Estimator {
public:
  Estimator(const Profile &P, const ValueTable &Own, uint64_t PeriodNs)
      : P(P), Own(Own), PeriodNs(static_cast<double>(PeriodNs)),
        Calls(P.Contexts.size()), Result(P.Contexts.size()) {}

  std::vector<uint64_t> run(const SampledStacks &All,
                            MutableArrayRef<Matcher::Match> Matches) {
    for (auto [I, S, Found] : enumerate(All.Stacks, Matches))
      if (S.IsInProbe && Found.In && Found.Inner.empty()) {
        Subject &Its = subjectOf(Found.In->Contexts.front());
        Its.SampledNs += static_cast<double>(S.Amount);
        Its.Stacks.push_back(I);
      }
    addContexts();
    for (const auto &[Key, Its] : Subjects) {
      Sets[Key.first].SampledNs += Its.SampledNs;
      Modules[moduleOf(Key)].add(Its);
    }
    for (const auto &[Key, Its] : Subjects) {
      const Tally &Set = Sets[Key.first];
      if (Set.SampledNs <
          std::max(LeastShare * Set.RunningNs, FewestSamples * PeriodNs))
        continue;
      shareOut(Its, estimate(Its, Modules[moduleOf(Key)]));
      for (Index I : Its.Stacks)
        Matches[I].IsLeftOut = true;
    }
    return std::move(Result);
  }

private:
  /// A set, and a function or a module.
  using Key = std::pair<Index, Index>;

  Index setOf(Index Context) const {
    return P.Threads[P.Contexts[Context].Thread].Set;
  }
  Subject &subjectOf(Index Context) {
    return Subjects[{setOf(Context), P.Contexts[Context].Function}];
  }
  Key moduleOf(Key Function) const {
    return {Function.first, P.Functions[Function.second].Module};
  }
  double running(Index Context) const {
    return static_cast<double>(Own.raw(Context, metric::Running));
  }

  void addContexts() {
    for (const Call &C : P.Calls)
      if (C.From != None)
        Calls[C.From] += static_cast<double>(C.Count);
    for (auto [I, C] : enumerate(P.Contexts)) {
      Calls[I] += static_cast<double>(Own.raw(I, metric::Calls));
      Sets[setOf(I)].RunningNs += running(I);
      if (C.Function == None || !P.Functions[C.Function].IsInstrumented)
        continue;
      Subject &Its = subjectOf(I);
      Its.add({running(I), Calls[I]});
      if (running(I) > 0)
        Its.Contexts.push_back(I);
    }
  }

  double estimate(const Tally &Function, const Tally &Module) const {
    double Expected =
               Module.SampledNs * Function.Calls / std::max(Module.Calls, 1.0),
           Doubt = SamplesForCalls * PeriodNs;
    return std::min(
        {Expected * (Function.SampledNs + Doubt) / (Expected + Doubt),
         MostNsForCall * Function.Calls, LargestShare * Function.RunningNs});
  }

  /// It goes by calls, but only a context with time has any to lose. So the
  /// briefly seen stand in for the unseen.
  void shareOut(const Subject &Function, double Ns) {
    if (Ns < 1)
      return;
    std::vector<double> Weights;
    Weights.reserve(Function.Contexts.size());
    for (Index C : Function.Contexts)
      Weights.push_back(
          running(C) *
          (Calls[C] / Function.Calls + TellingNs / Function.RunningNs) /
          (running(C) + TellingNs));
    for (auto [C, Part] : zip_equal(
             Function.Contexts, apportion(static_cast<uint64_t>(Ns), Weights)))
      Result[C] =
          std::min(Part, static_cast<uint64_t>(LargestShare * running(C)));
  }

  const Profile &P;
  const ValueTable &Own;
  const double PeriodNs;
  /// By context: those that it takes and makes.
  std::vector<double> Calls;
  std::map<Key, Subject> Subjects;
  std::map<Key, Tally> Modules;
  std::map<Index, Tally> Sets;
  std::vector<uint64_t> Result;
};

} // namespace

std::vector<uint64_t> findProbeTime(const Profile &P, const ValueTable &Own,
                                    const SampledStacks &All,
                                    MutableArrayRef<Matcher::Match> Matches,
                                    uint64_t PeriodNs) {
  if (none_of(All.Stacks, std::mem_fn(&SampledStack::IsInProbe)))
    return {};
  return Estimator(P, Own, PeriodNs).run(All, Matches);
}

} // namespace footfall::profile
