// The timeline: a lane for each thread. What is on screen is redrawn at once as
// the window moves, and the server's finer answer replaces it when it comes.

import { offerMenu } from "../actions";
import type { Lane, Span } from "../api";
import { button, clamp, drag, fill, h, onKey, onResize } from "../dom";
import { formatInstant, formatTime } from "../format";
import { functionName } from "../names";
import { needsServer } from "../offline";
import { Painter, ROW_HEIGHT } from "../paint";
import { hideTooltip, showTooltip } from "../popups";
import type { Session, View } from "../session";
import { formatInterval, parseInterval } from "../state";

type Interval = [from: number, to: number];

const RULER = 26;
const TITLE = 22;
const LEAST_ROWS = 3;
const NARROWEST_NS = 20;
/** Narrower calls are drawn as texture. */
const PIXELS_FOR_A_CALL = 2;

interface Shown {
  lane: Lane;
  spans: Span[];
  /** It only grows, so that lanes stay put during a zoom. */
  numRows: number;
  isFolded: boolean;
  top: number;
}

/** As `footfall replay` has them. */
function marksOf([, , , , , beganEarlier, isUnfinished]: Span): string[] {
  return [...(beganEarlier ? ["began earlier"] : []), ...(isUnfinished ? ["unfinished"] : [])];
}

function heightOf({ numRows, isFolded }: Shown): number {
  return TITLE + (isFolded ? 0 : numRows * ROW_HEIGHT + 6);
}

export class TimelineView implements View {
  private readonly canvas = h("canvas", { role: "img", "aria-label": "Timeline" });
  private readonly space = h("div", "space", this.canvas);
  readonly keyboard = h("div", { class: "scroller drawing", tabindex: 0 }, this.space);
  private readonly controls = h("div", "controls");
  readonly element = h("div", "view timeline", h("div", "bar", this.controls), this.keyboard);

  private lanes: Shown[] = [];
  private whole: Interval = [0, 1];
  private window: Interval = [0, 1];
  /** While it is being dragged out. */
  private sweep: Interval | undefined;
  private fetched = "";
  private isFetching = false;
  private revealed = "";
  private urlTimer = 0;
  private windowInUrl: string | undefined;

  constructor(private readonly session: Session) {
    const refresh = () => this.refresh();
    onResize(this.keyboard, refresh);
    this.keyboard.addEventListener("scroll", refresh);
    onKey(this.keyboard, (key) => this.press(key));
    this.canvas.addEventListener("wheel", (event) => this.turnWheel(event));
    this.canvas.addEventListener("mousedown", (event) => {
      if (event.button === 0) this.pressMouse(event);
    });
    this.canvas.addEventListener("mousemove", (event) => this.describe(event));
    this.canvas.addEventListener("mouseleave", hideTooltip);
    this.canvas.addEventListener("dblclick", (event) => this.zoomTo(this.spanAt(event)));
    this.canvas.addEventListener("contextmenu", (event) => {
      const id = this.spanAt(event)?.[0];
      if (id) offerMenu(session, id, event);
    });
  }

  update(): Promise<void> {
    const { state, summary, backend } = this.session;
    if (backend.isOffline) throw new Error(needsServer("The timeline"));
    if (!summary.timeline)
      throw new Error(
        "This profile has no timeline. Build the program with --footfall-mode=timeline to record one.",
      );
    const { begin, end, lanes } = summary.timeline;
    if (JSON.stringify(lanes) !== JSON.stringify(this.lanes.map(({ lane }) => lane)))
      this.lanes = lanes.map((lane) => ({
        lane,
        spans: [],
        numRows: LEAST_ROWS,
        isFolded: false,
        top: 0,
      }));
    this.whole = [begin, Math.max(end, begin + NARROWEST_NS)];
    if (state.window !== this.windowInUrl || (!state.window && !this.urlTimer))
      this.window = this.within(parseInterval(state.window) ?? this.whole);
    this.windowInUrl = state.window;
    this.refresh();
    return Promise.resolve();
  }

  private within([from, to]: Interval): Interval {
    const [begin, end] = this.whole;
    const length = clamp(to - from, NARROWEST_NS, end - begin);
    const start = clamp(from, begin, end - length);
    return [start, start + length];
  }

  private get nsPerPixel(): number {
    return (this.window[1] - this.window[0]) / this.keyboard.clientWidth;
  }

  private xOf(ns: number): number {
    return clamp((ns - this.window[0]) / this.nsPerPixel, -2, this.keyboard.clientWidth + 2);
  }

  private timeAt({ clientX }: MouseEvent): number {
    return this.window[0] + (clientX - this.canvas.getBoundingClientRect().left) * this.nsPerPixel;
  }

  /** The URL follows once the window has come to rest. */
  private show(window: Interval): void {
    this.window = this.within(window);
    this.refresh();
    clearTimeout(this.urlTimer);
    this.urlTimer = setTimeout(() => {
      this.urlTimer = 0;
      this.windowInUrl =
        this.window[1] - this.window[0] >= this.whole[1] - this.whole[0]
          ? ""
          : formatInterval(...this.window);
      if (this.element.isConnected) this.session.adjust({ window: this.windowInUrl });
    }, 150);
  }

  private zoom(factor: number, around = (this.window[0] + this.window[1]) / 2): void {
    const [from, to] = this.window;
    factor = Math.max(factor, NARROWEST_NS / (to - from));
    this.show([around - (around - from) * factor, around + (to - around) * factor]);
  }

  private pan(pixels: number, from = this.window): void {
    const shift = pixels * this.nsPerPixel;
    this.show([from[0] + shift, from[1] + shift]);
  }

  private zoomTo(span: Span | undefined): void {
    if (!span) return;
    const margin = (span[3] - span[2]) / 20;
    this.session.go({ window: formatInterval(span[2] - margin, span[3] + margin + 1) });
  }

  private refresh(): void {
    if (!this.keyboard.clientWidth || !this.lanes.length) return;
    this.draw();
    this.drawControls();
    if (!this.isFetching && this.wanted().stamp !== this.fetched)
      this.session.run(() => this.fetch());
  }

  private visibleLanes(): Shown[] {
    const { scrollTop, clientHeight } = this.keyboard;
    return this.lanes.filter(
      (shown) => shown.top < scrollTop + clientHeight && shown.top + heightOf(shown) > scrollTop,
    );
  }

  private wanted() {
    const lanes = this.visibleLanes().filter((shown) => !shown.isFolded);
    const query = {
      lane: lanes.map((shown) => String(this.lanes.indexOf(shown))),
      window: formatInterval(...this.window),
      columns: Math.ceil(this.keyboard.clientWidth / PIXELS_FOR_A_CALL),
      range: undefined,
      exact: undefined,
    };
    return {
      lanes,
      query,
      stamp: JSON.stringify([
        this.session.edition,
        this.session.state.filter,
        this.session.state.parameters,
        this.session.state.templates,
        query,
      ]),
    };
  }

  /** One question at a time, each for wherever the window has got to. */
  private async fetch(): Promise<void> {
    this.isFetching = true;
    try {
      for (
        let next = this.wanted();
        next.stamp !== this.fetched && this.element.isConnected;
        next = this.wanted()
      ) {
        this.fetched = next.stamp;
        const answer = await this.session.ask("timeline", next.query);
        next.lanes.forEach((shown, at) => {
          shown.spans = answer.lanes[at] ?? [];
          shown.numRows = shown.spans.reduce(
            (most, span) => Math.max(most, span[1] + 1),
            shown.numRows,
          );
        });
        if (answer.partial) this.fetched = "";
        this.draw();
        this.revealCall();
      }
    } finally {
      this.isFetching = false;
    }
  }

  /** The call that the URL marks, by its lane and its start. */
  private markedCall(): [Shown, Span | undefined] | undefined {
    const [lane, start] = this.session.state.call.split("-").map(Number);
    const shown = start === undefined ? undefined : this.lanes[lane ?? -1];
    const { selected } = this.session;
    return (
      shown && [
        shown,
        shown.spans.find((span) => span[2] === start && span[0] === selected && span[4] >= 0),
      ]
    );
  }

  private revealCall(): void {
    const { call } = this.session.state;
    const [shown, span] = this.markedCall() ?? [];
    if (!shown || call === this.revealed) return;
    if (span) this.revealed = call;
    const { scrollTop, clientHeight } = this.keyboard;
    const y = shown.top + TITLE + (span?.[1] ?? 0) * ROW_HEIGHT;
    if (y < scrollTop + RULER || y > scrollTop + clientHeight - ROW_HEIGHT)
      this.keyboard.scrollTop = y - clientHeight / 3;
  }

  private drawControls(): void {
    const { session } = this;
    const [from, to] = this.window;
    const range = parseInterval(session.state.range);
    fill(
      this.controls,
      button("−", "Zoom out (-)", () => this.zoom(2)),
      button("+", "Zoom in (+)", () => this.zoom(0.5)),
      button("Whole run", "(Escape)", () => session.go({ window: "" })),
      button("Select visible", "Filter the other views to this window (v)", () =>
        this.selectRange(this.window),
      ),
      range && button("Zoom to range", "", () => session.go({ window: session.state.range })),
      h(
        "span",
        "count",
        `${formatTime(to - from)} of ${formatTime(this.whole[1] - this.whole[0])}`,
      ),
      h("span", "faint", "Ctrl+wheel zooms. Drag along the ruler to filter the other views."),
    );
  }

  private draw(): void {
    const { clientWidth, clientHeight, scrollTop } = this.keyboard;
    if (!clientWidth) return;
    let top = RULER;
    for (const shown of this.lanes) top = (shown.top = top) + heightOf(shown);
    this.space.style.height = `${Math.max(top, clientHeight)}px`;
    const painter = new Painter(this.canvas, clientWidth, clientHeight);
    const ticks = this.ticks();
    for (const [ns] of ticks)
      painter.rectangle(painter.colour("hairline"), Math.round(this.xOf(ns)), 0, 1, clientHeight);
    for (const shown of this.visibleLanes()) this.drawLane(painter, shown, shown.top - scrollTop);

    painter.rectangle(painter.colour("panel"), 0, 0, clientWidth, RULER);
    const [begin, end] = this.whole;
    const scale = clientWidth / (end - begin);
    painter.rectangle(painter.colour("line"), 0, RULER - 3, clientWidth, 3);
    painter.rectangle(
      painter.colour("accent"),
      (this.window[0] - begin) * scale,
      RULER - 3,
      Math.max(3, (this.window[1] - this.window[0]) * scale),
      3,
    );
    for (const [ns, label] of ticks) {
      painter.rectangle(painter.colour("faint"), Math.round(this.xOf(ns)), 5, 1, RULER - 8);
      painter.pen.fillText(label, this.xOf(ns) + 5, RULER / 2 - 1);
    }
    const range = this.sweep ?? parseInterval(this.session.state.range);
    if (!range) return;
    const [left, right] = [this.xOf(range[0]), this.xOf(range[1])];
    painter.pen.globalAlpha = 0.6;
    painter.rectangle(painter.colour("paper"), 0, RULER, left, clientHeight);
    painter.rectangle(painter.colour("paper"), right, RULER, clientWidth - right, clientHeight);
    painter.pen.globalAlpha = 0.2;
    painter.rectangle(painter.colour("accent"), left, 0, right - left, RULER);
    painter.pen.globalAlpha = 1;
    for (const x of [left, right])
      painter.rectangle(painter.colour("accent"), x - 1, 0, 2, clientHeight);
  }

  private ticks(): [ns: number, label: string][] {
    const least = Math.max(1, this.nsPerPixel * 120);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    const ticks: [number, string][] = [];
    for (
      let ns = Math.ceil(this.window[0] / step) * step;
      ns < this.window[1] && ticks.length < 100;
      ns += step
    )
      ticks.push([ns, formatInstant(ns, step)]);
    return ticks;
  }

  private drawLane(painter: Painter, shown: Shown, top: number): void {
    const { session } = this;
    const { clientWidth, clientHeight } = this.keyboard;
    const marked = this.markedCall()?.[1];
    const isChosen = session.state.fn !== "";
    const { selected } = session;
    for (const span of shown.isFolded ? [] : shown.spans) {
      const [id, depth, start, end, duration, beganEarlier, isUnfinished] = span;
      const y = top + TITLE + depth * ROW_HEIGHT;
      if (y < 0 || y > clientHeight || end < this.window[0] || start > this.window[1]) continue;
      const x = this.xOf(start);
      const width = this.xOf(end) - x;
      const colour = id ? painter.fillFor(session.info(id)) : painter.colour("line");
      painter.pen.globalAlpha = duration < 0 ? 0.55 : 1;
      if (duration < 0) painter.rectangle(colour, x, y, width, ROW_HEIGHT - 1);
      else
        painter.box(
          x,
          y,
          width,
          colour,
          id ? session.info(id).label : "stalled by the profiler",
          [...marksOf(span), formatTime(end - start)].join(", "),
        );
      painter.pen.globalAlpha = 1;
      if (beganEarlier && start >= this.window[0]) painter.tear(x, y, 1);
      if (isUnfinished && end <= this.window[1]) painter.tear(x + width, y, -1);
      if (span === marked) painter.outline(x, y, width, 2);
      else if (isChosen && id === selected)
        painter.rectangle(
          painter.colour("accent"),
          x,
          y + ROW_HEIGHT - 3,
          Math.max(1, width - 1),
          2,
        );
    }
    // A tall lane's title stays in sight.
    const y = clamp(RULER, top, top + heightOf(shown) - TITLE);
    painter.rectangle(painter.colour("panel"), 0, y, clientWidth, TITLE - 2);
    painter.pen.fillStyle = painter.colour("text");
    painter.pen.fillText(
      `${shown.isFolded ? "▸" : "▾"} ${shown.lane.name}  ${shown.lane.tid}`,
      6,
      y + TITLE / 2 - 1,
    );
  }

  /** A row below zero is the lane's title. */
  private laneAt({ offsetY }: MouseEvent): [Shown, row: number] | undefined {
    const y = offsetY + this.keyboard.scrollTop;
    const shown = offsetY < RULER ? undefined : this.lanes.findLast(({ top }) => top <= y);
    return (
      shown && [
        shown,
        offsetY < RULER + TITLE ? -1 : Math.floor((y - shown.top - TITLE) / ROW_HEIGHT),
      ]
    );
  }

  private spanAt(event: MouseEvent): Span | undefined {
    const [shown, row] = this.laneAt(event) ?? [];
    const ns = this.timeAt(event);
    return shown?.isFolded
      ? undefined
      : shown?.spans.findLast(([, depth, start, end]) => depth === row && start <= ns && ns <= end);
  }

  private describe(event: MouseEvent): void {
    const span = event.buttons ? undefined : this.spanAt(event);
    this.canvas.style.cursor =
      event.offsetY < RULER || event.shiftKey ? "col-resize" : span ? "pointer" : "";
    if (!span) {
      hideTooltip();
      return;
    }
    const [id, , start, end, duration, beganEarlier] = span;
    const line = (title: string, value: number, text: string) =>
      h("p", { "data-column": title, "data-value": value }, h("span", "faint", title), text);
    showTooltip(
      event,
      h(
        "h3",
        {},
        id ? functionName(this.session.info(id)) : "Stalled while events were written",
        marksOf(span).map((mark) => h("span", "tag", mark)),
      ),
      duration < 0
        ? h("p", "faint", "The longest of some calls that are too short to see. Zoom in for each.")
        : [
            line("by the clock", end - start, formatTime(end - start)),
            line("less probes", duration, formatTime(duration)),
            line(
              beganEarlier ? "first seen" : "began",
              start,
              formatInstant(start, this.nsPerPixel),
            ),
          ],
    );
  }

  private selectRange([from, to]: Interval): void {
    this.session.setFilters({ range: formatInterval(from, to), exact: "" });
  }

  private pressMouse(press: MouseEvent): void {
    const [anchor, window, { scrollTop }] = [this.timeAt(press), this.window, this.keyboard];
    const sweeps = press.offsetY < RULER || press.shiftKey;
    const [[shown, row] = [], span] = [this.laneAt(press), this.spanAt(press)];
    const move = (now: MouseEvent) => {
      if (sweeps) {
        const ns = clamp(this.timeAt(now), ...window);
        this.sweep = [Math.min(anchor, ns), Math.max(anchor, ns)];
        this.draw();
      } else {
        this.keyboard.scrollTop = scrollTop + press.clientY - now.clientY;
        this.pan(press.clientX - now.clientX, window);
      }
    };
    drag(press, move, (moved) => {
      const { sweep } = this;
      this.sweep = undefined;
      if (sweep) this.selectRange(sweep);
      else if (moved || !shown) return;
      else if (span) this.mark(shown, span);
      else if (row !== undefined && row < 0) shown.isFolded = !shown.isFolded;
      this.refresh();
    });
  }

  private mark(shown: Shown, [id, , start]: Span): void {
    if (id)
      this.session.adjust({
        fn: this.session.reference(id),
        call: `${this.lanes.indexOf(shown)}-${start}`,
      });
  }

  private turnWheel(event: WheelEvent): void {
    const { deltaX, deltaY } = event;
    const canScroll = this.keyboard.scrollHeight > this.keyboard.clientHeight;
    if (event.shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) this.pan(deltaX || deltaY);
    else if (event.ctrlKey || event.metaKey || event.offsetY < RULER || !canScroll)
      this.zoom(2 ** (clamp(deltaY, -100, 100) / 130), this.timeAt(event));
    else return;
    event.preventDefault();
  }

  private press(key: string): boolean {
    const width = this.keyboard.clientWidth;
    if (key === "+" || key === "=") this.zoom(0.5);
    else if (key === "-") this.zoom(2);
    else if (key === "ArrowLeft") this.pan(-width / 5);
    else if (key === "ArrowRight") this.pan(width / 5);
    else if (key === "Escape") this.session.go({ window: "" });
    else if (key === "Enter") this.zoomTo(this.markedCall()?.[1]);
    else if (key === "v") this.selectRange(this.window);
    else return false;
    return true;
  }
}
