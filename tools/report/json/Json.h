// The reports for scripts. docs/json.md lists their fields.

#ifndef FOOTFALL_REPORT_JSON_JSON_H
#define FOOTFALL_REPORT_JSON_JSON_H

#include "analysis/source/Sources.h"
#include "analysis/timeline/Durations.h"
#include "report/json/JsonFields.h"

namespace footfall::report {

/// What a document has besides functions, edges and lines.
enum class JsonExtra : uint8_t {
  Nothing,
  ArcCosts,
  Tree,
  BottomUp,
  Classes,
  Files,
  Modules,
  Ranks,
  Heap,
  Locks,
  Parallelism
};

/// The bottom-up tree is the one thing that cannot be whole.
constexpr size_t UsualCallerNodes = 100000;

struct JsonOptions {
  Column By{metric::Time};
  JsonExtra With = JsonExtra::Nothing;
  /// Null if they were not measured.
  const analysis::Durations *Lengths = nullptr;
  size_t CallerNodes = UsualCallerNodes;
};

void printJson(llvm::raw_ostream &Out, const Profile &P,
               const JsonOptions &Options);

llvm::Error printFunctionJson(llvm::raw_ostream &Out, const Profile &P,
                              llvm::StringRef Query,
                              const analysis::Durations *Lengths);
llvm::Error printAnnotatedJson(llvm::raw_ostream &Out, const Profile &P,
                               llvm::StringRef Query,
                               const analysis::PathMap &Map);

llvm::Error printAssemblyJson(llvm::raw_ostream &Stream, const Profile &P,
                              llvm::StringRef Query);

} // namespace footfall::report

#endif
