// A set of the arena's records, which gives them back in order of address.

#ifndef FOOTFALL_RUNTIME_RECORDSET_H
#define FOOTFALL_RUNTIME_RECORDSET_H

#include "Buffer.h"
#include "Nodes.h"

namespace footfall::rt {

/// A bit for each place where a header can be. Pages with none set cost little.
class RecordSet {
public:
  /// It can hold those that exist now.
  RecordSet()
      : Limit(arena::committed()),
        Words(Memory.reserve<uint64_t>(Limit / BytesPerWord)) {}
  RecordSet(const RecordSet &) = delete;
  RecordSet &operator=(const RecordSet &) = delete;
  ~RecordSet() { Memory.release(); }

  /// False when memory has run out.
  explicit operator bool() const { return Words; }

  bool contains(Ref Header) const {
    return Header < Limit && (Words[Header / BytesPerWord] & bitOf(Header));
  }

  /// Returns whether that added it.
  bool add(Ref Header) {
    if (Header >= Limit || contains(Header))
      return false;
    Words[Header / BytesPerWord] |= bitOf(Header);
    return true;
  }

  /// Adds \p Start and its ancestors, and calls Added(node) for each new one.
  template <typename Visitor> void addPathTo(Ref Start, Visitor Added) {
    for (Ref R = Start; R && R < Limit; R = arena::at<Node>(R)->Parent) {
      if (!add(headerOf(*arena::at<Node>(R))))
        return;
      Added(*arena::at<Node>(R));
    }
  }

  /// Calls Visit(Ref OfHeader) for each.
  template <typename Visitor> void forEach(Visitor Visit) const {
    for (uint64_t I = 0; I != Limit / BytesPerWord; ++I)
      for (uint64_t Bits = Words[I]; Bits; Bits &= Bits - 1)
        Visit(static_cast<Ref>(I * BytesPerWord) +
              __builtin_ctzll(Bits) * image::Alignment);
  }

private:
  static constexpr uint64_t BytesPerWord = 64 * uint64_t{image::Alignment};

  static uint64_t bitOf(Ref Header) {
    return uint64_t{1} << Header % BytesPerWord / image::Alignment;
  }

  Buffer Memory;
  uint64_t Limit;
  uint64_t *Words;
};

} // namespace footfall::rt

#endif
