// A chunk is checked whole before any of it is played, so the loops that play
// it need no checks of their own.

#include "trace/Events.h"

#include <zstd.h>

using namespace llvm;

namespace footfall::trace {

static void deepen(file::EventsHeader &Head, int64_t Levels) {
  for (uint32_t *Depth : {&Head.FirstDepth, &Head.LastDepth, &Head.LeastDepth})
    *Depth += Levels;
}

void EventChunk::enclose(std::shared_ptr<const EarlierCalls> Calls) {
  Earlier = std::move(Calls);
  deepen(Head, Earlier->NumUnseen);
}

void Events::enclose(const EarlierCalls &Earlier) {
  std::vector<file::OpenCall> Stacks;
  for (ArrayRef<file::OpenCall> Stored : {firstStack(), lastStack()}) {
    size_t Start = Stacks.size();
    Stacks.resize(Start + Earlier.NumUnseen);
    append_range(Stacks, Stored);
    for (auto [Call, Slot] : zip(drop_begin(Stacks, Start), Earlier.Slots))
      if (!Call.Slot)
        Call.Slot = Slot;
  }
  Calls.insert(Calls.begin(), 2 * sizeof(file::OpenCall) * Earlier.NumUnseen,
               0);
  copy(Stacks, reinterpret_cast<file::OpenCall *>(Calls.data()));
  deepen(Head, Earlier.NumUnseen);
}

bool Events::agreesWithHeader() const {
  if (Calls.size() % sizeof(uint32_t) ||
      Calls.size() <
          (Head.FirstDepth + Head.LastDepth) * sizeof(file::OpenCall))
    return false;
  int64_t Depth = Head.FirstDepth, Least = Depth;
  uint64_t Entries = tokens().size(), Stalls = 0;
  for (uint32_t Token : tokens()) {
    Depth -= Token >> file::TokenExitShift;
    Least = std::min(Least, Depth++);
    if (uint32_t Id = Token & file::OpenCall::IdMask; Id <= file::Stall)
        [[unlikely]] {
      --Depth;
      --Entries;
      Stalls += Id == file::Stall;
    }
  }
  if (Entries != Head.NumEntries || Depth != Head.LastDepth ||
      Least != Head.LeastDepth)
    return false;

  StringRef Bytes(Times.data(), Times.size());
  uint64_t Differences = Bytes.size();
  constexpr auto Long = static_cast<char>(file::LongDifference);
  for (size_t At = 0; (At = Bytes.find(Long, At)) != StringRef::npos;) {
    At += 1 + sizeof(uint64_t);
    if (At > Bytes.size())
      return false;
    Differences -= sizeof(uint64_t);
  }
  return Differences == Entries + Head.NumExits + Stalls;
}

bool EventIndex::add(const file::EventsHeader &Head, uint64_t At,
                     uint32_t Size) {
  if (Size < sizeof(Head) || Head.Check != Head.computeCheck() ||
      Head.CallsSize > Size - sizeof(Head) ||
      Head.NumEntries > file::MostEventsInChunk ||
      std::max(Head.FirstDepth, Head.LastDepth) > file::DeepestTimeline ||
      Head.LeastDepth > std::min(Head.FirstDepth, Head.LastDepth) ||
      uint64_t{Head.NumExits} + Head.LastDepth !=
          Head.FirstDepth + Head.NumEntries)
    return false;
  Chunks.push_back(
      {Head, At + sizeof(Head), static_cast<uint32_t>(Size - sizeof(Head))});
  return true;
}

EventReader::EventReader() : Context(ZSTD_createDCtx(), ZSTD_freeDCtx) {}

bool EventReader::expand(StringRef Frame, uint64_t Most,
                         SmallVectorImpl<char> &To) {
  uint64_t Size = ZSTD_getFrameContentSize(Frame.data(), Frame.size());
  if (Size > Most)
    return false;
  To.resize_for_overwrite(Size);
  return ZSTD_decompressDCtx(Context.get(), To.data(), Size, Frame.data(),
                             Frame.size()) == Size;
}

bool EventReader::load(const EventIndex &From, const EventChunk &Chunk) {
  const file::EventsHeader &Head = Contents.Head = Chunk.Head;
  if (Chunk.Earlier)
    deepen(Contents.Head, -int64_t{Chunk.Earlier->NumUnseen});
  if (Chunk.IsInMemory) {
    const char *Start = From.Memory.data() + Chunk.At;
    Contents.Calls.assign(Start, Start + Head.CallsSize);
    Contents.Times.assign(Start + Head.CallsSize, Start + Chunk.Size);
    return true;
  }
  // Every raw event may have been a stall.
  uint64_t MostEvents = Chunk.numEvents() + file::MostEventsInChunk;
  uint64_t MostCalls =
      (Head.FirstDepth + Head.LastDepth) * sizeof(file::OpenCall) +
      MostEvents * sizeof(uint32_t);
  uint64_t MostTimes = MostEvents * (1 + sizeof(uint64_t));
  if (Chunk.Size >
      ZSTD_compressBound(MostCalls) + ZSTD_compressBound(MostTimes))
    return false;
  Compressed.resize_for_overwrite(Chunk.Size);
  StringRef Frames(Compressed.data(), Compressed.size());
  return From.File->read(Chunk.At, Compressed) == Chunk.Size &&
         expand(Frames.take_front(Head.CallsSize), MostCalls, Contents.Calls) &&
         expand(Frames.drop_front(Head.CallsSize), MostTimes, Contents.Times);
}

const Events *EventReader::read(const EventIndex &From,
                                const EventChunk &Chunk) {
  if (load(From, Chunk) && Contents.agreesWithHeader()) {
    if (Chunk.Earlier)
      Contents.enclose(*Chunk.Earlier);
    return &Contents;
  }
  if (From.Damage.empty())
    From.Damage = Chunk.IsInMemory
                      ? "its newest events are damaged"
                      : "its events are damaged at byte " +
                            std::to_string(Chunk.At - sizeof(Chunk.Head) -
                                           sizeof(file::ChunkHeader));
  return nullptr;
}

} // namespace footfall::trace
