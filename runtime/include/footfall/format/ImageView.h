// Checked, read-only access to an image. The runtime reads its own while other
// threads add to it; the tools read one from a file that they cannot trust.

#ifndef FOOTFALL_FORMAT_IMAGEVIEW_H
#define FOOTFALL_FORMAT_IMAGEVIEW_H

#include "footfall/format/Image.h"

namespace footfall::image {

struct Bytes {
  const char *Data = nullptr;
  uint64_t Size = 0;
};

class View {
public:
  /// \p Data is aligned, and holds at least FirstBlock bytes.
  View(const char *Data, uint64_t Size) : Data(Data), Size(Size) {}

  const Header &header() const {
    return *reinterpret_cast<const Header *>(Data);
  }

  /// Null unless a T and \p Extra more bytes lie at \p R.
  template <typename T> const T *get(Ref R, uint64_t Extra = 0) const {
    if (R < FirstBlock || R % Alignment || R + sizeof(T) + Extra > Size)
      return nullptr;
    return reinterpret_cast<const T *>(Data + R);
  }

  Bytes text(Ref R) const {
    const auto *T = get<Text>(R);
    if (!T || !get<Text>(R, T->Length))
      return {};
    return {T->chars(), T->Length};
  }

  /// The node that \p S, a slot in the image, leads to. Zero for none.
  Ref childIn(const abi::Slot &S) const {
    // Acquire: pairs with the store that hands a finished node to the slot.
    uint64_t Distance = __atomic_load_n(&S.Child, __ATOMIC_ACQUIRE);
    uint64_t Key = reinterpret_cast<const char *>(&S) - Data + Distance;
    if (!Distance || Key >= Size || Key < FirstBlock)
      return 0;
    const auto *Lent = get<Lease>(Key - __builtin_offsetof(Lease, Key));
    return Lent ? Lent->Node : static_cast<Ref>(Key - abi::NodeKeyOffset);
  }

  /// Calls Visit(Ref OfHeader, RecordHeader) for each record, Void ones too.
  /// Returns false if the walk met something that the runtime never writes.
  template <typename Visitor> bool forEachRecord(Visitor &&Visit) const {
    bool Sound = true;
    auto VisitBlock = [&](Ref Block, RecordHeader H) {
      Sound &= H.Type == Kind::Block &&
               walk(Block + Alignment, uint64_t{Block} + H.Size, Visit);
    };
    return walk(FirstBlock, Size, VisitBlock) && Sound;
  }

  /// Calls Visit(Ref, const T &) for each finished record of one kind.
  template <typename T, typename Visitor>
  void forEach(Kind Wanted, Visitor &&Visit) const {
    forEachRecord([&](Ref R, RecordHeader H) {
      if (H.Type == Wanted && H.bodyOffset() + sizeof(T) <= H.Size)
        Visit(R + H.bodyOffset(), *get<T>(R + H.bodyOffset()));
    });
  }

private:
  template <typename Visitor>
  bool walk(uint64_t At, uint64_t End, Visitor &Visit) const {
    while (At + Alignment <= End) {
      RecordHeader H;
      // Acquire: pairs with the store of the kind that finishes a record.
      __atomic_load(reinterpret_cast<const RecordHeader *>(Data + At), &H,
                    __ATOMIC_ACQUIRE);
      if (H.Size == 0)
        return true;
      if (H.Size % Alignment || H.Size > End - At)
        return false;
      Visit(static_cast<Ref>(At), H);
      At += H.Size;
    }
    return true;
  }

  const char *Data;
  uint64_t Size;
};

/// Reads a node's figures through the window in force.
class Figures {
public:
  Figures(const View &Image, const Node &N, uint32_t Window)
      : N(N), Window(Window),
        Baseline(Image.get<uint64_t>(N.Baseline, (2ULL * N.numFigures() - 1) *
                                                     sizeof(uint64_t))) {}

  uint64_t baseline(uint32_t I) const { return half(Window, I); }

  /// Relaxed: the thread that owns the node may be counting.
  uint64_t counter(uint32_t I) const {
    return __atomic_load_n(&N.figure(I), __ATOMIC_RELAXED);
  }
  uint64_t recorded(uint32_t I) const { return recorded(I, counter(I)); }
  uint64_t recorded(uint32_t I, uint64_t Counter) const {
    return (Window & Paused) ? baseline(I) : Counter - baseline(I);
  }

  /// What was recorded when the other half took a copy of the counters.
  uint64_t recordedAtSnapshot(uint32_t I) const {
    return recorded(I, half(Window ^ SecondHalf, I));
  }

  uint32_t indexInBaseline(uint32_t OfWindow, uint32_t I) const {
    return ((OfWindow & SecondHalf) ? N.numFigures() : 0) + I;
  }

private:
  uint64_t half(uint32_t OfWindow, uint32_t I) const {
    return Baseline ? Baseline[indexInBaseline(OfWindow, I)] : 0;
  }

  const Node &N;
  uint32_t Window;
  const uint64_t *Baseline;
};

} // namespace footfall::image

#endif
