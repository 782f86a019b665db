// Round trips from an image, through the runtime's encoder, to the reader; and
// what the reader makes of cut and damaged files.

#include "trace/FieldWriter.h"
#include "trace/MergedReader.h"
#include "trace/MergedWriter.h"
#include "trace/Reader.h"

#include "footfall/format/ImageEncoder.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <zstd.h>

using namespace footfall;

namespace {

using Numbers = std::vector<uint64_t>;

/// Each node's entries, slot counts and counters, in that order.
struct NodeData {
  uint64_t Entries;
  Numbers Slots, Counters;
  bool operator==(const NodeData &) const = default;
};
using Nodes = std::vector<NodeData>;

Nodes randomNodes() {
  auto Some = rc::gen::resize(100, rc::gen::arbitrary<uint64_t>());
  auto List = rc::gen::scale(
      0.1, rc::gen::container<Numbers>(rc::gen::nonZero<uint64_t>()));
  Nodes Result(*rc::gen::inRange(1, 12));
  for (NodeData &N : Result)
    N = {*Some, *List, *List};
  return Result;
}

template <typename T> void append(std::string &Bytes, const T &Value) {
  Bytes.append(reinterpret_cast<const char *>(&Value), sizeof(Value));
}

/// One block, in which each node is the child of the one before.
std::string makeImage(const Nodes &Data) {
  std::string Bytes(image::FirstBlock + image::Alignment, '\0');
  image::Ref Parent = 0;
  for (const NodeData &N : Data) {
    auto NumCounters = static_cast<uint16_t>(N.Counters.size());
    image::RecordHeader Header{0, image::Kind::Node, NumCounters};
    Header.Size =
        Header.bodyOffset() + footfall::abi::slotOffset(N.Slots.size());
    size_t Body = Bytes.size() + Header.bodyOffset();
    append(Bytes, Header);
    Bytes.resize(Body - NumCounters * sizeof(uint64_t));
    for (uint64_t Counter : llvm::reverse(N.Counters))
      append(Bytes, Counter);
    append(Bytes, image::Node{.Self = {0, N.Entries},
                              .Parent = Parent,
                              .ParentSlot = Parent,
                              .NumSlots = static_cast<uint16_t>(N.Slots.size()),
                              .NumCounters = NumCounters,
                              .Type = file::NodeKind::Function});
    for (uint64_t Count : N.Slots)
      append(Bytes, footfall::abi::Slot{0, Count});
    Parent = Body;
  }
  auto Size = static_cast<uint32_t>(Bytes.size());
  image::Header Header{.File = {file::Magic, file::Version, file::Form::Live},
                       .Base = 1U << 30,
                       .Size = Size,
                       .Ending = file::Ending::Exit,
                       .Lineage = {{42, 7}}};
  image::RecordHeader Block{Size - image::FirstBlock, image::Kind::Block, 0};
  std::memcpy(Bytes.data(), &Header, sizeof(Header));
  std::memcpy(Bytes.data() + image::FirstBlock, &Block, sizeof(Block));
  return Bytes;
}

/// Writes the finished form from the specification, a record to a chunk.
struct Writer {
  std::string File, Open;
  uint32_t NumChunks = 0;

  void put(uint8_t Byte) { Open += static_cast<char>(Byte); }
  char *data() { return Open.data(); }
  uint64_t size() const { return Open.size(); }
  void endRecord() { endChunk(file::Chunk::Records); }
  void putUnit(image::Bytes) { ADD_FAILURE() << "the image has no unit"; }
  void endChunk(file::Chunk Kind) {
    ZSTD_CCtx *Context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(Context, ZSTD_c_checksumFlag, 1);
    std::string Frame(ZSTD_compressBound(Open.size()), '\0');
    Frame.resize(ZSTD_compress2(Context, Frame.data(), Frame.size(),
                                Open.data(), Open.size()));
    ZSTD_freeCCtx(Context);
    append(File, file::ChunkHeader::make(Kind, Frame.size()));
    File += Frame;
    Open.clear();
    ++NumChunks;
  }
};

std::string makeFile(const Nodes &Data, bool WithUnknownChunk = false) {
  std::string Bytes = makeImage(Data);
  image::View Image(Bytes.data(), Bytes.size());
  Writer Out;
  append(Out.File,
         file::Header{file::Magic, file::Version, file::Form::Finished});
  image::Encoder<Writer> Encoder(Image, Image.header(), image::Reading::Now,
                                 Out);
  Encoder.encodeProcess();
  if (WithUnknownChunk) {
    Out.Open = "from the future";
    Out.endChunk(static_cast<file::Chunk>(1000));
  }
  EXPECT_TRUE(Encoder.encodeRecords());
  append(Out.Open, Out.NumChunks);
  Out.endChunk(file::Chunk::End);
  return Out.File;
}

struct Reading {
  bool IsWhole = false;
  Nodes Data;
};

Reading read(llvm::StringRef Bytes) {
  std::optional<trace::Trace> File =
      llvm::expectedToStdOptional(trace::parseTrace(Bytes));
  if (!File)
    return {};
  Reading Result{File->Damage.empty()};
  for (const trace::Node &N : File->Nodes) {
    Result.Data.push_back({N.Entries, {}, File->countersOf(N).vec()});
    for (const trace::Slot &S : File->slotsOf(N))
      Result.Data.back().Slots.push_back(S.Count);
  }
  return Result;
}

bool isPrefix(const Nodes &Part, const Nodes &Whole) {
  return Part.size() <= Whole.size() &&
         std::equal(Part.begin(), Part.end(), Whole.begin());
}

RC_GTEST_PROP(FileFormat, BothFormsRoundTrip, ()) {
  Nodes Data = randomNodes();
  for (const std::string &Bytes :
       {makeImage(Data), makeFile(Data), makeFile(Data, true)}) {
    Reading Result = read(Bytes);
    RC_ASSERT(Result.IsWhole);
    RC_ASSERT(Result.Data == Data);
  }
}

RC_GTEST_PROP(FileFormat, ACutFileIsNeverTakenForWhole, (bool Live)) {
  Nodes Data = randomNodes();
  std::string Bytes = Live ? makeImage(Data) : makeFile(Data);
  Bytes.resize(
      *rc::gen::resize(100, rc::gen::inRange<size_t>(0, Bytes.size())));
  Reading Result = read(Bytes);
  RC_ASSERT_FALSE(Result.IsWhole);
  RC_ASSERT(isPrefix(Result.Data, Data));
}

TEST(FileFormat, NoFlippedBitGivesAWrongFigure) {
  Nodes Data{{1, {2, 3}, {4}}, {500000, {}, {6, 7}}};
  std::string Bytes = makeFile(Data);
  for (size_t Bit = 0; Bit != Bytes.size() * 8; ++Bit) {
    std::string Damaged = Bytes;
    Damaged[Bit / 8] = static_cast<char>(Damaged[Bit / 8] ^ 1 << Bit % 8);
    Reading Result = read(Damaged);
    EXPECT_TRUE(Result.IsWhole ? Result.Data == Data
                               : isPrefix(Result.Data, Data))
        << "bit " << Bit;
  }
}

TEST(FileFormat, ACutFileKeepsItsWholeChunks) {
  Nodes Data{{1}, {2}};
  std::string Bytes = makeFile(Data);
  EXPECT_EQ(read(Bytes.substr(0, Bytes.size() - 1)).Data, Data);
}

TEST(FileFormat, TwoFilesEndToEndAreNotOneWholeFile) {
  std::string Bytes = makeFile({{1}});
  EXPECT_FALSE(read(Bytes + Bytes).IsWhole);
}

using trace::FieldWriter;

/// A finished file with one Records chunk. Its Process chunk has a last field
/// that no reader knows.
std::string fileWith(llvm::StringRef Records,
                     uint64_t Features = file::SizedRecords) {
  constexpr int FieldsBeforeLineage = 11, FieldsOfTimeline = 10;
  FieldWriter Process;
  for (int I = 0; I != FieldsBeforeLineage; ++I)
    Process.number(0);
  Process.number(1).number(42).number(7);
  for (int I = 0; I != FieldsOfTimeline; ++I)
    Process.number(0);
  Writer Out;
  append(Out.File,
         file::Header{file::Magic, file::Version, file::Form::Finished});
  // No addresses were sampled, and no event is missing.
  Process.number(Features).number(0).number(0).string("");
  Out.Open = Process.string("later").take();
  Out.endChunk(file::Chunk::Process);
  Out.Open = Records;
  Out.endChunk(file::Chunk::Records);
  append(Out.Open, Out.NumChunks);
  Out.endChunk(file::Chunk::End);
  return Out.File;
}

std::string record(file::Record Kind, FieldWriter &Fields) {
  return FieldWriter()
      .number(static_cast<uint8_t>(Kind))
      .number(1)
      .string(Fields.take())
      .take();
}

/// Ids 1 to 4: an unknown kind, a metric with an unknown last field, one with
/// an unknown rule, and a measure.
std::string laterRecords() {
  return record(file::Record{200}, FieldWriter().string("later")) +
         record(file::Record::Metric, FieldWriter()
                                          .string("peak")
                                          .string("bytes")
                                          .number(1)
                                          .number(1)
                                          .number(99)) +
         record(file::Record::Metric,
                FieldWriter().string("mean").string("ns").number(0).number(9)) +
         record(file::Record::Measure,
                FieldWriter().number(2 * 6).number(3).number(2).number(
                    UINT64_MAX));
}

void expectLaterRecords(const trace::Trace &File) {
  EXPECT_EQ(File.Damage, "");
  ASSERT_EQ(File.Metrics.size(), 1U);
  ASSERT_EQ(File.Measures.size(), 1U);
  const trace::Metric &M = File.Metrics[0];
  EXPECT_EQ(std::tie(M.Self, M.Name, M.Unit, M.IsExact, M.Combines),
            std::tuple(2U, "peak", "bytes", true, file::Combining::Largest));
  const trace::Measure &A = File.Measures[0];
  EXPECT_EQ(std::tie(A.Node, A.Slot, A.Metric, A.Amount),
            std::tuple(10U, 3U, 2U, UINT64_MAX));
}

std::string merged(const trace::Member &Only) {
  std::string Bytes;
  llvm::raw_string_ostream Out(Bytes);
  trace::MergedWriter Merger(Out);
  Merger.add(Only);
  Merger.finish();
  return Bytes;
}

llvm::Expected<trace::Member> onlyMember(llvm::StringRef Merged) {
  trace::Member Result;
  auto Take = [&](trace::Member &M, uint64_t) {
    Result = std::move(M);
    return llvm::Error::success();
  };
  if (llvm::Error E = trace::readMerged(
          std::make_shared<trace::Source>(Merged), "all", trace::Frames::Kept,
          {Take, [](llvm::StringRef, llvm::StringRef) {}}))
    return E;
  return Result;
}

trace::Member memberOf(llvm::StringRef Bytes) {
  return llvm::cantFail(trace::readMember(
      std::make_shared<trace::Source>(Bytes), trace::Frames::Kept));
}

TEST(FileFormat, UnknownRecordsAndLastFieldsAreSkipped) {
  expectLaterRecords(
      llvm::cantFail(trace::parseTrace(fileWith(laterRecords()))));
}

TEST(FileFormat, AMergeKeepsMetricsAndWhatItDoesNotKnow) {
  std::string Bytes = fileWith(laterRecords());
  trace::Member Before = memberOf(Bytes);
  std::string Merged = merged(Before);
  trace::Member After = llvm::cantFail(onlyMember(Merged));
  EXPECT_EQ(After.OtherFrames, Before.OtherFrames);
  expectLaterRecords(After.Set.value_or(trace::Trace()));
}

TEST(FileFormat, ARecordMustHoldItsFieldsAndFitItsChunk) {
  std::string Short = record(file::Record::Measure, FieldWriter().number(0));
  EXPECT_FALSE(read(fileWith(Short + laterRecords())).IsWhole);
  std::string Cut = record(file::Record{200}, FieldWriter().string("later"));
  Cut.pop_back();
  EXPECT_FALSE(read(fileWith(Cut)).IsWhole);
}

TEST(FileFormat, AnUnknownFeatureIsRefusedInEveryForm) {
  constexpr uint64_t Later = uint64_t{1} << 40;
  const std::string Refusal = "its format has features (0x10000000000) that "
                              "this footfall does not read; upgrade Footfall";
  std::string Finished = fileWith("", file::SizedRecords | Later);
  EXPECT_EQ(toString(trace::parseTrace(Finished).takeError()), Refusal);

  std::string Live = makeImage({{1}});
  std::memcpy(&Live[offsetof(image::Header, Features)], &Later, sizeof(Later));
  EXPECT_EQ(toString(trace::parseTrace(Live).takeError()), Refusal);

  std::string Known = fileWith("");
  trace::Member Set = memberOf(Known);
  file::ChunkHeader Process{};
  std::memcpy(&Process, &Finished[sizeof(file::Header)], sizeof(Process));
  Set.OtherFrames[0] =
      Finished.substr(sizeof(file::Header) + sizeof(Process), Process.Size);
  EXPECT_EQ(toString(onlyMember(merged(Set)).takeError()), "all: " + Refusal);
}

TEST(FileFormat, ALiveFileSkipsOnlyTheKindsThatItsWriterKnew) {
  constexpr image::Kind Later{1000};
  std::string Live = makeImage({{1}, {2}});
  std::memcpy(&Live[image::FirstBlock + image::Alignment +
                    offsetof(image::RecordHeader, Type)],
              &Later, sizeof(Later));
  EXPECT_FALSE(read(Live).IsWhole);
  std::memcpy(&Live[offsetof(image::Header, LastKind)], &Later, sizeof(Later));
  EXPECT_TRUE(read(Live).IsWhole);
  EXPECT_EQ(read(Live).Data, Nodes{{2}});
}

TEST(FileFormat, ARecordsLengthMayTakeSeveralBytes) {
  Nodes Data{{1, Numbers(3000, UINT64_MAX), Numbers(20, 5)}, {2}};
  EXPECT_EQ(read(makeFile(Data)).Data, Data);
}

} // namespace
