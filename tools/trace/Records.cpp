// The inverse of ImageEncoder.h.

#include "trace/Records.h"

#include "footfall/abi/ProbeABI.h"

using namespace llvm;

namespace footfall::trace {
namespace {

/// Ids count 16-byte steps in at most 4 GiB.
constexpr uint32_t IdLimit = 1U << 28;

Id relativeId(Cursor &In, Id From) {
  uint32_t Code = In.index(2 * uint64_t{IdLimit});
  if (Code % 2 == 0)
    return Code ? From + Code / 2 : 0;
  return Code / 2 < From ? From - Code / 2 : 0;
}

template <typename Record>
void keep(std::vector<Record> &List, const Cursor &In, Record R) {
  if (!In.failed())
    List.push_back(std::move(R));
}

/// \p Otherwise stands for a later writer's kinds.
template <typename Kind> Kind known(Cursor &In, Kind Otherwise) {
  uint64_t Value = In.number();
  return Value <= static_cast<uint64_t>(Kind::Last) ? static_cast<Kind>(Value)
                                                    : Otherwise;
}

Activity decodeActivity(Cursor &In) {
  constexpr uint64_t Microsecond = 1000;
  Activity Read{In.number(), In.number(), In.index()};
  for (uint32_t Left = In.count(); Left; --Left)
    Read.Periods.push_back({In.number() * Microsecond,
                            In.number() * Microsecond,
                            In.number() * Microsecond});
  for (uint32_t Left = In.count(); Left; --Left)
    Read.WithThreadsNs.push_back(In.number());
  return Read;
}

HeapSite decodeHeapSite(Cursor &In, Id Self) {
  HeapSite Read{
      Self, {In.index(), In.index()}, In.number(), In.number(), In.number()};
  for (uint64_t &Count : Read.BySize)
    Count = In.number();
  return Read;
}

void decodeHeapHistory(Cursor &In, Heap &Out) {
  Out.StartNs = In.number();
  Out.PeakAtNs = In.number();
  for (uint32_t Left = In.count(); Left && !In.failed(); --Left) {
    HeapMoment Read{In.number(), In.number()};
    for (uint32_t More = In.count(); More; --More)
      Read.Largest.push_back({{In.index(), In.index()}, In.number()});
    keep(Out.Moments, In, std::move(Read));
  }
}

/// Growing a large list copies it, and pages that are never used cost nothing.
void makeRoom(Trace &Out, size_t NumBytes) {
  auto Reserve = [&](auto &List, size_t BytesForEach) {
    constexpr size_t MostAtOnce = 1 << 24;
    size_t More = std::min(NumBytes / BytesForEach, MostAtOnce);
    if (List.size() + More > List.capacity())
      List.reserve(2 * (List.size() + More));
  };
  constexpr size_t InNode = 24, InSlot = 16, InCounter = 8, InSample = 48;
  Reserve(Out.Nodes, InNode);
  Reserve(Out.Slots, InSlot);
  Reserve(Out.Counters, InCounter);
  Reserve(Out.Samples, InSample);
}

} // namespace

bool ChunkDecoder::decode(file::Chunk Kind, StringRef Contents) {
  Cursor In(Contents);
  if (HasProcess == (Kind == file::Chunk::Process))
    return false;
  if (Kind == file::Chunk::Process) {
    decodeProcess(In);
    HasProcess = !In.failed();
  } else if (Kind == file::Chunk::Unit) {
    WaitingUnits.push_back(std::make_shared<const std::string>(Contents));
  } else {
    makeRoom(Out, Contents.size());
    while (!In.atEnd())
      decodeRecord(In);
  }
  return !In.failed();
}

Error ChunkDecoder::checkFeatures() const {
  if (uint64_t Unknown = Features & ~file::KnownFeatures)
    return createStringError("its format has features (0x" +
                             Twine::utohexstr(Unknown) +
                             ") that this footfall does not read; upgrade "
                             "Footfall");
  return Error::success();
}

void ChunkDecoder::decodeProcess(Cursor &In) {
  Process &Run = Out.Run;
  Run.Ending = static_cast<file::Ending>(
      In.index(static_cast<uint32_t>(file::Ending::Signal) + 1));
  Run.EndingDetail = In.index();
  Run.Losses = In.index();
  Run.SaveNumber = In.index();
  Run.Budget = In.number();
  Run.StartNs = In.number();
  Run.ElapsedNs = In.number();
  if (uint32_t RankPlusOne = In.index())
    Run.Rank = RankPlusOne - 1;
  Run.Program = In.string();
  for (StringRef Rest = In.string(); !Rest.empty();
       Rest = Rest.split('\0').second)
    Run.CommandLine.emplace_back(Rest.split('\0').first);
  Run.Host = In.string();
  for (uint32_t Left = In.count(); Left; --Left)
    Run.Lineage.push_back({In.number(), In.number()});
  if (Run.Lineage.empty())
    In.fail();
  if (!In.atEnd())
    Run.Time = {static_cast<file::Clock>(In.index()),
                In.index(),
                In.index(),
                In.number(),
                In.number(),
                In.number(),
                In.number(),
                In.number(),
                In.number(),
                In.number()};
  if (!In.atEnd())
    Features = In.number();
  Run.IsLight = Features & file::SampledStacks;
  if (!In.atEnd()) {
    Run.Addresses = {static_cast<file::Sampling>(In.index()), In.index()};
    Run.MissingEvents = In.string();
  }
  if (Features & ~file::KnownFeatures)
    In.fail();
}

void ChunkDecoder::decodeRecord(Cursor &In) {
  auto Kind = static_cast<file::Record>(In.index(UINT8_MAX + 1));
  uint32_t Step = In.index(IdLimit - LastId);
  if (Step == 0)
    return In.fail();
  LastId += Step;

  if (!(Features & file::SizedRecords))
    return decodeFields(Kind, In);
  // Its length passes over a kind, or last fields, of a later writer's.
  Cursor Fields(In.string());
  if (!In.failed() && Kind <= file::Record::Last)
    decodeFields(Kind, Fields);
  if (Fields.failed())
    In.fail();
}

void ChunkDecoder::decodeFields(file::Record Kind, Cursor &In) {
  switch (Kind) {
  case file::Record::Module:
    return keep(Out.Modules, In,
                {LastId, In.string().str(), In.string().str()});
  case file::Record::Unit:
    if (WaitingUnits.empty())
      return In.fail();
    keep(Out.Units, In, {LastId, In.index(), std::move(WaitingUnits.front())});
    return WaitingUnits.pop_front();
  case file::Record::Thread:
    return keep(Out.Threads, In,
                {LastId, In.index(), In.index(), In.string().str()});
  case file::Record::Symbol:
    return keep(Out.Symbols, In,
                {LastId, In.index(), In.number(), In.string().str(),
                 Out.Run.IsLight && !In.atEnd() ? In.index() : 0,
                 Out.Run.IsLight && !In.atEnd() ? In.index() : 0});
  case file::Record::Node:
    return decodeNode(In);
  case file::Record::Sample:
    return decodeSample(In);
  case file::Record::Annotation:
    return keep(Out.Annotations, In, In.string().str());
  case file::Record::Metric:
    return decodeMetric(In);
  case file::Record::Measure:
    return keep(
        Out.Measures, In,
        {relativeId(In, LastId), In.index(), In.index(), In.number(), LastId});
  case file::Record::Event:
    return keep(Out.Sampled.Events, In, {LastId, In.string().str()});
  case file::Record::Binary:
    return keep(Out.Sampled.Binaries, In,
                {LastId, In.string().str(), In.string().str(), In.index(),
                 In.number()});
  case file::Record::Routine:
    return keep(
        Out.Sampled.Routines, In,
        {LastId, In.index(), In.number(), In.string().str(), In.number() != 0});
  case file::Record::Address:
    return keep(
        Out.Sampled.Addresses, In,
        {LastId, relativeId(In, LastId), In.number(), relativeId(In, LastId)});
  case file::Record::Caller:
    return keep(Out.Sampled.Callers, In,
                {LastId, relativeId(In, LastId), relativeId(In, LastId)});
  case file::Record::Hit:
    return keep(Out.Sampled.Hits, In,
                {In.index(), In.index(), relativeId(In, LastId),
                 relativeId(In, LastId), In.index(), In.index(),
                 In.number() != 0, In.number(), In.number(), LastId});
  case file::Record::Part:
    return keep(Out.Waited.Parts, In,
                {LastId, relativeId(In, LastId),
                 known(In, file::PartKind::Other), In.number(), In.index(),
                 In.number() != 0});
  case file::Record::Lock:
    return keep(Out.Waited.Locks, In,
                {LastId, known(In, file::LockKind::Other), In.number(),
                 In.string().str(), In.index(), In.index(), In.index()});
  case file::Record::Deadlock:
    return keep(Out.Waited.Deadlocks, In,
                {In.index(), In.index(), In.index(), In.index()});
  case file::Record::Activity:
    if (Activity Read = decodeActivity(In); !In.failed())
      Out.Waited.Threads = std::move(Read);
    return;
  case file::Record::Heap:
    Out.Allocated.Covers = known(In, file::HeapCoverage::NotWrapped);
    return;
  case file::Record::HeapSite:
    return keep(Out.Allocated.Sites, In, decodeHeapSite(In, LastId));
  case file::Record::Holding:
    return keep(
        Out.Allocated.Holdings, In,
        {{In.index(), In.index()}, In.number(), In.number(), In.number()});
  case file::Record::HeapHistory:
    return decodeHeapHistory(In, Out.Allocated);
  }
  In.fail();
}

void ChunkDecoder::decodeSample(Cursor &In) {
  Sample S{LastId,      In.index(),  In.index(),  0,
           In.number(), In.number(), In.number(), In.number()};
  if ((Features & (file::SharedNodes | file::SampledStacks)) && !In.atEnd())
    S.Above = relativeId(In, LastId);
  if (Features & file::SampledStacks) {
    S.Has = known(In, file::StackKind::Unsampled);
    S.Frame = relativeId(In, LastId);
  }
  keep(Out.Samples, In, S);
}

void ChunkDecoder::decodeMetric(Cursor &In) {
  Metric M{LastId, In.string().str(), In.string().str(), In.number() != 0};
  uint64_t Rule = In.number();
  M.Combines = static_cast<file::Combining>(Rule);
  if (M.Name.empty())
    In.fail();
  // To combine it by another rule than its own would give wrong figures.
  if (Rule <= static_cast<uint8_t>(file::Combining::Largest))
    keep(Out.Metrics, In, std::move(M));
}

void ChunkDecoder::decodeNode(Cursor &In) {
  Node N{LastId};
  N.Kind = static_cast<file::NodeKind>(
      In.index(static_cast<uint8_t>(file::NodeKind::Entry) + 1));
  if (N.Kind < file::NodeKind::Root)
    In.fail();
  N.Flags = In.index(UINT8_MAX + 1);
  N.Parent = relativeId(In, LastId);
  N.ParentSlot = In.index(abi::MaxSlots + 1);
  N.Owner = In.index();
  N.Index = In.index();
  N.Entries = In.number();

  N.FirstSlot = Out.Slots.size();
  uint32_t Number = 0;
  while (uint32_t Step = In.index(abi::MaxSlots + 1 - Number)) {
    Number += Step;
    uint64_t Count = In.number();
    Out.Slots.push_back({Number, relativeId(In, LastId), Count});
  }
  N.NumSlots = Out.Slots.size() - N.FirstSlot;

  N.FirstCounter = Out.Counters.size();
  N.NumCounters = In.index(std::min<uint64_t>(abi::MaxCounters, In.left()) + 1);
  for (uint32_t I = 0; I != N.NumCounters; ++I)
    Out.Counters.push_back(In.number());
  keep(Out.Nodes, In, N);
}

} // namespace footfall::trace
