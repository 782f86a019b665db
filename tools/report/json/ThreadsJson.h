// Locks and parallelism, for scripts.

#ifndef FOOTFALL_REPORT_JSON_THREADSJSON_H
#define FOOTFALL_REPORT_JSON_THREADSJSON_H

#include "report/json/JsonFields.h"

namespace footfall::report {

void writeLocks(JsonObject &Out, const Profile &P);
void writeParallelism(JsonObject &Out, const Profile &P);

} // namespace footfall::report

#endif
