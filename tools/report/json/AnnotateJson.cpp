// footfall annotate, for scripts.

#include "analysis/source/Annotation.h"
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

} // namespace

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
