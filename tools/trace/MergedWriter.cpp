// Frames are copied as they are, units are numbered in the order of their first
// use, and sources are sorted. So the bytes depend only on the series of
// members, and not on the merges that brought them together.

#include "trace/MergedWriter.h"
#include "instrument/metadata/Compress.h"
#include "trace/FieldWriter.h"

#include "footfall/format/MergedFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using footfall::file::merged::MemberKind;
using footfall::metadata::compress;

namespace footfall::trace {
namespace {

constexpr size_t ForeignChunkSize = size_t{16} << 20;

template <typename T> StringRef bytesOf(const T &Item) {
  return {reinterpret_cast<const char *>(&Item), sizeof(T)};
}

std::pair<uint64_t, uint64_t> hashOf(StringRef Bytes) {
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Bytes));
  return {Hash.high64, Hash.low64};
}

void packStart(MemberKind Kind, const Member &New, FieldWriter &Head) {
  Head.number(static_cast<uint8_t>(Kind)).string(New.Path).string(New.damage());
}

} // namespace

MergedWriter::MergedWriter(raw_ostream &Out) : Out(Out) {
  Out << bytesOf(file::Header{file::Magic, file::Version, file::merged::Shape});
}

void MergedWriter::put(file::Chunk Kind, ArrayRef<StringRef> Parts) {
  uint32_t Size = 0;
  for (StringRef Part : Parts)
    Size += Part.size();
  Out << bytesOf(file::ChunkHeader::make(Kind, Size));
  for (StringRef Part : Parts)
    Out << Part;
  ++NumChunks;
}

uint32_t MergedWriter::share(StringRef Frame) {
  auto [It, IsNew] = Units.try_emplace(hashOf(Frame), Units.size());
  if (IsNew)
    put(file::merged::SharedUnit, Frame);
  return It->second;
}

void MergedWriter::add(const Member &New) {
  if (New.Set)
    return addSet(New);
  FieldWriter Head;
  packStart(MemberKind::Foreign, New, Head);
  Head.number(New.ModifiedNs).number(New.Bytes.size()).string(New.Symbols);
  put(file::merged::Member, {compress(Head.take())});
  for (StringRef Rest = New.Bytes; !Rest.empty();
       Rest = Rest.substr(ForeignChunkSize))
    put(file::merged::Foreign, {compress(Rest.take_front(ForeignChunkSize))});
}

void MergedWriter::addSet(const Member &New) {
  FieldWriter Head;
  packStart(New.Set->Run.IsRunning ? MemberKind::RunningSet : MemberKind::Set,
            New, Head);
  Head.number(New.UnitFrames.size());
  for (StringRef Frame : New.UnitFrames)
    Head.number(share(Frame));

  const EventIndex *Events = New.Set->Timeline.get();
  ArrayRef<EventChunk> Chunks =
      Events ? ArrayRef(Events->Chunks) : ArrayRef<EventChunk>();
  std::vector<bool> IsLost;
  if (Events) {
    EventReader Checker;
    for (const EventChunk &Chunk : Chunks)
      IsLost.push_back(!Checker.read(*Events, Chunk));
  }
  Head.number(count(IsLost, true));
  for (auto [I, Chunk] : enumerate(Chunks))
    if (IsLost[I])
      Head.number(I).number(Chunk.At);
  if (!New.Symbols.empty())
    Head.string(New.Symbols);

  put(file::merged::Member, {compress(Head.take())});
  for (auto [I, Frame] : enumerate(New.OtherFrames))
    put(I ? file::Chunk::Records : file::Chunk::Process, {Frame});
  for (auto [I, Chunk] : enumerate(Chunks))
    addEvents(*Events, Chunk, IsLost[I]);
}

void MergedWriter::addEvents(const EventIndex &From, const EventChunk &Chunk,
                             bool IsLost) {
  file::EventsHeader Head = Chunk.Head;
  std::string Payload;
  if (IsLost) {
    Head.CallsSize = 0;
  } else if (Chunk.IsInMemory) {
    StringRef Both = StringRef(From.Memory).substr(Chunk.At, Chunk.Size);
    Payload = compress(Both.take_front(Head.CallsSize));
    std::string Times = compress(Both.drop_front(Head.CallsSize));
    Head.CallsSize = Payload.size();
    Payload += Times;
  } else {
    Payload.resize(Chunk.Size);
    From.File->read(Chunk.At, {Payload.data(), Payload.size()});
  }
  Head.Check = Head.computeCheck();
  put(file::Chunk::Events, {bytesOf(Head), Payload});
}

void MergedWriter::addSource(StringRef Path, StringRef Text) {
  auto [It, IsNew] = Sources.try_emplace({Path.str(), hashOf(Text)});
  if (IsNew)
    It->second = compress(FieldWriter().string(Path).string(Text).take());
}

void MergedWriter::finish() {
  for (StringRef Frame : make_second_range(Sources))
    put(file::merged::Source, Frame);
  put(file::Chunk::End, {compress(bytesOf(NumChunks))});
}

} // namespace footfall::trace
