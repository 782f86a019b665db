// The small functions that LLVM 19 added. A build with LLVM 18 includes this
// before every file.

#ifndef FOOTFALL_INSTRUMENT_COMPAT_LLVM18_H
#define FOOTFALL_INSTRUMENT_COMPAT_LLVM18_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/Error.h"

#include <bit>

// NOLINTBEGIN(readability-identifier-naming)
namespace llvm {

inline Error createStringError(const Twine &Text) {
  return make_error<StringError>(Text, inconvertibleErrorCode());
}

inline std::error_code errnoAsErrorCode() {
  return {errno, std::generic_category()};
}

auto min_element(auto &&Range, auto... Less) {
  return std::min_element(adl_begin(Range), adl_end(Range), Less...);
}
auto max_element(auto &&Range, auto... Less) {
  return std::max_element(adl_begin(Range), adl_end(Range), Less...);
}
bool binary_search(auto &&Range, const auto &Value) {
  return std::binary_search(adl_begin(Range), adl_end(Range), Value);
}
auto unique(auto &&Range) {
  return std::unique(adl_begin(Range), adl_end(Range));
}

/// Another hash of the same size will do: no file format depends on it.
struct XXH128_hash_t {
  uint64_t low64, high64;
};
inline XXH128_hash_t xxh3_128bits(ArrayRef<uint8_t> Bytes) {
  return std::bit_cast<XXH128_hash_t>(
      BLAKE3::hash<sizeof(XXH128_hash_t)>(Bytes));
}

} // namespace llvm
// NOLINTEND(readability-identifier-naming)

#endif
