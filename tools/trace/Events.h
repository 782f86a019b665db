// A file's timeline: an index of its chunks, and the events of one at a time.

#ifndef FOOTFALL_TRACE_EVENTS_H
#define FOOTFALL_TRACE_EVENTS_H

#include "trace/Source.h"

#include "footfall/format/Timeline.h"

#include "llvm/ADT/SmallVector.h"

#include <cstring>

struct ZSTD_DCtx_s;

namespace footfall::trace {

/// What the call tree knows of the calls that were open before the oldest event
/// that a flight recorder kept.
struct EarlierCalls {
  /// Outermost first.
  std::vector<uint32_t> Slots;
  /// So many never returned, and are in no chunk. The rest are, by their
  /// returns, which do not always name them.
  uint32_t NumUnseen = 0;
};

struct EventChunk {
  /// Its depths include any earlier calls that are unseen.
  file::EventsHeader Head;
  /// What follows the header: in the file, or uncompressed in memory.
  uint64_t At;
  uint32_t Size;
  bool IsInMemory = false;
  std::shared_ptr<const EarlierCalls> Earlier;

  /// From now on it is read as if its stacks had these calls.
  void enclose(std::shared_ptr<const EarlierCalls> Calls);
  bool isCut() const { return Head.Flags & file::EventsHeader::IsCut; }
  uint64_t numEvents() const { return Head.NumEntries + Head.NumExits; }
};

/// A time in steps, and what the profiler had taken from the stream by then.
struct Instant {
  uint64_t Time, Overhead;
};

/// The contents of one chunk, which agree with its header.
class Events {
public:
  /// The calls that are open at its start, and at its end. Outermost first.
  llvm::ArrayRef<file::OpenCall> firstStack() const {
    return {reinterpret_cast<const file::OpenCall *>(Calls.data()),
            Head.FirstDepth};
  }
  llvm::ArrayRef<file::OpenCall> lastStack() const {
    return {firstStack().end(), Head.LastDepth};
  }

  /// Calls these in order, and returns the chunk's end:
  ///   Visit.enter(uint32_t Slot, Instant)
  ///   Visit.leave(Instant)                   only while a call is open
  ///   Visit.stall(uint64_t Begin, uint64_t End)
  ///   Visit.expect(uint32_t Slot)            a hint of an entry to come
  template <typename Visitor>
  [[gnu::always_inline]] Instant play(const file::TimelineFacts &Facts,
                                      Visitor &&Visit) const {
    Instant Now{Head.Begin, Head.Overhead};
    const uint64_t Timed = Facts.TimedCost, Shared = Facts.SharedCost;
    const auto *Next = reinterpret_cast<const uint8_t *>(Times.data());
    auto Advance = [&] {
      uint64_t Step = *Next++;
      if (Step == file::LongDifference) [[unlikely]] {
        std::memcpy(&Step, Next, sizeof(Step));
        Next += sizeof(Step);
      }
      Now.Time += Step;
      return Step;
    };
    for (llvm::ArrayRef<uint32_t> Rest = tokens(); !Rest.empty();
         Rest = Rest.drop_front()) {
      if (Rest.size() > Foresight)
        Visit.expect(Rest[Foresight] & file::OpenCall::IdMask);
      uint32_t Token = Rest.front();
      for (uint32_t Exits = Token >> file::TokenExitShift; Exits; --Exits) {
        Now.Overhead += Advance() ? Timed : Shared;
        Visit.leave(Now);
      }
      if (uint32_t Id = Token & file::OpenCall::IdMask; Id > file::Stall) {
        Now.Overhead += Advance() ? Timed : Shared;
        Visit.enter(Id, Now);
      } else if (Id == file::Stall) {
        uint64_t Length = Advance();
        Now.Overhead += Length << file::OverheadBits;
        Visit.stall(Now.Time - Length, Now.Time);
      }
    }
    return {std::max(Now.Time, Head.End), Now.Overhead};
  }

  /// A visitor that does nothing, for others to build on.
  struct Ignorer {
    void enter(uint32_t, Instant) {}
    void leave(Instant) {}
    void stall(uint64_t, uint64_t) {}
    void expect(uint32_t) {}
  };

private:
  friend class EventReader;

  /// In tokens: time enough for a cache miss.
  static constexpr size_t Foresight = 12;

  llvm::ArrayRef<uint32_t> tokens() const {
    return {reinterpret_cast<const uint32_t *>(lastStack().end()),
            reinterpret_cast<const uint32_t *>(Calls.end())};
  }
  bool agreesWithHeader() const;
  void enclose(const EarlierCalls &Earlier);

  file::EventsHeader Head{};
  /// With no inline storage, they are aligned as malloc's memory is.
  llvm::SmallVector<char, 0> Calls, Times;
};

struct EventIndex {
  std::shared_ptr<Source> File;
  /// In order for each stream.
  std::vector<EventChunk> Chunks;
  /// The chunks that were made from a live file's rings.
  std::string Memory;
  /// A chunk's contents are checked only when they are read, so this is set
  /// late. Empty if no read has failed.
  mutable std::string Damage;

  /// Adds the chunk whose payload is \p Size bytes at \p At, if its header is
  /// sound.
  bool add(const file::EventsHeader &Head, uint64_t At, uint32_t Size);
};

/// Holds one chunk, and uses its memory again for the next.
class EventReader {
public:
  EventReader();

  /// Lasts until the next call. Null for a damaged chunk, which \p From notes.
  const Events *read(const EventIndex &From, const EventChunk &Chunk);

private:
  bool expand(llvm::StringRef Frame, uint64_t Most,
              llvm::SmallVectorImpl<char> &To);
  bool load(const EventIndex &From, const EventChunk &Chunk);

  std::unique_ptr<ZSTD_DCtx_s, size_t (*)(ZSTD_DCtx_s *)> Context;
  llvm::SmallVector<char, 0> Compressed;
  Events Contents;
};

} // namespace footfall::trace

#endif
