// Advice in words, as text or JSON.

#ifndef FOOTFALL_REPORT_ADVICE_ADVICEVIEW_H
#define FOOTFALL_REPORT_ADVICE_ADVICEVIEW_H

#include "analysis/advice/Advice.h"
#include "report/format/Amounts.h"
#include "report/format/Table.h"

namespace footfall::report {

struct AdviceWords {
  /// A word for scripts.
  llvm::StringRef Kind;
  /// Sentences.
  std::string Finding, Evidence, Suggestion;
};

AdviceWords describeAdvice(const Profile &P, const analysis::Advice &Each);
/// What would let it find more, a sentence each.
std::vector<std::string> describeAdviceLimits(const Profile &P);

void printAdvice(const Page &To, const Profile &P,
                 const analysis::AdviceList &List, size_t MostEntries);
/// docs/advise.md lists its fields.
void printAdviceJson(llvm::raw_ostream &Out, const Profile &P,
                     const analysis::AdviceList &List);

} // namespace footfall::report

#endif
