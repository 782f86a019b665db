// Source with figures in the margin. A file is shown whole. A function is shown
// with its own lines, and then the lines that were inlined into it.
//
// Without block granularity there are no line counts, and the margin has what
// there is: calls and time, at each function's first line and at call sites.

#include "analysis/CallGraph.h"
#include "analysis/Lines.h"
#include "analysis/Lookup.h"
#include "analysis/Names.h"
#include "report/Units.h"
#include "report/Views.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

#include <set>

using namespace llvm;
using footfall::profile::Position;

namespace footfall::report {
namespace {

/// Lines with figures this close together are shown with all that is between.
enum class Gap : uint32_t {
  InInlined = 3,
  InFunction = 40,
  WholeFile = UINT32_MAX
};
constexpr size_t TabWidth = 8;

class SourceFile {
public:
  explicit SourceFile(const profile::File &File) {
    // The name serves where the tree has been moved or copied.
    for (const std::string &Path : {File.Path, File.Name})
      if (!Buffer && sys::fs::is_regular_file(Path))
        if (auto Opened = MemoryBuffer::getFile(Path))
          Buffer = std::move(*Opened);
    if (Buffer)
      Buffer->getBuffer().split(Lines, '\n');
    if (!Lines.empty() && Lines.back().empty())
      Lines.pop_back();
  }

  bool isFound() const { return Buffer != nullptr; }
  uint32_t size() const { return Lines.size(); }

  std::string text(uint32_t Number) const {
    std::string Result;
    if (Number >= 1 && Number <= Lines.size())
      for (char C : Lines[Number - 1].rtrim())
        Result.append(C == '\t' ? TabWidth - Result.size() % TabWidth : 1,
                      C == '\t' ? ' ' : C);
    return Result;
  }

private:
  std::unique_ptr<MemoryBuffer> Buffer;
  SmallVector<StringRef> Lines;
};

struct Margin {
  std::array<std::string, 3> Figures;
  Ink Colour = Ink::Plain;
};

struct Listing {
  std::array<std::string, 3> Titles;
  std::map<Position, Margin> Margins;
};

class Annotator {
public:
  Annotator(const Page &To, const Profile &P)
      : To(To), P(P), Figures(analysis::flatten(P)) {}

  void showFile(Index File) {
    Listing Counted = countLines(
        [&](const profile::Line &L) { return L.Where.File == File; });
    print(Counted.Margins.empty()
              ? countCalls([&](Index, Position At) { return At.File == File; })
              : Counted,
          File, "", Gap::WholeFile);
  }

  void showFunctions(ArrayRef<Index> Functions, ArrayRef<Index> Inlined) {
    DenseSet<Index> Hosts(Functions.begin(), Functions.end());
    DenseSet<Index> Copies(Inlined.begin(), Inlined.end());
    std::set<Index> Homes;
    for (Index F : Functions)
      Homes.insert(P.Functions[F].Start.File);
    auto IsOwn = [&](const profile::Line &L) {
      if (L.InlinedFrom == None)
        return Hosts.contains(L.Function);
      // Another function of that name may have been inlined too.
      return Copies.contains(L.InlinedFrom) &&
             (Homes.empty() || Homes.contains(L.Where.File));
    };
    Listing Own = countLines(IsOwn);
    if (Own.Margins.empty())
      Own = countCalls([&](Index F, Position) { return Hosts.contains(F); });
    printEachFile(Own, "", Gap::InFunction);
    // A library's headers bring in a great many lines that cost nothing.
    auto IsInlined = [&](const profile::Line &L) {
      return Hosts.contains(L.Function) && !IsOwn(L) &&
             (L.Cycles || !P.Files[L.Where.File].Name.starts_with("/"));
    };
    printEachFile(countLines(IsInlined), "Inlined from ", Gap::InInlined);
  }

  void finish() const {
    if (ShowedLines)
      To.paragraph("#####: never ran. *: some of the line's code never ran.",
                   Ink::Faint);
    if (ShowedCalls)
      To.paragraph("Only calls are shown. For a count on every line, build "
                   "with --footfall-granularity=block.",
                   Ink::Warm);
    if (ShowedCalls && P.HasTime)
      To.paragraph("(n): the time rests on only n samples.", Ink::Faint);
    printLosses(To, P);
  }

private:
  Listing countLines(function_ref<bool(const profile::Line &)> Wanted) {
    Listing Result{{"count ", "cycles", "share"}};
    uint64_t All = Figures.Total.cycles();
    std::vector<profile::Line> Lines = analysis::listLines(P);
    erase_if(Lines, [&](const profile::Line &L) { return !Wanted(L); });
    for (const auto &[Where, Line] : analysis::sumLines(Lines)) {
      ShowedLines = true;
      Result.Margins[Where] =
          !Line.Count && !Line.Cycles
              ? Margin{{"##### ", "", ""}, Ink::Faint}
              : Margin{{formatCount(Line.Count) + (Line.IsPartial ? "*" : " "),
                        Line.Cycles ? formatRounded(Line.Cycles) : "-",
                        formatShare(Line.Cycles, All)},
                       heatOf(Line.Cycles, All)};
    }
    return Result;
  }

  Listing countCalls(function_ref<bool(Index, Position)> Wanted) {
    ShowedCalls = true;
    std::map<Position, analysis::Figures> Starts, Sites;
    for (auto [I, F] : enumerate(P.Functions))
      if (F.Start.File != None && Wanted(I, F.Start)) {
        Starts[F.Start].Calls += Figures.Rows[I].Calls;
        Starts[F.Start].Total += Figures.Rows[I].Total;
      }
    for (const analysis::Arc &A :
         analysis::buildCallGraph(P, analysis::Detail::BySite))
      if (A.Site.File != None && Wanted(A.Caller, A.Site)) {
        Sites[A.Site].Calls += A.Calls;
        Sites[A.Site].Total += A.Total;
      }
    Starts.merge(Sites);

    Listing Result{{"calls", "time", "share"}};
    uint64_t All = Figures.Total.timeNs();
    for (const auto &[Where, Sum] : Starts)
      Result.Margins[Where] = {
          {formatCount(Sum.Calls),
           formatSampledTime(Sum.Total.timeNs(), Sum.Total.Samples),
           formatShare(Sum.Total.timeNs(), All)},
          heatOf(Sum.Total.timeNs(), All)};
    return Result;
  }

  void printEachFile(const Listing &Lines, StringRef Heading,
                     Gap Longest) const {
    for (auto It = Lines.Margins.begin(); It != Lines.Margins.end();
         It = Lines.Margins.upper_bound({It->first.File, UINT32_MAX}))
      print(Lines, It->first.File, Heading, Longest);
  }

  /// The line numbers to show, in order.
  static std::set<uint32_t> chooseLines(const Listing &Lines, Index File,
                                        const SourceFile &Source, Gap Longest) {
    std::set<uint32_t> Chosen;
    for (const auto &[Where, Unused] : Lines.Margins) {
      if (Where.File != File)
        continue;
      if (Source.isFound() && !Chosen.empty() &&
          Where.Line - *Chosen.rbegin() <= static_cast<uint32_t>(Longest))
        for (uint32_t N = *Chosen.rbegin();
             N < std::min(Where.Line, Source.size()); ++N)
          Chosen.insert(N);
      Chosen.insert(Where.Line);
    }
    for (uint32_t N = 1; Longest == Gap::WholeFile && N <= Source.size(); ++N)
      Chosen.insert(N);
    return Chosen;
  }

  void print(const Listing &Lines, Index File, StringRef Heading,
             Gap Longest) const {
    SourceFile Source(P.Files[File]);
    std::set<uint32_t> Chosen = chooseLines(Lines, File, Source, Longest);
    To.line(Heading + P.Files[File].Name, Ink::Bold);
    if (!Source.isFound())
      To.paragraph("The source is not at " + P.Files[File].Path +
                       ", so only the figures are shown.",
                   Ink::Warm);
    else if (!Chosen.empty() && *Chosen.rbegin() > Source.size())
      To.paragraph("The source has changed since the build: it is too short.",
                   Ink::Warm);

    std::array<size_t, 3> Widths{};
    auto Widen = [&](const std::array<std::string, 3> &Texts) {
      for (auto [Width, Text] : zip_equal(Widths, Texts))
        Width = std::max(Width, Text.size());
    };
    Widen(Lines.Titles);
    for (const auto &[Where, M] : Lines.Margins)
      if (Where.File == File)
        Widen(M.Figures);
    size_t NumberWidth = std::max<size_t>(
        4, Chosen.empty() ? 0 : utostr(*Chosen.rbegin()).size());
    auto Row = [&](const Margin &M, StringRef Number, StringRef Text) {
      std::string Left;
      raw_string_ostream Stream(Left);
      for (auto [Width, Figure] : zip_equal(Widths, M.Figures))
        Stream << right_justify(Figure, Width) << "  ";
      Stream << right_justify(Number, NumberWidth);
      To.write(Left, M.Colour);
      To.line(Text.empty() ? Twine() : "  " + Text);
    };

    Row({Lines.Titles, Ink::Bold}, "line", "");
    uint32_t Previous = 0;
    for (uint32_t Number : Chosen) {
      if (Previous && Number != Previous + 1 && Source.isFound())
        Row({}, "...", "");
      auto It = Lines.Margins.find({File, Number});
      Row(It == Lines.Margins.end() ? Margin() : It->second, utostr(Number),
          Source.text(Number));
      Previous = Number;
    }
    To.line();
  }

  const Page &To;
  const Profile &P;
  Flat Figures;
  bool ShowedLines = false, ShowedCalls = false;
};

} // namespace

Error printAnnotated(const Page &To, const Profile &P, StringRef Query) {
  Annotator Lister(To, P);
  std::vector<Index> Files = analysis::findFiles(P, Query);
  for (Index File : Files)
    Lister.showFile(File);

  if (Files.empty()) {
    std::vector<Index> Functions = analysis::findFunctions(P, Query);
    std::vector<Index> Inlined = analysis::findInlined(P, Query);
    if (Functions.empty() && Inlined.empty())
      return analysis::noMatch(P, "function or source file", Query);
    erase_if(Functions,
             [&](Index F) { return P.Functions[F].Start.File == None; });
    if (Functions.empty() && Inlined.empty())
      return createStringError("the profile has no source lines for '" + Query +
                               "'; see its callers with 'footfall function'");
    Lister.showFunctions(Functions, Inlined);
  }
  Lister.finish();
  return Error::success();
}

} // namespace footfall::report
