// A figure that was not measured is null, never zero.

#include "report/json/JsonFields.h"
#include "analysis/totals/Figure.h"
#include "analysis/totals/Stalls.h"

using namespace llvm;

namespace footfall::report {
namespace {

using analysis::Figure;

} // namespace

void writeLosses(JsonObject &Out, const Profile &P) {
  Out.flag("complete", P.isComplete());
  Out.texts("warnings", describeLosses(P));
}

void writeHeading(JsonObject &Out, const Profile &P) {
  Out.number("schema", JsonSchema);
  writeLosses(Out, P);
  Out.texts("notes", P.Notes);
  json::Array Estimated;
  if (P.HasEstimatedTotals)
    Estimated.push_back("totals");
  if (P.HasEstimatedPaths)
    Estimated.push_back("paths");
  Out.value("estimated", std::move(Estimated));
  if (!P.LeftOut)
    return Out.null("left_out");
  JsonObject Gone = Out.object("left_out");
  writeSum(Gone, P, P.LeftOut->Calls, P.LeftOut->Sum);
}

void writePosition(JsonObject &Out, const Profile &P, profile::Position Where) {
  const profile::File *File =
      Where.File == None ? nullptr : &P.Files[Where.File];
  Out.text("file", File ? StringRef(File->Name) : "", File);
  Out.number("line", Where.Line, Where.Line != 0);
  Out.text("path", File ? StringRef(File->Path) : "", File);
}

void writeSum(JsonObject &Out, const Profile &P, uint64_t Calls,
              const profile::Cost &Sum) {
  Out.number("calls", Calls, P.HasCalls);
  Out.number("time_ns", Sum.timeNs(), P.HasTime);
  Out.number("cycles", Sum.cycles(), P.HasCycles);
  Out.number("running_ns", Sum.RunningNs, hasFigure(P, Figure::Running));
  Out.number("waiting_ns", Sum.WaitingNs, hasFigure(P, Figure::Waiting));
  Out.number("samples", Sum.Samples, hasFigure(P, Figure::Samples));
}

void writeIdentity(JsonObject &Out, const Profile &P, Index Function) {
  const profile::Function &F = P.Functions[Function];
  Out.text("name", F.Name);
  Out.text("symbol", F.Symbol, !F.IsInlined);
  Out.text("module",
           F.Module == None ? "" : StringRef(P.Modules[F.Module].Name),
           F.Module != None);
  writePosition(Out, P, F.Start);
}

void writeFigures(JsonObject &Out, const Profile &P, Index Function,
                  const analysis::Figures &Own) {
  const profile::Function *F =
      Function == None ? nullptr : &P.Functions[Function];
  bool HasCycles = F ? F->HasCycles || Own.Self.cycles() : P.HasCycles;
  bool IsSplit = hasFigure(P, Figure::Waiting),
       HasSamples = hasFigure(P, Figure::Samples);
  Out.number("calls", Own.Calls, P.HasCalls && (!F || F->HasCalls));
  Out.number("self_ns", Own.Self.timeNs(), P.HasTime);
  Out.number("total_ns", Own.Total.timeNs(), P.HasTime && P.HasTotals);
  Out.number("self_cycles", Own.Self.cycles(), HasCycles);
  Out.number("total_cycles", Own.Total.cycles(),
             (HasCycles || Own.Total.cycles()) && P.HasTotals);
  Out.number("self_running_ns", Own.Self.RunningNs, IsSplit);
  Out.number("self_waiting_ns", Own.Self.WaitingNs, IsSplit);
  Out.number("total_running_ns", Own.Total.RunningNs, IsSplit);
  Out.number("total_waiting_ns", Own.Total.WaitingNs, IsSplit);
  Out.number("self_samples", Own.Self.Samples, HasSamples);
  Out.number("total_samples", Own.Total.Samples, HasSamples && P.HasTotals);
}

void writeFunction(JsonObject &Out, const Profile &P, Index Function,
                   const analysis::FlatRow &Own) {
  const profile::Function &F = P.Functions[Function];
  analysis::Activity Is = analysis::activityOf(P, Function, Own);
  writeIdentity(Out, P, Function);
  Out.flag("instrumented", F.IsInstrumented);
  Out.flag("recursive", Own.IsRecursive);
  Out.flag("inlined", F.IsInlined);
  Out.text("held_up", Is == analysis::Activity::Stalled ? "stalled" : "waiting",
           Is != analysis::Activity::Computing);
  writeFigures(Out, P, Function, Own);
}

void writeCalls(JsonObject &Out, const Profile &P, Index Callee,
                uint64_t Calls) {
  Out.number("calls", Calls, hasCallsTo(P, Callee));
}

void writeArc(JsonObject &Out, const Profile &P, Index Callee, uint64_t Calls,
              const profile::Cost &Total) {
  writeCalls(Out, P, Callee, Calls);
  Out.number("total_ns", Total.timeNs(), P.HasTime && P.HasTotals);
  Out.number("total_cycles", Total.cycles(), P.HasCycles && P.HasTotals);
  Out.number("total_samples", Total.Samples,
             hasFigure(P, Figure::Samples) && P.HasTotals);
}

void writeLine(JsonObject &Out, const Profile &P,
               const analysis::LineFigures &Line) {
  Out.number("count", Line.Count, P.HasLineCounts);
  Out.number("cycles", Line.Cycles, P.HasCycles);
  if (!P.HasLineCounts && P.HasTime)
    Out.number("self_ns", Line.TimeNs);
}

} // namespace footfall::report
