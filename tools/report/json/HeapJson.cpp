// docs/json.md lists the fields.

#include "report/json/HeapJson.h"
#include "analysis/heap/HeapPlot.h"
#include "analysis/heap/HeapSites.h"

using namespace llvm;

namespace footfall::report {

void writeHeap(JsonObject &Out, const Profile &P) {
  constexpr size_t MostHolders = 8;
  analysis::HeapSites Sites = analysis::sumHeapSites(P);
  JsonObject All = Out.object("heap");
  All.number("time_ns", Sites.TimeNs, P.has(metric::Time));
  All.list("sites", Sites.Rows,
           [&](JsonObject &Row, const analysis::HeapSite &S) {
             Row.text("function", P.nameOf(S.Function));
             writePosition(Row, P, S.Where);
             Row.value("sizes", json::Array(S.BySize));
             Row.number("time_ns", S.TimeNs, P.has(metric::Time));
             JsonObject Amounts = Row.object("metrics");
             for (MetricId Of : P.Metrics.others())
               if (P.Metrics[Of].IsOfHeap)
                 Amounts.number(JsonObject::escape(P.Metrics[Of].Name),
                                S.Amounts[Of]);
           });
  analysis::HeapPlot Plot = analysis::plotHeap(P, MostHolders);
  All.value("holders", json::Array(map_range(Plot.Holders, [&](Index F) {
              return jsonText(P.nameOf(F));
            })));
  All.list("moments", Plot.Moments,
           [&](JsonObject &Row, const analysis::HeapPlot::Moment &M) {
             Row.number("at_ns", M.AtNs);
             Row.number("bytes", M.Bytes);
             Row.flag("peak", &M == &Plot.Moments[Plot.Peak]);
             Row.value("held", json::Array(M.Held));
           });
}

} // namespace footfall::report
