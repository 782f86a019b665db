// A member is handed over only when the next is whole. So if the rest of the
// file turns out to be lost, there is still a member to say so.

#include "trace/MergedReader.h"
#include "instrument/metadata/Compress.h"
#include "trace/Chunks.h"
#include "trace/Limits.h"
#include "trace/Reader.h"
#include "trace/Records.h"

#include "footfall/format/MergedFile.h"

using namespace llvm;
using footfall::file::merged::MemberKind;
using footfall::metadata::compress;

namespace footfall::trace {
namespace {

/// Gathers one member from its chunks.
class MemberParser {
public:
  MemberParser(const std::shared_ptr<Source> &File, Frames Wanted)
      : Wanted(Wanted), Index{File} {}

  bool readHead(StringRef Contents) {
    Cursor In(Contents);
    Kind = static_cast<MemberKind>(
        In.index(static_cast<uint8_t>(MemberKind::Foreign) + 1));
    Out.Path = In.string();
    Out.Damage = In.string();
    if (Kind == MemberKind::Foreign) {
      Out.ModifiedNs = In.number();
      ForeignSize = In.index(LargestImport + 1);
      Out.Symbols = In.string();
      return !In.failed();
    }
    for (uint32_t Left = In.count(); Left; --Left)
      Units.push_back(In.index());
    for (uint32_t Left = In.count(); Left; --Left)
      LostEvents.push_back({In.index(), In.number()});
    if (!In.atEnd())
      Out.Symbols = In.string();
    return !In.failed();
  }

  uint64_t foreignSize() const { return ForeignSize; }
  Error checkFeatures() const { return Decoder.checkFeatures(); }
  ArrayRef<uint32_t> units() const { return Units; }

  /// Returns false if the chunk makes no sense.
  bool read(ChunkReader &In) {
    if (In.kind() == file::Chunk::Events)
      return In.addTo(Index);
    std::optional<StringRef> Contents = In.contents();
    if (!Contents ||
        (Kind == MemberKind::Foreign) != (In.kind() == file::merged::Foreign))
      return false;
    if (Kind == MemberKind::Foreign) {
      Out.Bytes += *Contents;
      return Out.Bytes.size() <= ForeignSize;
    }
    if (Decoder.hasProcess() == (In.kind() == file::Chunk::Process))
      return false;
    if (Wanted == Frames::Kept)
      Out.OtherFrames.emplace_back(In.frame());
    // A set that was damaged keeps the chunk in which it failed.
    return Decoder.decode(In.kind(), *Contents) ||
           (Decoder.hasProcess() && !Out.Damage.empty());
  }

  void addUnit(StringRef Contents, StringRef Frame) {
    Decoder.decode(file::Chunk::Unit, Contents);
    if (Wanted == Frames::Kept)
      Out.UnitFrames.emplace_back(Frame);
  }

  std::optional<Member> finish() {
    if (Kind == MemberKind::Foreign)
      return Out.Bytes.size() == ForeignSize ? std::optional(std::move(Out))
                                             : std::nullopt;
    if (!Decoder.hasProcess())
      return std::nullopt;
    // Reading one of these fails, and names its place in the first file.
    for (auto [Number, At] : LostEvents)
      if (Number < Index.Chunks.size())
        Index.Chunks[Number] = {Index.Chunks[Number].Head, At, 0};
    if (Set.Run.hasTimeline())
      Set.Timeline = std::make_shared<EventIndex>(std::move(Index));
    Set.Run.IsRunning = Kind == MemberKind::RunningSet;
    Set.Damage = std::exchange(Out.Damage, {});
    Out.Set = std::move(Set);
    return std::move(Out);
  }

private:
  Frames Wanted;
  MemberKind Kind{};
  Member Out;
  uint64_t ForeignSize = 0;
  std::vector<uint32_t> Units;
  std::vector<std::pair<uint32_t, uint64_t>> LostEvents;
  Trace Set;
  ChunkDecoder Decoder{Set};
  EventIndex Index;
};

class MergedParser {
public:
  MergedParser(const std::shared_ptr<Source> &File, StringRef Path,
               Frames Wanted, MemberVisitor Visit)
      : File(File), Path(Path), Wanted(Wanted), Visit(Visit), In(*File),
        Shared(*File) {}

  Error run() {
    bool IsFramed;
    while ((IsFramed = In.next()) && In.kind() != file::Chunk::End) {
      if (In.kind() == file::merged::Member)
        if (Error E = endMember())
          return E;
      if (!readChunk())
        noteFault(In.fault());
    }
    noteFault(IsFramed && In.countsChunks(In.contents().value_or(""))
                  ? In.faultAtEnd()
                  : In.fault());
    if (Error E = endMember())
      return E;
    if (!Held)
      return createStringError(Path + ": " +
                               (Fault.empty() ? "it ends" : "it is " + Fault) +
                               ", before any data; merge the profiles again");
    blame(*Held);
    return Visit.TakeMember(*Held, File->size());
  }

private:
  void noteFault(StringRef What) {
    if (Fault.empty())
      Fault = What;
  }

  void blame(Member &M) {
    if (!Fault.empty())
      M.damage() += (M.damage().empty() ? "" : ", and ") +
                    ("the merged file " + Path.str() + " that holds it is ") +
                    std::exchange(Fault, {});
  }

  bool readChunk() {
    file::Chunk Kind = In.kind();
    if (Kind == file::merged::Member)
      return beginMember();
    if (Kind == file::merged::Source)
      return readSource();
    if (Kind == file::merged::SharedUnit) {
      UnitOffsets.push_back(In.start());
      return true;
    }
    // Any other kind is from a later writer, and safe to skip.
    if (!IsReading ||
        !is_contained({file::Chunk::Process, file::Chunk::Records,
                       file::Chunk::Events, file::merged::Foreign},
                      Kind))
      return true;
    IsReading = Current->read(In);
    if (IsReading && Kind == file::Chunk::Process)
      addUnits();
    return IsReading;
  }

  bool beginMember() {
    In.renewAllowance();
    Shared.renewAllowance();
    std::optional<StringRef> Head = In.contents();
    IsReading = Head && Current.emplace(File, Wanted).readHead(*Head);
    if (IsReading)
      In.renewAllowance(Current->foreignSize());
    else
      Current.reset();
    return IsReading;
  }

  /// Each is expanded again for each member, so that none has to be kept.
  void addUnits() {
    for (uint32_t Number : Current->units()) {
      bool Exists = Number < UnitOffsets.size();
      if (Exists)
        Shared.seek(UnitOffsets[Number]);
      std::optional<StringRef> Contents =
          Exists && Shared.next() ? Shared.contents() : std::nullopt;
      if (Contents) {
        Current->addUnit(*Contents, Shared.frame());
        continue;
      }
      noteFault(Exists ? Shared.fault() : In.fault());
      // An empty one keeps the later units in step with their records.
      Current->addUnit("", compress(""));
    }
  }

  bool readSource() {
    Cursor Fields(In.contents().value_or(""));
    StringRef Name = Fields.string(), Text = Fields.string();
    if (!Fields.failed())
      Visit.TakeSource(Name, Text);
    return !Fields.failed();
  }

  Error endMember() {
    if (!Current)
      return Error::success();
    if (Error E = Current->checkFeatures())
      return inFile(Path, std::move(E));
    std::optional<Member> Next = Current->finish();
    Current.reset();
    if (!Next) {
      noteFault(In.fault());
      return Error::success();
    }
    blame(*Next);
    std::swap(Held, Next);
    return Next ? Visit.TakeMember(*Next, In.start()) : Error::success();
  }

  const std::shared_ptr<Source> &File;
  StringRef Path;
  Frames Wanted;
  MemberVisitor Visit;
  ChunkReader In, Shared;
  std::vector<uint64_t> UnitOffsets;
  std::optional<MemberParser> Current;
  /// False from a fault to the next member.
  bool IsReading = false;
  std::optional<Member> Held;
  /// One that no member has been told of yet.
  std::string Fault;
};

} // namespace

Error readMerged(const std::shared_ptr<Source> &File, StringRef Path,
                 Frames Wanted, MemberVisitor Visit) {
  Error Result = MergedParser(File, Path, Wanted, Visit).run();
  File->rest();
  return Result;
}

} // namespace footfall::trace
