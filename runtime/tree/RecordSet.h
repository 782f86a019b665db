// A set of the arena's records.

#ifndef FOOTFALL_RUNTIME_TREE_RECORDSET_H
#define FOOTFALL_RUNTIME_TREE_RECORDSET_H

#include "system/Buffer.h"
#include "tree/Nodes.h"

namespace footfall::rt {

/// A bit for each place where a header can be. Pages with none set cost little.
/// Like a Buffer, it has no destructor.
class RecordSet {
public:
  /// Empties it, and makes room for the records that start before \p NewLimit.
  /// False when memory has run out.
  bool reset(uint64_t NewLimit) {
    release();
    Words = Memory.reserve<uint64_t>(NewLimit / BytesPerWord + 1);
    Limit = Words ? NewLimit : 0;
    return Words;
  }

  void release() {
    Memory.release();
    Limit = 0;
  }

  explicit operator bool() const { return Limit; }

  bool contains(Ref Header) const {
    return Header < Limit && Header % image::Alignment == 0 &&
           (Words[Header / BytesPerWord] & bitOf(Header));
  }

  /// Returns whether that added it.
  bool add(Ref Header) {
    if (Header >= Limit || contains(Header))
      return false;
    Words[Header / BytesPerWord] |= bitOf(Header);
    return true;
  }

  /// Adds the node at \p Start, and its ancestors.
  void addPathTo(Ref Start) {
    for (Ref R = Start; R && R < Limit && add(headerOf(*arena::at<Node>(R)));)
      R = arena::at<Node>(R)->Parent;
  }

  /// The last member that is not after \p Place, which is within the limit.
  /// Zero if there is none.
  Ref atOrBefore(Ref Place) const {
    uint64_t I = Place / BytesPerWord;
    uint64_t Bits = Words[I] & (2 * bitOf(Place) - 1);
    while (!Bits && I)
      Bits = Words[--I];
    return Bits ? I * BytesPerWord +
                      (63 - __builtin_clzll(Bits)) * uint64_t{image::Alignment}
                : 0;
  }

private:
  static constexpr uint64_t BytesPerWord = 64 * uint64_t{image::Alignment};

  static uint64_t bitOf(Ref Header) {
    return uint64_t{1} << Header % BytesPerWord / image::Alignment;
  }

  Buffer Memory;
  uint64_t Limit = 0;
  uint64_t *Words = nullptr;
};

} // namespace footfall::rt

#endif
