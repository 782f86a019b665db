// RFC 4180, in UTF-8. A table has the same columns for every profile, named as
// in the JSON report, and a figure that was not measured is an empty cell.

#include "export/Csv.h"
#include "analysis/graph/CallGraph.h"
#include "analysis/source/Lines.h"
#include "analysis/totals/Figure.h"
#include "report/format/Summary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace footfall::profile;
using footfall::analysis::Figure;

namespace footfall::exports {
namespace {

constexpr std::pair<Figure, StringLiteral> CostColumns[] = {
    {Figure::Time, "ns"},
    {Figure::Running, "running_ns"},
    {Figure::Waiting, "waiting_ns"},
    {Figure::Cycles, "cycles"},
    {Figure::Samples, "samples"}};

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
  }
  for (const Call &C : P.Calls) {
    Call &Copy = ShareOf(C.From).Calls.emplace_back(C);
    Copy.From = Moved[C.From];
    Copy.To = Moved[C.To];
  }
  for (const Flow &F : P.Flows)
    ShareOf(F.Context).Flows.emplace_back(F).Context = Moved[F.Context];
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
    Piece.Stated = std::move(Own.Stated);
    Visit(Which, Piece);
  }
}

void writeHeader(raw_ostream &Out, Table Rows, Split By) {
  constexpr StringLiteral Keys[] = {"", "host,", "rank,",
                                    "host,rank,pid,program,",
                                    "host,rank,pid,program,tid,thread,"};
  Out << Keys[static_cast<size_t>(By)];
  if (Rows == Table::Lines) {
    Out << "file,line,path,count,cycles,time_ns\n";
    return;
  }
  Out << (Rows == Table::Edges
              ? "caller_id,caller,callee_id,callee,calls"
              : "id,name,symbol,module,file,line,path,instrumented,recursive,"
                "calls");
  for (auto [Of, Name] : CostColumns) {
    if (Rows == Table::Functions)
      Out << ",self_" << Name;
    Out << ",total_" << Name;
  }
  Out << '\n';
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
    Key.number(Run.Rank.has_value(), Run.Rank.value_or(0));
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

/// Code without counters has cycles only in what it calls back.
void addCost(Row &To, const Profile &P, const Function &F, Figure Of,
             const Cost &C, bool IsTotal) {
  To.number(hasFigure(P, Of) && (!IsTotal || P.HasTotals) &&
                (Of != Figure::Cycles || F.HasCycles || C.cycles()),
            analysis::valueOf(Of, C, 0));
}

void writeFunctions(raw_ostream &Out, const Profile &P, const Row &Key) {
  analysis::Flat Figures = analysis::flatten(P);
  for (Index Which : Figures.sorted(P, analysis::Order::Self)) {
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
    R.number(P.HasCalls && F.HasCalls, Own.Calls);
    for (auto [Of, Name] : CostColumns) {
      addCost(R, P, F, Of, Own.Self, /*IsTotal=*/false);
      addCost(R, P, F, Of, Own.Total, /*IsTotal=*/true);
    }
    R.writeTo(Out);
  }
}

void writeEdges(raw_ostream &Out, const Profile &P, const Row &Key) {
  for (const analysis::Arc &A :
       buildCallGraph(P, analysis::Detail::ByFunction)) {
    if (A.Caller == None)
      continue;
    Row R = Key;
    for (Index F : {A.Caller, A.Callee}) {
      R.number(true, F);
      R.text(P.Functions[F].label());
    }
    R.number(report::hasCallsTo(P, A.Callee), A.Calls);
    for (auto [Of, Name] : CostColumns)
      addCost(R, P, P.Functions[A.Callee], Of, A.Total, /*IsTotal=*/true);
    R.writeTo(Out);
  }
}

void writeLines(raw_ostream &Out, const Profile &P, const Row &Key) {
  bool HasTime = any_of(P.Lines, [](const Line &L) { return L.TimeNs; });
  analysis::LineMap Sums;
  analysis::forEachLine(P, {}, [&](const Line &L) { Sums[L.Where].add(L); });
  for (const auto &[Where, L] : Sums) {
    Row R = Key;
    addPosition(R, P, Where);
    R.number(P.HasLineCounts, L.Count);
    R.number(P.HasCycles, L.Cycles);
    R.number(HasTime, L.TimeNs);
    R.writeTo(Out);
  }
}

} // namespace

void writeCsv(raw_ostream &Out, const Profile &P, Table Rows, Split By) {
  writeHeader(Out, Rows, By);
  auto *Write = Rows == Table::Functions ? writeFunctions
                : Rows == Table::Edges   ? writeEdges
                                         : writeLines;
  forEachPart(P, By, [&](const Part &Which, const Profile &Piece) {
    Write(Out, Piece, keyOf(P, Which, By));
  });
}

} // namespace footfall::exports
