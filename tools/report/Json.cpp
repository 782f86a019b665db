// Streams the document, so that a large profile is never held twice. A figure
// that was not measured is null.

#include "report/Json.h"
#include "analysis/CallGraph.h"
#include "analysis/Lines.h"
#include "analysis/Threads.h"
#include "analysis/Tree.h"
#include "report/Summary.h"
#include "report/TimelineJson.h"

using namespace llvm;

namespace footfall::report {
namespace {

json::Value figure(bool IsMeasured, uint64_t Value) {
  return IsMeasured ? json::Value(Value) : nullptr;
}

StringRef endingName(const trace::Process &Run) {
  constexpr StringLiteral Names[] = {"killed", "saved", "exit",
                                     "_exit",  "exec",  "signal"};
  return Run.IsRunning ? "running" : Names[static_cast<size_t>(Run.Ending)];
}

class JsonWriter {
public:
  JsonWriter(raw_ostream &Stream, const Profile &P, analysis::Order By,
             const analysis::Durations *Lengths)
      : Out(Stream), P(P), By(By), Lengths(Lengths),
        Events(analysis::sumEvents(P)), Figures(analysis::flatten(P)),
        Order(Figures.sorted(P, By)), Ids(P.Functions.size(), None) {
    for (auto [Id, Function] : enumerate(Order))
      Ids[Function] = Id;
  }

  void run(bool WithTree) {
    Out.object([&] {
      Out.attribute("schema", JsonSchema);
      Out.attribute("complete", P.isComplete());
      Out.attributeArray("warnings", [&] {
        for (const std::string &Note : describeLosses(P))
          Out.value(jsonText(Note));
      });
      Out.attributeObject("totals", [&] { writeTotals(); });
      list("processes", P.Sets, [&](const profile::Set &S) { writeSet(S); });
      list("threads", analysis::sumThreads(P, By),
           [&](const analysis::ThreadRow &T) { writeThread(T); });
      list("functions", Order, [&](Index F) { writeFunction(F); });
      writeEdges();
      writeLines();
      if (WithTree)
        writeTree();
    });
  }

private:
  template <typename Range, typename Writer>
  void list(StringRef Name, Range &&Items, Writer Write) {
    Out.attributeArray(Name, [&] {
      for (const auto &Item : Items)
        Out.object([&] { Write(Item); });
    });
  }

  void writeSum(uint64_t Calls, const profile::Cost &Sum) {
    Out.attribute("calls", Calls);
    Out.attribute("time_ns", figure(P.HasTime, Sum.timeNs()));
    Out.attribute("cycles", figure(P.HasCycles, Sum.cycles()));
    Out.attribute("running_ns", figure(P.HasTime, Sum.RunningNs));
    Out.attribute("waiting_ns", figure(P.HasTime, Sum.WaitingNs));
    Out.attribute("samples", figure(P.HasTime, Sum.Samples));
  }

  void writeTotals() {
    writeSum(Figures.Calls, Figures.Total);
    Out.attribute("excluded_ns", figure(P.HasTime, Figures.ExcludedNs));
    Out.attribute("outside_ns", figure(P.HasTime, Figures.OutsideNs));
    Out.attribute("events", figure(P.hasTimeline(), Events.Count));
    Out.attribute("stalled_ns", figure(P.hasTimeline(), Events.StalledNs));
  }

  void writeSet(const profile::Set &S) {
    const trace::Process &Run = S.Run;
    bool Exited = Run.Ending == file::Ending::Exit ||
                  Run.Ending == file::Ending::ImmediateExit;
    Out.attribute("path", jsonText(S.Path));
    Out.attribute("program", jsonText(Run.Program));
    Out.attribute("command", json::Array(map_range(Run.CommandLine, jsonText)));
    Out.attribute("host", jsonText(Run.Host));
    Out.attribute("pid", Run.pid());
    Out.attribute("rank", Run.Rank);
    Out.attribute("save", Run.SaveNumber);
    Out.attribute("elapsed_ns", Run.ElapsedNs);
    Out.attribute("ending", endingName(Run));
    Out.attribute("status", figure(Exited && Run.EndingDetail != file::NoStatus,
                                   Run.EndingDetail));
    Out.attribute("signal",
                  figure(Run.Ending == file::Ending::Signal, Run.EndingDetail));
    Out.attribute("annotations",
                  json::Array(map_range(S.Annotations, jsonText)));
    Out.attribute("timeline", timelineJson(S, Events.Sets[&S - P.Sets.data()]));
  }

  void writeThread(const analysis::ThreadRow &T) {
    Out.attribute("pid", T.Pid);
    Out.attribute("tid", T.Tid);
    Out.attribute("name", jsonText(T.Name));
    Out.attribute("count", T.NumThreads);
    writeSum(T.Calls, T.Total);
  }

  void writePosition(profile::Position Where) {
    bool IsKnown = Where.File != None;
    Out.attribute("file",
                  IsKnown ? jsonText(P.Files[Where.File].Name) : nullptr);
    Out.attribute("line", figure(Where.Line != 0, Where.Line));
    Out.attribute("path",
                  IsKnown ? jsonText(P.Files[Where.File].Path) : nullptr);
  }

  void writeFigures(Index Function, const analysis::Figures &Row) {
    bool HasCycles = P.Functions[Function].HasCycles;
    Out.attribute("calls", Row.Calls);
    Out.attribute("self_ns", figure(P.HasTime, Row.Self.timeNs()));
    Out.attribute("total_ns", figure(P.HasTime, Row.Total.timeNs()));
    Out.attribute("self_cycles", figure(HasCycles, Row.Self.cycles()));
    Out.attribute("total_cycles",
                  figure(HasCycles || Row.Total.cycles(), Row.Total.cycles()));
    Out.attribute("self_running_ns", figure(P.HasTime, Row.Self.RunningNs));
    Out.attribute("self_waiting_ns", figure(P.HasTime, Row.Self.WaitingNs));
    Out.attribute("total_running_ns", figure(P.HasTime, Row.Total.RunningNs));
    Out.attribute("total_waiting_ns", figure(P.HasTime, Row.Total.WaitingNs));
    Out.attribute("self_samples", figure(P.HasTime, Row.Self.Samples));
    Out.attribute("total_samples", figure(P.HasTime, Row.Total.Samples));
  }

  void writeFunction(Index Function) {
    const profile::Function &F = P.Functions[Function];
    Out.attribute("id", Ids[Function]);
    Out.attribute("name", jsonText(F.Name));
    Out.attribute("symbol", jsonText(F.Symbol));
    Out.attribute("module", F.Module == None
                                ? nullptr
                                : jsonText(P.Modules[F.Module].Name));
    writePosition(F.Start);
    Out.attribute("instrumented", F.IsInstrumented);
    Out.attribute("recursive", Figures.Rows[Function].IsRecursive);
    writeFigures(Function, Figures.Rows[Function]);
    Out.attribute("durations", Lengths
                                   ? durationsJson(P, (*Lengths)[Function], Ids)
                                   : nullptr);
  }

  void writeEdges() {
    std::vector<analysis::Arc> Arcs =
        analysis::buildCallGraph(P, analysis::Detail::ByFunction);
    erase_if(Arcs, [](const analysis::Arc &A) {
      return A.Caller == None || !A.Calls;
    });
    list("edges", Arcs, [&](const analysis::Arc &A) {
      Out.attribute("caller", Ids[A.Caller]);
      Out.attribute("callee", Ids[A.Callee]);
      Out.attribute("calls", A.Calls);
    });
  }

  void writeLines() {
    if (!P.HasCycles)
      return Out.attribute("lines", nullptr);
    list("lines", analysis::sumLines(analysis::listLines(P)),
         [&](const auto &Entry) {
           writePosition(Entry.first);
           Out.attribute("count", Entry.second.Count);
           Out.attribute("cycles", Entry.second.Cycles);
         });
  }

  /// As a list, because many parsers give up on deep nesting.
  void writeTree() {
    std::vector<analysis::TreeNode> Nodes = analysis::buildTree(P, By);
    list("tree", drop_begin(Nodes), [&](const analysis::TreeNode &Node) {
      Out.attribute("id", &Node - Nodes.data() - 1);
      Out.attribute("parent", figure(Node.Parent != 0, Node.Parent - 1));
      Out.attribute("function", Ids[Node.Function]);
      Out.attribute("coarse", Node.IsCoarse);
      writeFigures(Node.Function, Node);
    });
  }

  json::OStream Out;
  const Profile &P;
  analysis::Order By;
  const analysis::Durations *Lengths;
  analysis::EventTotals Events;
  Flat Figures;
  std::vector<Index> Order, Ids;
};

} // namespace

json::Value jsonText(StringRef Text) {
  return json::isUTF8(Text) ? json::Value(Text) : json::fixUTF8(Text);
}

void printJson(raw_ostream &Out, const Profile &P, analysis::Order By,
               bool WithTree, const analysis::Durations *Lengths) {
  JsonWriter(Out, P, By, Lengths).run(WithTree);
  Out << '\n';
}

} // namespace footfall::report
