// A sentence for each limit, and one for a slowdown that no limit caught.

#include "report/diff/DiffVerdicts.h"
#include "report/diff/DiffFigures.h"
#include "report/format/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using footfall::analysis::Verdict;

namespace footfall::report {
namespace {

void printVerdict(DiffWriter &To, const Diff &D, const analysis::Limit &Limit,
                  bool IsOnlyOne) {
  const Metric &Of = D.Both.New->Metrics[Limit.Of];
  Change Total = D.whole(Limit.Of);
  Verdict Is = Limit.Is;
  std::string Text = formatv(
      " changed by {0} ({1}), which is {2} the limit of {3}%",
      describeDelta(Of, Total.delta()), formatGrowth(Total.Old, Total.New),
      Is == Verdict::Passed ? "within" : "above",
      format("%.10g", Limit.Most.percent()));
  if (Is == Verdict::WithinError)
    Text +=
        ", but within its sampling error of " + formatValue(Of, Total.Error) +
        ". That proves nothing either way; run for longer, or compare cycles";
  Sentence Words{
      {Is == Verdict::Failed ? "FAILED: the total" : "Passed: the total"}};
  if (!IsOnlyOne)
    Words.insert(Words.end(), {{" of "}, literal(Of.Name)});
  Words.push_back({Text + "."});
  To.paragraph(Words, Is == Verdict::Failed        ? Ink::Hot
                      : Is == Verdict::WithinError ? Ink::Warm
                                                   : Ink::Bold);
}

void printSlowdown(DiffWriter &To, const Diff &D,
                   const analysis::Slowdown &Slower) {
  Sentence Words{
      {formatv("Warning: the time rose from {0} to {1}, which the "
               "counts do not show",
               formatTime(Slower.Time.Old), formatTime(Slower.Time.New))}};
  if (Slower.Function != None)
    Words.insert(Words.end(),
                 {{", most of all in "},
                  literal(To.shorten(D.function(Slower.Function).label()))});
  Words.push_back({". Compare with --metric time."});
  To.paragraph(Words, Ink::Warm);
}

} // namespace

void printGate(DiffWriter &To, const DiffReport &Report, bool ShowsPasses) {
  const analysis::Gate &Gate = *Report.Gate;
  bool IsOnlyOne =
      Gate.Limits.size() == 1 && Gate.Limits[0].Of == Report.Diff.Of;
  for (Verdict Is : {Verdict::Passed, Verdict::WithinError, Verdict::Failed})
    for (const analysis::Limit &Each : Gate.Limits)
      if (Each.Is == Is && (ShowsPasses || Is != Verdict::Passed))
        printVerdict(To, Report.Diff, Each, IsOnlyOne);
  if (Gate.Slower)
    printSlowdown(To, Report.Diff, *Gate.Slower);
}

} // namespace footfall::report
