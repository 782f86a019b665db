// Each function's least, mean and greatest cost over the ranks of a job.

#include "analysis/totals/Ranks.h"
#include "report/format/Columns.h"
#include "report/format/Units.h"
#include "report/views/Views.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace footfall::report {

void printRanks(const Page &To, const Profile &P, const ListOptions &Options) {
  Flat Totals = analysis::flatten(P);
  printSummary(To, P, Totals);
  Column Of = Options.By;
  analysis::RankSpreads Job = analysis::spreadOverRanks(P, Of);
  bool HasRanks = !Job.Ranks.empty() && Job.Ranks.front().Number;
  To.paragraph(
      formatv("'{0}' over {1}:", nameOf(P, Of),
              formatCount(Job.Ranks.size(), HasRanks ? "rank" : "process")));

  auto Format = [&](uint64_t Value) { return formatFigure(P, Of.Of, Value); };
  auto Where = [&](Index At) {
    const analysis::RankRow &R = Job.Ranks[At];
    return utostr(R.Number ? *R.Number : R.Pid);
  };
  Table List({"min", "mean", "max", "max/mean", "min at", "max at"},
             "function");
  List.offerColumn("min at");
  uint64_t Whole = Totals.whole()[Of];
  Values Rest;
  for (auto [Number, S] : enumerate(Job.Functions)) {
    if (Number >= Options.Limit) {
      Rest += Totals.Rows[S.Function].Self;
      continue;
    }
    auto Mean = static_cast<uint64_t>(std::llround(S.Mean));
    bool IsEven = S.Min == S.Max;
    Table::Row Row = rowFor(P, S.Function, Totals.Rows[S.Function].IsRecursive);
    Row.Figures = {
        Format(S.Min),
        Format(Mean),
        Format(S.Max),
        S.Max ? formatv("{0:F2}", static_cast<double>(S.Max) / S.Mean).str()
              : "-",
        IsEven ? "-" : Where(S.MinAt),
        IsEven ? "-" : Where(S.MaxAt)};
    // What the slowest rank would save if the work were even.
    Row.Colour =
        heatOf(S.Max - std::min(S.Max, Mean), Whole / Job.Ranks.size());
    List.add(std::move(Row));
  }
  List.print(To);
  Columns(P, Totals, Of, Columns::Lead::Self)
      .sayNotShown(To,
                   Job.Functions.size() -
                       std::min(Job.Functions.size(), Options.Limit),
                   "function", Rest, "--all");
}

} // namespace footfall::report
