// What the text views have in common: the heading, and how a function is shown.

#ifndef FOOTFALL_REPORT_FORMAT_SUMMARY_H
#define FOOTFALL_REPORT_FORMAT_SUMMARY_H

#include "report/format/Amounts.h"
#include "report/format/Table.h"

namespace footfall::report {

/// Its words, or else the program's path.
std::string commandOf(const trace::Process &Run);
/// The program's file name, or else the profile's.
llvm::StringRef programName(const profile::Set &S);

std::string describeSignal(uint32_t Number);
/// "exited with status 0", "was killed by SIGINT (Interrupt)".
std::string describeEnding(const trace::Process &Run);

/// A sentence for each reason why the profile is not complete.
std::vector<std::string> describeLosses(const Profile &P);

/// What ran and how it ended, the totals, and anything that is missing.
void printSummary(const Page &To, const Profile &P, const Flat &Totals);
/// " (3 ms running, 1 ms waiting)", or empty if time is not divided so.
std::string describeSplit(const Profile &P, const Values &Sum);
/// On the time that was left out. Empty if none was.
std::string describeExcluded(const Flat &Totals);
/// If a flight recorder kept only some of the events, a sentence that says from
/// when; otherwise empty.
std::string describeKeptEvents(const Profile &P);
/// What the filters left out.
void printOmission(const Page &To, const Profile &P, const Flat &Totals);
/// With the notes on the figures.
void printLosses(const Page &To, const Profile &P);

/// "grid.cpp:4", or empty.
std::string describePosition(const Profile &P, profile::Position Where);

/// A row with the function's name, note and place, and no figures yet.
Table::Row rowFor(const Profile &P, Index Function, bool IsRecursive);

/// The same, with a note if the function is stalled or waiting.
Table::Row rowFor(const Profile &P, Index Function, const Flat &Figures);

/// A sentence if the function is stalled or waiting, and otherwise empty.
std::string describeActivity(const Profile &P, Index Function,
                             const analysis::Figures &Own);

/// Explains the marks that \p Shown uses.
void printLegend(const Page &To, const Profile &P,
                 llvm::ArrayRef<const Table *> Shown);

/// What is missing because addresses or events could not be sampled, and how to
/// allow it. A sentence each.
std::vector<std::string> describeSampling(const Profile &P);
/// How to get names, if much of the cost has none. Otherwise empty.
std::string describeStripped(const Profile &P, const Flat &Totals);
void printSampling(const Page &To, const Profile &P);

} // namespace footfall::report

#endif
