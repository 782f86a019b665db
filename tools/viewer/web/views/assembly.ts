// The selected function's instructions, below their source lines.

import type { Assembly, Instruction, Stretch } from "../api";
import { button, fill, h, onKey } from "../dom";
import { formatCount, formatShare, formatValue } from "../format";
import { indexOfMetric } from "../metrics";
import { fitName } from "../names";
import { Scroller } from "../scroller";
import type { Session, View } from "../session";
import { LINE_HEIGHT, eachCell, eachTitle, heatStyle } from "./margins";

const LONGEST_NAME = 60;

type Row = Stretch | Instruction;

export class AssemblyView implements View {
  private readonly list = new Scroller(LINE_HEIGHT, (index) => this.makeRow(index));
  readonly keyboard = this.list.element;
  private readonly controls = h("div", "controls");
  private readonly heading = h("div", "row heading");
  readonly element = h(
    "div",
    "view source assembly",
    h("div", "bar", this.controls),
    this.heading,
    h("div", "listing", this.keyboard),
  );

  private rows: Row[] = [];
  /** The rows that have any of the figure, the hottest first. */
  private hot: number[] = [];
  private cursor = 0;
  private stamp = "";

  constructor(private readonly session: Session) {
    onKey(this.keyboard, (key) => this.press(key));
  }

  async update(isCurrent: () => boolean): Promise<void> {
    const { session } = this;
    if (!session.selected) throw new Error("No function ran.");
    const stamp = session.stamp(session.selected);
    if (stamp === this.stamp) {
      this.list.draw();
      return;
    }
    const code = await session.ask("assembly", { fn: session.selected });
    if (!isCurrent()) return;
    this.stamp = stamp;
    this.rows = code.runs.flatMap((run) => [...(run.place ? [run] : []), ...run.instructions]);
    this.hot = [...this.rows.keys()]
      .filter((index) => this.amountAt(index))
      .sort((a, b) => this.amountAt(b) - this.amountAt(a));
    this.list.resize(this.rows.length);
    this.drawFrame(code);
    this.select(this.hot[0] ?? 0);
  }

  private amountAt(index: number): number {
    const row = this.rows[index];
    return (row && "self" in row && row.self?.[indexOfMetric(this.session.figure)]) || 0;
  }

  private drawFrame(code: Assembly): void {
    const { figure } = this.session;
    const inProbes = code.inProbes[indexOfMetric(figure)];
    fill(
      this.controls,
      h("b", {}, fitName(this.session.info(code.id).label, LONGEST_NAME)),
      button(
        "Next hot instruction",
        "Go through the instructions from the hottest down (n, N)",
        () => this.nextHot(1),
        !this.hot.length,
      ),
      inProbes ? h("span", "count", `${formatValue(figure, inProbes)} in probes`) : false,
    );
    fill(
      this.heading,
      h(
        "span",
        { class: "cell count", title: "Of a line in this function, or of a call" },
        "Count",
      ),
      eachTitle(),
      h("span", "cell value", `Self ${figure}`),
      h("span", "cell number", "Share"),
      h("span", "cell number address", "Address"),
      h("span", "cell label faint", code.binary),
    );
  }

  private makeRow(index: number): HTMLElement {
    const row = this.rows[index] ?? { instructions: [] };
    const [line, instruction] = "address" in row ? [undefined, row] : [row, undefined];
    const amount = this.amountAt(index);
    const remark = instruction?.probe ? "probe" : line?.inlinedFrom;
    return h(
      "div",
      {
        class: `row line ${line ? "origin" : instruction.probe ? "probe" : "instruction"}`,
        style: heatStyle(amount && amount / this.amountAt(this.hot[0] ?? 0)),
        "aria-selected": String(index === this.cursor),
        onmouseup: () => getSelection()?.isCollapsed === true && this.select(index),
      },
      h("span", "cell count", row.count !== undefined && formatCount(row.count)),
      eachCell(line?.eachNs),
      h("span", "cell value", amount > 0 && formatValue(this.session.figure, amount)),
      h("span", "cell number", formatShare(amount, this.session.lens.whole)),
      h("span", "cell number address", instruction?.address),
      h(
        "code",
        {},
        line ? [h("b", {}, line.place), "  "] : "    ",
        row.text,
        instruction?.target !== undefined && ` <${fitName(instruction.target, LONGEST_NAME)}>`,
      ),
      remark !== undefined && h("span", "remarks", h("span", {}, fitName(remark, LONGEST_NAME))),
    );
  }

  private select(index: number): void {
    this.cursor = index;
    this.list.reveal(index);
    this.list.draw();
  }

  private nextHot(step: number): void {
    const next = this.hot.at((this.hot.indexOf(this.cursor) + step) % this.hot.length);
    if (next !== undefined) this.select(next);
    this.keyboard.focus();
  }

  private press(key: string): boolean {
    const row = this.list.rowAfter(key, this.cursor);
    if (row !== undefined) this.select(row);
    else if (key === "n" || key === "N") this.nextHot(key === "n" ? 1 : -1);
    else return false;
    return true;
  }
}
