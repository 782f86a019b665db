// The comparison for scripts. It is never cut short, and a figure that either
// side lacks is null.

#include "analysis/diff/DiffPaths.h"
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
        Tree(D.Both, analysis::CallTree::TopDown),
        Paths(findChangedPaths(D, Tree, Order)) {}

  void run() {
    Out.number("schema", JsonSchema);
    Out.text("metric", D.metric().Name);
    Out.text("unit", D.metric().Unit);
    for (Side S : BothSides)
      writeSide(Out, S, *D.Both[S]);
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
    if (!Report.Gate)
      return Out.null("gate");
    JsonObject Gate = Out.object("gate");
    auto Write = [&](JsonObject &To, analysis::GrowthLimit Most,
                     analysis::Verdict Is) {
      To.value("limit_percent", Most.percent());
      To.text("verdict", wordFor(Is));
    };
    Write(Gate, Report.Gate->Limits[0].Most, Report.Gate->Is);
    Gate.list("limits", Report.Gate->Limits,
              [&](JsonObject &Row, const analysis::Limit &Each) {
                Row.text("metric", D.Both.New->Metrics[Each.Of].Name);
                Write(Row, Each.Most, Each.Is);
              });
    const std::optional<analysis::Slowdown> &Slower = Report.Gate->Slower;
    writeChange(Gate, "slower", Slower.has_value(),
                Slower ? Slower->Time : Change());
  }

  void writeTotals() {
    JsonObject Totals = Out.object("totals");
    const profile::MetricList &All = D.Both.New->Metrics;
    for (MetricId Of = 0; Of != metric::NumUsual; ++Of)
      writeChange(Totals, All[Of].Name + (All[Of].isTime() ? "_ns" : ""),
                  D.has(Of), D.whole(Of));
    JsonObject Each = Totals.object("metrics");
    for (MetricId Of : All.present())
      if (D.has(Of))
        writeChange(Each, JsonObject::escape(All[Of].Name), true, D.whole(Of));
  }

  void writeTallies(JsonObject &Row, Index Id, const Tallies &T) const {
    Row.text("status", wordFor(D.markOf(Id, T)));
    writeChange(Row, "calls", D.hasCalls(Id), Diff::calls(T));
    writeChange(Row, "self", D.knows(T, {D.Of}, {Id}), D.self(T));
    writeChange(Row, "total", D.knows(T, {D.Of, Extent::Total}, {Id}),
                D.total(T));
  }

  void writeFunction(JsonObject &Row, Index Id) const {
    Row.number("id", Id);
    Row.text("name", D.function(Id).Name);
    for (Side S : BothSides) {
      const Profile &P = *D.Both[S];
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
    writeTallies(Row, Id, D.talliesOf(Id));
    writeCause(Row, Id);
    json::Array Path;
    if (Paths[Id].Most != None)
      for (Index Node : Tree.pathTo(Paths[Id].Most))
        Path.push_back(Tree[Node].Function);
    Row.value("path", std::move(Path));
  }

  void writeCause(JsonObject &Row, Index Id) const {
    std::optional<analysis::Cause> Why = D.causeOf(Id, D.talliesOf(Id));
    if (!Why)
      return Row.null("cause");
    JsonObject Cause = Row.object("cause");
    Cause.flag("calls_changed", Why->CallsChanged);
    Cause.flag("each_call_changed", Why->EachCallChanged);
    auto FromCalls = static_cast<int64_t>(std::llround(Why->FromCalls));
    Change Own = D.self(D.talliesOf(Id));
    Cause.value("from_calls", FromCalls);
    Cause.value("from_each_call",
                static_cast<int64_t>(Own.New - Own.Old - FromCalls));
  }

  void writeLines() {
    analysis::LineColumns Has = analysis::lineColumns(D);
    std::vector<analysis::LineDiff> Lines =
        compareLines(D, Order, &Report.Sources);
    erase_if(Lines, [](const auto &L) { return !L.hasChanged(); });
    Out.list("lines", Lines, [&](JsonObject &Row, const analysis::LineDiff &L) {
      Row.number("function", L.Function);
      Row.text("status", wordFor(L.Is));
      Row.flag("inlined", L.IsInlined);
      for (Side S : BothSides) {
        if (!L[S].exists()) {
          Row.null(keyOf(S));
          continue;
        }
        JsonObject Own = Row.object(keyOf(S));
        writePlace(Own, *D.Both[S], L[S].Where);
        Own.number("count", L[S].Count, Has.Count);
        for (auto [Key, Of] : {std::pair{"cycles", metric::Cycles},
                               {"time_ns", metric::Time},
                               {"calls", metric::Calls}})
          Own.number(Key, L[S].Self[Of], Has.has(Of));
        JsonObject Each = Own.object("metrics");
        for (MetricId Of : Has.Metrics)
          Each.number(JsonObject::escape(D.Both.New->Metrics[Of].Name),
                      L[S].Self[Of]);
      }
    });
  }

  void writeTree() {
    Out.list("tree", seq<Index>(1, Tree.size()), [&](JsonObject &Row, Index I) {
      Row.number("parent", Tree[I].Parent - 1, Tree[I].Parent != 0);
      Row.number("function", Tree[I].Function);
      Row.flag("coarse", Tree[I].IsCoarse);
      writeTallies(Row, Tree[I].Function, Tree.talliesOf(I));
    });
  }

  JsonObject Out;
  const DiffReport &Report;
  const Diff &D;
  const std::vector<Index> Order;
  analysis::CallTree Tree;
  const std::vector<analysis::ChangedPaths> Paths;
};

} // namespace

void printDiffJson(raw_ostream &Out, const DiffReport &Report) {
  DiffJsonWriter(Out, Report).run();
  Out << '\n';
}

} // namespace footfall::report
