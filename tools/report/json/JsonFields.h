// The groups of fields that several JSON documents have. docs/json.md lists
// them.

#ifndef FOOTFALL_REPORT_JSON_JSONFIELDS_H
#define FOOTFALL_REPORT_JSON_JSONFIELDS_H

#include "analysis/graph/CallGraph.h"
#include "analysis/source/Lines.h"
#include "report/format/Summary.h"
#include "report/json/JsonObject.h"

namespace footfall::report {

constexpr int JsonSchema = 1;

/// Whether anything is missing, and why.
void writeLosses(JsonObject &Out, const Profile &P);

void writePosition(JsonObject &Out, const Profile &P, profile::Position Where);
/// Its name and place.
void writeIdentity(JsonObject &Out, const Profile &P, Index Function);

/// Writes the figures of one profile's rows.
class JsonFigures {
public:
  explicit JsonFigures(const Profile &P);

  /// The schema, the losses, the metrics, and what is estimated or filtered
  /// out.
  void heading(JsonObject &Out) const;
  void sum(JsonObject &Out, const Values &Sum) const;
  void figures(JsonObject &Out, const analysis::Figures &Own,
               analysis::Owner Whose) const;
  /// Its identity, marks and figures.
  void function(JsonObject &Out, Index Function,
                const analysis::FlatRow &Own) const;
  /// The calls, and what they cost.
  void arc(JsonObject &Out, const analysis::Arc &A) const;
  void line(JsonObject &Out, const analysis::LineFigures &Line) const;
  void instruction(JsonObject &Out, const Values &Own) const;

private:
  const Profile &P;
  /// By metric.
  std::vector<std::string> Keys;
  /// Rows of paths and arcs are many, so they list only the metrics that have
  /// no fields of their own, and the chosen one.
  std::vector<MetricId> All, Few;
};

} // namespace footfall::report

#endif
