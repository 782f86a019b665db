// The text that gprof prints: a flat profile, a call graph, or both. Its
// headings are translated, and its explanations optional, so each line is known
// by its own shape:
//
//    53.93   0.14   0.14    30   4.67   4.67  step(int)      a flat row
//                   0.00  0.06    1/2     main [1]           an arc
//                                 102     odd <cycle 1> [6]  an arc in a cycle
//    [5]   23.1     0.00  0.06    103   even <cycle 1> [5]   an entry
//
// In an entry of the graph, the arcs above are from callers and those below are
// to callees. So most arcs are given twice.

#include "import/Formats.h"
#include "import/Text.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::imports {
namespace {

enum class Shape : uint8_t { Prose, Rule, FlatRow, Arc, Entry };

bool isIndex(StringRef Word) {
  return Word.consume_front("[") && isDigits(Word.rtrim(']'));
}

StringRef withoutCycle(StringRef Name) {
  if (auto [Before, Mark] = Name.rsplit(" <"); Mark.consume_back(">"))
    if (auto [Word, Cycle] = Mark.split(' ');
        all_of(Word, isAlpha) && isDigits(Cycle))
      return Before.rtrim();
  return Name;
}

/// Any line that starts with numbers has a shape, so that none is passed over.
Shape shapeOf(StringRef Line) {
  StringRef First = takeWord(Line), Second = takeWord(Line),
            Third = takeWord(Line);
  if (First.starts_with("-----"))
    return Shape::Rule;
  if (isIndex(First))
    return isDecimal(Second) || isDecimal(Third) ? Shape::Entry : Shape::Prose;
  if (isDecimal(Third) && (isDecimal(First) || isDecimal(Second)))
    return Shape::FlatRow;
  if (isDecimal(First) && isDecimal(Second) && !Line.ends_with("]") &&
      !Third.contains('/'))
    return isDigits(Third.split('+').first) ? Shape::Arc : Shape::FlatRow;
  return !First.empty() && isDigit(First[0]) ? Shape::Arc : Shape::Prose;
}

bool isFlatHeading(StringRef Line) {
  return startsWithWords(Line, "Flat profile:") ||
         startsWithWords(Line, "% cumulative self");
}

bool isGraphHeading(StringRef Line) {
  return startsWithWords(Line, "index % time") ||
         Line.starts_with("granularity: each sample hit");
}

class GprofReader {
public:
  explicit GprofReader(Draft &To) : To(To), Top(To.addThread()) {}

  Error read(StringRef Line) {
    Line = Line.ltrim();
    // Annotated source comes last.
    HasEnded |= Line.starts_with("*** File ");
    if (HasEnded)
      return Error::success();
    Fields In;
    switch (shapeOf(Line)) {
    case Shape::Prose:
      readProse(Line, In);
      break;
    case Shape::Rule:
      Callers.clear();
      Current.reset();
      break;
    case Shape::FlatRow:
      readFlatRow(Line, In);
      break;
    case Shape::Arc:
      readArc(Line, In);
      break;
    case Shape::Entry:
      readEntry(Line, In);
      break;
    }
    // Above the report, a date or a prompt can start with a number.
    if (In.failed() && !HasBegun)
      return Error::success();
    HasBegun |= !Rows.empty() || Current;
    To.spend(sizeof(Item) + sizeof(Arc));
    return In.error();
  }

  Error finish() {
    if (Rows.empty() && Items.empty())
      return createStringError("gprof's report has no functions in it; build "
                               "and link the program with -pg");
    if (Current || !Callers.empty())
      To.noteDamage("it is cut short in its call graph");
    describe();
    addFlatRows();
    addFunctions();
    for (const auto &[Ends, A] : Arcs)
      addArc(Items[Ends.first].Node, Items[Ends.second].Node, A);
    for (Graph::Node &N : drop_begin(G.Nodes))
      To.Out.Functions[N.Function].HasCalls |= N.Calls != 0;
    To.addGraph(std::move(G), Top);
    return Error::success();
  }

private:
  /// Figures are in billionths of the report's unit.
  struct Item {
    StringRef Name;
    uint64_t Self = 0, Calls = 0;
    /// Only if it has an entry of its own.
    std::optional<uint64_t> Total;
    Index Node = None;
  };

  struct Arc {
    uint64_t Count, Total;
  };

  /// The index of a cycle as a whole.
  static constexpr uint64_t NoFunction = uint64_t{1} << 63;

  void readProse(StringRef Line, Fields &In) {
    HasBegun |= isFlatHeading(Line) || isGraphHeading(Line);
    if (Line.starts_with("Flat profile:") && !Rows.empty())
      In.reject(Line, "only one report in the file");
    if (Line.consume_front("Each sample counts as ")) {
      Period = In.decimal(takeWord(Line), NsPerSecond, "a sample's worth");
      Unit = Line.rtrim('.');
    }
  }

  void readFlatRow(StringRef Rest, Fields &In) {
    takeWord(Rest);
    In.seconds(takeWord(Rest));
    Item Row{.Self = In.seconds(takeWord(Rest))};
    // The three columns about calls may be blank.
    if (!Rest.empty() && isDigit(Rest[0])) {
      Row.Calls = In.count(takeWord(Rest), "a number of calls");
      In.decimal(takeWord(Rest), 1, "the time of a call");
      In.decimal(takeWord(Rest), 1, "the time of a call");
    }
    // The BSD layout has a function's cycle and its index here too.
    if (auto [Name, Index] = Rest.rsplit(' ');
        isIndex(Index) || (Index.consume_front("(") &&
                           Index.consume_back(")") && isDigits(Index)))
      Rest = withoutCycle(Name.rtrim());
    Row.Name = In.name(Rest);
    if (!In.failed())
      Rows.push_back(Row);
  }

  /// Reads "n", "n/m" or "n+m".
  static uint64_t readCalls(StringRef Word, Fields &In) {
    auto [Outer, Inner] = Word.split('/').first.split('+');
    return In.count(Outer, "a number of calls") +
           (Inner.empty() ? 0 : In.count(Inner, "a number of calls"));
  }

  /// Reads "name <cycle 1> [5]". An entry that was not printed has "(5)".
  uint64_t readFunction(StringRef Rest, Fields &In) {
    size_t Space = Rest.find_last_of(" \t");
    StringRef Number = Rest.substr(Space + 1);
    StringRef Name = Rest.take_front(Rest.size() - Number.size()).rtrim();
    if (!(Number.starts_with("[") && Number.ends_with("]")) &&
        !(Number.starts_with("(") && Number.ends_with(")")))
      return In.reject(Rest, "a name and its index, as in 'main [1]'");
    uint64_t Id = In.count(Number.drop_front().drop_back(), "an index");
    if (Name.starts_with("<") && Name.ends_with(">") && any_of(Name, isDigit)) {
      To.note(GprofCycleNote);
      return NoFunction;
    }
    Name = withoutCycle(Name);
    In.name(Name);
    if (In.failed())
      return 0;
    Item &Known = Items.insert({Id, {Name}}).first->second;
    if (Known.Name != Name)
      In.reject(Name, quote(Known.Name) + ", which had this index before");
    return Id;
  }

  void readArc(StringRef Rest, Fields &In) {
    Arc A{};
    StringRef Word = takeWord(Rest);
    if (isDecimal(Word)) {
      A.Total = In.seconds(Word);
      A.Total += In.seconds(takeWord(Rest));
      Word = takeWord(Rest);
    }
    A.Count = readCalls(Word, In);
    uint64_t Other = In.failed() ? 0 : readFunction(Rest, In);
    if (In.failed())
      return;
    if (Current)
      keepArc(*Current, Other, A);
    else
      Callers.push_back({Other, A});
  }

  void keepArc(uint64_t From, uint64_t Into, Arc A) {
    if (From != NoFunction && Into != NoFunction)
      Arcs.insert({{From, Into}, A});
  }

  void readEntry(StringRef Rest, Fields &In) {
    if (Current)
      In.reject(Rest, "a line of dashes before the next entry");
    takeWord(Rest);
    takeWord(Rest);
    uint64_t Self = In.seconds(takeWord(Rest));
    uint64_t Children = In.seconds(takeWord(Rest));
    uint64_t Calls =
        !Rest.empty() && isDigit(Rest[0]) ? readCalls(takeWord(Rest), In) : 0;
    uint64_t Id = In.failed() ? 0 : readFunction(Rest, In);
    if (In.failed())
      return;
    if (Id != NoFunction) {
      Item &Own = Items[Id];
      if (Own.Total)
        In.reject(Rest, "only one entry for each function");
      Own = {Own.Name, Self, Calls, Self + Children};
    }
    for (auto [Caller, A] : std::exchange(Callers, {}))
      keepArc(Caller, Id, A);
    Current = Id;
  }

  void describe() {
    profile::Profile &P = To.Out;
    P.HasArcCounts = P.HasTotals = P.HasEstimatedTotals = !Items.empty();
    To.claim(metric::Calls,
             !Items.empty() || any_of(Rows, std::mem_fn(&Item::Calls)));
    bool IsTime = Unit == "seconds";
    To.claim(IsTime ? metric::Time : metric::Cycles);
    // Two decimals cannot tell how many shorter samples there were.
    To.claim(metric::Samples, IsTime && Period >= NsPerSecond / 100);
    if (!IsTime)
      To.note("Cycles stand for gprof's unit " + quote(Unit) + ".");
    if (Items.empty() && P.has(metric::Calls))
      To.note("gprof's flat profile leaves out a function's calls of itself.");
  }

  Values costOf(uint64_t Billionths) const {
    if (!To.Out.has(metric::Time))
      return {{metric::Cycles, divideNearest(Billionths, 1'000'000'000)}};
    Values Cost{{metric::Time, Billionths}};
    if (To.Out.has(metric::Samples))
      Cost.at(metric::Samples) = divideNearest(Billionths, Period);
    return Cost;
  }

  /// Static functions can share a name, and then their figures tell them apart.
  void addFlatRows() {
    std::multimap<std::tuple<StringRef, uint64_t>, Item *> Entries, Mentions;
    for (Item &I : make_second_range(Items))
      (I.Total ? Entries : Mentions).insert({{I.Name, I.Self}, &I});
    std::vector<Item> Others;
    for (const Item &Row : Rows) {
      if (auto It = Entries.find({Row.Name, Row.Self}); It != Entries.end()) {
        Entries.erase(It);
      } else if (It = Mentions.find({Row.Name, 0}); It != Mentions.end()) {
        *It->second = Row;
        Mentions.erase(It);
      } else if (Row.Self || Row.Calls) {
        Others.push_back(Row);
      }
    }
    Rows = std::move(Others);
  }

  void addFunctions() {
    for (Item &I : concat<Item>(make_second_range(Items), Rows)) {
      Index Function = To.addFunction(I.Name);
      To.Out.Functions[Function].HasCalls = false;
      I.Node = G.add({Function, costOf(I.Self), I.Calls});
      if (I.Total)
        To.stateTotal(Top, Function, costOf(*I.Total));
    }
  }

  void addArc(Index From, Index Into, Arc A) {
    G.Arcs.push_back({From, Into, A.Count, static_cast<double>(A.Count)});
    Index Callee = G.Nodes[Into].Function;
    To.Out.Functions[Callee].HasCalls = true;
    To.stateArc(Top, G.Nodes[From].Function, Callee, {}, costOf(A.Total));
  }

  Draft &To;
  bool HasEnded = false;
  Index Top;
  bool HasBegun = false;
  uint64_t Period = 0;
  StringRef Unit = "seconds";
  std::vector<Item> Rows;
  /// The functions of the graph, by index.
  MapVector<uint64_t, Item> Items;
  MapVector<std::pair<uint64_t, uint64_t>, Arc> Arcs;
  /// Of the entry that is being read.
  std::vector<std::pair<uint64_t, Arc>> Callers;
  std::optional<uint64_t> Current;
  Graph G;
};

} // namespace

bool isGprofText(StringRef Start) {
  // A translated report is known by an entry, or by a row below the headings.
  bool HasHeadings = false;
  return anyLine(Start, [&](StringRef Line) {
    Shape Is = shapeOf(Line);
    HasHeadings |= Is == Shape::Prose && Line.contains("s/");
    return isFlatHeading(Line) || isGraphHeading(Line) ||
           (Is == Shape::Entry && Line.ends_with("]")) ||
           (Is == Shape::FlatRow && HasHeadings && Start.contains(" % "));
  });
}

Error readGprofText(StringRef Text, const Hints &, Draft &To) {
  GprofReader Reader(To);
  if (Error E =
          readLines(Text, To, [&](StringRef L) { return Reader.read(L); }))
    return E;
  return Reader.finish();
}

} // namespace footfall::imports
