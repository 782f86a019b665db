// footfall annotate, for scripts.

#include "analysis/source/Annotation.h"
#include "report/json/Json.h"

using namespace llvm;

namespace footfall::report {
namespace {

using analysis::Listing;

void writeCosts(JsonObject &Out, const Profile &P,
                const analysis::LineCost &Line) {
  if (Line.HasCode) {
    writeLine(Out, P, Line);
  } else {
    Out.null("count");
    Out.null("cycles");
  }
  Out.number("total_cycles", Line.totalCycles(), Line.HasCode && P.HasCycles);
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
           [&](JsonObject &Row, const analysis::CallsFromLine &To) {
             writeIdentity(Row, P, To.Callee);
             writeArc(Row, P, To.Callee, To.Calls, To.Total);
           });
}

} // namespace

Error printAnnotatedJson(raw_ostream &Stream, const Profile &P, StringRef Query,
                         const analysis::PathMap &Map) {
  Expected<std::vector<Listing>> Listings = analysis::findListings(P, Query);
  if (!Listings)
    return Listings.takeError();
  {
    JsonObject Out(Stream);
    writeHeading(Out, P);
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
        writeCosts(Each, P, Entry.second);
      });
    });
  }
  Stream << '\n';
  return Error::success();
}

} // namespace footfall::report
