// Strings without the heap or the C library.

#ifndef FOOTFALL_RUNTIME_SYSTEM_STRINGS_H
#define FOOTFALL_RUNTIME_SYSTEM_STRINGS_H

#include "system/System.h"

#include "footfall/abi/ProbeABI.h"

#include <linux/limits.h>

namespace footfall::rt {

/// Characters that belong to someone else.
class Slice {
public:
  constexpr Slice() = default;
  constexpr Slice(const char *Data, uint64_t Size) : Data(Data), Size(Size) {}
  constexpr Slice(const char *Terminated) : Data(Terminated) {
    while (Data && Data[Size])
      ++Size;
  }

  constexpr const char *begin() const { return Data; }
  constexpr const char *end() const { return Data + Size; }
  constexpr uint64_t size() const { return Size; }
  constexpr bool empty() const { return Size == 0; }
  constexpr char operator[](uint64_t I) const { return Data[I]; }

  constexpr Slice take(uint64_t N) const { return {Data, smaller(N, Size)}; }
  constexpr Slice drop(uint64_t N) const {
    return N < Size ? Slice(Data + N, Size - N) : Slice();
  }

  constexpr bool operator==(Slice Other) const {
    if (Size != Other.Size)
      return false;
    for (uint64_t I = 0; I != Size; ++I)
      if (Data[I] != Other.Data[I])
        return false;
    return true;
  }

  bool startsWith(Slice Start) const { return take(Start.Size) == Start; }
  bool endsWith(Slice End) const {
    return Size >= End.Size && drop(Size - End.Size) == End;
  }

  /// The size, if \p Part is not there.
  uint64_t find(Slice Part) const {
    uint64_t At = 0;
    while (At != Size && !drop(At).startsWith(Part))
      ++At;
    return At;
  }
  bool contains(Slice Part) const { return find(Part) != Size; }

  /// All of it, if there is no \p Mark.
  Slice afterLast(char Mark) const {
    uint64_t At = Size;
    while (At && Data[At - 1] != Mark)
      --At;
    return drop(At);
  }

  /// Removes and returns the next word. Empty when there is none.
  Slice takeWord(Slice Separators = " \t\n") {
    auto AtSeparator = [&](uint64_t I) {
      return Separators.contains({Data + I, 1});
    };
    uint64_t Start = 0;
    while (Start != Size && AtSeparator(Start))
      ++Start;
    uint64_t End = Start;
    while (End != Size && !AtSeparator(End))
      ++End;
    Slice Word = take(End).drop(Start);
    *this = drop(End);
    return Word;
  }

  /// Removes leading decimal digits. False if there are none, or too many.
  bool takeNumber(uint64_t &Value) {
    constexpr uint64_t MostDigits = 19;
    uint64_t Digits = 0;
    for (Value = 0;
         Digits != Size && Data[Digits] >= '0' && Data[Digits] <= '9'; ++Digits)
      Value = Value * 10 + (Data[Digits] - '0');
    *this = drop(Digits);
    return Digits && Digits <= MostDigits;
  }

  /// Removes a number in LEB128, or as much of one as there is.
  uint64_t takeLeb128(bool IsSigned = false) {
    uint64_t Value = 0, Shift = 0, Byte = 0x80;
    for (; (Byte & 0x80) && Shift < 64 && Size; Shift += 7) {
      Byte = static_cast<uint8_t>(Data[0]);
      Value |= (Byte & 0x7f) << Shift;
      *this = drop(1);
    }
    return IsSigned && (Byte & 0x40) && Shift < 64 ? Value | UINT64_MAX << Shift
                                                   : Value;
  }

  /// Of digits in lower case.
  uint64_t asHexadecimal() const {
    uint64_t Value = 0;
    for (char C : *this)
      Value = Value << 4 | (C <= '9' ? C - '0' : C - 'a' + 10);
    return Value;
  }

private:
  const char *Data = nullptr;
  uint64_t Size = 0;
};

/// A zero-terminated buffer. Text that does not fit is cut, and that is noted.
template <uint64_t Capacity> class String {
public:
  constexpr String() = default;

  String &clear() { return truncate(0); }
  String &truncate(uint64_t NewSize) {
    Size = NewSize;
    Data[Size] = '\0';
    Overflowed = false;
    return *this;
  }

  String &operator<<(char C) {
    if (Size + 1 == Capacity) {
      Overflowed = true;
    } else {
      Data[Size++] = C;
      Data[Size] = '\0';
    }
    return *this;
  }
  String &operator<<(Slice Text) {
    for (char C : Text)
      *this << C;
    return *this;
  }
  String &operator<<(const char *Text) { return *this << Slice(Text); }
  String &operator<<(uint64_t Number) {
    if (Number >= 10)
      *this << Number / 10;
    return *this << static_cast<char>('0' + Number % 10);
  }

  const char *chars() const { return Data; }
  Slice slice() const { return {Data, Size}; }
  uint64_t size() const { return Size; }
  bool overflowed() const { return Overflowed; }

private:
  char Data[Capacity] = {};
  uint64_t Size = 0;
  bool Overflowed = false;
};

using Path = String<PATH_MAX>;

constexpr uint32_t hashOf(Slice Name) {
  return abi::hashName(Name.begin(), Name.size());
}

/// Whether \p Entry, from an environment, sets the variable \p Name.
inline bool sets(Slice Entry, Slice Name) {
  return Entry.startsWith(Name) && Entry.drop(Name.size()).startsWith("=");
}

/// Empty if it is not set. \p Environment may be null, as after clearenv.
inline Slice valueIn(char *const *Environment, Slice Name) {
  for (; Environment && *Environment; ++Environment)
    if (sets(*Environment, Name))
      return Slice(*Environment).drop(Name.size() + 1);
  return {};
}

} // namespace footfall::rt

#endif
