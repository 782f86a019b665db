// Tables of the functions and loops that will cost most, and a plot of the
// first few functions.

#include "report/growth/GrowthView.h"
#include "report/format/Summary.h"
#include "report/format/Units.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;
using footfall::analysis::Growth;
using footfall::analysis::Order;
using footfall::analysis::Trend;

namespace footfall::report {
namespace {

constexpr size_t MostPlotted = 4;

std::string orderOf(const Trend &T) { return T.Is ? nameOf(*T.Is).str() : "?"; }

std::string formatCost(const GrowthReport &Report, double Cost) {
  constexpr double TooLarge = 1e19;
  return Cost < TooLarge ? formatFigure(Report.P, Report.Found.Of,
                                        static_cast<uint64_t>(std::round(Cost)))
                         : formatv("{0:e1}", Cost).str();
}

std::string formatPart(double Part, double Whole) {
  constexpr uint64_t Parts = 1'000'000;
  return formatShare(Whole > 0 ? std::llround(Part / Whole * Parts) : 0, Parts);
}

/// Both axes are logarithmic, so a steeper line is a higher order.
void plot(const Page &To, const GrowthReport &Report,
          ArrayRef<Growth::Row> Rows) {
  constexpr size_t Width = 56, Height = 12;
  const Growth &G = Report.Found;
  const auto First = static_cast<double>(G.Sizes.front()),
             Last = static_cast<double>(std::max(G.Later, G.Sizes.back()));
  auto ColumnOf = [&](double Size) -> size_t {
    return std::lround(std::log(Size / First) / std::log(Last / First) *
                       (Width - 1));
  };
  struct Mark {
    size_t Column;
    double Cost;
    char Letter;
  };
  std::vector<Mark> Marks;
  for (size_t I = Rows.size(); I--;) {
    for (analysis::Point P : Rows[I].Self.Points)
      Marks.push_back({ColumnOf(P.Size), P.Cost, static_cast<char>('A' + I)});
    if (G.Later > G.Sizes.back())
      Marks.push_back(
          {Width - 1, Rows[I].Self.predict(Last), static_cast<char>('a' + I)});
  }
  erase_if(Marks, [](Mark M) { return M.Cost < 1 || !std::isfinite(M.Cost); });
  if (Marks.empty())
    return;
  auto [Low, High] = std::ranges::minmax(Marks, {}, &Mark::Cost);
  if (Low.Cost == High.Cost)
    return;
  std::vector<std::string> Lines(Height, std::string(Width, ' '));
  for (Mark M : Marks)
    Lines[std::lround(std::log(High.Cost / M.Cost) /
                      std::log(High.Cost / Low.Cost) * (Height - 1))]
         [M.Column] = M.Letter;
  for (auto [I, Line] : enumerate(Lines))
    To.line(formatv("{0,14} |{1}",
                    I == 0            ? formatCost(Report, High.Cost)
                    : I == Height - 1 ? formatCost(Report, Low.Cost)
                                      : "",
                    StringRef(Line).rtrim()));
  std::string Left = formatCount(G.Sizes.front()),
              Right = formatCount(std::max(G.Later, G.Sizes.back()));
  To.line(std::string(15, ' ') + "+" + std::string(Width, '-'));
  To.line(std::string(16, ' ') + Left +
          std::string(Width - Left.size() - Right.size(), ' ') + Right);
  To.paragraph(
      "Self costs by size, on logarithmic axes. Small letters are predictions.",
      Ink::Faint);
  To.line();
}

/// Returns whether any of those shown has no order.
bool printLoops(const Page &To, const GrowthReport &Report, size_t MostRows) {
  const auto &[P, G, Limit] = Report;
  Table List({"trips", "self", "total",
              "trips at " + formatCount(G.Sizes.back()),
              "self at " + formatCount(G.Later)},
             "loop");
  bool HasUnfitted = false;
  ArrayRef<Growth::Loop> Shown = ArrayRef(G.Loops).take_front(MostRows);
  for (const Growth::Loop &Each : Shown) {
    HasUnfitted |= !Each.Trips.Is || !Each.Self.Is || !Each.Total.Is;
    Table::Row Row{
        {orderOf(Each.Trips), orderOf(Each.Self), orderOf(Each.Total),
         formatRounded(static_cast<uint64_t>(Each.Trips.Points.back().Cost)),
         markEstimate(formatCost(
             Report, Each.Self.predict(static_cast<double>(G.Later))))},
        describePosition(P, Each.Where)};
    Row.Place = "in " + P.labelOf(Each.Function).str();
    Row.Colour = Each.Self.exceeds(Order::LinearLog) ? Ink::Hot : Ink::Plain;
    List.add(std::move(Row));
  }
  if (!Shown.empty()) {
    To.line();
    List.print(To);
  }
  if (Shown.size() != G.Loops.size())
    To.paragraph(formatCount(G.Loops.size() - Shown.size(), "more loop") +
                     " not shown; use --all.",
                 Ink::Faint);
  return HasUnfitted;
}

} // namespace

void printGrowth(const Page &To, const GrowthReport &Report, size_t MostRows) {
  const auto &[P, G, Limit] = Report;
  const auto Later = static_cast<double>(G.Later);
  To.paragraph(formatv(
      "At the sizes {0}, the total of {1} {2}.",
      join(map_range(G.Sizes, [](uint64_t Size) { return formatCount(Size); }),
           ", "),
      P.Metrics[G.Of].Name,
      G.Whole.Is ? "is of order " + orderOf(G.Whole) : "fits no order"));
  To.line();
  Table List({"", "self", "total", "self at " + formatCount(G.Sizes.back()),
              "at " + formatCount(G.Later), "share"},
             "function");
  ArrayRef<Growth::Row> Shown = ArrayRef(G.Rows).take_front(MostRows);
  bool HasUnfitted = false;
  for (auto [I, Each] : enumerate(Shown)) {
    double Then = Each.Self.predict(Later);
    HasUnfitted |= !Each.Self.Is || !Each.Total.Is;
    Table::Row Row{
        {I < MostPlotted ? std::string(1, static_cast<char>('A' + I)) : "",
         orderOf(Each.Self), orderOf(Each.Total),
         formatCost(Report, Each.Self.Points.back().Cost),
         Then > 0 ? markEstimate(formatCost(Report, Then)) : "-",
         formatPart(Then, G.Predicted)},
        P.labelOf(Each.Function).str()};
    Row.Place = describePosition(P, P.Functions[Each.Function].Start);
    Row.Colour = Each.Self.exceeds(Order::LinearLog) ? Ink::Hot : Ink::Plain;
    List.add(std::move(Row));
  }
  List.print(To);
  if (Shown.size() != G.Rows.size())
    To.paragraph(formatCount(G.Rows.size() - Shown.size(), "more function") +
                     " not shown; use --all.",
                 Ink::Faint);
  HasUnfitted |= printLoops(To, Report, MostRows - MostRows / 2);
  if (HasUnfitted)
    To.paragraph(
        Twine("?: no order fits") +
            (P.Metrics[G.Of].IsExact ? "" : ", or a run has too few samples") +
            ". The prediction goes on as between the last two sizes.",
        Ink::Faint);
  To.line();
  plot(To, Report, Shown.take_front(MostPlotted));
  if (!Shown.empty())
    To.paragraph(
        formatv("At {0}, expect about {1} in all. {2} will lead, with {3}.",
                formatCount(G.Later), formatCost(Report, G.Predicted),
                P.labelOf(Shown[0].Function),
                formatPart(Shown[0].Self.predict(Later), G.Predicted)));
  if (Limit)
    printGrowthVerdict(To, Report);
}

void printGrowthVerdict(const Page &To, const GrowthReport &Report) {
  constexpr size_t MostNames = 5;
  const Order Limit = Report.Limit.value_or(Order::Worse);
  std::vector<const Growth::Row *> Above = Report.Found.above(Limit);
  if (Above.empty())
    return To.paragraph("Passed: no function grows faster than " +
                            nameOf(Limit) + ".",
                        Ink::Bold);
  std::vector<std::string> Names;
  for (const Growth::Row *Each : ArrayRef(Above).take_front(MostNames))
    Names.push_back(Report.P.labelOf(Each->Function).str());
  if (Above.size() > MostNames)
    Names.push_back(formatCount(Above.size() - MostNames) + " more");
  To.paragraph("FAILED: the cost grows faster than " + nameOf(Limit) + " in " +
                   join(Names, ", ") + ".",
               Ink::Hot);
}

} // namespace footfall::report
