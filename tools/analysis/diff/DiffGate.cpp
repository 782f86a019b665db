// Only a loss that lowers the total in hand stops the gate. Coarse contexts and
// missing events leave every self figure exact.

#include "analysis/diff/DiffGate.h"
#include "analysis/diff/Decimal.h"
#include "analysis/diff/DiffCaveats.h"

using namespace llvm;

namespace footfall::analysis {
namespace {

/// Why \p S has less than it should of a metric, or empty.
std::string findLoss(const Profile &P, const profile::Set &S, MetricId Of) {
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
  if ((Losses & file::NoSampler) && !P.Metrics[Of].IsExact)
    return "time was not sampled";
  if ((Losses & (file::CoarseContexts | file::MixedPaths)) && P.LeftOut)
    return "its paths are coarse, so the filters may miss some calls";
  return {};
}

} // namespace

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

Expected<Gate> judgeGrowth(const Diff &D, GrowthLimit Limit,
                           bool AllowsIncomplete) {
  for (Side S : BothSides)
    for (const profile::Set &Set : D.Both[S]->Sets)
      if (std::string Loss = findLoss(*D.Both[S], Set, D.Of);
          !Loss.empty() && Set.IsSelected && !AllowsIncomplete)
        return createStringError(
            "--fail-above cannot be judged, because " + nameOf(S) +
            " is incomplete: " + Set.Path + ": " + Loss +
            "; if that is expected, add --allow-incomplete");
  Change Total = D.whole(D.Of);
  // A program need not wait, or do what its own metric counts. But one that did
  // nothing was not measured.
  bool MayBeNone = D.Of == metric::Waiting || D.Of >= metric::NumUsual;
  if (!Total.New && !(MayBeNone && D.Flats.New->Total.any()))
    return createStringError(
        "--fail-above cannot be judged, because NEW has no " +
        D.Both.New->Metrics[D.metric().PartOf.value_or(D.Of)].Name +
        (D.Both.New->LeftOut ? " left after the filters" : " at all"));
  return Gate{Limit, !Limit.isPassedBy(Total) ? Verdict::Passed
                     : Total.isSignificant()  ? Verdict::Failed
                                              : Verdict::WithinError};
}

} // namespace footfall::analysis
