// The constants of the .footfall file, which docs/file-format.md specifies.

#ifndef FOOTFALL_FORMAT_FILE_H
#define FOOTFALL_FORMAT_FILE_H

#include <stdint.h>

namespace footfall::file {

/// "FOOTFALL", little-endian.
constexpr uint64_t Magic = 0x4c4c4146544f4f46;
/// Of every form. A new chunk, record or last field needs no new version, since
/// readers skip those. What they must not skip gets a Feature.
constexpr uint32_t Version = 5;

/// What a reader has to know to make sense of a set. It refuses any other bit.
enum Feature : uint8_t {
  /// Each record has a length. Versions 1 to 4 lack this.
  SizedRecords = 1,
  /// Nodes may be Leased or Promoted, and samples may have paths.
  SharedNodes = 2,
  /// Some code is of the light granularity. No node stands for a context, and
  /// samples have stacks.
  SampledStacks = 4,
};
constexpr uint64_t KnownFeatures = SizedRecords | SharedNodes | SampledStacks;

/// The values differ in every byte, so that damage cannot turn one into the
/// other.
enum class Form : uint32_t {
  /// "DONE": compressed chunks follow.
  Finished = 0x454e4f44,
  /// "LIVE": the file is the runtime's memory. See Image.h.
  Live = 0x4556494c,
};

struct Header {
  uint64_t Magic;
  uint32_t Version;
  Form Shape;
};

enum class Chunk : uint32_t {
  Process = 1,
  Records = 2,
  Unit = 3,
  End = 4,
  /// See Timeline.h.
  Events = 5,
  /// Only in the live form: padding up to a page, and more of the image.
  Memory = 6,
};

/// Followed by Size bytes: one zstd frame, with its content size and checksum.
struct ChunkHeader {
  Chunk Kind;
  uint32_t Size;
  uint32_t Check;

  static constexpr ChunkHeader make(Chunk Kind, uint32_t Size) {
    return {Kind, Size, ~(static_cast<uint32_t>(Kind) ^ Size)};
  }
  constexpr bool isIntact() const { return Check == make(Kind, Size).Check; }
};

static_assert(sizeof(Header) == 16 && sizeof(ChunkHeader) == 12);

/// While a process runs, it holds a lock on this byte of its live file.
constexpr int64_t InUseLockOffset = INT64_MAX - 1;
/// Its keeper holds one on this byte, until it has finished the file.
constexpr int64_t KeeperLockOffset = INT64_MAX - 3;

/// What a record in a Records chunk describes.
enum class Record : uint8_t {
  Module = 1,
  Unit = 2,
  Thread = 3,
  Symbol = 4,
  Node = 5,
  Sample = 6,
  Annotation = 7,
  Metric = 8,
  Measure = 9,
  Event = 10,
  Binary = 11,
  Routine = 12,
  Address = 13,
  Caller = 14,
  Hit = 15,
  Part = 16,
  Lock = 17,
  Deadlock = 18,
  Activity = 19,
  Heap = 20,
  HeapSite = 21,
  Holding = 22,
  HeapHistory = 23,
  Last = HeapHistory,
};

/// Of one stack, once its loops of recursion are left out.
constexpr uint32_t MostSampledFrames = 256;

/// What a sample knows of its thread's stack.
enum class StackKind : uint8_t {
  None = 0,
  Whole = 1,
  /// Its outer frames are missing.
  Cut = 2,
  /// It has the running time that no sampled stack accounts for.
  Unsampled = 3,
  Last = Unsampled,
};

/// How much of the heap a set knows of.
enum class HeapCoverage : uint8_t {
  All = 0,
  /// Only the blocks that the program reports, since its allocator is in the
  /// executable, and the linker has not wrapped it.
  NotWrapped = 1,
  /// The same, since its allocator has probes, and so may have been inlined.
  HasProbes = 2,
  Last = HasProbes,
};

/// The metric of large anonymous mappings, which is in bytes.
constexpr char MappedMetric[] = "mapped";

/// Blocks are counted by size: up to 16 bytes, up to four times that, and so
/// on. The last class has no limit.
constexpr uint32_t NumSizeClasses = 10;
constexpr uint64_t largestInClass(uint32_t Class) {
  return uint64_t{16} << 2 * Class;
}

/// What a Part record says of the time at a sample's place.
enum class PartKind : uint8_t {
  /// Waiting that has no record, such as for input.
  Other = 0,
  // Parts of waiting.
  Runnable = 1,
  /// For work, or for another thread to finish.
  Idle = 2,
  /// For a time to pass, or for a child to end.
  Asleep = 3,
  LockWait = 4,
  // Parts of running.
  LockSpin = 5,
  /// Another thread of the process was running, or was ready to.
  Accompanied = 6,
  // Other threads' LockWait and LockSpin, while this place held the lock.
  LockBlame = 7,
  SpinBlame = 8,
  /// Time in the runtime, which no sample has. Its place is a thread's root.
  Bookkeeping = 9,
  Last = Bookkeeping,
};

enum class LockKind : uint8_t {
  None = 0,
  /// Such as one of the C library's own.
  Other = 1,
  Mutex = 2,
  ReaderWriter = 3,
  Once = 4,
  /// OpenMP's.
  Critical = 5,
  OpenMP = 6,
  /// Ada's. The second is a task, to those that call its entries.
  Protected = 7,
  Rendezvous = 8,
  File = 9,
  Last = File,
};

/// How a metric's amounts in several sets make one.
enum class Combining : uint8_t {
  Sum = 0,
  /// A level, such as a heap's peak, which does not add up across processes or
  /// saves.
  Largest = 1,
};

enum class NodeKind : uint8_t {
  /// The top of one thread's tree.
  Root = 1,
  /// An instrumented function in one calling context.
  Function = 2,
  /// One target of an indirect call site. Its only slot stands for the call.
  Target = 3,
  /// A way in from code without probes: a callback, a signal handler, a fiber
  /// or a thread's start. Its only slot counts the entries.
  Entry = 4,
  /// One metric's amount at its parent's slot, which it holds in place of
  /// entries. Only in an image: a chunk has a Measure record for it.
  Measure = 5,
};

enum NodeFlag : uint8_t {
  // The lowest bit is abi::NodeRestoresCursor.
  /// The function is not on the path above this node.
  FirstOnPath = 2,
  /// Stands for many contexts, so its parent says only which thread it is in.
  Coarse = 4,
  SignalEntry = 8,
  FiberEntry = 16,
  /// One of a pool's, which several slots take turns with.
  Leased = 32,
  /// Its slot's first calls went to coarse nodes. If its function does not
  /// count its entries, those calls stand in their place.
  Promoted = 64,
  /// It is reached through its function's shortcut, which counts no entries.
  ByShortcut = 128,
};

enum class Ending : uint32_t {
  /// The process still runs, or it died with no chance to say how.
  Unknown = 0,
  /// The program saved this set and went on.
  Saved = 1,
  /// The detail is the status, or NoStatus.
  Exit = 2,
  /// As Exit, through _exit.
  ImmediateExit = 3,
  Exec = 4,
  /// The detail is the signal's number.
  Signal = 5,
};
constexpr uint32_t NoStatus = 256;

/// What the runtime knows to be missing.
enum Loss : uint32_t {
  CoarseContexts = 1,
  /// Some calls had no node, and were not counted.
  DroppedCalls = 2,
  /// The live file could not grow, and lacks the later contexts.
  FileStopped = 4,
  /// The sampler did not run for all of the time.
  NoSampler = 8,
  /// The timeline ends early, at its StoppedAt, for lack of room in the file.
  EventsStopped = 16,
  /// Some events are missing from it.
  EventsDropped = 32,
  /// A forked child could not get a profile.
  LostChild = 64,
  /// Another process counted in the same memory, so counts may be wrong.
  SharedCounters = 128,
  /// A stack was replaced unseen, and some calls went to other contexts.
  MixedPaths = 256,
  /// Some amounts could not be added to their metrics.
  DroppedAmounts = 512,
  /// Some allocations or frees could not be recorded.
  DroppedBlocks = 1024,
};

/// Whether addresses were sampled, and if not, why not.
enum class Sampling : uint32_t {
  /// It was turned off, or nothing was recorded, or the file is older.
  NotTried = 0,
  Everywhere = 1,
  /// The kernel withholds the samples that fall in its own code.
  UserOnly = 2,
  /// The detail is the value of kernel.perf_event_paranoid.
  Paranoid = 3,
  /// By a seccomp filter.
  Filtered = 4,
  NoLockedMemory = 5,
  /// The detail is the error number.
  Failed = 6,
};

struct AddressFacts {
  Sampling State;
  uint32_t Detail;

  constexpr bool hasSamples() const {
    return State == Sampling::Everywhere || State == Sampling::UserOnly;
  }
};

/// A step, the timeline's unit of time, is two to this power of clock ticks.
constexpr uint32_t StepBits = 4;
/// Overheads are in this small a fraction of a step.
constexpr uint32_t OverheadBits = 8;
constexpr uint32_t RateBits = 32;

enum class Clock : uint32_t { None = 0, Tsc = 1, Monotonic = 2 };

/// Times are in steps. Step S is at CLOCK_MONOTONIC's
/// OriginNs + (S - Origin) * Rate / 2^RateBits, in every process of one
/// machine.
struct TimelineFacts {
  /// None if there is no timeline.
  Clock Source;
  /// What one event costs, with a reading of the clock and without.
  uint32_t TimedCost, SharedCost;
  uint64_t Origin, OriginNs, Rate;
  /// Of the set. In a live file, events can be a little later than End.
  uint64_t Begin, End;
  uint64_t StoppedAt;
  /// The size of a flight recorder's ring; zero if all events are kept.
  uint64_t KeepLast;
};

// A unit's metadata.

enum FunctionFlag : uint8_t {
  /// Internal linkage: the name says nothing outside its unit.
  LocalName = 1,
  /// Counts its own entries.
  CountsEntries = 2,
  /// A flow graph follows.
  HasFlowGraph = 4,
  /// Its calls are in the timeline, apart from trivial and untimed ones.
  HasTimeline = 8,
  /// It is only called here. The main source file of its own unit follows.
  DefinedElsewhere = 16,
  /// Its flow graph has the work that it asks of libraries.
  PricesLibraries = 32,
  /// Each of its call sites says whether it is a tail call.
  MarksTailCalls = 64,
};

enum class SiteKind : uint8_t {
  /// Calls a symbol, which may or may not have probes.
  Named = 0,
  /// Calls a function that this unit lists, which leaves the counting to the
  /// slot and may do without a node.
  Private = 1,
  Indirect = 2,
};

/// Vertex 0 of a flow graph is everything outside the function.
constexpr uint32_t Outside = 0;

enum class EdgeKind : uint8_t {
  /// Straight-line code, up to a call or the end of a basic block.
  Code = 0,
  /// A transfer of control.
  Jump = 1,
};

/// Where an edge's count comes from. Counters and sites are in edge order.
enum class EdgeSource : uint8_t {
  Derived = 0,
  Counter = 1,
  Site = 2,
  Entry = 3,
};

} // namespace footfall::file

#endif
