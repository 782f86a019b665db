// Readers take a function's inclusive cost to be the sum of the calls to it. So
// a call that re-enters a function has a count and no cost, and a made-up root
// makes the calls that start each thread.
//
// What is not known line by line, such as sampled time, goes on the function's
// first line.

#include "export/Callgrind.h"
#include "analysis/graph/CallGraph.h"
#include "analysis/source/Lines.h"
#include "export/Parts.h"
#include "report/format/Summary.h"
#include "report/format/Units.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace footfall::profile;
using footfall::analysis::Arc;
using footfall::analysis::Figure;
using footfall::report::printable;

namespace footfall::exports {
namespace {

struct Event {
  Figure Of;
  StringLiteral Name, Meaning;
};

constexpr Event AllEvents[] = {
    {Figure::Time, "TimeNs", "Wall time (ns)"},
    {Figure::Running, "RunningNs", "Running time (ns)"},
    {Figure::Waiting, "WaitingNs", "Waiting time (ns)"},
    {Figure::Cycles, "Cycles", "Counted cycles"},
    {Figure::Samples, "Samples", "Samples"}};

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
  CallgrindWriter(raw_ostream &Out, const Profile &P, Figure First)
      : Out(Out), P(P), Figures(analysis::flatten(P)),
        Modules(P.Modules.size()), Files(P.Files.size()),
        Functions(P.Functions.size()) {
    Root.Name = "[root]";
    for (const Event &E : AllEvents)
      if (hasFigure(P, E.Of))
        Events.insert(E.Of == First ? Events.begin() : Events.end(), E);
  }

  void run() {
    writeHeader();
    std::vector<Arc> Arcs = buildCallGraph(P, analysis::Detail::BySite);
    std::vector<Line> Lines;
    analysis::forEachLine(P, {}, [&](Line &L) {
      if (L.Cycles || L.TimeNs)
        Lines.push_back(std::move(L));
    });
    sort(Lines, [](const Line &A, const Line &B) {
      return std::tie(A.Function, A.Where) < std::tie(B.Function, B.Where);
    });
    ArrayRef<Arc> ArcsLeft = Arcs;
    ArrayRef<Line> LinesLeft = Lines;
    for (Index F = 0; F != P.Functions.size(); ++F) {
      auto Own = LinesLeft.take_while([&](auto &L) { return L.Function == F; });
      auto Calls = ArcsLeft.take_while([&](auto &A) { return A.Caller == F; });
      LinesLeft = LinesLeft.drop_front(Own.size());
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
    if (!P.HasArcCounts || !P.HasCalls)
      Out << "desc: Note: Calls were not counted; each is given as 1.\n";
    Out << "positions: line\n";
    for (const Event &E : Events)
      Out << "event: " << E.Name << " : " << E.Meaning << '\n';
    Out << "events:";
    for (const Event &E : Events)
      Out << ' ' << E.Name;
    Out << "\nsummary:";
    writeCost(Figures.Total);
  }

  void writeCost(const Cost &C) {
    for (const Event &E : Events)
      Out << ' ' << analysis::valueOf(E.Of, C, 0);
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

  void writeSelf(Index F, ArrayRef<Line> Lines) {
    Cost Rest = Figures.Rows[F].Self;
    Rest.RawCycles = Rest.cycles();
    for (const Line &L : Lines) {
      // The function's own figures have the last word.
      Cost Part{.RunningNs = std::min(L.TimeNs, Rest.RunningNs),
                .RawCycles = std::min(L.Cycles, Rest.RawCycles)};
      Rest.RunningNs -= Part.RunningNs;
      Rest.RawCycles -= Part.RawCycles;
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
      Out << "calls=" << std::max<uint64_t>(A.Calls, 1) << ' ' << To.Start.Line
          << '\n'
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

void writeCallgrind(raw_ostream &Out, const Profile &P, Figure First) {
  CallgrindWriter(Out, P, First).run();
}

} // namespace footfall::exports
