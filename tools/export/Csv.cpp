// RFC 4180, in UTF-8. A table has the same columns for every profile, named as
// in the JSON report, and after them those of the profile's other metrics. A
// figure that was not measured is an empty cell.

#include "export/Csv.h"
#include "analysis/graph/CallGraph.h"
#include "analysis/source/Lines.h"
#include "analysis/totals/Flat.h"
#include "report/format/Summary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace footfall::profile;
using footfall::analysis::Extent;

namespace footfall::exports {
namespace {

using CostColumns = std::vector<std::pair<MetricId, std::string>>;

CostColumns costColumns(const Profile &P) {
  CostColumns Costs{{metric::Time, "ns"},
                    {metric::Running, "running_ns"},
                    {metric::Waiting, "waiting_ns"},
                    {metric::Cycles, "cycles"},
                    {metric::Samples, "samples"}};
  for (MetricId Of : P.Metrics.others()) {
    std::string Name = P.Metrics[Of].Name;
    while (is_contained(make_second_range(Costs), Name))
      Name += "_";
    Costs.emplace_back(Of, Name);
  }
  return Costs;
}

/// Each cell is followed by a comma, until the row ends.
class Row {
public:
  void text(StringRef Text) {
    std::string Valid = json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
    std::replace(Valid.begin(), Valid.end(), '\0', '?');
    // A spreadsheet would run it as a formula, even in quotes.
    if (StringRef(Valid).ltrim(' ').find_first_of("=+-@\t\r\n") == 0)
      Valid.insert(0, "'");
    // Some locales' spreadsheets also split at a semicolon.
    if (Valid.find_first_of(",;\"\t\r\n") == Valid.npos) {
      Cells += Valid;
    } else {
      Cells += '"';
      for (char C : Valid)
        Cells.append(C == '"' ? 2 : 1, C);
      Cells += '"';
    }
    Cells += ',';
  }

  void number(bool IsKnown, uint64_t Value) {
    if (IsKnown)
      Cells += std::to_string(Value);
    Cells += ',';
  }

  void figure(std::optional<uint64_t> F) {
    number(F.has_value(), F.value_or(0));
  }

  void flag(bool Value) { Cells += Value ? "true," : "false,"; }

  void writeTo(raw_ostream &Out) const {
    Out << StringRef(Cells).drop_back() << '\n';
  }

private:
  std::string Cells;
};

/// Gives each part as a profile of its own, in which indices keep their meaning
/// but for those of contexts.
void forEachPart(const Profile &P, Split By,
                 function_ref<void(const Part &, const Profile &)> Visit) {
  Partition Threads = divide(P, By);
  if (By == Split::Nothing || Threads.Parts.size() == 1)
    return Visit(Threads.Parts.empty() ? Part() : Threads.Parts.front(), P);

  struct Share {
    std::vector<Context> Contexts;
    std::vector<Call> Calls;
    std::vector<Flow> Flows;
    std::vector<Spot> Spots;
    ValueTable Own;
    std::vector<StatedTotal> Stated;
  };
  std::vector<Share> Shares(Threads.Parts.size());
  auto ShareOf = [&](Index Context) -> Share & {
    return Shares[Threads.PartOf[P.Contexts[Context].Thread]];
  };
  std::vector<Index> Moved(P.Contexts.size());
  for (Index I = 0; I != P.Contexts.size(); ++I) {
    Moved[I] = ShareOf(I).Contexts.size();
    Context &C = ShareOf(I).Contexts.emplace_back(P.Contexts[I]);
    C.Parent = C.Parent == None ? None : Moved[C.Parent];
    C.End -= I - Moved[I];
    ShareOf(I).Own.add(Moved[I], P.self(I));
  }
  for (const Call &C : P.Calls) {
    Call &Copy = ShareOf(C.From).Calls.emplace_back(C);
    Copy.From = Moved[C.From];
    Copy.To = Moved[C.To];
  }
  for (const Flow &F : P.Flows)
    ShareOf(F.Context).Flows.emplace_back(F).Context = Moved[F.Context];
  for (const Spot &S : P.Spots)
    ShareOf(S.Context).Spots.emplace_back(S).Context = Moved[S.Context];
  for (const StatedTotal &S : P.Stated)
    if (Threads.PartOf[S.Thread] != None)
      Shares[Threads.PartOf[S.Thread]].Stated.push_back(S);

  Profile Piece;
  static_cast<Description &>(Piece) = P;
  // So that lines are counted from the flows, as after a filter.
  Piece.LeftOut.emplace();
  for (auto [Which, Own] : zip_equal(Threads.Parts, Shares)) {
    Piece.Contexts = std::move(Own.Contexts);
    Piece.Calls = std::move(Own.Calls);
    Piece.Flows = std::move(Own.Flows);
    Piece.Spots = std::move(Own.Spots);
    Piece.Sums = RunningSums(std::move(Own.Own), Piece.Contexts.size());
    Piece.Stated = std::move(Own.Stated);
    Visit(Which, Piece);
  }
}

void writeHeader(raw_ostream &Out, const Profile &P, Table Rows, Split By) {
  constexpr StringLiteral Keys[] = {"", "host,", "rank,",
                                    "host,rank,pid,program,",
                                    "host,rank,pid,program,tid,thread,"};
  Out << Keys[static_cast<size_t>(By)];
  constexpr StringLiteral Firsts[] = {
      "id,name,symbol,module,file,line,path,instrumented,recursive,calls",
      "caller_id,caller,callee_id,callee,calls",
      "file,line,path,count,cycles,time_ns"};
  Row Titles;
  for (StringRef Title : split(Firsts[static_cast<size_t>(Rows)], ','))
    Titles.text(Title);
  for (const auto &[Of, Name] : costColumns(P)) {
    if (Rows == Table::Functions ||
        (Rows == Table::Lines && Of >= metric::NumUsual))
      Titles.text("self_" + Name);
    if (Rows != Table::Lines)
      Titles.text("total_" + Name);
  }
  Titles.writeTo(Out);
}

Row keyOf(const Profile &P, const Part &Which, Split By) {
  Row Key;
  if (By == Split::Nothing)
    return Key;
  const Thread &T = P.Threads[Which.Thread];
  const trace::Process &Run = P.Sets[T.Set].Run;
  if (By != Split::Rank)
    Key.text(Run.Host);
  if (By != Split::Host)
    Key.figure(Run.Rank);
  if (By >= Split::Process) {
    Key.number(Run.pid(), Run.pid());
    Key.text(report::programName(P.Sets[T.Set]));
  }
  if (By == Split::Thread) {
    Key.number(T.Tid, T.Tid);
    Key.text(T.Name);
  }
  return Key;
}

void addPosition(Row &To, const Profile &P, Position Where) {
  To.text(Where.File == None ? "" : StringRef(P.Files[Where.File].Name));
  To.number(Where.Line, Where.Line);
  To.text(Where.File == None ? "" : StringRef(P.Files[Where.File].Path));
}

void writeFunctions(raw_ostream &Out, const Profile &P, const Row &Key) {
  analysis::Flat Figures = analysis::flatten(P);
  CostColumns Costs = costColumns(P);
  for (Index Which : Figures.sorted(P, {P.mainMetric()})) {
    const Function &F = P.Functions[Which];
    const analysis::FlatRow &Own = Figures.Rows[Which];
    Row R = Key;
    R.number(true, Which);
    R.text(F.label());
    R.text(F.Symbol);
    R.text(F.Module == None ? "" : StringRef(P.Modules[F.Module].Name));
    addPosition(R, P, F.Start);
    R.flag(F.IsInstrumented);
    R.flag(Own.IsRecursive);
    R.figure(valueForScripts(P, Own, {metric::Calls}, {Which}));
    for (MetricId Of : make_first_range(Costs))
      for (Extent Over : {Extent::Self, Extent::Total})
        R.figure(valueForScripts(P, Own, {Of, Over}, {Which}));
    R.writeTo(Out);
  }
}

void writeEdges(raw_ostream &Out, const Profile &P, const Row &Key) {
  CostColumns Costs = costColumns(P);
  for (const analysis::Arc &A :
       buildCallGraph(P, analysis::Detail::ByFunction)) {
    if (A.Caller == None)
      continue;
    Row R = Key;
    for (Index F : {A.Caller, A.Callee}) {
      R.number(true, F);
      R.text(P.Functions[F].label());
    }
    R.figure(valueForScripts(P, A.figures(), {metric::Calls}, A.owner()));
    for (MetricId Of : make_first_range(Costs))
      R.figure(valueForScripts(P, A.figures(), {Of, Extent::Total}, A.owner()));
    R.writeTo(Out);
  }
}

void writeLines(raw_ostream &Out, const Profile &P, const Row &Key) {
  std::vector<MetricId> Shown{metric::Cycles, metric::Time};
  append_range(Shown, P.Metrics.others());
  for (analysis::LineSums Sums(P); auto L = Sums.next();) {
    Row R = Key;
    addPosition(R, P, L->Where);
    R.figure(L->Count);
    for (MetricId Of : Shown)
      R.figure(L->self(P, Of).known());
    R.writeTo(Out);
  }
}

} // namespace

void writeCsv(raw_ostream &Out, const Profile &P, Table Rows, Split By) {
  writeHeader(Out, P, Rows, By);
  auto *Write = Rows == Table::Functions ? writeFunctions
                : Rows == Table::Edges   ? writeEdges
                                         : writeLines;
  forEachPart(P, By, [&](const Part &Which, const Profile &Piece) {
    Write(Out, Piece, keyOf(P, Which, By));
  });
}

} // namespace footfall::exports
