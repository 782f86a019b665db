// Only a loss that lowers the total in hand stops the gate. Coarse contexts and
// missing events leave every self figure exact.

#include "analysis/diff/DiffGate.h"
#include "analysis/diff/Decimal.h"
#include "analysis/diff/DiffBuilds.h"
#include "analysis/diff/DiffCaveats.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

/// Why the counts would differ though the source did not, or empty.
std::string findMismatch(const Diff &D) {
  if (D.Of != metric::Cycles && D.Of != metric::Calls)
    return {};
  if (std::optional<BuildChange> Other = findBuildChange(D))
    return formatv("the builds of {0} have different {1}: '{2}' in OLD, and "
                   "'{3}' in NEW",
                   D.function(Other->Function).label(), Other->What,
                   Other->Each.Old, Other->Each.New);
  if (!D.Both.Old->hasProbes() || !D.Both.New->hasProbes())
    return {};
  for (Side S : BothSides)
    for (MetricId Of : {MetricId{metric::Calls}, D.Of})
      if (std::vector<Index> Ids = probedOnlyIn(D, S, Of); !Ids.empty())
        return formatv("{0} has {1} only in {2}", D.function(Ids[0]).label(),
                       Of == metric::Calls ? "probes" : "block granularity",
                       nameOf(S));
  return areOfDifferentPrograms(D) ? "the profiles seem to be of different "
                                     "programs: few functions are in both"
                                   : "";
}

Expected<Verdict> judge(const Diff &D, GrowthLimit Limit, GateRules Rules) {
  for (Side S : BothSides)
    if (std::string Loss = findLoss(*D.Both[S], D.Of);
        !Loss.empty() && !Rules.AllowsIncomplete)
      return createStringError("--fail-above cannot be judged, because " +
                               nameOf(S) + " is incomplete: " + Loss +
                               "; if that is expected, add --allow-incomplete");
  if (std::optional<Side> Older = findUnpriced(D))
    return createStringError(
        "--fail-above cannot be judged, because the cycles of " +
        nameOf(*Older) +
        " are from an earlier Footfall, which did not price the work of "
        "libraries; build and record it again");
  if (std::string Cause = Rules.AllowsOtherBuild ? "" : findMismatch(D);
      !Cause.empty())
    return createStringError("--fail-above cannot be judged, because " + Cause +
                             "; if that is meant, add --allow-other-build");
  for (Side S : BothSides)
    if (Rules.IsForEachIteration && !D.Both[S]->Metrics.find(Iterations) &&
        D.Both[otherSide(S)]->Metrics.find(Iterations))
      return createStringError("--fail-above cannot be judged, because " +
                               nameOf(S) + " did not finish its timed loop");
  Change Total = totalToJudge(D, Rules);
  // A program need not wait, or do what its own metric counts. But one that did
  // nothing was not measured.
  bool MayBeNone = D.Of == metric::Waiting || D.Of >= metric::NumUsual;
  if (!Total.New && !(MayBeNone && D.Flats.New->Total.any()))
    return createStringError(
        "--fail-above cannot be judged, because NEW has no " +
        D.Both.New->Metrics[D.metric().PartOf.value_or(D.Of)].Name +
        (D.Both.New->LeftOut ? " left after the filters" : " at all"));
  return !Limit.isPassedBy(Total) ? Verdict::Passed
         : Total.isSignificant()  ? Verdict::Failed
                                  : Verdict::WithinError;
}

/// A busy machine makes threads wait for a processor, so that is left out.
Change timeOf(const Diff &D, const Tallies &T) {
  Change Time = D.change(T, {metric::Time});
  for (Side S : BothSides)
    if (std::optional<MetricId> Queued =
            D.Both[S]->Metrics.findOfWaits(profile::Runnable))
      Time[S] -= std::min(Time[S], T[S].Self[*Queued]);
  return Time;
}

std::optional<Slowdown> findSlowdown(const Diff &D) {
  // The start of a process varies by some milliseconds.
  constexpr uint64_t LeastNs = 20'000'000;
  Slowdown Found{timeOf(D, {{D.Flats.Old->whole(), D.Flats.New->whole()}}),
                 None};
  const Change &All = Found.Time;
  if (All.New < All.Old + std::max({All.Old / 2, LeastNs, All.Error}))
    return std::nullopt;
  double Most = 0;
  for (Index F = 0; F != D.numFunctions(); ++F)
    if (Change Own = timeOf(D, D.talliesOf(F));
        Own.isSignificant() && Own.delta() > Most) {
      Most = Own.delta();
      Found.Function = F;
    }
  return Found;
}

} // namespace

static std::string lossOf(const Profile &P, const profile::Set &S,
                          MetricId Of) {
  uint32_t Losses = S.Run.Losses;
  if (!S.Damage.empty())
    return S.Damage;
  if (S.Run.IsRunning)
    return "the program is still running";
  if (S.wasCutOff())
    return "the program was killed";
  if (Losses & (file::DroppedCalls | file::FileStopped | file::LostChild |
                file::SharedCounters))
    return "some calls were not counted";
  if ((Losses & file::DroppedAmounts) && Of >= metric::NumUsual)
    return "some amounts were not recorded";
  if (P.Metrics[Of].IsOfHeap && !S.Heap)
    return "its heap was not recorded";
  if (P.Metrics[Of].IsOfHeap && (Losses & file::DroppedBlocks))
    return "some allocations or frees were not recorded";
  if ((Losses & file::NoSampler) && !P.Metrics[Of].IsExact)
    return "time was not sampled";
  if ((Losses & (file::CoarseContexts | file::MixedPaths)) && P.LeftOut)
    return "its paths are coarse, so the filters may miss some calls";
  return {};
}

std::string findLoss(const Profile &P, MetricId Of) {
  for (const profile::Set &S : P.Sets)
    if (std::string Loss = lossOf(P, S, Of); !Loss.empty() && S.IsSelected)
      return S.Path + ": " + Loss;
  return {};
}

std::optional<GrowthLimit> parseGrowthLimit(StringRef Text) {
  // Of a percentage, to make parts of the whole.
  constexpr size_t Decimals = 9;
  if (!Text.consume_back("%") && Text != "0")
    return std::nullopt;
  Text.consume_front("+");
  if (std::optional<uint64_t> Parts = parseDecimal(Text, Decimals))
    return GrowthLimit{*Parts};
  return std::nullopt;
}

Sides<uint64_t> iterationsOf(const Diff &D) {
  std::optional<MetricId> Of = D.Both.New->Metrics.find(Iterations);
  Change Counts = Of && D.has(*Of) ? D.whole(*Of) : Change();
  return Counts.Old && Counts.New ? Counts : Sides<uint64_t>{1, 1};
}

Change totalToJudge(const Diff &D, GateRules Rules) {
  Change Total = D.whole(D.Of);
  if (Rules.IsForEachIteration && !D.metric().IsLevel) {
    Sides<uint64_t> Counts = iterationsOf(D);
    Total.Old = __uint128_t{Total.Old} * Counts.New / Counts.Old;
  }
  return Total;
}

Expected<Gate> judgeGrowth(const Diff &D, std::vector<Limit> Limits,
                           GateRules Rules) {
  Gate Result{std::move(Limits)};
  bool JudgesCounts = false, JudgesTime = false;
  for (Limit &Each : Result.Limits) {
    if (Error E = judge({D.Both, D.Flats, D.Files, Each.Of}, Each.Most, Rules)
                      .moveInto(Each.Is))
      return E;
    Result.Is = std::max(Result.Is, Each.Is);
    JudgesCounts |= Each.Of == metric::Cycles || Each.Of == metric::Calls;
    JudgesTime |= Each.Of == metric::Time;
  }
  if (Result.Is != Verdict::Failed && JudgesCounts && !JudgesTime &&
      D.has(metric::Time) &&
      (!Rules.IsForEachIteration || iterationsOf(D).Old == iterationsOf(D).New))
    Result.Slower = findSlowdown(D);
  return Result;
}

} // namespace footfall::analysis
