// The comparison for scripts. It is never cut short, and a figure that either
// side lacks is null.

#include "analysis/DiffTree.h"
#include "report/Diff.h"
#include "report/DiffFigures.h"
#include "report/Json.h"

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

class DiffJsonWriter {
public:
  DiffJsonWriter(raw_ostream &Stream, const DiffReport &Report)
      : Out(Stream), Report(Report), D(Report.Diff), Order(D.sorted(Report.By)),
        Tree(compareTrees(D)), Paths(findChangedPaths(D, Tree)) {}

  void run() {
    Out.object([&] {
      Out.attribute("schema", JsonSchema);
      Out.attribute("metric", nameOf(D.Metric));
      for (Side S : BothSides)
        Out.attributeObject(keyOf(S), [&] { writeSide(*D.Profiles[S]); });
      writeCaveats();
      writeGate();
      Out.attributeObject("totals", [&] {
        for (Figure F : analysis::AllFigures)
          writeChange(nameOf(F).str() + (isTime(F) ? "_ns" : ""), D.has(F),
                      D.whole(F));
      });
      Out.attributeArray("functions", [&] {
        for (Index Id : Order)
          Out.object([&] { writeFunction(Id); });
      });
      writeLines();
      if (Report.View == DiffView::Tree)
        writeTree();
    });
  }

private:
  void writeSide(const Profile &P) {
    Out.attribute("complete", P.isComplete());
    Out.attributeArray("paths", [&] {
      for (const profile::Set &S : P.Sets)
        Out.value(jsonText(S.Path));
    });
  }

  void writeCaveats() {
    Out.attributeArray("warnings", [&] {
      for (const analysis::Caveat &C : Report.Caveats)
        Out.object([&] {
          Out.attribute("kind", C.Kind);
          Out.attribute("text", C.Text);
          Out.attribute("examples",
                        json::Array(map_range(C.Examples, jsonText)));
        });
    });
  }

  void writeGate() {
    constexpr StringLiteral Verdicts[] = {"passed", "within_error", "failed"};
    if (!Report.Gate)
      return Out.attribute("gate", nullptr);
    Out.attributeObject("gate", [&] {
      Out.attribute("limit_percent", Report.Gate->Limit.percent());
      Out.attribute("verdict", Verdicts[static_cast<size_t>(Report.Gate->Is)]);
    });
  }

  void writeChange(StringRef Key, bool IsMeasured, const Change &C) {
    if (!IsMeasured)
      return Out.attribute(Key, nullptr);
    Out.attributeObject(Key, [&] {
      Out.attribute("old", C.Old);
      Out.attribute("new", C.New);
      Out.attribute("delta", static_cast<int64_t>(C.New - C.Old));
      // Printing a double is slow, and most figures do not change.
      Out.attribute("ratio", C.Old && !C.size() ? json::Value(1) : C.ratio());
      Out.attribute("error", C.Error);
    });
  }

  void writeTallies(Index Id, const Tallies &T) {
    Out.attribute("status", wordFor(D.markOf(Id, T)));
    writeChange("calls", D.hasCalls(Id), Diff::calls(T));
    writeChange("self", true, D.self(T));
    writeChange("total", D.hasTotals(), D.total(T));
  }

  void writePosition(const Profile &P, profile::Position Where) {
    Out.attribute("file", Where.File == None
                              ? nullptr
                              : jsonText(P.Files[Where.File].Name));
    Out.attribute("line", Where.Line ? json::Value(Where.Line) : nullptr);
  }

  void writeFunction(Index Id) {
    Out.attribute("id", Id);
    Out.attribute("name", jsonText(D.function(Id).Name));
    for (Side S : BothSides) {
      const Profile &P = *D.Profiles[S];
      const profile::Function *F = D.function(S, Id);
      if (!F) {
        Out.attribute(keyOf(S), nullptr);
        continue;
      }
      Out.attributeObject(keyOf(S), [&] {
        Out.attribute("symbol", jsonText(F->Symbol));
        Out.attribute("module", F->Module == None
                                    ? nullptr
                                    : jsonText(P.Modules[F->Module].Name));
        writePosition(P, F->Start);
      });
    }
    writeTallies(Id, D.Functions[Id]);
    writeCause(Id);
    Out.attributeArray("path", [&] {
      if (Paths[Id].Most != None)
        for (Index Node : Tree.pathTo(Paths[Id].Most))
          Out.value(Tree.Nodes[Node].Function);
    });
  }

  void writeCause(Index Id) {
    std::optional<analysis::Cause> Why = D.causeOf(Id, D.Functions[Id]);
    if (!Why)
      return Out.attribute("cause", nullptr);
    Out.attributeObject("cause", [&] {
      Out.attribute("calls_changed", Why->CallsChanged);
      Out.attribute("each_call_changed", Why->EachCallChanged);
      auto FromCalls = static_cast<int64_t>(std::llround(Why->FromCalls));
      Change Own = D.self(D.Functions[Id]);
      Out.attribute("from_calls", FromCalls);
      Out.attribute("from_each_call",
                    static_cast<int64_t>(Own.New - Own.Old - FromCalls));
    });
  }

  void writeLines() {
    analysis::LineColumns Has = analysis::lineColumns(D);
    Out.attributeArray("lines", [&] {
      for (const analysis::LineDiff &L :
           compareLines(D, Order, &Report.Sources))
        if (L.mark() != Mark::Same)
          Out.object([&] { writeLine(L, Has); });
    });
  }

  void writeLine(const analysis::LineDiff &L, analysis::LineColumns Has) {
    Out.attribute("function", L.Function);
    Out.attribute("status", wordFor(L.mark()));
    Out.attribute("inlined", L.IsInlined);
    for (Side S : BothSides) {
      if (!L[S].exists()) {
        Out.attribute(keyOf(S), nullptr);
        continue;
      }
      Out.attributeObject(keyOf(S), [&] {
        auto Write = [&](StringRef Key, bool IsMeasured, uint64_t Value) {
          Out.attribute(Key, IsMeasured ? json::Value(Value) : nullptr);
        };
        writePosition(*D.Profiles[S], L[S].Where);
        Write("count", Has.Count, L[S].Count);
        Write("cycles", Has.Cycles, L[S].Cycles);
        Write("time_ns", Has.Time, L[S].TimeNs);
        Write("calls", Has.Calls, L[S].Calls);
      });
    }
  }

  void writeTree() {
    Out.attributeArray("tree", [&] {
      for (const analysis::DiffNode &Node : drop_begin(Tree.Nodes))
        Out.object([&] {
          Out.attribute("parent",
                        Node.Parent ? json::Value(Node.Parent - 1) : nullptr);
          Out.attribute("function", Node.Function);
          writeTallies(Node.Function, Node);
        });
    });
  }

  json::OStream Out;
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
