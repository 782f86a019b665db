// Reads whole views off the page. It works inside the page, so it is quick, and
// the same in every browser.

/** Runs a function in the page. It can refer to nothing but its argument. */
export type Evaluate = <T>(job: (request: Request) => Promise<T>, request: Request) => Promise<T>;

interface Request {
  fragment: string;
  selector: string;
}

export interface Item {
  name: string;
  /** In a tree, the names from the top down, with " > " between. */
  path: string;
  text: string;
  /** Its own data attributes. */
  data: Record<string, string | undefined>;
  /** By column; null for a figure that is not known. */
  values: Record<string, number | null | undefined>;
  noise: Record<string, number | undefined>;
}

/** Opens every row first. Of a flame graph, it gives what the tooltips say. */
async function readInPage({ fragment, selector }: Request): Promise<Item[]> {
  const settle = async () => {
    const deadline = Date.now() + 90_000;
    do {
      if (Date.now() > deadline) throw new Error("The page stays busy.");
      await new Promise((resolve) => setTimeout(resolve, 1));
    } while (document.body.getAttribute("aria-busy") !== "false");
  };
  if (new URL(`#${fragment}`, location.href).href !== location.href)
    await new Promise((resolve) => {
      addEventListener("hashchange", resolve, { once: true });
      location.hash = fragment;
    });
  await settle();
  const problem = document.querySelector(".notice.error");
  if (problem) throw new Error(`${fragment}: ${problem.textContent}`);

  const names: string[] = [];
  const describe = (
    row: HTMLElement,
    level = Number(row.getAttribute("aria-level") ?? 1),
  ): Item => {
    const name = row.querySelector(".name")?.textContent ?? "";
    names.splice(level - 1, Infinity, name);
    const cells = [...row.querySelectorAll<HTMLElement>("[data-column]")];
    const byColumn = (attribute: string) =>
      cells.map(({ dataset }) => [
        dataset.column,
        dataset[attribute] ? Number(dataset[attribute]) : null,
      ]);
    return {
      name,
      path: names.join(" > "),
      text: row.textContent,
      data: Object.fromEntries(Object.entries(row.dataset)),
      values: Object.fromEntries(byColumn("value")) as Item["values"],
      noise: Object.fromEntries(byColumn("noise")) as Item["noise"],
    };
  };

  const canvas = document.querySelector(".flame canvas");
  if (canvas && selector === ".tooltip") {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const boxes = new Map<string, Item>();
    for (let x = 2; x < width; x += width / 50)
      for (let level = 1; level * 19 < height; level++) {
        const at = { clientX: left + x, clientY: top + level * 19 + 9 };
        canvas.dispatchEvent(new MouseEvent("mousemove", at));
        const tooltip = document.querySelector<HTMLElement>(selector);
        if (!tooltip) break;
        const box = describe(tooltip, level);
        boxes.set(box.path, box);
      }
    return [...boxes.values()];
  }

  const closed = () => document.querySelector('main [aria-expanded="false"] .twisty');
  for (let left = 500; closed(); left--) {
    if (!left) throw new Error("The rows do not open.");
    closed()?.dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
    await settle();
  }
  return [...document.querySelectorAll<HTMLElement>(selector)].map((row) => describe(row));
}

/** So that every row of every table is in sight, with those that a stray sample adds. */
export const TALL_WINDOW = { width: 1000, height: 4000 };

export class PageReader {
  constructor(
    private readonly evaluate: Evaluate,
    /** The part of the fragment that all views share. */
    private readonly state: string,
  ) {}

  read(view: string, selector = 'main [role="treeitem"]'): Promise<Item[]> {
    const fragment = `view=${view}&${this.state}&parameters=shown&templates=full`;
    return this.evaluate(readInPage, { fragment, selector });
  }
}
