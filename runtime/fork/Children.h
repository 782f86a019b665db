// How a forked child gets a profile from its parent's keeper, which still has
// the directory and the rights that the program started with.

#ifndef FOOTFALL_RUNTIME_FORK_CHILDREN_H
#define FOOTFALL_RUNTIME_FORK_CHILDREN_H

namespace footfall::rt::children {

// In a process.

/// Makes the socket at which this process's children will ask. Returns a
/// negative number on failure.
long createSocket();

/// In a new child. On success it has a keeper and an arena of its own. On
/// failure it is still with its parent's.
/// \p IsExpected if it is among the Control::ExpectedChildren.
bool askForProfile(bool IsExpected);

/// After a change of network namespace, from which the old socket is hidden.
void replaceSocket();

/// Around a clone with these flags. A child in a new network namespace can
/// reach the keeper only through a socket that was made outside.
class Courier {
public:
  explicit Courier(long Flags);
  Courier(const Courier &) = delete;
  Courier &operator=(const Courier &) = delete;
  ~Courier();
};

/// Gives this process's keeper, if it has one, a copy of a descriptor.
void deliver(long Fd);

// In a keeper.

/// What was delivered last. In a process with no keeper, it is \p Own.
long delivered(int Own);
/// Whether that file had no name then, and has one now.
bool hasNamedDelivered();
void dropDelivered();

void listenOn(long Socket);
bool takeSocket(int DescriptorInProcess);

/// Forks a keeper for each child that has asked. Returns true in those.
bool serve();

/// So that a run's files are all finished when its first process ends.
void waitForProfiles();

} // namespace footfall::rt::children

#endif
