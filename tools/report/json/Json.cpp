// Streams the document, so that a large profile is never held twice. Its lines
// are counted on another thread while the rest is written.

#include "report/json/Json.h"
#include "analysis/totals/Groups.h"
#include "analysis/totals/Ranks.h"
#include "analysis/totals/Threads.h"
#include "analysis/tree/TreeTrim.h"
#include "report/format/Columns.h"
#include "report/json/HeapJson.h"
#include "report/json/ThreadsJson.h"
#include "report/json/TimelineJson.h"

#include "llvm/ADT/StringExtras.h"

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

class JsonWriter {
public:
  JsonWriter(raw_ostream &Stream, const Profile &P, const JsonOptions &Options)
      : Out(Stream), P(P), Write(P), Options(Options),
        Events(analysis::sumEvents(P)), Ids(P.Functions.size(), None) {}

  void run() {
    constexpr auto Policy = std::launch::async | std::launch::deferred;
    auto Lines = std::async(Policy, [&] { return analysis::LineSums(P); });
    Figures = analysis::flatten(P);
    for (Index F : Figures.sorted(P, Options.By))
      include(F);
    if (bool IsBottomUp = Options.With == JsonExtra::BottomUp;
        IsBottomUp || Options.With == JsonExtra::Tree) {
      Tree.emplace(P, IsBottomUp ? analysis::CallTree::BottomUp
                                 : analysis::CallTree::TopDown);
      TreeRows = trimTree(*Tree, Options.By,
                          IsBottomUp ? Options.CallerNodes : SIZE_MAX)
                     .Rows;
    }
    for (const analysis::TreeRow &Row : TreeRows)
      include((*Tree)[Row.Node].Function);

    Write.heading(Out);
    writeTotals();
    Out.list("processes",
             make_filter_range(P.Sets, std::mem_fn(&profile::Set::IsSelected)),
             [&](JsonObject &Row, const profile::Set &S) { writeSet(Row, S); });
    writeThreads();
    writeFunctions();
    writeExtra();
    writeEdges(buildCallGraph(P, analysis::Detail::ByFunction));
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
    Write.sum(Sum, Figures.Total);
    bool IsSampled = P.has(metric::Time) && P.hasProbes();
    Sum.number("excluded_ns", Figures.ExcludedNs, IsSampled);
    Sum.number("probes_ns", Figures.ProbeNs, IsSampled);
    Sum.number("bookkeeping_ns", Figures.BookkeepingNs,
               IsSampled &&
                   none_of(P.Sets, [](auto &S) { return S.Run.IsLight; }));
    Sum.number("outside_ns", Figures.OutsideNs, IsSampled);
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
    std::vector<analysis::ThreadRow> Threads =
        analysis::sumThreads(P, Options.By);
    std::vector<size_t> Groups(Threads.size());
    for (auto [Number, G] : enumerate(groupThreads(Threads, Options.By)))
      for (size_t Member : G.Members)
        Groups[Member] = Number;
    Out.list("threads", Threads,
             [&](JsonObject &Row, const analysis::ThreadRow &T) {
               Row.number("pid", T.Pid);
               Row.number("tid", T.Tid);
               Row.text("name", T.Name);
               Row.text("start", T.Start, !T.Start.empty());
               Row.number("group", Groups[&T - Threads.data()]);
               Row.text("host", T.Host);
               Row.value("rank", T.Rank);
               Row.number("count", T.NumThreads);
               Write.sum(Row, T.Total);
             });
  }

  void writeFunctions() {
    std::vector<uint64_t> InLibraries = analysis::sumLibraryCycles(P);
    Out.list("functions", Order, [&](JsonObject &Row, Index F) {
      Row.number("id", Ids[F]);
      Write.function(Row, F, Figures.Rows[F]);
      bool IsKnown = !InLibraries.empty() && P.Functions[F].HasCycles &&
                     !P.Functions[F].HasUnevenCycles;
      Row.number("library_cycles", IsKnown ? InLibraries[F] : 0, IsKnown);
      if (Options.Lengths)
        Row.value("durations", durationsJson(P, (*Options.Lengths)[F], Ids));
      else
        Row.null("durations");
    });
  }

  void writeEdges(std::vector<analysis::Arc> Arcs) {
    constexpr analysis::Column Calls{metric::Calls, analysis::Extent::Total};
    erase_if(Arcs, [&](const analysis::Arc &A) {
      return A.Caller == None || Ids[A.Caller] == None ||
             Ids[A.Callee] == None ||
             figureOf(P, A.figures(), Calls, A.owner()).known() == 0;
    });
    Out.list("edges", Arcs, [&](JsonObject &Row, const analysis::Arc &A) {
      Row.number("caller", Ids[A.Caller]);
      Row.number("callee", Ids[A.Callee]);
      if (Options.With == JsonExtra::ArcCosts)
        Write.arc(Row, A);
      else
        Row.number(
            "calls", A.calls(),
            valueForScripts(P, A.figures(), Calls, A.owner()).has_value());
    });
  }

  void writeLines(analysis::LineSums Lines) {
    if (Lines.empty() && !(P.has(metric::Cycles) && P.Graphs && P.hasProbes()))
      return Out.null("lines");
    raw_ostream &Stream = Out.key("lines") << '[';
    for (ListSeparator Comma(","); auto Line = Lines.next();) {
      JsonObject Row(Stream << StringRef(Comma));
      writePosition(Row, P, Line->Where);
      Write.line(Row, *Line);
    }
    Stream << ']';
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
    case JsonExtra::Heap:
      return writeHeap(Out, P);
    case JsonExtra::Locks:
      return writeLocks(Out, P);
    case JsonExtra::Parallelism:
      return writeParallelism(Out, P);
    }
  }

  /// As a list, because many parsers give up on deep nesting.
  void writeTree(StringRef Key) {
    Out.list(Key, TreeRows, [&](JsonObject &Row, const analysis::TreeRow &R) {
      Row.number("id", &R - TreeRows.data());
      Row.number("parent", R.Parent, R.Parent != None);
      Row.number("function", Ids[(*Tree)[R.Node].Function]);
      Row.flag("coarse", (*Tree)[R.Node].IsCoarse);
      if (Options.With == JsonExtra::BottomUp)
        Row.flag("more_callers", R.IsCut);
      Write.figures(Row, Tree->figuresOf(R.Node), Tree->ownerOf(R.Node));
    });
    Tree.reset();
    TreeRows = std::vector<analysis::TreeRow>();
  }

  void writeGroups(StringRef Key, GroupBy Kind) {
    Out.list(Key, analysis::buildGroups(P, Figures, Kind, Options.By),
             [&](JsonObject &Row, const analysis::Group &G) {
               Row.text("name", G.Name, !G.Name.empty());
               Write.figures(Row, G, {});
               Row.value("functions",
                         json::Array(map_range(
                             G.Members, [&](Index F) { return Ids[F]; })));
             });
  }

  void writeRanks() {
    analysis::RankSpreads Job = analysis::spreadOverRanks(P, Options.By);
    Out.list("ranks", Job.Ranks,
             [&](JsonObject &Row, const analysis::RankRow &R) {
               Row.value("rank", R.Number);
               Row.text("host", R.Host);
               Row.number("pid", R.Pid);
               Write.sum(Row, R.Total);
             });
    Out.text("spread_of", nameOf(P, Options.By));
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
  JsonFigures Write;
  const JsonOptions &Options;
  analysis::EventTotals Events;
  Flat Figures;
  std::optional<analysis::CallTree> Tree;
  std::vector<analysis::TreeRow> TreeRows;
  std::vector<Index> Order, Ids;
};

} // namespace

void printJson(raw_ostream &Out, const Profile &P, const JsonOptions &Options) {
  JsonWriter(Out, P, Options).run();
  Out << '\n';
}

} // namespace footfall::report
