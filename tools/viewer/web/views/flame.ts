// The flame graph. The server sends the boxes that are wide enough to see, and
// zooming asks for more.

import { offerMenu } from "../actions";
import type { Box, Flame, Id } from "../api";
import { button, choice, fill, h, onKey, onResize } from "../dom";
import { CHANGE_TITLES, formatChange } from "../figures";
import { formatShare, formatValue } from "../format";
import { coarseTag, functionName } from "../names";
import { Painter, ROW_HEIGHT } from "../paint";
import { hideTooltip, showTooltip } from "../popups";
import { SearchBox } from "../search";
import type { Session, View } from "../session";

/** Its left edge and width are fractions of the graph's. */
interface Placed {
  box: Box;
  left: number;
  width: number;
  parent: Placed | undefined;
}

/** In a comparison both costs add to a box, so that what has gone still shows. */
function weightOf([, , total, , , old = 0]: Box): number {
  return total + old;
}

/** Returns the boxes of each depth, from the left. */
function layOut({ boxes, zoomDepth }: Flame): Placed[][] {
  const whole = boxes[zoomDepth] ? weightOf(boxes[zoomDepth]) : 0;
  const levels: Placed[][] = [];
  const nextLeft = [0];
  for (const box of boxes) {
    const depth = box[1];
    const left = nextLeft[depth] ?? 0;
    const width = depth <= zoomDepth ? 1 : weightOf(box) / whole;
    (levels[depth] ??= []).push({ box, left, width, parent: levels[depth - 1]?.at(-1) });
    nextLeft[depth] = left + width;
    nextLeft[depth + 1] = left;
  }
  return levels;
}

function pathOf(placed: Placed | undefined): string {
  const ids = [];
  for (; placed?.parent; placed = placed.parent) ids.push(placed.box[4] || placed.box[0]);
  return ids.reverse().join(".");
}

export class FlameView implements View {
  private readonly canvas = h("canvas", { role: "img", "aria-label": "Flame graph" });
  private readonly space = h("div", "space", this.canvas);
  readonly keyboard = h("div", { class: "scroller drawing", tabindex: 0 }, this.space);
  private readonly controls = h("div", "controls");
  private readonly search: SearchBox;
  readonly element: HTMLElement;

  private levels: Placed[][] = [];
  private zoomDepth = 0;
  private matches = new Set<Id>();
  private cursor: Placed | undefined;
  private stamp = "";

  constructor(private readonly session: Session) {
    this.search = new SearchBox(session, "Search", this.keyboard);
    this.element = h(
      "div",
      "view flame",
      h("div", "bar", this.search.element, this.controls),
      this.keyboard,
    );
    const draw = () => this.draw();
    onResize(this.keyboard, draw);
    this.keyboard.addEventListener("scroll", draw);
    onKey(this.keyboard, (key) => this.press(key));
    this.canvas.addEventListener("mousemove", (event) => this.describe(event));
    this.canvas.addEventListener("mouseleave", hideTooltip);
    this.canvas.addEventListener("click", (event) => this.select(this.boxAt(event)));
    this.canvas.addEventListener("dblclick", (event) => {
      const placed = this.boxAt(event);
      if (placed) session.go({ node: pathOf(placed) });
    });
    this.canvas.addEventListener("contextmenu", (event) => {
      const id = this.boxAt(event)?.box[0];
      if (id) offerMenu(session, id, event);
    });
  }

  async update(isCurrent: () => boolean): Promise<void> {
    const { session } = this;
    const { q, node, by } = session.state;
    const kind = by === "up" ? "up" : "down";
    this.search.update();
    const stamp = session.stamp(q, node, kind);
    if (stamp !== this.stamp) {
      const flame = await session.ask("flame", {
        kind,
        path: node,
        text: q,
        figure: session.figure,
        columns: innerWidth,
      });
      if (!isCurrent()) return;
      const marked = pathOf(this.cursor);
      [this.stamp, this.levels, this.zoomDepth] = [stamp, layOut(flame), flame.zoomDepth];
      this.cursor = marked
        ? this.levels[marked.split(".").length]?.find((placed) => pathOf(placed) === marked)
        : undefined;
      this.space.style.height = `${this.levels.length * ROW_HEIGHT}px`;
      this.reveal(flame.zoomDepth);
      this.drawControls(kind, flame.matched);
      this.matches = new Set(flame.matches);
      // As in a table, the keys act on what a search finds.
      if (!this.matches.has(session.selected))
        this.select(this.levels.flat().find(({ box }) => this.matches.has(box[0])));
    }
    this.draw();
  }

  get target(): "nothing" | undefined {
    const { state, selected } = this.session;
    return state.q && !this.matches.size && this.cursor?.box[0] !== selected
      ? "nothing"
      : undefined;
  }

  private drawControls(kind: string, matched: number | undefined): void {
    const { session } = this;
    const { figure, whole, mode } = session.lens;
    const turn = (by: string) => session.go({ by, node: "" });
    const reset = () => session.go({ node: "" });
    fill(
      this.controls,
      choice(
        "Direction",
        [
          ["down", "Top-down"],
          ["up", "Bottom-up"],
        ],
        kind,
        turn,
      ),
      button("Reset zoom", "Show everything (Escape)", reset, this.zoomDepth === 0),
      matched !== undefined &&
        h(
          "span",
          { class: "count", "data-matched": matched },
          matched
            ? `Matches: ${formatValue(figure, matched)}, ${formatShare(matched, whole)}`
            : "No match",
        ),
      h(
        "span",
        "faint",
        mode
          ? "Width is old plus new. Red grew, and blue shrank."
          : "Double-click to zoom. Functions of one file share a hue.",
      ),
    );
  }

  private figureOf([, , total, , , old = 0, isChance = false]: Box): string {
    const { figure, mode } = this.session.lens;
    if (!mode) return formatValue(figure, total);
    return mode === "absolute"
      ? `${formatValue(figure, old)} → ${formatValue(figure, total)}`
      : formatChange(figure, mode, total, old, isChance);
  }

  private draw(): void {
    const { clientWidth, clientHeight, scrollTop } = this.keyboard;
    if (!clientWidth) return;
    const { session } = this;
    const painter = new Painter(
      this.canvas,
      clientWidth,
      Math.min(clientHeight, this.levels.length * ROW_HEIGHT),
    );
    const text = session.state.q;
    const { selected, lens } = session;
    const first = Math.floor(scrollTop / ROW_HEIGHT);
    for (const placed of this.levels.slice(first, first + 2 + clientHeight / ROW_HEIGHT).flat()) {
      const [id, depth, total, , coarseKey, old = 0, isChance] = placed.box;
      const info = session.info(id);
      const [x, y, width] = [
        placed.left * clientWidth,
        depth * ROW_HEIGHT - scrollTop,
        placed.width * clientWidth,
      ];
      const isMatch = this.matches.has(id);
      const usual = lens.mode
        ? painter.fillForChange(isChance ? old : total, old)
        : id
          ? painter.fillFor(info)
          : painter.colour("line");
      painter.pen.globalAlpha = isMatch ? 1 : text ? 0.35 : depth < this.zoomDepth ? 0.55 : 1;
      const label = id ? info.label : "all";
      painter.box(
        x,
        y,
        width,
        isMatch ? painter.colour("match") : usual,
        label,
        (coarseKey && "coarse ") + (info.recursive ? "↻ " : "") + this.figureOf(placed.box),
      );
      painter.pen.globalAlpha = 1;
      if (id === selected && width > 2)
        painter.outline(x, y, width, placed === this.cursor ? 2 : 1);
    }
  }

  private boxAt(event: MouseEvent): Placed | undefined {
    const x = event.offsetX / this.keyboard.clientWidth;
    const level = this.levels[Math.floor((event.offsetY + this.keyboard.scrollTop) / ROW_HEIGHT)];
    return level?.find(({ left, width }) => left <= x && x < left + width);
  }

  private describe(event: MouseEvent): void {
    const placed = this.boxAt(event);
    this.canvas.style.cursor = placed ? "pointer" : "";
    if (!placed) {
      hideTooltip();
      return;
    }
    const [id, , total, self, coarseKey, old = 0, isChance = false] = placed.box;
    const { figure, whole, mode } = this.session.lens;
    const info = this.session.info(id);
    const isUp = this.session.state.by === "up";
    const line = (
      title: string,
      value: number,
      text = `${formatValue(figure, value)}  ${formatShare(value, whole)}`,
    ) => h("p", { "data-column": title, "data-value": value }, h("span", "faint", title), text);
    showTooltip(
      event,
      h("h3", {}, id ? functionName(info) : "all", coarseKey !== "" && coarseTag()),
      // Upwards, a box has the own cost of the function in the first row.
      line(isUp && id ? "self" : "total", total),
      id !== "" && !isUp && line("self", self),
      mode && line("old", old, formatValue(figure, old)),
      mode &&
        mode !== "absolute" &&
        line(CHANGE_TITLES[mode], total - old, formatChange(figure, mode, total, old, isChance)),
      isChance && h("p", "faint", "The change is within the sampling error."),
      id !== "" && h("p", "faint", info.place || info.module),
    );
  }

  private reveal(depth: number): void {
    const { scrollTop, clientHeight } = this.keyboard;
    const y = depth * ROW_HEIGHT;
    if (y < scrollTop || y > scrollTop + clientHeight - 3 * ROW_HEIGHT)
      this.keyboard.scrollTop = y - clientHeight / 4;
  }

  private select(placed: Placed | undefined): void {
    if (!placed?.parent) return;
    this.cursor = placed;
    this.session.adjust({ fn: this.session.reference(placed.box[0]) });
  }

  private press(key: string): boolean {
    const from = this.cursor ?? this.levels[this.zoomDepth]?.[0];
    if (!from) return false;
    const depth = from.box[1];
    const level = this.levels[depth] ?? [];
    const moves: Record<string, Placed | undefined> = {
      ArrowUp: from.parent,
      ArrowDown: this.levels[depth + 1]?.find(({ parent }) => parent === from),
      ArrowLeft: level[level.indexOf(from) - 1],
      ArrowRight: level[level.indexOf(from) + 1],
    };
    if (key === "Enter") this.session.go({ node: pathOf(from) });
    else if (key === "Escape") this.session.go({ node: "" });
    else if (key in moves) {
      this.select(moves[key]);
      this.reveal(moves[key]?.box[1] ?? depth);
    } else return false;
    return true;
  }
}
