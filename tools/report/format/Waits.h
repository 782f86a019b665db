// What reports say of waiting, idleness, locks and threads, in words.

#ifndef FOOTFALL_REPORT_FORMAT_WAITS_H
#define FOOTFALL_REPORT_FORMAT_WAITS_H

#include "analysis/threads/Locks.h"
#include "report/format/Amounts.h"

namespace footfall::report {

/// A sentence on its causes. Empty if there was little of it.
std::string describeWaiting(const Profile &P, const Values &Sum);

/// A sentence on where threads were idle, for a page that leaves that out.
std::string describeIdleness(const Profile &P, const Values &Sum);

/// "mutex table", "4 mutexes made in start (pool.c:12)".
std::string describeLock(const Profile &P, const analysis::LockRow &Lock);

/// "rebuild > write_out > usleep", without the outer ones if there are many.
std::string describePath(const Profile &P, const analysis::LockPath &Path);

/// For each deadlock, a heading and then a sentence for each of its threads.
std::vector<std::vector<std::string>> describeDeadlocks(const Profile &P);

} // namespace footfall::report

#endif
