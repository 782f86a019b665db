// Reads a decimal number exactly, which a double would not.

#ifndef FOOTFALL_ANALYSIS_DIFF_DECIMAL_H
#define FOOTFALL_ANALYSIS_DIFF_DECIMAL_H

#include "llvm/ADT/StringExtras.h"

#include <optional>

namespace footfall::analysis {

/// The number times ten to the power of \p Decimals. Later digits are dropped.
/// Spaces may follow it, as before a unit.
inline std::optional<uint64_t> parseDecimal(llvm::StringRef Text,
                                            size_t Decimals) {
  auto [Whole, Fraction] = Text.rtrim(' ').split('.');
  std::string Digits = (Whole + Fraction).str();
  if (Digits.empty() || !llvm::all_of(Digits, llvm::isDigit))
    return std::nullopt;
  Digits.resize(Whole.size() + Decimals, '0');
  if (uint64_t Value; !llvm::StringRef("0" + Digits).getAsInteger(10, Value))
    return Value;
  return std::nullopt;
}

} // namespace footfall::analysis

#endif
