// A figure that the profile lacks has no column, and an estimate has a "~".

#include "report/format/Columns.h"
#include "report/format/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace footfall::report {
namespace {

using analysis::Figure;
using analysis::Order;

bool isInclusive(Order By) {
  return is_contained({Order::Total, Order::TotalCycles, Order::TotalRunning,
                       Order::TotalWaiting, Order::TotalSamples, Order::Mean},
                      By);
}

} // namespace

ArrayRef<Sorting> sortings() {
  static constexpr Sorting All[] = {
      {"self", Order::Self},       {"total", Order::Total},
      {"calls", Order::Calls},     {"mean", Order::Mean},
      {"running", Order::Running}, {"total-running", Order::TotalRunning},
      {"waiting", Order::Waiting}, {"total-waiting", Order::TotalWaiting},
      {"cycles", Order::Cycles},   {"total-cycles", Order::TotalCycles},
      {"samples", Order::Samples}, {"total-samples", Order::TotalSamples}};
  return All;
}

StringRef nameOf(Order By) {
  return find_if(sortings(), [&](const Sorting &S) { return S.By == By; })
      ->Name;
}

std::string formatFigure(Figure F, uint64_t Value) {
  if (!Value)
    return "-";
  return analysis::isTime(F)   ? formatTime(Value)
         : F == Figure::Cycles ? formatRounded(Value)
                               : formatCount(Value);
}

uint64_t mainValue(const Profile &P, const profile::Cost &C) {
  return analysis::valueOf(analysis::mainFigure(P), C, /*Calls=*/0);
}

std::string formatCost(const Profile &P, const profile::Cost &C) {
  return P.HasTime && P.HasSamples && C.Samples
             ? formatSampledTime(C.timeNs(), C.Samples)
             : formatFigure(analysis::mainFigure(P), mainValue(P, C));
}

std::string describeShare(const Profile &P, uint64_t Part, uint64_t Whole) {
  Figure Main = analysis::mainFigure(P);
  return formatv("{0} of the {1}", Part ? formatShare(Part, Whole) : "0%",
                 analysis::nameOf(Main == Figure::Calls ? Figure::Time : Main));
}

Columns::Columns(const Profile &P, const Flat &Totals, Order By, Lead First,
                 bool AreOfPaths)
    : P(P), Totals(Totals), Whole(mainValue(P, Totals.Total)),
      By(analysis::resolveOrder(P, By)), AreOfPaths(AreOfPaths) {
  Order Self = analysis::resolveOrder(P, Order::Self);
  Order Total = analysis::resolveOrder(P, Order::Total);
  auto Add = [&](bool Applies, std::string Title, Order Of,
                 bool IsShare = false) {
    auto IsSame = [&](const Column &C) {
      return C.Of == Of && C.IsShare == IsShare;
    };
    if (Applies && analysis::hasFigure(P, analysis::figureOf(Of)) &&
        (P.HasTotals || !isInclusive(Of)) && none_of(Shown, IsSame))
      Shown.push_back({std::move(Title), Of, IsShare});
  };
  bool HasCost = Self != Order::Calls;
  bool IsSelfFirst = First == Lead::Self || !P.HasTotals;
  Add(HasCost, IsSelfFirst ? "self%" : "total%", IsSelfFirst ? Self : Total,
      /*IsShare=*/true);
  Add(HasCost && !IsSelfFirst, "total", Total);
  Add(HasCost, "self", Self);
  Add(IsSelfFirst && Totals.Total.WaitingNs > Totals.Total.timeNs() / 20,
      "waiting", Order::Waiting);
  Add(HasCost, "total", Total);
  Add(true, "calls", Order::Calls);
  Add(IsSelfFirst, "cycles", Order::Cycles);
  Add(true, IsSelfFirst ? "total cycles" : "cycles", Order::TotalCycles);
  std::string Title =
      this->By == Order::Cycles ? "self cycles" : nameOf(this->By).str();
  std::replace(Title.begin(), Title.end(), '-', ' ');
  Add(true, Title, this->By);
}

Table Columns::makeTable(StringRef NameTitle) const {
  std::vector<std::string> Titles;
  Titles.reserve(Shown.size());
  for (const Column &C : Shown)
    Titles.push_back(C.Title);
  Table List(Titles, NameTitle.str());
  for (const Column &C : reverse(Shown))
    if (C.IsShare ||
        (C.Of != By && (C.Title == "total cycles" || C.Title == "waiting")))
      List.offerColumn(C.Title);
  return List;
}

std::string Columns::format(const Column &C, const analysis::Figures &Own,
                            Index Function) const {
  Figure Kind = analysis::figureOf(C.Of);
  uint64_t Value = analysis::valueOf(Own, C.Of);
  const profile::Function *F =
      Function == None ? nullptr : &P.Functions[Function];
  if (C.IsShare)
    return formatShare(Value, Whole);
  if (Kind == Figure::Calls && F && !F->HasCalls)
    return "-";

  std::string Text;
  if (C.Of == Order::Self || C.Of == Order::Total)
    Text = formatCost(P, C.Of == Order::Self ? Own.Self : Own.Total);
  else if (!Value && (Kind == Figure::Calls ||
                      (Kind == Figure::Cycles && F && F->HasCycles)))
    Text = "0";
  else
    Text = formatFigure(Kind, Value);
  bool IsEstimate = (AreOfPaths && P.HasEstimatedPaths) ||
                    (isInclusive(C.Of) && P.HasEstimatedTotals) ||
                    (F && F->IsInlined && analysis::isTime(Kind));
  return IsEstimate && Value ? markEstimate(Text) : Text;
}

void Columns::fill(Table::Row &Row, const analysis::Figures &Own,
                   Index Function) const {
  for (const Column &C : Shown)
    Row.Figures.push_back(format(C, Own, Function));
  Row.Colour = heatOf(mainValue(P, Own.Self), Whole);
}

void Columns::fillArc(Table::Row &Row, const analysis::Arc &A,
                      uint64_t OutOf) const {
  for (const Column &C : Shown)
    if (C.Of == Order::Calls)
      Row.Figures.push_back(!P.HasArcCounts || !A.Calls
                                ? "-"
                                : formatCount(A.Calls) +
                                      (OutOf ? "/" + formatCount(OutOf) : ""));
    else
      Row.Figures.push_back(isInclusive(C.Of) && !C.IsShare
                                ? format(C, {A.Calls, {}, A.Total}, None)
                                : "");
}

void Columns::sayNotShown(const Page &To, size_t Count, StringRef Noun,
                          uint64_t Value, StringRef Advice) const {
  if (Count)
    To.paragraph(formatv("{0} with {1} not shown; use {2}.",
                         formatCount(Count, ("more " + Noun).str()),
                         describeShare(P, Value, Whole), Advice),
                 Ink::Faint);
}

void Columns::sayNotShown(const Page &To, ArrayRef<Index> Functions,
                          StringRef Advice) const {
  uint64_t Value = 0;
  for (Index F : Functions)
    Value += mainValue(P, Totals.Rows[F].Self);
  sayNotShown(To, Functions.size(), "function", Value, Advice);
}

} // namespace footfall::report
