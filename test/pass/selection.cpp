// Functions are chosen by name or path, and no_instrument_function is honoured.
//
// DEFINE: %{probed} = footfall-c++ -S -emit-llvm -o - %s
// DEFINE: %{list} = awk '/^define/ { name = $0 } /__footfall_enter/ { print name }' | llvm-cxxfilt
//
// RUN: %{probed} | %{list} | FileCheck %s --check-prefixes=PARSE,SCAN,HEADER --implicit-check-not=define
// RUN: %{probed} --footfall-exclude='text::*' | %{list} | FileCheck %s --check-prefix=HEADER --implicit-check-not=define
// RUN: %{probed} --footfall-exclude=text::parse --footfall-exclude='src:pass/*.h' | %{list} | FileCheck %s --check-prefix=SCAN --implicit-check-not=define
// RUN: %{probed} --footfall-include='src:selection.cpp' --footfall-exclude='*scan(char)' | %{list} | FileCheck %s --check-prefix=PARSE --implicit-check-not=define
// RUN: %{probed} --footfall-include=_ZN4text4scanEc | %{list} | FileCheck %s --check-prefix=SCAN --implicit-check-not=define
//
// The marks that stand for the attribute never become calls, unless asked for.
// RUN: footfall-c++ -S -o - %s | not grep __cyg_profile
// RUN: footfall-c++ -S -o - %s -finstrument-function-entry-bare | grep __cyg_profile_func_enter_bare
//
// PARSE: define {{.*}} @text::parse(int)
// SCAN: define {{.*}} @text::scan(char)
// HEADER: define {{.*}} @from_header()

namespace text {
int parse(int x) { return x; }
int scan(char c) { return c; }
} // namespace text

__attribute__((no_instrument_function)) int opted_out() { return 0; }

#line 1 "pass/generated.h"
int from_header() { return 1; }
