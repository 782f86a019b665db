// Works out how far a library function has just read. See abi/Scans.h.
//
// It reads only pages that the function itself had to, and calls nothing: the
// program may have a strlen of its own, whose calls are being counted. Unlike
// the rest of the runtime it uses vectors, which are free after a call.

#include "tree/Threads.h"

#include "footfall/abi/Scans.h"

#include <emmintrin.h>

#pragma clang attribute push([[gnu::target("sse2")]], apply_to = function)

namespace footfall::rt {
namespace {

constexpr uint64_t Width = sizeof(__m128i), NotFound = UINT64_MAX;

__m128i vectorAt(uint64_t Address) {
  return _mm_loadu_si128(pointerTo<__m128i>(Address));
}

/// A bit for each byte that is zero.
uint32_t zeroesIn(__m128i Bytes) {
  return _mm_movemask_epi8(_mm_cmpeq_epi8(Bytes, _mm_setzero_si128()));
}

uint64_t lengthOf(uint64_t Text) {
  if (!Text)
    return 0;
  uint64_t At = Text - Text % Width;
  uint32_t Ends = zeroesIn(vectorAt(At)) >> Text % Width << Text % Width;
  while (!Ends)
    Ends = zeroesIn(vectorAt(At += Width));
  return At + __builtin_ctz(Ends) - Text;
}

uint8_t byteAt(uint64_t Address, bool InAnyCase) {
  uint8_t Byte = *pointerTo<uint8_t>(Address);
  return InAnyCase && Byte >= 'A' && Byte <= 'Z' ? Byte - 'A' + 'a' : Byte;
}

/// Some of the bytes that two texts start with alike, and at most \p Most.
uint64_t alikeInPage(uint64_t A, uint64_t B, uint64_t Most) {
  uint64_t Room = PageSize - larger(A % PageSize, B % PageSize), At = 0;
  for (; At < Most && At + Width <= Room; At += Width) {
    __m128i Left = vectorAt(A + At);
    if (uint32_t Stops = zeroesIn(
            _mm_and_si128(Left, _mm_cmpeq_epi8(Left, vectorAt(B + At)))))
      return smaller(At + __builtin_ctz(Stops), Most);
  }
  return smaller(At, Most);
}

uint64_t sharedPrefix(uint64_t A, uint64_t B, uint64_t Most, bool InAnyCase) {
  uint64_t At = 0;
  for (; At != Most; ++At) {
    uint8_t Left = byteAt(A + At, InAnyCase);
    if (!Left || Left != byteAt(B + At, InAnyCase))
      break;
    // Most texts differ at once, and are then not read past their ends.
    At += alikeInPage(A + At + 1, B + At + 1, Most - At - 1);
  }
  return At;
}

uint64_t sizeOf(uint64_t String) {
  return *pointerTo<uint64_t>(String + abi::StringSizeOffset);
}

uint64_t distance(uint64_t From, uint64_t To) {
  return To > From ? To - From : 0;
}

} // namespace

[[gnu::visibility("default")]] uint64_t
scanned(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
        abi::Scan) asm(FOOTFALL_SCANNED);

uint64_t scanned(uint64_t First, uint64_t Second, uint64_t Third, uint64_t Last,
                 uint64_t Result, abi::Scan Kind) {
  using abi::Scan;
  // It can take longer than the call did, and the cursor may still be there.
  Bookkeeping Busy;
  switch (Kind) {
  case Scan::None:
    break;
  case Scan::First:
    return lengthOf(First);
  case Scan::Second:
    return lengthOf(Second);
  case Scan::Result:
    return lengthOf(Result);
  case Scan::Search:
    return Result ? distance(First, Result) : lengthOf(First);
  case Scan::SearchBytes:
    return Result ? distance(First, Result) : Last;
  case Scan::SearchBytesBack:
    return Result ? distance(Result, First + Last) : Last;
  case Scan::Prefix:
  case Scan::PrefixInAnyCase:
    return sharedPrefix(First, Second, UINT64_MAX, Kind != Scan::Prefix);
  case Scan::PrefixUpTo:
  case Scan::PrefixInAnyCaseUpTo:
    return sharedPrefix(First, Second, Last, Kind != Scan::PrefixUpTo);
  case Scan::FirstString:
    return sizeOf(First);
  case Scan::SecondString:
    return sizeOf(Second);
  case Scan::StringForward:
    return distance(Third, smaller(Result, sizeOf(First)));
  case Scan::StringBack:
    return distance(Result == NotFound ? 0 : Result,
                    smaller(Third, sizeOf(First)));
  case Scan::StringTail:
    return distance(Second, sizeOf(First));
  case Scan::Replace:
    return Third == Last ? Last : distance(Second, sizeOf(First));
  }
  return 0;
}

} // namespace footfall::rt

#pragma clang attribute pop
