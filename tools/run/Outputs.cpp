// The runtime tells nobody where it writes, and other runs may be writing to
// the same place. So this looks wherever the processes' options could have put
// a file, and goes by the lineage in each.

#include "run/Outputs.h"
#include "trace/Reader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <glob.h>

using namespace llvm;

namespace footfall::run {
namespace {

/// A file server's clock may be behind. The time only saves reading old files.
constexpr std::chrono::minutes ClockSkew(15);

/// As the runtime splits its options: at white space that is not in quotes.
std::vector<std::string> splitOptions(StringRef Text) {
  std::vector<std::string> Words(1);
  char Quote = '\0';
  for (char C : Text) {
    if (Quote ? C == Quote : C == '"' || C == '\'')
      Quote = Quote ? '\0' : C;
    else if (!Quote && isSpace(C))
      Words.emplace_back();
    else
      Words.back() += C;
  }
  return Words;
}

void updatePattern(StringRef Options, std::string &Pattern) {
  for (StringRef Word : splitOptions(Options)) {
    auto [Name, Value] = Word.ltrim('-').split('=');
    if (!Value.empty() &&
        is_contained<StringRef>(
            {"output", "filename-prefix", "filename_prefix"}, Name.lower()))
      Pattern = Value;
  }
}

std::string escape(StringRef Path) {
  std::string Glob;
  for (char C : Path) {
    if (StringRef("*?[\\").contains(C))
      Glob += '\\';
    Glob += C;
  }
  return Glob;
}

/// The directories that \p Pattern can name, each with its last slash.
std::string globDirectories(StringRef Pattern) {
  std::string Glob;
  Pattern = Pattern.take_front(Pattern.rfind('/') + 1);
  for (size_t I = 0; I != Pattern.size(); ++I) {
    if (Pattern[I] == '%' && StringRef("vVpnhrdt%").contains(Pattern[I + 1]))
      Glob += Pattern[++I] == '%' ? '%' : '*';
    else
      Glob += escape(Pattern.substr(I, 1));
  }
  return Glob;
}

std::vector<std::string> expand(const std::string &Glob) {
  glob_t Found{};
  glob(Glob.c_str(), GLOB_PERIOD | GLOB_NOSORT, nullptr, &Found);
  std::vector<std::string> Paths(Found.gl_pathv,
                                 Found.gl_pathv + Found.gl_pathc);
  globfree(&Found);
  return Paths;
}

struct Candidate {
  std::string Path;
  trace::Process Run;
};

std::vector<Candidate> readRecent(const std::set<std::string> &Places,
                                  sys::TimePoint<> Since) {
  std::vector<Candidate> Candidates;
  std::set<sys::fs::UniqueID> Seen;
  for (const std::string &Place : Places)
    for (std::string &Path : expand(Place)) {
      sys::fs::file_status Status;
      if (sys::path::filename(Path).starts_with(".footfall-") ||
          sys::fs::status(Path, Status) ||
          Status.getLastModificationTime() < Since ||
          !Seen.insert(Status.getUniqueID()).second ||
          !trace::looksLikeProfile(Path))
        continue;
      if (std::optional<trace::Process> Run =
              expectedToStdOptional(trace::readProcess(Path)))
        Candidates.push_back({std::move(Path), std::move(*Run)});
    }
  return Candidates;
}

} // namespace

Outputs::Outputs() : Start(std::chrono::system_clock::now()) {}

void Outputs::expect(trace::ProcessId Process, StringRef Directory,
                     StringRef QuantifyOptions, StringRef FootfallOptions) {
  Members.insert(Process);
  std::string Pattern, Base = escape(Directory.rtrim('/')) + '/';
  updatePattern(QuantifyOptions, Pattern);
  updatePattern(FootfallOptions, Pattern);
  // footfall_save_to may write here whatever the pattern is.
  Places.insert(Base + '*');
  Places.insert((Pattern.starts_with('/') ? "" : Base) +
                globDirectories(Pattern) + '*');
}

std::vector<std::string> Outputs::find() const {
  std::vector<Candidate> Candidates = readRecent(Places, Start - ClockSkew);
  sort(Candidates, [](const Candidate &A, const Candidate &B) {
    return std::tie(A.Run.StartNs, A.Run.SaveNumber, A.Path) <
           std::tie(B.Run.StartNs, B.Run.SaveNumber, B.Path);
  });
  // Lineages are short, so a deep descendant is known through its ancestors.
  std::set<trace::ProcessId> Known = Members;
  std::vector<std::string> Paths;
  for (Candidate &C : Candidates)
    if (any_of(C.Run.Lineage,
               [&](trace::ProcessId Id) { return Known.contains(Id); })) {
      Known.insert(C.Run.Lineage.front());
      Paths.push_back(std::move(C.Path));
    }
  return Paths;
}

} // namespace footfall::run
