// Readers take a function's inclusive cost to be the sum of the calls to it. So
// a call that re-enters a function has a count and no cost, and a made-up root
// makes the calls that start each thread.
//
// What is not known line by line, such as waiting time, goes on the function's
// first line.

#include "export/Callgrind.h"
#include "analysis/graph/CallGraph.h"
#include "analysis/source/Lines.h"
#include "analysis/totals/Flat.h"
#include "export/Parts.h"
#include "report/format/Summary.h"
#include "report/format/Units.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <future>

using namespace llvm;
using namespace footfall::profile;
using footfall::analysis::Arc;
using LineRow = footfall::analysis::LineSums::Row;
using footfall::report::printable;

namespace footfall::exports {
namespace {

struct Event {
  MetricId Of;
  std::string Name, Meaning;
};

/// An event's name is a letter, and then letters and digits.
std::vector<Event> listEvents(const Profile &P) {
  std::vector<Event> Events{{metric::Time, "TimeNs", "Wall time (ns)"},
                            {metric::Running, "RunningNs", "Running time (ns)"},
                            {metric::Waiting, "WaitingNs", "Waiting time (ns)"},
                            {metric::Cycles, "Cycles", "Counted cycles"},
                            {metric::Samples, "Samples", "Samples"}};
  erase_if(Events, [&](const Event &E) { return !P.has(E.Of); });
  for (MetricId Of : P.Metrics.others()) {
    const Metric &M = P.Metrics[Of];
    std::string Name;
    copy_if(M.Name, std::back_inserter(Name), isAlnum);
    if (Name.empty() || !isAlpha(Name[0]))
      Name.insert(0, "M");
    while (any_of(Events, [&](const Event &E) { return E.Name == Name; }))
      Name += utostr(Of);
    Events.push_back(
        {Of, Name,
         printable(M.Name +
                   (M.Unit == unit::Count ? "" : " (" + M.Unit + ")"))});
  }
  return Events;
}

constexpr StringLiteral Unknown = "???";

/// Gives each name in full once, and after that by its number.
class NameTable {
public:
  explicit NameTable(size_t Size) : IsGiven(Size + 1) {}

  void write(raw_ostream &Out, StringRef Key, Index Which,
             function_ref<std::string()> Name) {
    size_t Number = std::min<size_t>(Which, IsGiven.size() - 1);
    Out << Key << "=(" << Number + 1 << ')';
    if (!IsGiven[Number]) {
      std::string Text = printable(Name());
      Out << ' ' << (StringRef(Text).trim().empty() ? Unknown.str() : Text);
    }
    IsGiven[Number] = true;
    Out << '\n';
  }

private:
  std::vector<bool> IsGiven;
};

class CallgrindWriter {
public:
  CallgrindWriter(raw_ostream &Out, const Profile &P, MetricId First)
      : Out(Out), P(P), Figures(analysis::flatten(P)),
        Modules(P.Modules.size()), Files(P.Files.size()),
        Functions(P.Functions.size()) {
    Root.Name = "[root]";
    for (const Event &E : listEvents(P))
      Events.insert(E.Of == First ? Events.begin() : Events.end(), E);
  }

  void run() {
    writeHeader();
    auto Counted = std::async(std::launch::async | std::launch::deferred, [&] {
      return analysis::LineSums(P, /*KeepsFunctions=*/true);
    });
    std::vector<Arc> Arcs = buildCallGraph(P, analysis::Detail::BySite);
    ArrayRef<Arc> ArcsLeft = Arcs;
    analysis::LineSums Lines = Counted.get();
    std::optional<LineRow> Next = Lines.next();
    std::vector<LineRow> Own;
    for (Index F = 0; F != P.Functions.size(); ++F) {
      for (Own.clear(); Next && Next->Function == F; Next = Lines.next())
        if (Next->Self.any())
          Own.push_back(std::move(*Next));
      auto Calls = ArcsLeft.take_while([&](auto &A) { return A.Caller == F; });
      ArcsLeft = ArcsLeft.drop_front(Calls.size());
      if (!Figures.Rows[F].Ran)
        continue;
      begin(F);
      writeSelf(F, Own);
      writeCalls(F, Calls);
    }
    begin(None);
    writeCalls(None, ArcsLeft);
    Out << "\ntotals:";
    writeCost(Figures.Total);
  }

private:
  const Function &function(Index F) const {
    return F == None ? Root : P.Functions[F];
  }

  void writeHeader() {
    Out << "# callgrind format\nversion: 1\n"
           "creator: footfall " FOOTFALL_VERSION "\n";
    const trace::Process &Run = leadingSet(P).Run;
    if (P.Sets.size() == 1 && Run.pid())
      Out << "pid: " << Run.pid() << '\n';
    if (std::string Command = report::commandOf(Run); !Command.empty())
      Out << "cmd: " << printable(Command) << '\n';
    for (const std::string &Note : report::describeLosses(P))
      Out << "desc: Incomplete: " << printable(Note) << '\n';
    for (const std::string &Note : P.Notes)
      Out << "desc: Note: " << printable(Note) << '\n';
    if (!analysis::hasCallsTo(P, None))
      Out << "desc: Note: Calls were not counted; each is given as 1.\n";
    else if (any_of(P.Functions, std::mem_fn(&Function::HasUncountedCalls)))
      Out << "desc: Note: Calls within libraries were not counted; each is "
             "given as 1.\n";
    Out << "positions: line\n";
    for (const Event &E : Events)
      Out << "event: " << E.Name << " : " << E.Meaning << '\n';
    Out << "events:";
    for (const Event &E : Events)
      Out << ' ' << E.Name;
    Out << "\nsummary:";
    writeCost(Figures.Total);
  }

  void writeCost(const Values &Cost) {
    for (const Event &E : Events)
      Out << ' ' << Cost[E.Of];
    Out << '\n';
  }

  void writeModule(StringRef Key, Index M) {
    Modules.write(Out, Key, M,
                  [&] { return M == None ? "" : P.Modules[M].Path; });
  }

  void writeFile(StringRef Key, Index F) {
    Files.write(Out, Key, F, [&] { return F == None ? "" : P.Files[F].Path; });
  }

  /// Readers know a function by its file and name. Two that share those, as a
  /// class's destructors do, would be taken for one that calls itself.
  void writeFunction(StringRef Key, Index Which) {
    Functions.write(Out, Key, Which, [&] {
      const Function &F = function(Which);
      std::string Plain = printable(F.label()), Name = Plain;
      auto IsFree = [&] {
        return Taken.insert(utostr(F.Start.File) + " " + Name).second;
      };
      if (IsFree())
        return Name;
      Name += " [" + printable(F.Symbol) + "]";
      return F.Symbol != F.label() && IsFree()
                 ? Name
                 : Plain + " [" + utostr(Which) + "]";
    });
  }

  void begin(Index F) {
    Out << '\n';
    writeModule("ob", function(F).Module);
    writeFile("fl", CurrentFile = function(F).Start.File);
    writeFunction("fn", F);
  }

  void moveTo(Index File, Index In) {
    if (std::exchange(CurrentFile, File) != File)
      writeFile(File == function(In).Start.File ? "fe" : "fi", File);
  }

  void writeSelf(Index F, ArrayRef<LineRow> Lines) {
    Values Rest = Figures.Rows[F].Self;
    for (const LineRow &L : Lines) {
      // The function's own figures have the last word.
      Values Part;
      for (const Event &E : Events)
        Rest.at(E.Of) -= Part.at(E.Of) = std::min(L.Self[E.Of], Rest[E.Of]);
      moveTo(L.Where.File, F);
      Out << L.Where.Line;
      writeCost(Part);
    }
    moveTo(function(F).Start.File, F);
    Out << function(F).Start.Line;
    writeCost(Rest);
  }

  void writeCalls(Index Caller, ArrayRef<Arc> Calls) {
    const Function &From = function(Caller);
    for (const Arc &A : Calls) {
      const Function &To = function(A.Callee);
      Position At = A.Site.File == None ? From.Start : A.Site;
      moveTo(At.File, Caller);
      if (To.Module != From.Module)
        writeModule("cob", To.Module);
      // callgrind_annotate shortens the current file's path, but not this one.
      if (To.Start.File != CurrentFile)
        writeFile("cfi", To.Start.File);
      writeFunction("cfn", A.Callee);
      // After "calls=0" it would take the cost for the caller's own.
      Out << "calls=" << std::max<uint64_t>(A.calls(), 1) << ' '
          << To.Start.Line << '\n'
          << At.Line;
      writeCost(A.Total);
    }
    moveTo(From.Start.File, Caller);
  }

  raw_ostream &Out;
  const Profile &P;
  analysis::Flat Figures;
  Function Root;
  std::vector<Event> Events;
  NameTable Modules, Files, Functions;
  StringSet<> Taken;
  Index CurrentFile = None;
};

} // namespace

void writeCallgrind(raw_ostream &Out, const Profile &P, MetricId First) {
  CallgrindWriter(Out, P, First).run();
}

} // namespace footfall::exports
