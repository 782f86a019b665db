// The format is that of perf.data-file-format.txt, in perf's documentation.
// What was written to a pipe has records in the place of the header's sections.
//
// perf empties one processor's buffer after another, and then ends a round. A
// record is never older than the newest from two rounds before, so only that
// many are held to be sorted.

#include "input/perf/PerfFile.h"
#include "trace/Limits.h"

#include "llvm/ADT/StringExtras.h"

#include <zstd.h>

using namespace llvm;

namespace footfall::input::perf {
namespace {

/// The records that perf adds to the kernel's.
enum : uint32_t {
  AttributesRecord = 64,
  TracingRecord = 66,
  BuildIdRecord = 67,
  RoundRecord = 68,
  AuxRecord = 71,
  FeatureRecord = 80,
  CompressedRecord = 81,
  PaddedCompressedRecord = 83,
};

enum : uint64_t {
  BuildIdFeature = 2,
  HostFeature = 3,
  ReleaseFeature = 4,
  MachineFeature = 6,
  EventsFeature = 12,
  DirectoryFeature = 24,
};

struct Span {
  uint64_t Offset, Size;
};

struct FileHeader {
  char Magic[8];
  uint64_t Size, SizeOfEvent;
  Span Events, Data, Unused;
  char Features[32];
};

constexpr uint64_t PipeHeaderSize = 16, Step = uint64_t{1} << 20;
constexpr StringLiteral UseScript =
    "; save the text that 'perf script' prints, and name that";

/// Nothing unless \p Bytes start with a whole one.
std::optional<Record> takeRecord(StringRef &Bytes) {
  Record R{};
  if (Bytes.size() < sizeof(R.Header))
    return std::nullopt;
  std::memcpy(&R.Header, Bytes.data(), sizeof(R.Header));
  if (R.Header.size < sizeof(R.Header) || R.Header.size > Bytes.size())
    return std::nullopt;
  R.Body = Bytes.slice(sizeof(R.Header), R.Header.size);
  Bytes = Bytes.drop_front(R.Header.size);
  return R;
}

StringRef takeString(Reader &In) { return textIn(In.bytes(In.fixed(4))); }

uint64_t wordAt(StringRef Bytes, uint64_t Offset) {
  Reader In(Bytes.substr(Offset), 0);
  return In.fixed(8);
}

/// Of those \p Fields that a sample of that type has. Each is a word.
uint64_t sizeOf(uint64_t Type, uint64_t Fields) {
  return sizeof(uint64_t) * popcount(Type & Fields);
}

} // namespace

/// Takes records as they are in the file, and passes them on in order.
class PerfFile::Stream {
public:
  Stream(PerfFile &Of, function_ref<Error(const Record &)> Visit)
      : Of(Of), Visit(Visit) {}

  Error run(uint64_t At, uint64_t End) {
    while (At < End) {
      std::string Piece = Of.File.bytesAt(At, std::min(End - At, Step));
      StringRef Rest = Piece;
      uint64_t Skipped = 0;
      while (std::optional<Record> R =
                 Skipped ? std::nullopt : takeRecord(Rest)) {
        // Their data follows them, and is not in their size.
        if (R->Header.type == TracingRecord || R->Header.type == AuxRecord)
          Skipped =
              Reader(R->Body, 0).fixed(R->Header.type == AuxRecord ? 8 : 4);
        else if (Error E = take(*R))
          return E;
      }
      if (Rest.size() == Piece.size())
        break;
      At = SaturatingAdd(At + (Piece.size() - Rest.size()), Skipped);
    }
    if ((At != End || !Expanded.empty()) && Of.Damage.empty())
      Of.Damage = "it is cut short or damaged";
    return passOn(UINT64_MAX);
  }

private:
  Error take(const Record &R) {
    switch (R.Header.type) {
    case CompressedRecord:
      return expand(R.Body);
    case PaddedCompressedRecord:
      return expand(R.Body.substr(sizeof(uint64_t), wordAt(R.Body, 0)));
    default:
      return takePlain(R);
    }
  }

  Error takePlain(const Record &R) {
    switch (R.Header.type) {
    case AttributesRecord: {
      uint64_t Size = wordAt(R.Body, 0) >> 32;
      Of.addEvent(R.Body.take_front(Size), R.Body.substr(Size));
      return Error::success();
    }
    case BuildIdRecord:
      Of.addBuildId(R);
      return Error::success();
    case FeatureRecord:
      return Of.readFeature(wordAt(R.Body, 0), R.Body.substr(sizeof(uint64_t)));
    case RoundRecord:
      return passOn(std::exchange(NewestOfLastRound, Newest));
    default:
      return R.Header.type < AttributesRecord ? hold(R) : Error::success();
    }
  }

  /// They are all one zstd stream, and a record can span two.
  Error expand(StringRef Bytes) {
    ZSTD_inBuffer In{Bytes.data(), Bytes.size(), 0};
    for (bool IsFull = false; In.pos != In.size || IsFull;) {
      ZSTD_outBuffer Out{Room.data(), Room.size(), 0};
      if (ZSTD_isError(ZSTD_decompressStream(Zstd.get(), &Out, &In)))
        return createStringError("its compressed records are damaged");
      IsFull = Out.pos == Out.size;
      Expanded.append(Room, 0, Out.pos);
      StringRef Rest = Expanded;
      while (std::optional<Record> R = takeRecord(Rest))
        if (Error E = takePlain(*R))
          return E;
      if (Rest.size() > UINT16_MAX)
        return createStringError("its compressed records are damaged");
      Expanded.erase(0, Expanded.size() - Rest.size());
    }
    return Error::success();
  }

  Error hold(const Record &R) {
    uint64_t Time = Of.timeOf(R);
    Newest = std::max(Newest, Time);
    Held.emplace(Time, std::pair(R.Header, R.Body.str()));
    constexpr uint64_t Overhead = 96;
    BytesHeld += Overhead + R.Body.size();
    return BytesHeld > trace::LargestImport ? passOn(UINT64_MAX)
                                            : Error::success();
  }

  Error passOn(uint64_t Latest) {
    for (; !Held.empty() && Held.begin()->first <= Latest;
         Held.erase(Held.begin()))
      if (auto &[Header, Body] = Held.begin()->second;
          Error E = Visit({Header, Body}))
        return E;
    BytesHeld = 0;
    return Error::success();
  }

  PerfFile &Of;
  function_ref<Error(const Record &)> Visit;
  std::multimap<uint64_t, std::pair<perf_event_header, std::string>> Held;
  /// The last is of those since any were passed on.
  uint64_t Newest = 0, NewestOfLastRound = 0, BytesHeld = 0;
  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx *)> Zstd{ZSTD_createDCtx(),
                                                           ZSTD_freeDCtx};
  std::string Room = std::string(Step, '\0'), Expanded;
};

void PerfFile::addEvent(StringRef Attributes, StringRef Ids) {
  for (uint64_t Id : objects::itemsIn<uint64_t>(Ids))
    EventsById[Id] = Events.size();
  // Each version of the kernel makes it longer.
  copy(Attributes.take_front(sizeof(perf_event_attr)),
       reinterpret_cast<char *>(&Events.emplace_back().How));
}

void PerfFile::addBuildId(const Record &R) {
  constexpr uint16_t HasSize = 1 << 15;
  constexpr size_t IdAt = 4, LongestId = 20, PathAt = 28;
  if (R.Body.size() <= PathAt)
    return;
  size_t Size = R.Header.misc & HasSize ? R.Body[IdAt + LongestId] : LongestId;
  BuildIds[textIn(R.Body.substr(PathAt)).str()] =
      toHex(R.Body.substr(IdAt, std::min(Size, LongestId)), /*LowerCase=*/true);
}

Error PerfFile::readFeature(uint64_t Number, StringRef Bytes) {
  Reader In(Bytes, 0);
  if (Number == BuildIdFeature) {
    while (std::optional<Record> R = takeRecord(Bytes))
      addBuildId(*R);
  } else if (Number == HostFeature || Number == ReleaseFeature) {
    (Number == HostFeature ? Host : KernelRelease) = takeString(In);
  } else if (Number == MachineFeature) {
    if (StringRef Name = takeString(In); !In.failed() && Name != "x86_64")
      return createStringError("it is not from x86-64" + UseScript);
  } else if (Number == DirectoryFeature) {
    return createStringError("its samples are in a file for each thread" +
                             UseScript);
  } else if (Number == EventsFeature) {
    uint64_t Count = In.fixed(4), Size = In.fixed(4);
    for (Event &Each : MutableArrayRef(Events).take_front(Count)) {
      In.bytes(Size);
      uint64_t NumIds = In.fixed(4);
      Each.Name = takeString(In);
      In.bytes(NumIds * sizeof(uint64_t));
    }
  }
  return Error::success();
}

Error PerfFile::readFeatures(StringRef Bits, uint64_t At) {
  for (uint64_t Number = 0; Number <= DirectoryFeature; ++Number) {
    if (!(Bits[Number / 8] >> Number % 8 & 1))
      continue;
    Span Where{};
    if (!File.readStruct(At, Where) ||
        SaturatingAdd(Where.Offset, Where.Size) > File.size()) {
      Damage = "it is cut short";
      break;
    }
    At += sizeof(Where);
    if (Error E = readFeature(Number, File.bytesAt(Where.Offset, Where.Size)))
      return E;
  }
  return Error::success();
}

std::optional<uint32_t> PerfFile::eventWithId(uint64_t Id) const {
  auto It = EventsById.find(Id);
  return It == EventsById.end() ? std::nullopt : std::optional(It->second);
}

/// A sample's fields come first, and any other record's last.
std::optional<uint32_t> PerfFile::eventOf(const Record &R) const {
  if (Events.size() <= 1)
    return Events.empty() ? std::nullopt : std::optional(0);
  uint64_t Type = Events[0].How.sample_type;
  bool IsFixed = Type & PERF_SAMPLE_IDENTIFIER;
  if (!IsFixed && !(Type & PERF_SAMPLE_ID))
    return 0;
  uint64_t Before = sizeOf(Type, PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                                     PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR);
  uint64_t After = sizeOf(Type, PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU);
  uint64_t Id =
      wordAt(R.Body, R.Header.type == PERF_RECORD_SAMPLE
                         ? (IsFixed ? 0 : Before)
                         : R.Body.size() - sizeof(Id) - (IsFixed ? 0 : After));
  // Those that perf makes up have no id.
  return Id ? eventWithId(Id) : 0;
}

uint64_t PerfFile::timeOf(const Record &R) const {
  std::optional<uint32_t> Which = eventOf(R);
  uint64_t Type = Which ? Events[*Which].How.sample_type : 0;
  if (!Which || !(Type & PERF_SAMPLE_TIME) || !Events[*Which].How.sample_id_all)
    return 0;
  if (R.Header.type == PERF_RECORD_SAMPLE)
    return wordAt(R.Body, sizeOf(Type, PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP |
                                           PERF_SAMPLE_TID));
  return wordAt(R.Body,
                R.Body.size() - sizeOf(Type, PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
                                                 PERF_SAMPLE_STREAM_ID |
                                                 PERF_SAMPLE_CPU |
                                                 PERF_SAMPLE_IDENTIFIER));
}

Error PerfFile::read(function_ref<Error(const Record &)> Visit) {
  std::string Start = File.bytesAt(0, PipeHeaderSize);
  if (!StringRef(Start).starts_with("PERFILE2"))
    return createStringError("it is not from x86-64" + UseScript);
  if (wordAt(Start, sizeof(FileHeader::Magic)) == PipeHeaderSize)
    return Stream(*this, Visit).run(PipeHeaderSize, File.size());

  FileHeader Header{};
  std::string Table =
      File.readStruct(0, Header)
          ? File.bytesAt(Header.Events.Offset, Header.Events.Size)
          : "";
  if (Header.SizeOfEvent <= sizeof(Span) || Table.size() < Header.SizeOfEvent ||
      Table.size() != Header.Events.Size)
    return createStringError("it is cut short or damaged in its header; copy "
                             "or record it again");
  uint64_t Left = File.size(), Size = Header.SizeOfEvent - sizeof(Span);
  for (StringRef Rest = Table; Rest.size() >= Header.SizeOfEvent;
       Rest = Rest.drop_front(Header.SizeOfEvent)) {
    std::string Ids = File.bytesAt(
        wordAt(Rest, Size), std::min(Left, wordAt(Rest, Size + sizeof(Size))));
    Left -= Ids.size();
    addEvent(Rest.take_front(Size), Ids);
  }
  // perf writes the size and the features last.
  uint64_t End = SaturatingAdd(Header.Data.Offset, Header.Data.Size);
  if (!Header.Data.Size)
    Damage = "perf did not finish it";
  else if (Error E =
               readFeatures({Header.Features, sizeof(Header.Features)}, End))
    return E;
  return Stream(*this, Visit)
      .run(Header.Data.Offset, Header.Data.Size ? End : File.size());
}

} // namespace footfall::input::perf
