// A list of any length, of which only the rows in sight are elements.

import { clamp, fill, h, onResize } from "./dom";

/** Firefox lays out nothing taller than 17 million pixels. */
const TALLEST = 16_000_000;

export class Scroller {
  private readonly rows = h("div", "visible");
  private readonly space = h("div", "space", this.rows);
  readonly element = h("div", { class: "scroller", tabindex: 0 }, this.space);
  private count = 0;

  constructor(
    private readonly rowHeight: number,
    private readonly makeRow: (index: number) => HTMLElement,
  ) {
    const draw = () => this.draw();
    this.element.addEventListener("scroll", draw);
    onResize(this.element, draw);
  }

  get first(): number {
    return Math.floor(this.element.scrollTop / this.rowHeight);
  }

  get pageSize(): number {
    return Math.max(1, Math.floor(this.element.clientHeight / this.rowHeight));
  }

  resize(count: number): void {
    this.count = count;
    this.space.style.height = `${Math.min(count * this.rowHeight, TALLEST)}px`;
  }

  draw(): void {
    const first = Math.max(0, this.first - 4);
    const length = clamp(this.count - first, 0, this.pageSize + 10);
    this.rows.style.top = `${first * this.rowHeight}px`;
    fill(
      this.rows,
      Array.from({ length }, (_, at) => this.makeRow(first + at)),
    );
  }

  scrollTo(first: number): void {
    this.element.scrollTop = first * this.rowHeight;
  }

  /** A row that is near scrolls just into sight, and one that is far to a third of the way down. */
  reveal(index: number): void {
    const [first, page] = [Math.ceil(this.element.scrollTop / this.rowHeight), this.pageSize];
    if (index < first - 2 || index > first + page + 1) this.scrollTo(index - Math.floor(page / 3));
    else if (index < first) this.scrollTo(index);
    else if (index >= this.first + page) this.scrollTo(index - page + 1);
  }

  /** The row that a key moves to, if it is one that moves. */
  rowAfter(key: string, from: number): number | undefined {
    const steps: Record<string, number> = {
      ArrowDown: 1,
      j: 1,
      ArrowUp: -1,
      k: -1,
      PageDown: this.pageSize,
      PageUp: -this.pageSize,
      End: Infinity,
      Home: -Infinity,
    };
    const step = steps[key];
    return step === undefined ? undefined : clamp(from + step, 0, this.count - 1);
  }
}
