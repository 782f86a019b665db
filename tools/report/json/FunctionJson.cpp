// footfall function, for scripts.

#include "analysis/totals/Lookup.h"
#include "report/json/Json.h"
#include "report/json/TimelineJson.h"

using namespace llvm;

namespace footfall::report {
namespace {

using analysis::Arc;

} // namespace

Error printFunctionJson(raw_ostream &Stream, const Profile &P, StringRef Query,
                        const analysis::Durations *Lengths) {
  Flat Figures = analysis::flatten(P);
  Index Function = None;
  if (Error E = analysis::findOneFunction(P, Figures, Query).moveInto(Function))
    return E;

  std::vector<Index> Order, Ids(P.Functions.size(), None);
  auto Include = [&](Index F) {
    if (F != None && Ids[F] == None) {
      Ids[F] = Order.size();
      Order.push_back(F);
    }
    return F == None || P.Functions[F].IsListed;
  };
  Include(Function);
  std::vector<Arc> Callers, Callees;
  for (const Arc &A : buildCallGraph(P, analysis::Detail::BySite, {Function})) {
    if (A.Callee == Function && Include(A.Caller))
      Callers.push_back(A);
    if (A.Caller == Function && Include(A.Callee))
      Callees.push_back(A);
  }
  if (Lengths)
    for (const analysis::SlowCall &Call : (*Lengths)[Function].Slowest)
      for_each(Call.Callers, Include);

  {
    JsonObject Out(Stream);
    JsonFigures Write(P);
    Write.heading(Out);
    Out.list("functions", Order, [&](JsonObject &Row, Index F) {
      Row.number("id", Ids[F]);
      Write.function(Row, F, Figures.Rows[F]);
    });
    auto WriteArcs = [&](StringRef Key, ArrayRef<Arc> Arcs, Index Arc::*Other) {
      Out.list(Key, Arcs, [&](JsonObject &Row, const Arc &A) {
        Row.number("function", A.*Other == None ? 0 : Ids[A.*Other],
                   A.*Other != None);
        writePosition(Row, P, A.Site);
        Write.arc(Row, A);
      });
    };
    WriteArcs("callers", Callers, &Arc::Caller);
    WriteArcs("callees", Callees, &Arc::Callee);
    Out.value("durations",
              Lengths ? durationsJson(P, (*Lengths)[Function], Ids) : nullptr);
  }
  Stream << '\n';
  return Error::success();
}

} // namespace footfall::report
