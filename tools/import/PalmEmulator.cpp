// The profile of the Palm OS Emulator: a table with a row for each calling
// context, which names its parent by index. The rows are in no useful order.
// It was made to be opened in a spreadsheet, so it may have been saved by one.

#include "import/Formats.h"
#include "import/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::imports {
namespace {

enum Column : uint8_t {
  OwnIndex,
  ParentIndex,
  FunctionName,
  Count,
  OwnCycles,
  OwnTime,
  TotalCycles,
  TotalTime,
  NumColumns,
};

constexpr StringLiteral Titles[NumColumns] = {
    "index",       "parent",    "function name",    "count",
    "only cycles", "only msec", "plus kids cycles", "plus kids msec"};

constexpr size_t MostColumns = 1024;
constexpr double NsPerMillisecond = 1e6;

/// As in RFC 4180, but within one line.
std::vector<std::string> splitCells(StringRef Line, char Separator) {
  std::vector<std::string> Cells;
  for (bool HasMore = true; HasMore && Cells.size() != MostColumns;) {
    std::string Cell;
    if (Line.ltrim(' ').starts_with("\""))
      for (Line = Line.ltrim(' '); Line.consume_front("\"");) {
        auto [Quoted, Rest] = Line.split('"');
        Line = Rest;
        Cell += Quoted;
        Cell += Line.starts_with("\"") ? "\"" : "";
      }
    HasMore = Line.contains(Separator);
    auto [Bare, Rest] = Line.split(Separator);
    Line = Rest;
    Cells.push_back(StringRef(Cell += Bare).trim().str());
  }
  return Cells;
}

bool isHeader(StringRef Line) {
  return Line.contains_insensitive(Titles[FunctionName]) &&
         Line.contains_insensitive(Titles[ParentIndex]) &&
         Line.contains_insensitive(Titles[OwnIndex]);
}

class PalmReader {
public:
  PalmReader(StringRef Text, Draft &To)
      : Text(Text), To(To), Top(To.addThread()) {}

  Error read(StringRef Line) {
    if (!Separator)
      return isHeader(Line) ? readHeader(Line) : Error::success();
    To.spend(2 * sizeof(Row));
    Cells = splitCells(Line, Separator);
    Fields In;
    if (isHeader(Line) && !isDigits(cell(OwnIndex)))
      In.reject(Line, "only one header in the file");
    else if (!isTrailer())
      readRow(Line, In);
    return In.error();
  }

  Error finish() {
    if (Rows.empty())
      return createStringError("the emulator's table has no rows");
    To.Out.HasArcCounts = has(Count);
    To.claim(metric::Calls, has(Count));
    To.claim(metric::Time, has(OwnTime));
    To.claim(metric::Cycles, has(OwnCycles));
    if (has(OwnCycles))
      To.note("Cycles are those of the emulated processor.");
    std::vector<Index> Roots;
    for (auto [I, R] : enumerate(Rows)) {
      auto Parent = R.Parent ? ByIndex.find(*R.Parent) : ByIndex.end();
      if (R.Parent && Parent == ByIndex.end() && To.Out.Sets[0].Damage.empty())
        To.noteDamage("line " + Twine(lineNumberOf(R.Line, Text)) +
                      " has the parent " + Twine(*R.Parent) +
                      ", but no row has that index");
      (Parent == ByIndex.end() ? Roots : Rows[Parent->second].Children)
          .push_back(I);
    }
    addContexts(Roots);
    for (const Row &R : Rows)
      if (R.Context == None)
        return createStringError("line " + Twine(lineNumberOf(R.Line, Text)) +
                                 ": its parents lead round in a circle");
    return Error::success();
  }

private:
  struct Row {
    StringRef Line;
    std::optional<uint64_t> Parent;
    Index Function;
    uint64_t Calls;
    Values Self, Total;
    std::vector<Index> Children;
    Index Context = None;
  };

  Error readHeader(StringRef Line) {
    for (char Candidate : {'\t', ';', ',', '|'}) {
      Cells = splitCells(Line, Candidate);
      for (auto [Title, Place] : zip_equal(Titles, Places)) {
        auto Found = find_if(Cells, [&](StringRef Cell) {
          return Cell.equals_insensitive(Title);
        });
        Place = Found == Cells.end() ? SIZE_MAX : Found - Cells.begin();
      }
      if (!has(OwnIndex) || !has(ParentIndex) || !has(FunctionName))
        continue;
      if (!has(Count) && !has(OwnCycles) && !has(OwnTime))
        return createStringError(
            "the header has no 'count', 'only cycles' or 'only msec'");
      Separator = Candidate;
      NumCells = Cells.size();
      return Error::success();
    }
    return createStringError("the header's columns are not separated by tabs; "
                             "use the file as the emulator wrote it");
  }

  bool has(Column Wanted) const { return Places[Wanted] != SIZE_MAX; }

  StringRef cell(Column Wanted) const {
    return Places[Wanted] < Cells.size() ? StringRef(Cells[Places[Wanted]])
                                         : "";
  }

  /// The totals at the end start with a tab. A prompt has no columns at all.
  bool isTrailer() const {
    return Cells.size() == 1 ? !isDigits(Cells[0])
                             : Cells[0].empty() && !isDigits(cell(OwnIndex)) &&
                                   !isDigits(cell(ParentIndex));
  }

  Values readCost(Column Cycles, Column Time, Fields &In) const {
    Values Cost;
    if (has(Time))
      Cost.at(metric::Time) =
          In.decimal(cell(Time), NsPerMillisecond, "a time in milliseconds");
    if (has(Cycles))
      Cost.at(metric::Cycles) = In.count(cell(Cycles), "a number of cycles");
    return Cost;
  }

  void readRow(StringRef Line, Fields &In) {
    if (any_of(drop_begin(Cells, std::min(NumCells, Cells.size())),
               [](StringRef Cell) { return !Cell.empty(); }))
      In.reject(utostr(Cells.size()), Twine(NumCells) + " columns");
    uint64_t Own = In.count(cell(OwnIndex), "an index");
    Row R{Line};
    if (cell(ParentIndex) != "-1")
      R.Parent = In.count(cell(ParentIndex), "a parent's index, or -1");
    StringRef Name = cell(FunctionName);
    R.Calls = has(Count) ? In.count(cell(Count), "a number of calls") : 0;
    R.Self = readCost(OwnCycles, OwnTime, In);
    R.Total = readCost(TotalCycles, TotalTime, In);
    if (!In.failed() && !ByIndex.try_emplace(Own, Rows.size()).second)
      In.reject(cell(OwnIndex), "an index that no other row has");
    if (In.failed())
      return;
    R.Function = To.functionFor(Name.empty() ? UnknownFunction : Name);
    Rows.push_back(std::move(R));
  }

  /// The table's own totals are kept, since its times are rounded row by row.
  /// Only a function's outermost rows count, so that recursion counts once.
  void addContexts(ArrayRef<Index> Roots) {
    bool HasTotals =
        has(TotalCycles) == has(OwnCycles) && has(TotalTime) == has(OwnTime);
    std::vector<uint32_t> Depths(To.Out.Functions.size());
    struct Step {
      Index Row, Parent;
    };
    std::vector<Step> Waiting;
    for (Index Root : reverse(Roots))
      Waiting.push_back({Root, Top});
    while (!Waiting.empty()) {
      Row &R = Rows[Waiting.back().Row];
      if (R.Context != None) {
        --Depths[R.Function];
        Waiting.pop_back();
        continue;
      }
      Index Parent = Waiting.back().Parent;
      R.Context = To.addContext(Parent, R.Function);
      To.add(R.Context, {{metric::Calls, R.Calls}});
      To.add(R.Context, R.Self);
      if (!Depths[R.Function]++ && HasTotals)
        To.stateTotal(Top, R.Function, R.Total);
      for (Index Child : reverse(R.Children))
        Waiting.push_back({Child, R.Context});
    }
  }

  StringRef Text;
  Draft &To;
  Index Top;
  char Separator = 0;
  size_t NumCells = 0, Places[NumColumns] = {};
  std::vector<std::string> Cells;
  std::vector<Row> Rows;
  DenseMap<uint64_t, Index> ByIndex;
};

} // namespace

bool isPalmEmulator(StringRef Start) { return anyLine(Start, isHeader); }

Error readPalmEmulator(StringRef Text, const Hints &, Draft &To) {
  PalmReader Reader(Text, To);
  if (Error E =
          readLines(Text, To, [&](StringRef L) { return Reader.read(L); }))
    return E;
  return Reader.finish();
}

} // namespace footfall::imports
