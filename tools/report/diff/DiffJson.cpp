// The comparison for scripts. It is never cut short, and a figure that either
// side lacks is null.

#include "analysis/diff/DiffTree.h"
#include "report/diff/Diff.h"
#include "report/diff/DiffFigures.h"
#include "report/json/JsonFields.h"

#include <cmath>

using namespace llvm;
using footfall::analysis::BothSides;
using footfall::analysis::Tallies;

namespace footfall::report {
namespace {

StringRef keyOf(Side S) { return S == Side::Old ? "old" : "new"; }

StringRef wordFor(Mark M) {
  constexpr StringLiteral Words[] = {"same", "within_error", "changed", "gone",
                                     "new"};
  return Words[static_cast<size_t>(M)];
}

void writeSide(JsonObject &Out, Side S, const Profile &P) {
  JsonObject Own = Out.object(keyOf(S));
  Own.flag("complete", P.isComplete());
  Own.value("paths", json::Array(map_range(P.Sets, [](const profile::Set &Set) {
              return jsonText(Set.Path);
            })));
}

void writeChange(JsonObject &Out, StringRef Key, bool IsMeasured,
                 const Change &C) {
  if (!IsMeasured)
    return Out.null(Key);
  JsonObject Own = Out.object(Key);
  Own.number("old", C.Old);
  Own.number("new", C.New);
  Own.value("delta", static_cast<int64_t>(C.New - C.Old));
  // Printing a double is slow, and most figures do not change.
  Own.value("ratio", C.Old && !C.size() ? json::Value(1) : C.ratio());
  Own.number("error", C.Error);
}

void writePlace(JsonObject &Out, const Profile &P, profile::Position Where) {
  Out.text("file",
           Where.File == None ? "" : StringRef(P.Files[Where.File].Name),
           Where.File != None);
  Out.number("line", Where.Line, Where.Line != 0);
}

class DiffJsonWriter {
public:
  DiffJsonWriter(raw_ostream &Stream, const DiffReport &Report)
      : Out(Stream), Report(Report), D(Report.Diff), Order(D.sorted(Report.By)),
        Tree(compareTrees(D)), Paths(findChangedPaths(D, Tree)) {}

  void run() {
    Out.number("schema", JsonSchema);
    Out.text("metric", nameOf(D.Metric));
    for (Side S : BothSides)
      writeSide(Out, S, *D.Profiles[S]);
    Out.list("warnings", Report.Caveats,
             [](JsonObject &Row, const analysis::Caveat &C) {
               Row.text("kind", C.Kind);
               Row.text("text", C.Text);
               Row.texts("examples", C.Examples);
             });
    writeGate();
    writeTotals();
    Out.list("functions", Order,
             [&](JsonObject &Row, Index Id) { writeFunction(Row, Id); });
    writeLines();
    if (Report.View == DiffView::Tree)
      writeTree();
  }

private:
  void writeGate() {
    constexpr StringLiteral Verdicts[] = {"passed", "within_error", "failed"};
    if (!Report.Gate)
      return Out.null("gate");
    JsonObject Gate = Out.object("gate");
    Gate.value("limit_percent", Report.Gate->Limit.percent());
    Gate.text("verdict", Verdicts[static_cast<size_t>(Report.Gate->Is)]);
  }

  void writeTotals() {
    JsonObject Totals = Out.object("totals");
    for (Figure F : analysis::AllFigures)
      writeChange(Totals, nameOf(F).str() + (isTime(F) ? "_ns" : ""), D.has(F),
                  D.whole(F));
  }

  void writeTallies(JsonObject &Row, Index Id, const Tallies &T) const {
    Row.text("status", wordFor(D.markOf(Id, T)));
    writeChange(Row, "calls", D.hasCalls(Id), Diff::calls(T));
    writeChange(Row, "self", true, D.self(T));
    writeChange(Row, "total", D.hasTotals(), D.total(T));
  }

  void writeFunction(JsonObject &Row, Index Id) const {
    Row.number("id", Id);
    Row.text("name", D.function(Id).Name);
    for (Side S : BothSides) {
      const Profile &P = *D.Profiles[S];
      const profile::Function *F = D.function(S, Id);
      if (!F) {
        Row.null(keyOf(S));
        continue;
      }
      JsonObject Own = Row.object(keyOf(S));
      Own.text("symbol", F->Symbol);
      Own.text("module",
               F->Module == None ? "" : StringRef(P.Modules[F->Module].Name),
               F->Module != None);
      writePlace(Own, P, F->Start);
    }
    writeTallies(Row, Id, D.Functions[Id]);
    writeCause(Row, Id);
    json::Array Path;
    if (Paths[Id].Most != None)
      for (Index Node : Tree.pathTo(Paths[Id].Most))
        Path.push_back(Tree.Nodes[Node].Function);
    Row.value("path", std::move(Path));
  }

  void writeCause(JsonObject &Row, Index Id) const {
    std::optional<analysis::Cause> Why = D.causeOf(Id, D.Functions[Id]);
    if (!Why)
      return Row.null("cause");
    JsonObject Cause = Row.object("cause");
    Cause.flag("calls_changed", Why->CallsChanged);
    Cause.flag("each_call_changed", Why->EachCallChanged);
    auto FromCalls = static_cast<int64_t>(std::llround(Why->FromCalls));
    Change Own = D.self(D.Functions[Id]);
    Cause.value("from_calls", FromCalls);
    Cause.value("from_each_call",
                static_cast<int64_t>(Own.New - Own.Old - FromCalls));
  }

  void writeLines() {
    analysis::LineColumns Has = analysis::lineColumns(D);
    std::vector<analysis::LineDiff> Lines =
        compareLines(D, Order, &Report.Sources);
    erase_if(Lines, [](const auto &L) { return L.mark() == Mark::Same; });
    Out.list("lines", Lines, [&](JsonObject &Row, const analysis::LineDiff &L) {
      Row.number("function", L.Function);
      Row.text("status", wordFor(L.mark()));
      Row.flag("inlined", L.IsInlined);
      for (Side S : BothSides) {
        if (!L[S].exists()) {
          Row.null(keyOf(S));
          continue;
        }
        JsonObject Own = Row.object(keyOf(S));
        writePlace(Own, *D.Profiles[S], L[S].Where);
        Own.number("count", L[S].Count, Has.Count);
        Own.number("cycles", L[S].Cycles, Has.Cycles);
        Own.number("time_ns", L[S].TimeNs, Has.Time);
        Own.number("calls", L[S].Calls, Has.Calls);
      }
    });
  }

  void writeTree() {
    Out.list("tree", drop_begin(Tree.Nodes),
             [&](JsonObject &Row, const analysis::DiffNode &Node) {
               Row.number("parent", Node.Parent - 1, Node.Parent != 0);
               Row.number("function", Node.Function);
               writeTallies(Row, Node.Function, Node);
             });
  }

  JsonObject Out;
  const DiffReport &Report;
  const Diff &D;
  const std::vector<Index> Order;
  const analysis::DiffTree Tree;
  const std::vector<analysis::ChangedPaths> Paths;
};

} // namespace

void printDiffJson(raw_ostream &Out, const DiffReport &Report) {
  DiffJsonWriter(Out, Report).run();
  Out << '\n';
}

} // namespace footfall::report
