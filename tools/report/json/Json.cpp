// Streams the document, so that a large profile is never held twice. Its lines
// are counted on another thread while the rest is written.

#include "report/json/Json.h"
#include "analysis/totals/Figure.h"
#include "analysis/totals/Groups.h"
#include "analysis/totals/Ranks.h"
#include "analysis/totals/Threads.h"
#include "analysis/tree/TreeTrim.h"
#include "report/format/Columns.h"
#include "report/json/TimelineJson.h"

#include "llvm/ADT/Sequence.h"

#include <future>

using namespace llvm;

namespace footfall::report {
namespace {

using analysis::GroupBy;

StringRef endingName(const trace::Process &Run) {
  constexpr StringLiteral Names[] = {"killed", "saved", "exit",
                                     "_exit",  "exec",  "signal"};
  return Run.IsRunning ? "running" : Names[static_cast<size_t>(Run.Ending)];
}

analysis::LineMap sumAllLines(const Profile &P) {
  analysis::LineMap Lines;
  auto Next = Lines.end();
  analysis::forEachLine(P, {.HasBranches = false}, [&](profile::Line &L) {
    // Lines mostly come in order.
    Next = Lines.try_emplace(Next, L.Where);
    Next++->second.add(L);
  });
  return Lines;
}

class JsonWriter {
public:
  JsonWriter(raw_ostream &Stream, const Profile &P, const JsonOptions &Options)
      : Out(Stream), P(P), Options(Options), Events(analysis::sumEvents(P)),
        Ids(P.Functions.size(), None) {}

  void run() {
    constexpr auto Policy = std::launch::async | std::launch::deferred;
    auto Lines = std::async(Policy, sumAllLines, std::cref(P));
    auto Arcs = std::async(Policy, analysis::buildCallGraph, std::cref(P),
                           analysis::Detail::ByFunction);
    Figures = analysis::flatten(P);
    for (Index F : Figures.sorted(P, Options.By))
      include(F);
    if (Options.With == JsonExtra::Tree)
      Tree = analysis::trimTopDown(P, Options.By, SIZE_MAX);
    if (Options.With == JsonExtra::BottomUp)
      Tree = analysis::trimBottomUp(P, analysis::resolveOrder(P, Options.By),
                                    Options.CallerNodes);
    for (auto [Node, IsShown] :
         drop_begin(zip_equal(Tree.Nodes, Tree.IsShown), !Tree.Nodes.empty()))
      if (IsShown)
        include(Node.Function);

    writeHeading(Out, P);
    writeTotals();
    Out.list("processes",
             make_filter_range(P.Sets, std::mem_fn(&profile::Set::IsSelected)),
             [&](JsonObject &Row, const profile::Set &S) { writeSet(Row, S); });
    writeThreads();
    writeFunctions();
    writeExtra();
    writeEdges(Arcs.get());
    writeLines(Lines.get());
  }

private:
  void include(Index Function) {
    if (Ids[Function] != None)
      return;
    Ids[Function] = Order.size();
    Order.push_back(Function);
  }

  void writeTotals() {
    JsonObject Sum = Out.object("totals");
    writeSum(Sum, P, Figures.Calls, Figures.Total);
    Sum.number("excluded_ns", Figures.ExcludedNs, P.HasTime && hasProbes(P));
    Sum.number("outside_ns", Figures.OutsideNs, P.HasTime && hasProbes(P));
    Sum.number("events", Events.Count, P.hasTimeline());
    Sum.number("stalled_ns", Events.StalledNs, P.hasTimeline());
  }

  void writeSet(JsonObject &Row, const profile::Set &S) const {
    const trace::Process &Run = S.Run;
    bool IsOwn = S.Format.empty();
    bool Exited = Run.Ending == file::Ending::Exit ||
                  Run.Ending == file::Ending::ImmediateExit;
    Row.text("path", S.Path);
    Row.text("format", IsOwn ? "footfall" : StringRef(S.Format));
    Row.text("program", Run.Program, IsOwn || !Run.Program.empty());
    Row.texts("command", Run.CommandLine);
    Row.text("host", Run.Host, IsOwn || !Run.Host.empty());
    Row.number("pid", Run.pid(), IsOwn || Run.pid());
    Row.value("rank", Run.Rank);
    Row.number("save", Run.SaveNumber, IsOwn);
    Row.number("elapsed_ns", Run.ElapsedNs, IsOwn || Run.ElapsedNs);
    Row.text("ending", endingName(Run), IsOwn);
    Row.number("status", Run.EndingDetail,
               IsOwn && Exited && Run.EndingDetail != file::NoStatus);
    Row.number("signal", Run.EndingDetail, Run.Ending == file::Ending::Signal);
    Row.texts("annotations", S.Annotations);
    Row.value("timeline", timelineJson(S, Events.Sets[&S - P.Sets.data()]));
  }

  void writeThreads() {
    Out.list("threads", analysis::sumThreads(P, Options.By),
             [&](JsonObject &Row, const analysis::ThreadRow &T) {
               Row.number("pid", T.Pid);
               Row.number("tid", T.Tid);
               Row.text("name", T.Name);
               Row.text("host", T.Host);
               Row.value("rank", T.Rank);
               Row.number("count", T.NumThreads);
               writeSum(Row, P, T.Calls, T.Total);
             });
  }

  void writeFunctions() {
    Out.list("functions", Order, [&](JsonObject &Row, Index F) {
      Row.number("id", Ids[F]);
      writeFunction(Row, P, F, Figures.Rows[F]);
      if (Options.Lengths)
        Row.value("durations", durationsJson(P, (*Options.Lengths)[F], Ids));
      else
        Row.null("durations");
    });
  }

  void writeEdges(std::vector<analysis::Arc> Arcs) {
    erase_if(Arcs, [&](const analysis::Arc &A) {
      return A.Caller == None || Ids[A.Caller] == None ||
             Ids[A.Callee] == None || (!A.Calls && hasCallsTo(P, A.Callee));
    });
    Out.list("edges", Arcs, [&](JsonObject &Row, const analysis::Arc &A) {
      Row.number("caller", Ids[A.Caller]);
      Row.number("callee", Ids[A.Callee]);
      if (Options.With == JsonExtra::ArcCosts)
        writeArc(Row, P, A.Callee, A.Calls, A.Total);
      else
        writeCalls(Row, P, A.Callee, A.Calls);
    });
  }

  void writeLines(const analysis::LineMap &Lines) {
    if (Lines.empty() && !(P.HasCycles && P.Graphs && hasProbes(P)))
      return Out.null("lines");
    Out.list("lines", Lines, [&](JsonObject &Row, const auto &Entry) {
      writePosition(Row, P, Entry.first);
      writeLine(Row, P, Entry.second);
    });
  }

  void writeExtra() {
    switch (Options.With) {
    case JsonExtra::Nothing:
    case JsonExtra::ArcCosts:
      return;
    case JsonExtra::Tree:
      return writeTree("tree");
    case JsonExtra::BottomUp:
      return writeTree("bottom_up");
    case JsonExtra::Classes:
      return writeGroups("classes", GroupBy::Class);
    case JsonExtra::Files:
      return writeGroups("files", GroupBy::File);
    case JsonExtra::Modules:
      return writeGroups("modules", GroupBy::Module);
    case JsonExtra::Ranks:
      return writeRanks();
    }
  }

  /// As a list, because many parsers give up on deep nesting.
  void writeTree(StringRef Key) {
    // For each node its id, and the function whose figures it has.
    std::vector<std::pair<Index, Index>> Written(Tree.Nodes.size());
    Index NextId = 0;
    bool IsBottomUp = Options.With == JsonExtra::BottomUp;
    auto IsShown = [&](size_t I) -> bool { return Tree.IsShown[I]; };
    Out.list(Key, make_filter_range(seq<size_t>(1, Tree.Nodes.size()), IsShown),
             [&](JsonObject &Row, size_t I) {
               const analysis::TreeNode &Node = Tree.Nodes[I];
               auto [Parent, Top] = Written[Node.Parent];
               Written[I] = {NextId++,
                             IsBottomUp && Node.Parent ? Top : Node.Function};
               Row.number("id", Written[I].first);
               Row.number("parent", Parent, Node.Parent != 0);
               Row.number("function", Ids[Node.Function]);
               Row.flag("coarse", Node.IsCoarse);
               if (IsBottomUp)
                 Row.flag("more_callers", Tree.IsCut[I]);
               writeFigures(Row, P, Written[I].second, Node);
             });
    Tree = {};
  }

  void writeGroups(StringRef Key, GroupBy Kind) {
    Out.list(Key, analysis::buildGroups(P, Figures, Kind, Options.By),
             [&](JsonObject &Row, const analysis::Group &G) {
               Row.text("name", G.Name, !G.Name.empty());
               writeFigures(Row, P, None, G);
               Row.value("functions",
                         json::Array(map_range(
                             G.Members, [&](Index F) { return Ids[F]; })));
             });
  }

  void writeRanks() {
    analysis::Order Of = analysis::resolveOrder(P, Options.By);
    analysis::RankSpreads Job = analysis::spreadOverRanks(P, Of);
    Out.list("ranks", Job.Ranks, [&](JsonObject &Row, const analysis::Rank &R) {
      Row.value("rank", R.Number);
      Row.text("host", R.Host);
      Row.number("pid", R.Pid);
      writeSum(Row, P, R.Calls, R.Total);
    });
    Out.text("spread_of", nameOf(Of));
    Out.list("spread", Job.Functions,
             [&](JsonObject &Row, const analysis::Spread &S) {
               Row.number("function", Ids[S.Function]);
               Row.number("min", S.Min);
               Row.value("mean", S.Mean);
               Row.number("max", S.Max);
               Row.number("min_at", S.MinAt);
               Row.number("max_at", S.MaxAt);
             });
  }

  JsonObject Out;
  const Profile &P;
  const JsonOptions &Options;
  analysis::EventTotals Events;
  Flat Figures;
  analysis::TrimmedTree Tree;
  std::vector<Index> Order, Ids;
};

} // namespace

void printJson(raw_ostream &Out, const Profile &P, const JsonOptions &Options) {
  JsonWriter(Out, P, Options).run();
  Out << '\n';
}

} // namespace footfall::report
