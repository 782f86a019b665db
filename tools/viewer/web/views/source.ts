// Source with its figures in the margin, and its heat beside the scroll bar.

import { functionLink } from "../actions";
import type { AdviceEntry, Id, Source, SourceLine } from "../api";
import { button, drag, fill, h, notice, onKey, onResize } from "../dom";
import type { Child } from "../dom";
import { amount } from "../figures";
import { formatCount, formatRounded, formatShare, formatValue } from "../format";
import { Highlighter } from "../highlight";
import { indexOfMetric } from "../metrics";
import { fitName } from "../names";
import { Painter } from "../paint";
import { Scroller } from "../scroller";
import type { Session, View } from "../session";
import { adviceNote, adviceText, askAdvice } from "./advice";
import { LINE_HEIGHT, Margins, heatStyle, neverRan } from "./margins";

const MOST_CALLEES = 3;

export class SourceView implements View {
  private readonly list = new Scroller(LINE_HEIGHT, (index) => this.makeLine(index));
  readonly keyboard = this.list.element;
  private readonly heat = h("canvas", {
    class: "heat",
    role: "img",
    "aria-label": "Heat of the whole file",
  });
  private readonly controls = h("div", "controls");
  private readonly notices = h("div");
  private readonly advised = h("div");
  private readonly heading = h("div", "row heading");
  readonly element = h(
    "div",
    "view source",
    h("div", "bar", this.controls),
    this.notices,
    this.heading,
    h("div", "listing", this.keyboard, this.heat),
    this.advised,
  );

  private source: Source | undefined;
  private text: Highlighter | undefined;
  private figures = new Map<number, SourceLine>();
  private starts = new Map<number, Id>();
  /** The line number of each row. Without the text, only lines with figures have rows. */
  private numbers: number[] = [];
  private margins: Margins | undefined;
  /** The hot lines in the order in which `n` visits them, and how far it has got. */
  private tour: { lines: number[]; at: number } | undefined;
  /** Of this file. */
  private advice: AdviceEntry[] = [];
  private cursor = 0;
  private stamp = "";

  constructor(private readonly session: Session) {
    onResize(this.keyboard, () => this.drawHeat());
    this.keyboard.addEventListener("scroll", () => {
      this.heading.scrollLeft = this.keyboard.scrollLeft;
    });
    this.heat.addEventListener("mousedown", (press) => {
      const scroll = ({ clientY }: MouseEvent) => {
        const row = (clientY - this.heat.getBoundingClientRect().top) / this.heatPitch;
        this.list.scrollTo(row - this.list.pageSize / 2);
      };
      press.preventDefault();
      scroll(press);
      drag(press, scroll, () => undefined);
    });
    onKey(this.keyboard, (key) => this.press(key));
  }

  async update(isCurrent: () => boolean): Promise<void> {
    const { session } = this;
    const { file, line } = await this.destination();
    const stamp = session.stamp(file);
    const isOtherFile = file !== this.source?.file;
    if (stamp !== this.stamp) {
      const { figure } = session;
      const [source, files] = await Promise.all([
        session.ask("source", { file, figure }),
        session.ask("files", { figure }),
      ]);
      if (!isCurrent()) return;
      this.stamp = stamp;
      this.take(source);
      void this.fetchAdvice(source);
      const others = files.files.filter((each) => each.file !== file);
      this.drawFrame(
        source,
        others.map((each) =>
          h(
            "option",
            { value: each.file },
            `${each.name} ${formatShare(each.self, session.lens.whole)}`,
          ),
        ),
      );
    }
    if (!isCurrent()) return;
    const wanted = line || (this.hotLines()[0] ?? 1);
    if (this.tour?.lines.at(this.tour.at) !== wanted) this.tour = undefined;
    if (isOtherFile || wanted !== this.cursor || this.list.first === 0) {
      this.cursor = wanted;
      this.list.reveal(
        Math.max(
          0,
          this.numbers.findIndex((number) => number >= wanted),
        ),
      );
    }
    this.list.draw();
    this.drawHeat();
    this.drawAdvice();
  }

  private async fetchAdvice(source: Source): Promise<void> {
    this.advice = [];
    const all = await askAdvice(this.session);
    if (source !== this.source) return;
    this.advice = all?.entries.filter(({ place }) => place?.file === source.file) ?? [];
    if (this.advice.length) this.list.draw();
    this.drawAdvice();
  }

  private adviceAt(number: number): AdviceEntry[] {
    return this.advice.filter(({ place }) => place?.line === number);
  }

  private drawAdvice(): void {
    fill(
      this.advised,
      this.adviceAt(this.cursor).map((each) => notice("note", adviceText(each))),
    );
  }

  private async destination(): Promise<{ file: Id; line: number }> {
    const { state, selected } = this.session;
    if (state.file) return { file: state.file, line: Number(state.line) };
    if (!selected) throw new Error("No function ran.");
    const page = await this.session.askFunction(selected);
    // A library's function has no source here, but the call of it has.
    const place = page.start ?? page.callers.flatMap((caller) => caller.sites)[0]?.place;
    if (!place)
      throw new Error(
        `The profile does not say where ${this.session.info(page.id).label} is in the source. Select another function.`,
      );
    return place;
  }

  private take(source: Source): void {
    if (source.file !== this.source?.file || source.text !== this.source.text)
      this.text = source.text === undefined ? undefined : new Highlighter(source.name, source.text);
    this.source = source;
    this.figures = new Map(source.lines.map((line) => [line.line, line]));
    this.starts = new Map(source.starts);
    const length = this.text?.lines.length ?? 0;
    const beyond = [...new Set([...this.figures.keys(), ...this.starts.keys()])].filter(
      (number) => number > length,
    );
    this.numbers = Array.from({ length }, (_, at) => at + 1).concat(beyond.sort((a, b) => a - b));
    this.list.resize(this.numbers.length);
    this.margins = new Margins(source.lines, this.session.lens);
    this.tour = undefined;
  }

  private hotLines(): number[] {
    const { figure, mode = "absolute" } = this.session.lens;
    return this.source?.hot[`${indexOfMetric(figure)} ${mode}`] ?? [];
  }

  private drawFrame(source: Source, otherFiles: HTMLElement[]): void {
    const picker = h(
      "select",
      { "aria-label": "File", title: source.path },
      h("option", { value: source.file }, source.name),
      otherFiles,
    );
    picker.addEventListener("change", () => this.session.go({ file: picker.value, line: "" }));
    const numCold = source.lines.filter(neverRan).length;
    fill(
      this.controls,
      picker,
      button(
        "Next hot line",
        "Go through the selected function's lines and then the rest, from the hottest down (n, N)",
        () => this.nextHot(1),
        !this.hotLines().length,
      ),
      numCold > 0 && h("span", "count", `${formatCount(numCold, "line")} never ran`),
      h("span", { class: "faint", title: source.noLines }, source.noLines),
    );
    fill(this.notices, source.warning !== undefined && notice("warning", source.warning));
    fill(
      this.heading,
      this.margins?.titles(),
      h("span", "cell number", "Line"),
      h("span", "cell label faint", source.path),
    );
  }

  private remarks(line: SourceLine): Child {
    const { session } = this;
    const { figure } = session;
    const { callees = [] } = line;
    const links = callees.slice(0, MOST_CALLEES).map(({ id, costs }) => {
      const info = session.info(id);
      const link = functionLink(
        session,
        id,
        info.place ? "source" : "function",
        `→ ${fitName(info.label, 32)}`,
      );
      link.title = `${info.label}\n${formatValue(figure, amount(costs, "total", figure))} in ${formatCount(amount(costs, "calls", figure), "call")}`;
      return link;
    });
    const branches = (line.branches ?? []).flatMap((ways) => {
      const sum = ways.reduce((all, [, count]) => all + count, 0);
      const title = ways
        .map(([to, count]) => `${formatCount(count)} to ${to ? `line ${to}` : "elsewhere"}`)
        .join("\n");
      const taken = ways.filter(([, count]) => count > sum / 200).sort(([, a], [, b]) => b - a);
      const text = taken
        .slice(0, 3)
        .map(([to, count]) => `${Math.round((100 * count) / sum)}%${to ? ` to ${to}` : ""}`);
      return sum && !line.loop ? h("span", { title }, text.join(", ")) : [];
    });
    const [entries = 0, trips = 0] = line.loop ?? [];
    const mean = trips / entries;
    return [
      links,
      callees.length > MOST_CALLEES && h("span", {}, `and ${callees.length - MOST_CALLEES} more`),
      entries > 0 &&
        h(
          "span",
          { title: `${formatCount(trips, "trip")} in ${formatCount(entries, "run")} of the loop` },
          `↻ ${mean < 10 ? mean.toFixed(1) : formatRounded(mean)} trips`,
        ),
      branches.slice(0, 2),
    ];
  }

  private makeLine(index: number): HTMLElement {
    const number = this.numbers[index] ?? 0;
    const line = this.figures.get(number);
    const heat = this.margins?.heats.get(number) ?? 0;
    const start = this.starts.get(number);
    const isCold = neverRan(line);
    const onmouseup = (event: MouseEvent) => {
      const isPlainClick = event.button === 0 && getSelection()?.isCollapsed === true;
      if (isPlainClick && !(event.target instanceof Element && event.target.closest("a")))
        this.select(number, this.mainHostOf(number));
    };
    return h(
      "div",
      {
        class: `row line${isCold ? " cold" : ""}${line?.partial ? " partial" : ""}${heat < 0 ? " gain" : ""}`,
        style: heatStyle(heat),
        "aria-selected": String(number === this.cursor),
        "data-line": number,
        "data-fn": start,
        onmouseup,
      },
      this.margins?.cells(line),
      h(
        "span",
        { class: "cell number", title: line?.partial && "Some of this line's code never ran" },
        String(number),
      ),
      h(
        "code",
        {},
        this.text
          ? this.text.render(number - 1)
          : start !== undefined && h("b", {}, this.session.info(start).label),
      ),
      line && h("span", "remarks", this.adviceAt(number).map(adviceNote), this.remarks(line)),
    );
  }

  private get heatPitch(): number {
    return Math.min(LINE_HEIGHT, this.keyboard.clientHeight / this.numbers.length);
  }

  private drawHeat(): void {
    const height = this.keyboard.clientHeight;
    if (!height) return;
    const width = 14;
    const painter = new Painter(this.heat, width, height);
    const [cold, hot, gain] = [
      painter.colour("faint"),
      painter.colour("hot"),
      painter.colour("accent"),
    ];
    const pitch = this.heatPitch;
    this.numbers.forEach((number, row) => {
      const heat = this.margins?.heats.get(number);
      if (heat === undefined) return;
      const strength = Math.sqrt(Math.abs(heat));
      painter.pen.globalAlpha = heat ? 0.25 + 0.75 * strength : 0.3;
      if (heat)
        painter.rectangle(
          heat > 0 ? hot : gain,
          0,
          row * pitch,
          3 + (width - 3) * strength,
          Math.max(pitch, 2),
        );
      else if (neverRan(this.figures.get(number)))
        painter.rectangle(cold, width - 3, row * pitch, 3, Math.max(pitch, 1));
    });
  }

  /** For a click: the function that has most of the line, or the selected instance of that. */
  private mainHostOf(number: number): Id | undefined {
    const { session } = this;
    const [main] = this.figures.get(number)?.hosts ?? [];
    const nearest = this.hostOf(number);
    const isInstance = main && nearest && session.info(main).place === session.info(nearest).place;
    return isInstance ? nearest : (main ?? nearest);
  }

  /** A function whose code the line became. Of several, the selected one stays. */
  private hostOf(number: number): Id | undefined {
    const { selected } = this.session;
    const hosts = this.figures.get(number)?.hosts;
    if (hosts) return hosts.includes(selected) ? selected : hosts[0];
    // A line without code goes with the lines around it, or failing that the one above.
    const lines = this.source?.lines ?? [];
    const above = lines.findLast(({ line }) => line < number)?.hosts ?? [];
    const below = lines.find(({ line }) => line > number)?.hosts ?? [];
    const around = above.filter((id) => below.includes(id));
    if (around.length) return around.includes(selected) ? selected : around[0];
    return above.includes(selected) ? selected : above[0];
  }

  private select(number: number, host = this.hostOf(number)): void {
    const { session, source } = this;
    session.adjust({
      file: source?.file ?? "",
      line: String(number),
      fn: host ? session.reference(host) : session.state.fn,
    });
  }

  private nextHot(step: number): void {
    if (this.tour) {
      this.tour.at = (this.tour.at + step) % this.tour.lines.length;
    } else {
      const hot = this.hotLines();
      const own = hot.filter((number) =>
        this.figures.get(number)?.hosts.includes(this.session.selected),
      );
      this.tour = { lines: [...new Set([...own, ...hot])], at: step > 0 ? 0 : -1 };
    }
    const number = this.tour.lines.at(this.tour.at);
    if (number !== undefined) this.select(number);
    this.keyboard.focus();
  }

  private press(key: string): boolean {
    const row = this.list.rowAfter(key, this.numbers.indexOf(this.cursor));
    if (row !== undefined) this.select(this.numbers[row] ?? 1);
    else if (key === "n" || key === "N") this.nextHot(key === "n" ? 1 : -1);
    else if (key === "Enter")
      this.keyboard.querySelector<HTMLElement>('[aria-selected="true"] a')?.click();
    else return false;
    return true;
  }
}
