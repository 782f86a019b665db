// Decoding symbols. The Ada and Fortran ones are as GCC 12 writes them.

#include "names/SourceNames.h"

#include "llvm/ADT/ArrayRef.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

using namespace footfall::names;

namespace {

struct Case {
  const char *Symbol, *Name;
};

constexpr Language All[] = {Language::Unknown, Language::Other, Language::Ada,
                            Language::Fortran, Language::MaybeAda};

void expectNames(llvm::ArrayRef<Language> Languages,
                 llvm::ArrayRef<Case> Cases) {
  for (Language Of : Languages)
    for (const Case &C : Cases)
      EXPECT_EQ(sourceName(C.Symbol, Of), C.Name) << static_cast<int>(Of);
}

void expectAda(llvm::ArrayRef<Case> Cases) {
  expectNames({Language::Ada, Language::MaybeAda}, Cases);
}

void expectUnchanged(llvm::ArrayRef<Language> Languages,
                     llvm::ArrayRef<const char *> Symbols) {
  for (const char *Symbol : Symbols)
    expectNames(Languages, {{Symbol, Symbol}});
}

TEST(SourceNames, AdaSubprograms) {
  expectAda({{"ledger__withdraw", "ledger.withdraw"},
             {"shapes__child__run", "shapes.child.run"},
             {"_ada_bank", "bank"},
             {"_ada_shapes__child__proc", "shapes.child.proc"},
             {"money__fee__2", "money.fee"},
             {"shapes__step_2", "shapes.step_2"},
             {"audit__checksum__mix.0", "audit.checksum.mix"},
             {"main__o__n__2_1.198", "main.o.n"},
             {"shapes__inner__hidden__2X", "shapes.inner.hidden"},
             {"audit__recent__putXnb", "audit.recent.put"},
             {"main__B_1__in_block.203", "main.in_block"},
             {"main__L_2__B12b__in_loop.3", "main.in_loop"},
             {"main__named__in_named.205", "main.named.in_named"},
             {"shapes__grUfcUdfe", "shapes.grüße"},
             {"shapes__W03a0_value", "shapes.Π_value"},
             {"shapes__a_Ue9b", "shapes.a_éb"},
             {"shapes__WW0001d400", "shapes.𝐀"}});
}

TEST(SourceNames, AdaOperators) {
  expectAda({{"money__Oadd", "money.\"+\""},
             {"money__Oexpon__2", "money.\"**\""},
             {"money__One", "money.\"/=\""},
             {"money__OandXnn", "money.\"and\""},
             {"money__Olt__helper.1", "money.\"<\".helper"},
             {"shapes__buffer__OaddP", "shapes.buffer.\"+\""}});
}

TEST(SourceNames, AdaTasksAndProtectedObjects) {
  expectAda({{"tellers__tellerTB", "tellers.teller"},
             {"shapes__inner__tiTKBX", "shapes.inner.ti"},
             {"shapes__singleTK__local.24", "shapes.single.local"},
             {"shapes__singleTK__B101b__pingA.23", "shapes.single.ping"},
             {"shapes__worker__L_2__B87b__stopA2.20", "shapes.worker.stop"},
             {"ledger__vault__depositP", "ledger.vault.deposit"},
             {"ledger__vault__depositN__2", "ledger.vault.deposit [inner]"},
             {"shapes__gate__wait_E159s", "shapes.gate.wait"},
             {"shapes__gate__wait_B160s", "shapes.gate.wait [barrier]"},
             {"p__buffer__put_E147s__B122b__log.26", "p.buffer.put.log"}});
}

TEST(SourceNames, AdaRoutinesThatTheCompilerMade) {
  expectAda(
      {{"shapes___elabb", "shapes'elab_body"},
       {"shapes___elabs", "shapes'elab_spec"},
       {"main__B_1___finalizer.204", "main [finalizer]"},
       {"p__buffer__resetP___finalizer__2.3", "p.buffer.reset [finalizer]"},
       {"shapes__area___postconditions.12", "shapes.area [postconditions]"},
       {"shapes___assign__4", "shapes [assign]"},
       {"shapes__pairIP", "shapes.pair [init]"},
       {"shapes__singleTKVIP", "shapes.single [init]"},
       {"shapes__gateTVDF", "shapes.gate [deep finalize]"},
       {"shapes__gateTF", "shapes.gate [entry index]"},
       {"shapes__TtableBIP", "shapes.table [init]"},
       {"shapes__TshapeCFD", "shapes.shape'class [finalize address]"},
       {"shapes__squareSW__2", "shapes.square'write"},
       {"shapes__varD2", "shapes.var [discriminant check]"},
       {"shapes__evenPredicate", "shapes.even [predicate]"},
       {"shapes__T441s", "shapes [thunk]"},
       {"shapes__F121sIP", "shapes [init]"},
       {"main__iterate__B1667b__P1671b__2.212", "main.iterate [generated]"},
       {"main__append.47.part.0", "main.append [part.0]"}});
  expectNames({Language::Ada}, {{"shapes__pairZZ", "shapes.pair [ZZ]"}});
}

TEST(SourceNames, ExportedAdaNamesStay) {
  expectUnchanged({Language::Ada, Language::MaybeAda},
                  {"main", "adainit", "myCallbackP", "__gnat_malloc", "f__2"});
}

TEST(SourceNames, CNamesStay) {
  expectUnchanged({Language::Unknown, Language::Other, Language::Fortran},
                  {"uv__read", "stbi__zbuild_huffman"});
  expectUnchanged({Language::Unknown, Language::Other, Language::MaybeAda},
                  {"__libc_start_main",
                   "Py__Init",
                   "json__parseValue",
                   "a__",
                   "a___b",
                   "a____b",
                   "a__1b",
                   "lib__Open",
                   "lib__T",
                   "tail_",
                   "MAIN__",
                   "f.1",
                   "f.llvm.123",
                   "f.cold.1",
                   "main.omp_outlined",
                   "__x_MOD_",
                   "__X_MOD_y",
                   "system",
                   "",
                   ".isra.0"});
  expectUnchanged({Language::Other}, {"system__call", "_ada_x", "__a_MOD_b"});
}

TEST(SourceNames, WhatCannotBeMistaken) {
  expectNames({Language::Unknown, Language::MaybeAda},
              {{"_ZN4Grid4stepEi", "Grid::step(int)"},
               {"_ada_bank", "bank"},
               {"ada__text_io__put_line__2", "ada.text_io.put_line"},
               {"system__tasking__self", "system.tasking.self"},
               {"gnat__io__get", "gnat.io.get"},
               {"interfaces__c__to_c", "interfaces.c.to_c"},
               {"__grid_MOD_step", "grid::step"}});
}

TEST(SourceNames, CopiesAreTheFunctionButPiecesAreNot) {
  expectNames(All,
              {{"f.isra.0", "f"},
               {"f.constprop.1.isra.0", "f"},
               {"f.lto_priv.12", "f"},
               {"f.localalias", "f"},
               {"f.part.0", "f.part.0"},
               {"f.part.0.constprop.0", "f.part.0"},
               {"f._omp_fn.1", "f._omp_fn.1"},
               {"f.isra.0.cold", "f.cold"},
               {"_Z1fi.isra.0", "f(int)"},
               {"_ZNK1A1fEPFviE.part.0", "A::f.part.0(void (*)(int)) const"},
               {"_Z1fi.llvm.7", "f(int) (.llvm.7)"}});
  expectAda({{"bank__morning.3.constprop.0", "bank.morning"}});
}

TEST(SourceNames, ScopesOfRustAreNotSuffixes) {
  const std::string Symbol = "_ZN44_$LT$app..llvm..Store$u20$as$u20$cold..A$GT$"
                             "3fmt17h0123456789abcdefE";
  for (const std::string &Each : {Symbol, Symbol + ".llvm.7"})
    EXPECT_EQ(sourceName(Each), "<app::llvm::Store as cold::A>::fmt");
  EXPECT_EQ(beforeSuffix("app..cold..Store.cold.1", ".cold"),
            "app..cold..Store");
}

TEST(SourceNames, WhatGccNamesAfterOtherSymbols) {
  expectNames(
      All,
      {{"_ZN1n1C1mEPZNS0_1mEvE17_ZN1n1C1mEv.Frame.actor", "n::C::m.actor()"},
       {"_Z3fooP13_Z3fooi.Frame.destroy.cold", "foo.destroy.cold(int)"},
       {"_GLOBAL__sub_I__ZN1n3fooEi", "_GLOBAL__sub_I [n::foo]"},
       {"_GLOBAL__sub_I__ZN1n4nameE.cold", "_GLOBAL__sub_I [n::name].cold"}});
}

TEST(SourceNames, Fortran) {
  expectNames({Language::Fortran},
              {{"__geo_mod_MOD_norm", "geo_mod::norm"},
               {"__geo.impl_MOD_smooth", "geo::smooth"},
               {"__geo.impl_MOD_smooth._omp_fn.0", "geo::smooth._omp_fn.0"},
               {"__geo_MOD___final_geo_Point_2d", "geo::point_2d [final]"},
               {"__copy_INTEGER_4_.1", "integer_4 [copy]"},
               {"inner.0", "inner"},
               {"inner.0.isra.0", "inner"},
               {"master.0", "master"},
               {"daxpy_", "daxpy"},
               {"ext_one_", "ext_one"},
               {"ext_one__", "ext_one"},
               {"master.1.ext_one_", "ext_one [entries]"},
               {"MAIN__", "main program"},
               {"main", "main"},
               {"boundToC_", "boundToC_"}});
}

TEST(SourceNames, LanguageOfFile) {
  EXPECT_EQ(languageOfFile("/src/b~bank.adb"), Language::Ada);
  EXPECT_EQ(languageOfFile("money.ads"), Language::Ada);
  EXPECT_EQ(languageOfFile("solver.F90"), Language::Fortran);
  EXPECT_EQ(languageOfFile("blas.f"), Language::Fortran);
  EXPECT_EQ(languageOfFile("x.adb/main.c"), Language::Other);
  EXPECT_EQ(languageOfFile("bank.o"), Language::Unknown);
  EXPECT_EQ(languageOfFile(""), Language::Unknown);
}

TEST(SourceNames, UnitsTellAdaFromC) {
  AdaUnits Units;
  for (const char *Symbol : {"ledger_E", "moneyS", "shapes-child.adb", "uv.c",
                             "_ada_bank", "audit___elabs", "uv__read", "S"})
    Units.add(Symbol);
  auto Name = [&](const char *Symbol) {
    return sourceName(Symbol, Units.languageOf(Symbol));
  };
  EXPECT_EQ(Name("ledger__post"), "ledger.post");
  EXPECT_EQ(Name("money__fee__2"), "money.fee");
  EXPECT_EQ(Name("shapes__child__run"), "shapes.child.run");
  EXPECT_EQ(Name("bank__morning.0"), "bank.morning");
  EXPECT_EQ(Name("audit__checksum"), "audit.checksum");
  EXPECT_EQ(Name("ada__text_io__put"), "ada.text_io.put");
  EXPECT_EQ(Name("uv__read"), "uv__read");
}

RC_GTEST_PROP(SourceNames, AnySymbolGetsAName, ()) {
  auto Fragment = rc::gen::element<std::string>(
      "_", "__", ".", "_ada_", "ada__", "_Z", "_MOD_", "a", "b", "s", "1", "B_",
      "T", "TK", "V", "X", "U", "W", "WW", "ffff", "Oadd", "_E", "IP",
      ".isra.0", ".part.0", "master.", "__copy_", "\xff", std::string(1, '\0'));
  for (auto &Parts : *rc::gen::container<std::vector<std::vector<std::string>>>(
           100,
           rc::gen::scale(
               0.1, rc::gen::container<std::vector<std::string>>(Fragment)))) {
    std::string Symbol;
    for (const std::string &Part : Parts)
      Symbol += Part;
    AdaUnits().add(Symbol);
    for (Language Of : All)
      RC_ASSERT(sourceName(Symbol, Of).empty() == Symbol.empty());
  }
}

} // namespace
