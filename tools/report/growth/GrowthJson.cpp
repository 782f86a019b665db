// footfall growth, for scripts and for the viewer's plot.

#include "report/growth/GrowthView.h"
#include "report/json/JsonFields.h"

#include <cmath>

using namespace llvm;

namespace footfall::report {

static json::Value predicted(double Cost) {
  return std::isfinite(Cost) ? json::Value(Cost) : nullptr;
}

static void writeTrend(JsonObject &&Out, const analysis::Trend &T,
                       uint64_t Later) {
  Out.text("order", T.Is ? nameOf(*T.Is) : "", T.Is.has_value());
  Out.value("values", json::Array(map_range(T.Points, [](analysis::Point P) {
              return static_cast<uint64_t>(P.Cost);
            })));
  Out.value("predicted", predicted(T.predict(static_cast<double>(Later))));
}

void printGrowthJson(raw_ostream &Stream, const GrowthReport &Report) {
  const auto &[P, G, Limit] = Report;
  {
    JsonObject Out(Stream);
    Out.number("schema", JsonSchema);
    Out.text("metric", P.Metrics[G.Of].Name);
    Out.text("unit", P.Metrics[G.Of].Unit);
    Out.value("sizes", json::Array(G.Sizes));
    Out.number("predicted_for", G.Later);
    Out.value("predicted", predicted(G.Predicted));
    writeTrend(Out.object("whole"), G.Whole, G.Later);
    if (Limit) {
      JsonObject Gate = Out.object("gate");
      Gate.text("limit", nameOf(*Limit));
      Gate.text("verdict", G.above(*Limit).empty() ? "passed" : "failed");
    } else {
      Out.null("gate");
    }
    Out.list("functions", G.Rows,
             [&](JsonObject &Row, const analysis::Growth::Row &Each) {
               writeIdentity(Row, Report.P, Each.Function);
               writeTrend(Row.object("self"), Each.Self, Report.Found.Later);
               writeTrend(Row.object("total"), Each.Total, Report.Found.Later);
             });
    Out.list("loops", G.Loops,
             [&](JsonObject &Row, const analysis::Growth::Loop &Each) {
               Row.text("function", Report.P.nameOf(Each.Function));
               writePosition(Row, Report.P, Each.Where);
               writeTrend(Row.object("trips"), Each.Trips, Report.Found.Later);
               writeTrend(Row.object("self"), Each.Self, Report.Found.Later);
               writeTrend(Row.object("total"), Each.Total, Report.Found.Later);
             });
  }
  Stream << '\n';
}

} // namespace footfall::report
