// Checks the file's framing, and feeds its chunks to the decoder until the end
// or the first fault. A live file goes through the runtime's own encoder first.
// Of a chunk of events, only the header is read.

#include "trace/Reader.h"
#include "instrument/metadata/Compress.h"
#include "trace/Chunks.h"
#include "trace/LiveImage.h"
#include "trace/Records.h"
#include "trace/Rings.h"

#include "footfall/format/ImageEncoder.h"
#include "footfall/format/InheritedBlock.h"
#include "footfall/format/MergedFile.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using footfall::metadata::compress;

namespace footfall::trace {
namespace {

constexpr uint64_t Mebibyte = uint64_t{1} << 20;

enum class Extent : uint8_t { ProcessOnly, Everything };

class Parser {
public:
  /// \p Keeper, if given, gets the frames of the chunks that are decoded.
  Parser(const std::shared_ptr<Source> &From, Extent Wanted,
         Member *Keeper = nullptr)
      : File(*From), Wanted(Wanted), Keeper(Keeper), Index{From} {}

  Expected<Trace> run() {
    file::Header Header{};
    if (Error E = readHeader(Header))
      return E;
    if (Header.Shape == file::Form::Live)
      parseImage();
    else
      parseChunks();
    if (Error E = Decoder.checkFeatures())
      return E;
    if (!Decoder.hasProcess())
      return createStringError(Out.Damage +
                               ", before any data; run the program again");
    if (Out.Run.hasTimeline())
      Out.Timeline = std::make_shared<EventIndex>(std::move(Index));
    return std::move(Out);
  }

  // The encoder's sink.
  void put(uint8_t Byte) { Encoded += static_cast<char>(Byte); }
  char *data() { return Encoded.data(); }
  uint64_t size() const { return Encoded.size(); }
  void endRecord() {
    if (Encoded.size() >= Mebibyte)
      endChunk(file::Chunk::Records);
  }
  void endChunk(file::Chunk Kind) {
    if (Out.Damage.empty() && !decode(Kind, Encoded))
      Out.Damage = "it is damaged";
    Encoded.clear();
  }
  void putUnit(image::Bytes Frame) {
    // An empty one keeps the later units in step with their records.
    StringRef Bytes(Frame.Data, Frame.Size);
    std::optional<StringRef> Contents = Chunks.expand(Bytes);
    decode(file::Chunk::Unit, Contents.value_or(""), Contents ? Bytes : "");
  }

private:
  Error readHeader(file::Header &Header) const {
    StringRef Magic(reinterpret_cast<const char *>(&file::Magic),
                    sizeof(file::Magic));
    auto *Start = reinterpret_cast<char *>(&Header);
    StringRef Bytes(Start, File.read(0, {Start, sizeof(Header)}));
    if (Bytes.empty())
      return createStringError("the file is empty; run the program again");
    if (!Bytes.starts_with(Magic.take_front(Bytes.size())))
      return createStringError(
          "not a Footfall profile; name the .footfall file that a program "
          "built with footfall-cc wrote");
    if (Bytes.size() < sizeof(file::Header))
      return createStringError(
          "it is cut short in its header; run the program again");
    if (Header.Version > file::Version)
      return createStringError(
          "its format is version " + Twine(Header.Version) +
          ", newer than the version " + Twine(file::Version) +
          " that this footfall reads; upgrade Footfall");
    if (kindOf(File) == FileKind::Merged)
      return createStringError("it is a merged file, not one process's");
    if (Header.Version == 0 || (Header.Shape != file::Form::Finished &&
                                Header.Shape != file::Form::Live))
      return createStringError("its header is damaged; run the program again");
    return Error::success();
  }

  /// \p Frame is empty if there is none yet.
  bool decode(file::Chunk Kind, StringRef Contents, StringRef Frame = {}) {
    // A second Process chunk is refused whole.
    if (Keeper && (Kind != file::Chunk::Process || !Decoder.hasProcess()))
      (Kind == file::Chunk::Unit ? Keeper->UnitFrames : Keeper->OtherFrames)
          .push_back(Frame.empty() ? compress(Contents) : Frame.str());
    return Decoder.decode(Kind, Contents);
  }

  void stop(StringRef Fault) {
    if (!Fault.empty())
      Out.Damage = "it is " + Fault.str();
  }
  void stop(StringRef What, uint64_t Offset) {
    stop(describeFault(What, Offset));
  }

  void parseChunks() {
    while (Chunks.next() && parseChunk()) {
      if (Wanted == Extent::ProcessOnly && Decoder.hasProcess())
        return;
      if (Chunks.kind() == file::Chunk::End)
        return stop(Chunks.faultAtEnd());
    }
    stop(Chunks.fault());
  }

  bool parseChunk() {
    if (Chunks.kind() == file::Chunk::Events)
      return Chunks.addTo(Index);
    std::optional<StringRef> Contents = Chunks.contents();
    if (!Contents)
      return false;
    switch (Chunks.kind()) {
    case file::Chunk::Process:
    case file::Chunk::Records:
    case file::Chunk::Unit:
      return decode(Chunks.kind(), *Contents, Chunks.frame());
    case file::Chunk::End:
      return Decoder.hasProcess() && Chunks.countsChunks(*Contents);
    case file::Chunk::Events:
    case file::Chunk::Memory:
      break;
    }
    // From a later writer, and safe to skip.
    return true;
  }

  void parseImage() {
    image::Header Facts;
    if (File.size() < image::FirstBlock || !File.readStruct(0, Facts))
      return stop("cut short", File.size());
    LiveImage Live = readImage(Facts, Index);
    uint64_t Size = Live.Bytes.size();
    if (Size < image::FirstBlock)
      return stop("damaged", offsetof(image::Header, TailAt));
    image::View Image(Live.Bytes.data(), Size);
    // A running child's keeper is about to account for them.
    if (Wanted != Extent::ProcessOnly && !File.isInUse() &&
        image::hasStrayCounts(Image))
      Facts.Losses |= file::DroppedCalls;
    image::Encoder<Parser> Encoder(Image, Facts, image::Reading::Now, *this,
                                   Live.Stored.size());
    Encoder.encodeProcess();
    if (Wanted == Extent::ProcessOnly || !Decoder.hasProcess())
      return;
    bool Sound = Encoder.encodeRecords();
    if (!Live.Fault.empty())
      stop(Live.Fault, Live.FaultAt);
    else if (Size < Facts.Size)
      stop("cut short", File.size());
    // A file that stopped growing ends in the middle of a block.
    else if (!Sound && !(Facts.Losses & file::FileStopped))
      Out.Damage = "it is damaged";

    // After missing chunks, the rings' returns would end the wrong calls.
    if (Out.Run.hasTimeline() && (Out.Damage.empty() || File.isInUse()) &&
        !encodeRings(Image, Live.Stored.size(), Index))
      Out.Damage = "its newest events are damaged or cut off";
  }

  const Source &File;
  Extent Wanted;
  Member *Keeper;
  ChunkReader Chunks{File};
  EventIndex Index;
  Trace Out;
  ChunkDecoder Decoder{Out};
  std::string Encoded;
};

Expected<Trace> read(const std::shared_ptr<Source> &File, Extent Wanted,
                     Member *Keeper = nullptr) {
  Expected<Trace> Result = Parser(File, Wanted, Keeper).run();
  if (!Result)
    return Result;
  File->rest();
  if (File->isInUse() && Result->Run.Ending == file::Ending::Unknown) {
    Result->Run.IsRunning = true;
    // It may have grown since its size was taken.
    Result->Damage.clear();
  }
  return Result;
}

Expected<Trace> read(StringRef Path, Extent Wanted) {
  Expected<std::shared_ptr<Source>> File = Source::open(Path);
  Expected<Trace> Result = File ? read(*File, Wanted) : File.takeError();
  if (!Result)
    return inFile(Path, Result.takeError());
  return Result;
}

} // namespace

Error inFile(StringRef Path, Error Fault) {
  return createStringError(Path + ": " + toString(std::move(Fault)));
}

Expected<Member> readMember(const std::shared_ptr<Source> &File,
                            Frames Wanted) {
  Member Result;
  if (Error E = read(File, Extent::Everything,
                     Wanted == Frames::Kept ? &Result : nullptr)
                    .moveInto(Result.Set))
    return E;
  return Result;
}

Expected<Trace> readTrace(StringRef Path) {
  return read(Path, Extent::Everything);
}

Expected<Process> readProcess(StringRef Path) {
  Expected<Trace> Start = read(Path, Extent::ProcessOnly);
  if (!Start)
    return Start.takeError();
  return std::move(Start->Run);
}

Expected<Trace> parseTrace(StringRef Bytes) {
  return Parser(std::make_shared<Source>(Bytes), Extent::Everything).run();
}

FileKind kindOf(const Source &File) {
  file::Header Header{};
  // Text can start with the same word, as in "FOOTFALL_OPTIONS=".
  if (!File.readStruct(0, Header) || Header.Magic != file::Magic ||
      Header.Version > UINT16_MAX)
    return FileKind::Other;
  return Header.Shape == file::merged::Shape &&
                 (Header.Version == file::merged::FirstVersion ||
                  Header.Version == file::Version)
             ? FileKind::Merged
             : FileKind::Single;
}

FileKind kindOf(StringRef Path) {
  if (!sys::fs::is_regular_file(Path))
    return FileKind::Other;
  auto Start = MemoryBuffer::getFileSlice(Path, sizeof(file::Header), 0,
                                          /*IsVolatile=*/true);
  return Start ? kindOf(Source((*Start)->getBuffer())) : FileKind::Other;
}

} // namespace footfall::trace
