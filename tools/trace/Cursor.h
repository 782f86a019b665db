// All parsing goes through this. The first bad read makes it fail for good and
// give zeroes, so a parser can check once, at the end of a record.

#ifndef FOOTFALL_TRACE_CURSOR_H
#define FOOTFALL_TRACE_CURSOR_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LEB128.h"

namespace footfall::trace {

class Cursor {
public:
  explicit Cursor(llvm::StringRef Bytes)
      : At(Bytes.bytes_begin()), End(Bytes.bytes_end()) {}

  bool failed() const { return Failed; }
  bool atEnd() const { return At == End; }
  size_t left() const { return End - At; }
  void fail() {
    Failed = true;
    At = End;
  }

  uint64_t number() {
    // Most take one byte.
    return At != End && *At < 0x80 ? *At++ : decode(llvm::decodeULEB128);
  }

  /// A number that must be less than \p Limit.
  uint32_t index(uint64_t Limit = UINT32_MAX) { return check(number(), Limit); }

  /// The same, stored as its difference from \p From.
  uint32_t indexFrom(uint64_t From, uint64_t Limit = UINT32_MAX) {
    return check(From + decode(llvm::decodeSLEB128), Limit);
  }

  /// The length of a list. Each item takes a byte at least, which keeps a bad
  /// length from turning into a huge allocation.
  uint32_t count() {
    uint64_t Count = number();
    return check(Count, End - At + 1);
  }

  llvm::StringRef string() {
    uint32_t Size = count();
    At += Size;
    return {reinterpret_cast<const char *>(At - Size), Size};
  }

private:
  template <typename Decoder> uint64_t decode(Decoder Decode) {
    unsigned Size = 0;
    const char *Problem = nullptr;
    // LLVM's decoders shift too far on a number with endless padding.
    constexpr ptrdiff_t LongestNumber = 10;
    uint64_t Value =
        Decode(At, &Size, At + std::min(End - At, LongestNumber), &Problem);
    At += Size;
    if (Problem)
      fail();
    return Failed ? 0 : Value;
  }

  uint32_t check(uint64_t Value, uint64_t Limit) {
    if (Value >= Limit || Value > UINT32_MAX)
      fail();
    return Failed ? 0 : static_cast<uint32_t>(Value);
  }

  const uint8_t *At, *End;
  bool Failed = false;
};

} // namespace footfall::trace

#endif
