// The two reports of FunctionCheck. Each has a table with every function's
// calls, own time and total time, read from a clock, and then a call graph.
//
// fncdump (version 1) has sections between ">name" and "<". Its arcs refer to
// functions by their row, and have no counts. The later fcdump has a table with
// bars between its columns, and arcs with counts and names.

#include "import/Formats.h"
#include "import/Text.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace footfall::imports {
namespace {

bool startsWithDigit(StringRef Text) {
  return !Text.empty() && isDigit(Text[0]);
}

/// What both forms say.
class Report {
public:
  explicit Report(Draft &To) : To(To), Top(To.addThread()) {}

  Index add(StringRef Name, uint64_t SelfNs, std::optional<uint64_t> TotalNs,
            uint64_t Calls) {
    Index Function = To.addFunction(Name);
    if (TotalNs)
      To.stateTotal(Top, Function, {{metric::Time, *TotalNs}});
    InCallees.push_back(std::max(TotalNs.value_or(0), SelfNs) - SelfNs);
    if (TotalNs)
      To.claim(metric::Time);
    return G.add({Function, {{metric::Time, SelfNs}}, Calls});
  }

  size_t size() const { return G.Nodes.size() - 1; }

  /// An arc may be given from both of its ends.
  void addArc(Index From, Index Into, std::optional<uint64_t> Count) {
    To.spend(4 * sizeof(Graph::Arc));
    To.Out.HasArcCounts = Count.has_value();
    Arcs[{From, Into}] = Count;
  }

  Error finish() {
    if (!size())
      return createStringError("FunctionCheck's report has no functions in it");
    To.claim(metric::Calls);
    for (auto [Ends, Count] : Arcs)
      G.Arcs.push_back(
          {Ends.first, Ends.second, Count.value_or(0),
           static_cast<double>(Count.value_or(InCallees[Ends.first]))});
    To.addGraph(std::move(G), Top);
    return Error::success();
  }

private:
  Draft &To;
  Index Top;
  Graph G;
  /// Each node's time in its callees, which stands in for its arcs' counts.
  std::vector<uint64_t> InCallees{0};
  MapVector<std::pair<Index, Index>, std::optional<uint64_t>> Arcs;
};

class SectionReader {
public:
  explicit SectionReader(Report &Out) : Out(Out) {}

  static bool opens(StringRef Line) {
    return is_contained<StringRef>(
        {">profile", ">minmax", ">callgraph", ">cycles"}, takeWord(Line));
  }

  Error read(StringRef Line) {
    Fields In;
    if (opens(Line)) {
      Section = takeWord(Line);
      if (Section == ">profile" && Out.size())
        In.reject(Section, "only one report in the file");
    } else if (Line.starts_with("<")) {
      Section = {};
    } else if (Section == ">profile") {
      readRow(Line, In);
    } else if (Section == ">callgraph") {
      readArcs(Line, In);
    }
    return In.error();
  }

  bool isCut() const { return !Section.empty(); }

private:
  /// A field in quotation marks may hold blanks.
  static StringRef takeField(StringRef &Rest, Fields &In) {
    if (!Rest.starts_with("\""))
      return takeWord(Rest);
    // A name can have marks of its own, as in operator""_km.
    size_t Close = Rest.rfind('"');
    if (Close == 0)
      In.reject(Rest, "a closing quotation mark");
    StringRef Field = Rest.slice(1, Close);
    Rest = Rest.substr(Close + 1).ltrim();
    return Field;
  }

  void readRow(StringRef Rest, Fields &In) {
    // A row that is passed over would shift the ids of all the later ones.
    StringRef Probe = Rest, First = takeWord(Probe), Second = takeWord(Probe);
    if (!isDecimal(First) && !isDecimal(Second) &&
        !(startsWithDigit(First) && startsWithDigit(Second)))
      return;
    uint64_t Self = In.seconds(takeWord(Rest));
    takeWord(Rest);
    uint64_t Total = In.seconds(takeWord(Rest));
    takeWord(Rest);
    uint64_t Calls = In.count(takeWord(Rest), "a number of calls");
    takeWord(Rest);
    StringRef Name =
        In.name(Rest.starts_with("\"") ? takeField(Rest, In) : Rest);
    if (!In.failed())
      Out.add(Name, Self, Total, Calls);
  }

  Index readId(StringRef Word, Fields &In) const {
    uint64_t Id = In.count(Word, "a function's id");
    if (Id >= Out.size())
      In.reject(Word, "the id of one of the " + Twine(Out.size()) +
                          " functions in >profile");
    return In.failed() ? None : Id + 1;
  }

  void readArcs(StringRef Rest, Fields &In) {
    if (Rest.starts_with("\"")) {
      takeField(Rest, In);
      Subject = readId(takeWord(Rest), In);
      ListsCallers = !Rest.empty();
      return;
    }
    if (Subject == None || Rest == "*") {
      Subject = None;
      return;
    }
    while (!Rest.empty())
      if (Index Other = readId(takeWord(Rest), In); !In.failed())
        Out.addArc(ListsCallers ? Other : Subject,
                   ListsCallers ? Subject : Other, std::nullopt);
  }

  Report &Out;
  StringRef Section;
  Index Subject = None;
  bool ListsCallers = false;
};

class TableReader {
public:
  TableReader(Report &Out, Draft &To) : Out(Out), To(To) {}

  /// Total time and its share, own time and its share, four extremes, calls.
  static constexpr size_t FewestFigures = 9;

  static bool isRow(StringRef Line) {
    return startsWithDigit(Line) && Line.count('|') >= FewestFigures;
  }
  static bool isHeading(StringRef Line) {
    return startsWithWords(Line, "total | local") && Line.contains("function");
  }
  static bool isSubject(StringRef Line) {
    return Line.starts_with("'") &&
           (Line.ends_with("' calls:") || Line.ends_with("' called by:"));
  }

  Error read(StringRef Line) {
    Fields In;
    if (Line.consume_front("Execution profile for program "))
      To.run().Program = Line.trim('\'');
    else if (Line.consume_front("ID of this processus is "))
      To.run().Lineage[0].Pid = In.count(Line, "a process id");
    else if (Line.consume_front("Total time spend in this processus is "))
      To.run().ElapsedNs = In.seconds(Line);
    else if (isSubject(Line))
      readSubject(Line);
    else if (Subject != None && Line.starts_with("("))
      readArcs(Line, In);
    else if (startsWithDigit(Line) && Line.contains('|'))
      readRow(Line, In);
    else
      Subject = None;
    return In.error();
  }

private:
  void readRow(StringRef Rest, Fields &In) {
    // The name may have bars of its own, as in operator||.
    SmallVector<StringRef> Figures;
    auto IsFigure = [](StringRef Cell) {
      Cell = Cell.trim().ltrim('-');
      return startsWithDigit(Cell) || Cell == "nan" || Cell == "inf";
    };
    while (Rest.contains('|') && (Figures.size() < FewestFigures ||
                                  IsFigure(Rest.split('|').first))) {
      Figures.push_back(Rest.split('|').first.trim());
      Rest = Rest.split('|').second;
    }
    // The cumulative share is optional.
    if (Figures.size() != FewestFigures &&
        Figures.size() != FewestFigures + 1) {
      In.reject(utostr(Figures.size()), "9 or 10 figures before the name");
      return;
    }
    uint64_t Total = In.seconds(Figures[0]), Self = In.seconds(Figures[2]);
    uint64_t Calls = In.count(Figures.back(), "a number of calls");
    StringRef Name = In.name(Rest.trim());
    if (!In.failed())
      ByName[Name].Nodes.push_back(Out.add(Name, Self, Total, Calls));
  }

  struct Namesakes {
    SmallVector<Index, 1> Nodes;
    size_t NumDescribed = 0;
  };

  Namesakes &named(StringRef Name) {
    Namesakes &Found = ByName[Name];
    if (Found.Nodes.empty())
      Found.Nodes.push_back(Out.add(Name, 0, std::nullopt, 0));
    return Found;
  }

  void readSubject(StringRef Line) {
    ListsCallers = Line.ends_with("by:");
    // The graph has the functions in the table's order.
    Namesakes &All = named(Line.slice(1, Line.rfind('\'')));
    Subject = All.Nodes[All.NumDescribed++ % All.Nodes.size()];
  }

  /// Where the next " (count) " starts.
  static size_t findCount(StringRef Text) {
    for (size_t At = 0; (At = Text.find(" (", At)) != StringRef::npos; ++At)
      if (StringRef Rest = Text.substr(At + 2);
          startsWithDigit(Rest) && Rest.drop_while(isDigit).starts_with(") "))
        return At;
    return Text.size();
  }

  void readArcs(StringRef Rest, Fields &In) {
    MapVector<Index, uint64_t> Counts;
    while (!Rest.empty() && !In.failed()) {
      uint64_t Count =
          In.count(takeWord(Rest).ltrim('(').rtrim(')'), "a number of calls");
      size_t End = findCount(Rest);
      StringRef Name = In.name(Rest.take_front(End).trim());
      Rest = Rest.drop_front(End);
      if (!In.failed())
        addTo(Counts[named(Name).Nodes.front()], Count);
    }
    for (auto [Other, Count] : Counts)
      Out.addArc(ListsCallers ? Other : Subject, ListsCallers ? Subject : Other,
                 Count);
  }

  Report &Out;
  Draft &To;
  StringMap<Namesakes> ByName;
  Index Subject = None;
  bool ListsCallers = false;
};

} // namespace

bool isFunctionCheck(StringRef Start) {
  return anyLine(Start, [](StringRef Line) {
    return SectionReader::opens(Line) || TableReader::isHeading(Line) ||
           TableReader::isSubject(Line) ||
           (TableReader::isRow(Line) &&
            isDecimal(Line.split('|').first.trim()));
  });
}

Error readFunctionCheck(StringRef Text, const Hints &, Draft &To) {
  Report Out(To);
  SectionReader Sections(Out);
  TableReader Table(Out, To);
  bool HasSections = anyLine(Text, SectionReader::opens);
  if (Error E = readLines(Text, To, [&](StringRef Line) {
        return HasSections ? Sections.read(Line.ltrim())
                           : Table.read(Line.ltrim());
      }))
    return E;
  if (Sections.isCut())
    To.noteDamage("it is cut short, in a section that has no end");
  return Out.finish();
}

} // namespace footfall::imports
