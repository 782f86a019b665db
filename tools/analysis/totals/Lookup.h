// Finds what the user named.

#ifndef FOOTFALL_ANALYSIS_TOTALS_LOOKUP_H
#define FOOTFALL_ANALYSIS_TOTALS_LOOKUP_H

#include "analysis/totals/Flat.h"

#include "llvm/Support/Error.h"

namespace footfall::analysis {

/// \p Query is a symbol or a name, whole or less its signature, its template
/// arguments or its outer scopes. "NAME@FILE" and "NAME@MODULE" narrow it. Ada
/// and Fortran names match in any case, and "symbol:SYMBOL" matches no name.
/// It may be shortened as in a report. Only the most exact matches are
/// returned, and failing any, the query is taken as a glob. With \p Ran, a
/// looser match that ran is preferred to exact ones that did not.
std::vector<Index> findFunctions(const Profile &P, llvm::StringRef Query,
                                 const Flat *Ran = nullptr);

/// A query for just this function, which holds in other runs of the program.
std::string selectorOf(const Profile &P, Index Function);

/// The same for functions that were inlined. Gives indices in InlinedNames.
std::vector<Index> findInlined(const Profile &P, llvm::StringRef Query);

/// By path, or by the end of one.
std::vector<Index> findFiles(const Profile &P, llvm::StringRef Query);

/// As findFunctions, but it is an error to find none.
llvm::Expected<std::vector<Index>> findSomeFunctions(const Profile &P,
                                                     llvm::StringRef Query,
                                                     const Flat *Ran = nullptr);

/// Prefers those that ran. An ambiguous name is an error that lists them.
llvm::Expected<Index> findOneFunction(const Profile &P, const Flat &Figures,
                                      llvm::StringRef Query);

/// Whether \p Name is cycles, and \p P is of a program that Footfall could
/// count them in.
bool couldCount(const Profile &P, llvm::StringRef Name);

/// The error says which ones the profile has.
llvm::Expected<MetricId> findMetric(const Profile &P, llvm::StringRef Name);

/// The error for a query that matched no \p Kind, with a suggestion.
llvm::Error noMatch(const Profile &P, llvm::StringRef Kind,
                    llvm::StringRef Query);

} // namespace footfall::analysis

#endif
