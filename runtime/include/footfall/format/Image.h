// The layout of the runtime's memory, which is also the live form of the file.
//
// A header is followed by blocks, and a block holds records. Both are claimed
// by a compare-and-swap on their first word and never move or shrink, so a
// reader can walk the image at any moment, even after SIGKILL.

#ifndef FOOTFALL_FORMAT_IMAGE_H
#define FOOTFALL_FORMAT_IMAGE_H

#include "footfall/abi/ProbeABI.h"
#include "footfall/format/File.h"

namespace footfall::image {

/// An offset from the start of the image. Zero refers to nothing.
using Ref = uint32_t;

constexpr uint32_t Alignment = 16;
constexpr uint32_t FirstBlock = 512;
constexpr uint32_t MaxAncestors = 8;

/// Names a process for as long as the machine is up, across exec.
struct ProcessId {
  uint64_t Pid;
  /// In clock ticks since boot.
  uint64_t StartTicks;
};

/// Which part of each counter belongs to the set being recorded. Probes never
/// stop counting, and nobody else may write their counters, so a node that has
/// seen a save, a clear or a pause has a Baseline beside it.
enum Window : uint32_t {
  /// Which half of each Baseline is in force. The other is prepared first, so
  /// that one store makes the whole change.
  SecondHalf = 1,
  /// Clear: the figure is the counter less its baseline. Set: it is the
  /// baseline itself.
  Paused = 2,
};

enum class Kind : uint16_t {
  /// Being filled in, or given up.
  Void = 0,
  Block = 1,
  Text = 2,
  Module = 3,
  Unit = 4,
  Thread = 5,
  Symbol = 6,
  Node = 7,
  Sample = 8,
  Baseline = 9,
  /// A Text that the program attached to the set.
  Annotation = 10,
  /// See Timeline.h.
  Stream = 11,
  Ring = 12,
  // Version 4 has 13 for its gaps.
  Metric = 14,
  /// See Addresses.h.
  Event = 15,
  Binary = 16,
  Routine = 17,
  Address = 18,
  Caller = 19,
  Hit = 20,
  /// See Waits.h.
  Part = 21,
  Lock = 22,
  Deadlock = 23,
  Activity = 24,
  /// See Heap.h.
  Heap = 25,
  Holding = 26,
  HeapHistory = 27,
  Last = HeapHistory,
};

struct Header {
  file::Header File;
  /// The image's address in the program.
  uint64_t Base;
  /// The bytes that a reader should find.
  uint32_t Size;
  uint32_t Window;
  file::Ending Ending;
  uint32_t EndingDetail;
  uint32_t Losses;
  uint32_t SaveNumber;
  uint64_t Budget;
  /// Since the Unix epoch.
  uint64_t StartNs;
  /// How long this set has been recording.
  uint64_t ElapsedNs;
  /// One more than the MPI rank; zero for none.
  uint32_t RankPlusOne;
  /// Texts. The command line's words each end in a zero byte.
  Ref Program, CommandLine, Host;
  /// The process itself, its parent, and so on; unused ones are zero.
  ProcessId Lineage[MaxAncestors];
  file::TimelineFacts Time;
  /// Zero, or the offset in the file from which it holds Events and Memory
  /// chunks, up to a header of zeroes or its end.
  uint64_t TailAt;
  /// Events chunks before this offset belong to an earlier set.
  uint64_t EventsAt;
  /// The file::Feature bits that its records need.
  uint64_t Features;
  /// The writer's Kind::Last. A reader skips the kinds up to it that it does
  /// not know, and takes any beyond for damage.
  Kind LastKind;
  file::AddressFacts Addresses;
  /// A Text: the events that were asked for in vain, with commas between.
  Ref MissingEvents;
};

struct alignas(8) RecordHeader {
  /// Including this header. Zero where nothing has been claimed.
  uint32_t Size;
  Kind Type;
  /// The edge counters between this header and a node.
  uint16_t NumCounters;

  /// From this header to the structure that a Ref points at.
  constexpr uint32_t bodyOffset() const {
    return (sizeof(RecordHeader) + NumCounters * sizeof(uint64_t) + Alignment -
            1) &
           ~(Alignment - 1);
  }
};

/// Followed by its bytes and a zero.
struct Text {
  uint32_t Length;
  const char *chars() const { return reinterpret_cast<const char *>(this + 1); }
};

/// An executable or a shared library.
struct Module {
  Ref Path, BuildId;
  Ref Next;
  uint32_t IsInstrumented;
  /// Where it was last loaded.
  uint64_t Bias, Begin, End;
};

/// Followed by a copy of the abi::Unit.
struct Unit {
  Ref Links[2];
  Ref Module;
  uint32_t Reserved;
  const abi::Unit &copy() const {
    return *reinterpret_cast<const abi::Unit *>(this + 1);
  }
};

/// One thread, or a series of ended threads that took turns with one tree.
struct Thread {
  uint32_t Tid;
  uint32_t NumThreads;
  char Name[16];
};

/// The target of an indirect call, or the start of a light function.
struct Symbol {
  enum : uint32_t { Unnamed, Instrumented, Searched };
  Ref Links[2];
  /// Zero for code outside every module.
  Ref Module;
  Ref Name;
  /// From the module's bias.
  uint64_t Offset;
  uint32_t State;
  Ref Next;
};

/// Follows each Symbol, in an image with SampledStacks.
struct SymbolCode {
  /// Of the light function that starts there, or zero. It is set last, with
  /// release.
  Ref Unit;
  uint32_t Index;
};

/// Something that is measured, other than calls and time.
struct Metric {
  Ref Links[2];
  /// Texts.
  Ref Name, Unit;
  /// Zero if its amounts are sampled.
  uint8_t IsExact;
  file::Combining Combines;
};

/// Followed by its slots. See ProbeABI.h for the parts that probes use.
struct Node {
  abi::Slot Self;
  /// What the probe compares: an abi::Function's address, or a Target's. A
  /// fiber's Entry has the page number of its stack.
  uint64_t Key;
  /// Of the function in its unit. A Measure has the Thread that adds to it.
  uint32_t Index;
  /// A Root's Thread, a Target's Symbol, a Measure's Metric or Heap, or a
  /// function's Unit.
  Ref Owner;
  Ref Parent, ParentSlot;
  /// The children that have no slot to themselves form a search tree.
  Ref Links[2], Children;
  Ref Baseline;
  uint16_t NumSlots, NumCounters;
  file::NodeKind Type;
  uint8_t Flags;
  /// How often a Target's call site had missed when it last did, up to the
  /// largest value.
  uint16_t Misses;

  abi::Slot *slots() { return reinterpret_cast<abi::Slot *>(this + 1); }
  const abi::Slot *slots() const {
    return reinterpret_cast<const abi::Slot *>(this + 1);
  }

  /// A node's figures are its entries, its slots' counts and its counters.
  uint32_t numFigures() const { return 1U + NumSlots + NumCounters; }
  const uint64_t &figure(uint32_t I) const {
    if (I == 0)
      return Self.Count;
    if (I <= NumSlots)
      return slots()[I - 1].Count;
    return *(reinterpret_cast<const uint64_t *>(this) - (I - NumSlots));
  }
};

/// The time for which a cursor was seen at one slot.
struct Sample {
  Ref Links[2];
  Ref Node, Slot;
  uint64_t Count, RunningNs, WaitingNs, ExcludedNs;
};

/// Follows each Sample, in an image with SharedNodes, or whose writer knew of
/// Parts.
struct SamplePath {
  /// The Sample for the slot by which the nearest coarse node was entered.
  Ref Above;
  /// Nonzero if a sample in this set has it on its path, or it has a Part.
  uint32_t IsOnPath;
};

/// Follows each SamplePath, in an image with SampledStacks.
struct SampleStack {
  /// The Caller for its innermost frame.
  Ref Frame;
  file::StackKind Has;
};

/// What a slot leads to in place of a Leased node. It is never published, and
/// the rest of it is the runtime's own.
struct Lease {
  /// No address is this high.
  static constexpr uint64_t Mark = ~uint64_t{0};
  Ref Node;
  /// The mark. Unlike a node's key, it is not aligned as a record is.
  uint64_t Key;
};

static_assert(sizeof(Header) <= FirstBlock && sizeof(RecordHeader) == 8);
static_assert(sizeof(Node) == abi::NodeSlotsOffset);
static_assert(__builtin_offsetof(Node, Key) == abi::NodeKeyOffset);
static_assert(__builtin_offsetof(Node, Index) ==
              abi::NodeKeyOffset + abi::TableEntriesOffset);
static_assert(__builtin_offsetof(Node, Flags) == abi::NodeFlagsOffset);

} // namespace footfall::image

#endif
