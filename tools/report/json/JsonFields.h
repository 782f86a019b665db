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
/// The schema, the losses, and what is estimated or filtered out.
void writeHeading(JsonObject &Out, const Profile &P);

void writePosition(JsonObject &Out, const Profile &P, profile::Position Where);
void writeSum(JsonObject &Out, const Profile &P, uint64_t Calls,
              const profile::Cost &Sum);

/// Its name and place.
void writeIdentity(JsonObject &Out, const Profile &P, Index Function);
/// \p Function is None for the figures of many.
void writeFigures(JsonObject &Out, const Profile &P, Index Function,
                  const analysis::Figures &Own);
/// Its identity, marks and figures.
void writeFunction(JsonObject &Out, const Profile &P, Index Function,
                   const analysis::FlatRow &Own);

void writeCalls(JsonObject &Out, const Profile &P, Index Callee,
                uint64_t Calls);
/// The calls, and what they cost.
void writeArc(JsonObject &Out, const Profile &P, Index Callee, uint64_t Calls,
              const profile::Cost &Total);
void writeLine(JsonObject &Out, const Profile &P,
               const analysis::LineFigures &Line);

} // namespace footfall::report

#endif
