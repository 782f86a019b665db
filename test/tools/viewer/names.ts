// RUN: %drive
// Long names can be read, told apart, and searched for as they are shown.

import assert from "node:assert/strict";
import { Viewer, exportPage, record, report, run, serve, step } from "./Inputs/harness";

run(async () => {
  const file = record("names", "names.cpp");
  assert.equal(report("--filter", "lexer::scan", file).functions.length, 3);

  for (const url of [await serve([file]), exportPage("names.html", file)]) {
    const viewer = await Viewer.open(url);
    const { main, page } = viewer;
    const search = async (text: string) => {
      await viewer.go(`view=functions&q=${encodeURIComponent(text)}`);
      return main
        .locator("[role=treeitem]")
        .evaluateAll((rows) => rows.map((row) => row.dataset.fn));
    };
    const readNodes = () =>
      main.locator(".node").evaluateAll((nodes) =>
        nodes.map((node) => ({
          id: node.dataset.fn,
          name: node.querySelector(".label")?.textContent ?? "",
          variant: node.querySelector(".variant")?.textContent ?? "",
        })),
      );

    await step("every name in the graph finds its function", async () => {
      assert.equal((await search("lexer::scan")).length, 3);
      assert.equal((await search("LEXER<...>::scan_…ber")).length, 1);
      await viewer.go("view=graph&figure=cycles");
      const nodes = await readNodes();
      assert.ok(nodes.some(({ name }) => name === "lexer::scan"));
      for (const { id, name } of nodes) assert.ok((await search(name)).includes(id), name);
      await viewer.go("view=flame&figure=cycles&q=lexer::scan");
      assert.equal(
        Number(await main.locator("[data-matched]").getAttribute("data-matched")),
        report(file).functions.find(({ name }) => name.endsWith("::scan()"))?.total_cycles,
      );
    });

    await step("no two nodes of the graph look alike", async () => {
      for (const style of ["", "&parameters=shown&templates=full"]) {
        await viewer.go(`view=graph&figure=cycles${style}`);
        const nodes = await readNodes();
        assert.equal(new Set(nodes.map(({ name, variant }) => name + variant)).size, nodes.length);
        assert.equal(
          nodes.filter(({ name, variant }) => name.endsWith("to_cbor") && variant).length,
          2,
        );
        assert.ok(nodes.some(({ variant }) => variant.includes("for_streams")));
      }
    });

    await step("in a narrow window, the scope gives way to the function's own name", async () => {
      await page.setViewportSize({ width: 960, height: 800 });
      for (const view of ["functions", "overview", "down", "function&fn=main"]) {
        await viewer.go(`view=${view}&figure=cycles`);
        const bases = await main.locator(".row .name .base").evaluateAll((all) =>
          all.map((base) => {
            const [own, name] = [base, base.closest(".name")].map(
              (each) => each?.getBoundingClientRect().right ?? 0,
            );
            return {
              text: base.textContent,
              isCut: base.scrollWidth > base.clientWidth || (own ?? 0) > (name ?? 0) + 1,
            };
          }),
        );
        assert.ok(bases.some(({ text }) => text === "to_cbor"));
        assert.deepEqual(
          bases.filter(({ isCut }) => isCut),
          [],
        );
      }
    });
  }
});
