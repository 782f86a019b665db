// How long calls took: a table of many functions, or all about one.

#include "names/ShortNames.h"
#include "report/format/Units.h"
#include "report/views/TimelineViews.h"
#include "report/views/Views.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using footfall::analysis::FunctionDurations;
using footfall::analysis::Histogram;
using footfall::analysis::SlowCall;

namespace footfall::report {
namespace {

constexpr size_t LongestBar = 40;
constexpr size_t CallerWidth = 60;
/// For a row's histogram, from the least height to the greatest.
constexpr StringLiteral Heights = ".:=*#";
/// Its columns are powers of four, from under 16 ns to over a second.
constexpr size_t NumColumns = 15, BitsInFirstColumn = 4;

void sayHowToAsk(const Page &To, StringRef Command) {
  To.paragraph("The timeline's calls were not timed, which takes a pass over "
               "all its events; use 'footfall " +
                   Command + " --durations'.",
               Ink::Faint);
}

void sayLeftOut(const Page &To, uint64_t NumPartial) {
  if (NumPartial)
    To.paragraph("Left out: " + formatCount(NumPartial, "call") +
                     " whose start or end is not in the timeline.",
                 Ink::Faint);
}

Table makeTable(std::string NameTitle, bool WithHistogram = false) {
  std::vector<std::string> Titles{"calls",  "min", "mean",
                                  "median", "99%", "max"};
  if (WithHistogram)
    Titles.emplace_back("|ns  us   ms   s|");
  return {Titles, std::move(NameTitle)};
}

std::vector<std::string> figuresOf(const Histogram &H) {
  return {formatCount(H.count()),       formatTime(H.min()),
          formatTime(H.mean()),         formatTime(H.percentile(50)),
          formatTime(H.percentile(99)), formatTime(H.max())};
}

/// Any count above zero has a length above zero: the outliers are the point.
size_t scaled(uint64_t Count, uint64_t Most, size_t Longest) {
  return divideCeil(Count * Longest, Most);
}

std::string sketch(const Histogram &H) {
  uint64_t Columns[NumColumns] = {};
  for (Histogram::Range R : H.octaves()) {
    size_t Bits = std::max<size_t>(bit_width(R.From), BitsInFirstColumn);
    Columns[std::min((Bits - BitsInFirstColumn + 1) / 2, NumColumns - 1)] +=
        R.Count;
  }
  std::string Text;
  for (uint64_t Count : Columns)
    Text +=
        Count
            ? Heights[scaled(Count, *max_element(Columns), Heights.size()) - 1]
            : ' ';
  return "|" + Text + "|";
}

void printHistogram(const Page &To, const Histogram &H) {
  std::vector<Histogram::Range> Ranges;
  uint64_t Most = 0;
  for (Histogram::Range R : H.octaves()) {
    Most = std::max(Most, R.Count);
    // A gap takes one row, however wide it is.
    if (!R.Count && !Ranges.back().Count)
      Ranges.back().To = R.To;
    else
      Ranges.push_back(R);
  }
  Table List({"from", "under", "calls"}, "histogram");
  for (Histogram::Range R : Ranges)
    List.add({{formatTime(R.From), formatTime(R.To + 1), formatCount(R.Count)},
              std::string(scaled(R.Count, Most, LongestBar), '#')});
  // Bars must not be shortened as names are.
  List.print({To.Out, SIZE_MAX, To.HasColour});
}

/// Recursion is shown once, with its count.
std::vector<std::string> describeCallers(const Profile &P, const SlowCall &Call,
                                         size_t Width) {
  std::vector<std::string> Names;
  for (ArrayRef<Index> Rest = Call.Callers; !Rest.empty();) {
    size_t Run = Rest.take_while([&](Index F) { return F == Rest[0]; }).size();
    Names.push_back(analysis::fitName(P.labelOf(Rest[0]), Width) +
                    (Run == 1 ? "" : " x" + utostr(Run)));
    Rest = Rest.drop_front(Run);
  }
  if (Call.HasMoreCallers)
    Names.emplace_back("...");
  return Names;
}

void printSlowest(const Page &To, const Profile &P,
                  ArrayRef<std::pair<Index, const SlowCall *>> Calls,
                  size_t MostCallers) {
  Table List({"duration", "start", "tid"}, "slowest calls");
  for (auto [Function, Call] : Calls) {
    List.add({{formatTime(Call->DurationNs), formatInstant(Call->StartNs),
               utostr(Call->In->Tid)},
              P.labelOf(Function).str()});
    std::vector<std::string> Callers = describeCallers(
        P, *Call, To.Width == SIZE_MAX ? SIZE_MAX : CallerWidth);
    if (Callers.size() > MostCallers) {
      Callers.resize(MostCallers);
      Callers.emplace_back("...");
    }
    for (std::string &Name : Callers)
      List.add(
          {.Name = std::move(Name), .Indent = "  from ", .Colour = Ink::Faint});
  }
  To.line();
  List.print(To);
}

std::vector<Index> withWholeCalls(const analysis::Durations &Lengths,
                                  ArrayRef<Index> Functions) {
  std::vector<Index> Result;
  copy_if(Functions, std::back_inserter(Result),
          [&](Index F) { return Lengths[F].Lengths.count() != 0; });
  return Result;
}

void printRows(const Page &To, const Profile &P,
               const analysis::Durations &Lengths, ArrayRef<Index> Functions,
               bool WithHistogram) {
  Table List = makeTable("durations of", WithHistogram);
  uint64_t NumPartial = 0;
  for (Index F : Functions) {
    Table::Row Row = rowFor(P, F, false);
    Row.Figures = figuresOf(Lengths[F].Lengths);
    if (WithHistogram)
      Row.Figures.push_back(sketch(Lengths[F].Lengths));
    List.add(std::move(Row));
  }
  for (const FunctionDurations &D : Lengths)
    NumPartial += D.NumPartial;
  List.offerColumn("min");
  List.offerColumn("mean");
  if (Functions.empty())
    To.paragraph("The timeline has no whole call.");
  else
    List.print(To);
  sayLeftOut(To, NumPartial);
}

} // namespace

void printDurationTable(const Page &To, const Profile &P,
                        const analysis::Durations *Lengths,
                        ArrayRef<Index> Functions) {
  if (!Lengths)
    return sayHowToAsk(To, "report");
  To.line();
  printRows(To, P, *Lengths, withWholeCalls(*Lengths, Functions), false);
}

void printDurations(const Page &To, const Profile &P,
                    const ListOptions &Options) {
  constexpr size_t MostCallers = 3;
  Flat Figures = analysis::flatten(P);
  printSummary(To, P, Figures);
  const analysis::Durations &Lengths = *Options.Lengths;
  std::vector<Index> All =
      withWholeCalls(Lengths, Figures.sorted(P, Options.By));
  ArrayRef<Index> Shown = ArrayRef(All).take_front(Options.Limit);
  printRows(To, P, Lengths, Shown, true);
  if (All.size() != Shown.size())
    To.paragraph(formatCount(All.size() - Shown.size(), "more function") +
                     " not shown; use --all.",
                 Ink::Faint);

  std::vector<std::pair<Index, const SlowCall *>> Slowest;
  Slowest.reserve(Shown.size());
  for (Index F : Shown)
    Slowest.emplace_back(F, &Lengths[F].Slowest.front());
  if (!Slowest.empty())
    printSlowest(To, P, Slowest, MostCallers);
}

void printDurationsOf(const Page &To, const Profile &P,
                      const analysis::Durations *Lengths, Index Function) {
  To.line();
  if (!Lengths)
    return sayHowToAsk(To, "function");
  const FunctionDurations &Own = (*Lengths)[Function];
  if (Own.Lengths.count()) {
    Table List = makeTable("durations");
    List.add({figuresOf(Own.Lengths),
              Own.Lengths.isExact() ? "exact" : "median and 99% within 1.6%"});
    List.print(To);
  } else {
    To.paragraph("The timeline has no whole call of it.");
  }
  sayLeftOut(To, Own.NumPartial);
  if (!Own.Lengths.count())
    return;
  To.line();
  printHistogram(To, Own.Lengths);
  std::vector<std::pair<Index, const SlowCall *>> Slowest;
  Slowest.reserve(Own.Slowest.size());
  for (const SlowCall &Call : Own.Slowest)
    Slowest.emplace_back(Function, &Call);
  printSlowest(To, P, Slowest, SIZE_MAX);
}

} // namespace footfall::report
