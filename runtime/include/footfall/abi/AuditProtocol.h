// What the agent in a program asks of the `footfall run` that started it.
//
// Each question has a connection of its own to a sequenced-packet socket in the
// abstract namespace, and gets one answer. Both ends come from one build, so
// there is no version.
//
// A seccomp filter may kill a process that opens a socket. One that has a
// filter uses a mailbox instead: memory that it mapped as it started, and a
// pipe, the bell. The supervisor keeps the bell full. So to read from it both
// wakes the supervisor, which looks at every letter before it fills the bell
// again, and waits for that.

#ifndef FOOTFALL_ABI_AUDITPROTOCOL_H
#define FOOTFALL_ABI_AUDITPROTOCOL_H

#include "footfall/abi/FileId.h"

namespace footfall::audit {

/// Holds the socket's name.
constexpr char SocketVariable[] = "FOOTFALL_RUN";
/// How the name of the agent's file starts.
constexpr char AgentName[] = "footfall_audit.";

constexpr uint64_t LongestText = 4096;

enum class Topic : uint8_t {
  /// This process is starting the executable at Path.
  Program,
  /// The loader is about to open Path.
  Library,
  /// The same, having found it on the executable's own search path.
  LibraryOnRunPath,
  /// The file at Path runs without probes, for the reason in Details[0].
  Failure,
  /// This process has loaded the runtime. Path is its directory, and Details
  /// are its QUANTIFYOPTIONS and FOOTFALL_OPTIONS.
  Recording,
};

/// The texts end with a zero byte.
struct Question {
  Topic About;
  /// Only for Recording. As the process sees it, which differs in a namespace.
  uint32_t Pid;
  /// What Path means to the process, which may have another root.
  FileId File;
  char Path[LongestText];
  char Details[2][LongestText];
};

struct Answer {
  /// For a program: whether it is the one being profiled.
  bool IsCovered;
  /// Empty to use the original.
  char Copy[LongestText];
};

/// The socket's name ends in these numbers, each after a dot. The files are the
/// supervisor's descriptors.
enum NameField : uint8_t {
  /// The sum of the supervisor's SeccompFields, which each filter adds to.
  Confinement,
  ProgramInode,
  SupervisorId,
  LettersFile,
  RepliesFile,
  BellFile,
  NumNameFields,
};

constexpr char ThreadStatus[] = "/proc/thread-self/status";
constexpr const char *SeccompFields[] = {"\nSeccomp:\t",
                                         "\nSeccomp_filters:\t"};

constexpr unsigned NumBoxes = 8, BellSize = 4096;

struct Letter {
  /// An agent takes it with acquire, and gives it back with release.
  bool IsClaimed;
  /// The agent sets it with release, and the supervisor clears it with acquire.
  bool IsPosted;
  Question Asked;
};

/// An answer names code to run, so agents can only read these.
struct Reply {
  /// A sequence lock: the supervisor adds one before it writes, and one after.
  uint64_t Version;
  /// The question's, since another process could have changed the letter.
  FileId File;
  Answer Heard;
};

} // namespace footfall::audit

#endif
