// Source with figures in the margin. A file is shown whole. A function is shown
// with its own lines, and then the lines that were inlined into it.

#include "report/format/Margins.h"
#include "report/format/SourceText.h"
#include "report/format/Units.h"
#include "report/views/Views.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

#include <set>

using namespace llvm;

namespace footfall::report {
namespace {

using analysis::Listing;

/// Lines with figures that are close together are shown with all that is
/// between.
std::set<uint32_t> chooseLines(const Listing &L, const SourceText &Text) {
  constexpr uint32_t InInlined = 3, InFunction = 40;
  uint32_t LongestGap = L.Of == Listing::Kind::Inlined ? InInlined : InFunction;
  std::set<uint32_t> Chosen;
  for (uint32_t Number : make_first_range(L.Lines)) {
    if (!Chosen.empty() && Number - *Chosen.rbegin() <= LongestGap)
      for (uint32_t N = *Chosen.rbegin(); N < std::min(Number, Text.size());
           ++N)
        Chosen.insert(N);
    Chosen.insert(Number);
  }
  for (uint32_t N = 1; L.Of == Listing::Kind::WholeFile && N <= Text.size();
       ++N)
    Chosen.insert(N);
  return Chosen;
}

void printLines(const Page &To, const Listing &L, const Margins &Beside,
                const SourceText &Text) {
  std::set<uint32_t> Chosen = chooseLines(L, Text);
  std::vector<size_t> Widths(Beside.Titles.size());
  auto Widen = [&](ArrayRef<std::string> Texts) {
    for (auto [Width, Each] : zip(Widths, Texts))
      Width = std::max(Width, Each.size());
  };
  Widen(Beside.Titles);
  for (const Margin &M : make_second_range(Beside.Lines))
    Widen(M.Figures);
  size_t NumberWidth =
      std::max<size_t>(4, Chosen.empty() ? 0 : utostr(*Chosen.rbegin()).size());
  auto Row = [&](const Margin &M, StringRef Number, StringRef Source) {
    std::string Left;
    raw_string_ostream Stream(Left);
    for (auto [I, Width] : enumerate(Widths))
      Stream << right_justify(
                    I < M.Figures.size() ? StringRef(M.Figures[I]) : "", Width)
             << "  ";
    Stream << right_justify(Number, NumberWidth);
    To.write(Left, M.Colour);
    To.write(Source.empty() ? Twine() : "  " + Source);
    if (!M.Note.empty())
      To.write("  " + M.Note, Ink::Faint);
    To.line();
  };

  Row({Beside.Titles, Ink::Bold}, "line", "");
  uint32_t Previous = 0;
  for (uint32_t Number : Chosen) {
    if (Previous && Number != Previous + 1 && Text.size())
      Row({}, "...", "");
    auto It = Beside.Lines.find(Number);
    Row(It == Beside.Lines.end() ? Margin() : It->second, utostr(Number),
        Text.line(Number));
    Previous = Number;
  }
}

} // namespace

Error printAnnotated(const Page &To, const Profile &P, StringRef Query,
                     const analysis::PathMap &Map) {
  Flat Figures = analysis::flatten(P);
  Expected<std::vector<Listing>> Listings =
      analysis::findListings(P, Figures, Query);
  if (!Listings)
    return Listings.takeError();
  bool HasFewSamples = false, HasEstimates = false, HasTotals = false,
       HasCounts = false, HasEach = false;
  MetricId Leading = leadingMetric(P, *Listings);
  for (const Listing &L : *Listings) {
    To.line((L.Of == Listing::Kind::Inlined ? "Inlined from " : "") +
                P.Files[L.File].Name,
            Ink::Bold);
    analysis::Source Found = analysis::findSource(P, L.File, Map);
    SourceText Text(Found.Text);
    if (Found.Is == analysis::Source::State::Unchecked && !L.Lines.empty() &&
        L.Lines.rbegin()->first > Text.size())
      Found.Warning =
          "The source has changed since the build: it is too short.";
    To.paragraph(Found.Warning, Ink::Warm);
    Margins Beside = makeMargins(P, Figures, L, Leading);
    printLines(To, L, Beside, Text);
    HasTotals |= Beside.HasTotals;
    HasCounts |= Beside.HasCounts;
    HasEach |= Beside.HasEach;
    for (const Margin &M : make_second_range(Beside.Lines)) {
      HasFewSamples |= any_of(M.Figures, showsSampleCount);
      HasEstimates |=
          any_of(M.Figures, [](StringRef F) { return F.contains('~'); });
    }
    for (const analysis::LineCost &Line : make_second_range(L.Lines))
      for (Index F : Line.Starts)
        To.paragraph(describeActivity(P, F, Figures.Rows[F]), Ink::Warm);
    To.line();
  }

  std::vector<StringRef> Legend;
  if (HasTotals)
    Legend.emplace_back(
        "total: with the code that the line inlines and calls.");
  if (HasEach)
    Legend.emplace_back("each: one execution, with the code that it inlines.");
  if (HasCounts)
    Legend.emplace_back(
        "#####: never ran. *: some of the line's code never ran.");
  if (HasEstimates)
    Legend.emplace_back("~: an estimate.");
  To.paragraph(join(Legend, " "), Ink::Faint);
  if ((!HasTotals || (P.hasProbes() && Leading == metric::Time)) &&
      none_of(*Listings, std::mem_fn(&Listing::hasCode)))
    To.paragraph(analysis::explainMissingLines(P), Ink::Warm);
  if (HasFewSamples)
    To.paragraph("(n): the time rests on only n samples.", Ink::Faint);
  printOmission(To, P, Figures);
  printSampling(To, P);
  printLosses(To, P);
  return Error::success();
}

} // namespace footfall::report
