// footfall annotate, for scripts.

#include "analysis/source/Annotation.h"
#include "analysis/source/Assembly.h"
#include "report/json/Json.h"

using namespace llvm;

namespace footfall::report {
namespace {

using analysis::Listing;

void writeCosts(JsonObject &Out, const Profile &P, const JsonFigures &Write,
                const analysis::LineCost &Line) {
  Write.line(Out, Line);
  Out.number("total_cycles", Line.HasCode
                                 ? Line.total(P, metric::Cycles).known()
                                 : std::nullopt);
  {
    JsonObject Each = Out.object("total_metrics");
    for (MetricId Of : P.Metrics.present())
      Each.number(JsonObject::escape(P.Metrics[Of].Name),
                  Line.total(P, Of).known());
  }
  Out.flag("partial", Line.IsPartial);
  Out.number("loops", Line.LoopEntries, Line.LoopEntries);
  Out.number("trips", Line.LoopTrips, Line.LoopEntries);
  Out.list("branches", Line.Branches,
           [&](JsonObject &Branch, ArrayRef<profile::Way> Ways) {
             Branch.list("ways", Ways,
                         [&](JsonObject &Row, const profile::Way &W) {
                           writePosition(Row, P, W.To);
                           Row.number("count", W.Count);
                         });
           });
  Out.list("callees", Line.Callees,
           [&](JsonObject &Row, const analysis::Arc &To) {
             writeIdentity(Row, P, To.Callee);
             Write.arc(Row, To);
           });
}

void writeInstructions(JsonObject &Out, const JsonFigures &Write,
                       const analysis::AssemblyListing &Code) {
  Out.text("binary", Code.Path);
  Out.list(
      "runs", Code.Runs,
      [&](JsonObject &Row, const analysis::AssemblyRun &Run) {
        bool HasLine = Run.File != None;
        Row.text("file", HasLine ? StringRef(Code.Files[Run.File].Name) : "",
                 HasLine);
        Row.number("line", Run.Line, HasLine);
        Row.text("inlined_from", Run.InlinedFrom, !Run.InlinedFrom.empty());
        Write.line(Row, Run.Whole);
        Row.list("instructions", Run.Instructions,
                 [&](JsonObject &Each, const analysis::AssemblyInstruction &I) {
                   Each.number("address", I.Address);
                   Each.text("text", I.Text);
                   Each.text("target", I.Label, !I.Label.empty());
                   Each.flag("probe", I.IsProbe);
                   Each.number("calls", I.Calls);
                   Write.instruction(Each, I.Own.Self);
                 });
      });
}

} // namespace

Error printAssemblyJson(raw_ostream &Stream, const Profile &P,
                        StringRef Query) {
  Expected<std::vector<Index>> Functions =
      analysis::findAssemblyFunctions(P, analysis::flatten(P), Query);
  if (!Functions)
    return Functions.takeError();
  std::vector<std::pair<Index, analysis::AssemblyListing>> Listings;
  for (Index F : *Functions)
    if (Error E = analysis::listAssembly(P, F).moveInto(
            Listings.emplace_back(F, analysis::AssemblyListing()).second))
      return E;
  {
    JsonObject Out(Stream);
    JsonFigures Write(P);
    Write.heading(Out);
    Out.list("functions", Listings, [&](JsonObject &Row, const auto &Each) {
      writeIdentity(Row, P, Each.first);
      writeInstructions(Row, Write, Each.second);
    });
  }
  Stream << '\n';
  return Error::success();
}

Error printAnnotatedJson(raw_ostream &Stream, const Profile &P, StringRef Query,
                         const analysis::PathMap &Map) {
  Expected<std::vector<Listing>> Listings =
      analysis::findListings(P, analysis::flatten(P), Query);
  if (!Listings)
    return Listings.takeError();
  {
    JsonObject Out(Stream);
    JsonFigures Write(P);
    Write.heading(Out);
    Out.list("listings", *Listings, [&](JsonObject &Row, const Listing &L) {
      constexpr StringLiteral States[] = {"missing", "same", "unchecked",
                                          "changed"};
      analysis::Source Found = analysis::findSource(P, L.File, Map);
      SmallVector<StringRef> Text;
      StringRef(Found.Text).split(Text, '\n');
      Row.text("file", P.Files[L.File].Name);
      Row.text("path", P.Files[L.File].Path);
      Row.flag("inlined", L.Of == Listing::Kind::Inlined);
      Row.text("source", States[static_cast<size_t>(Found.Is)]);
      Row.list("lines", L.Lines, [&](JsonObject &Each, const auto &Entry) {
        bool HasText = !Found.Text.empty() && Entry.first <= Text.size();
        Each.number("line", Entry.first);
        Each.text("text", HasText ? Text[Entry.first - 1].rtrim('\r') : "",
                  HasText);
        writeCosts(Each, P, Write, Entry.second);
      });
    });
  }
  Stream << '\n';
  return Error::success();
}

} // namespace footfall::report
