// The call graph. Graphviz places empty boxes, and the page draws them, so the
// graph follows the theme and no name passes through another program.

import { offerMenu } from "../actions";
import type { Compared, Graph, GraphEdge, GraphNode, Id } from "../api";
import { button, clamp, drag, fill, h, onKey, svg } from "../dom";
import { amount, formatChange, isByChance, valueOf } from "../figures";
import type { Column } from "../figures";
import { formatCount, formatRounded, formatShare, formatValue } from "../format";
import { fitName } from "../names";
import { needsServer } from "../offline";
import { menuItem } from "../popups";
import type { Session, View } from "../session";

/** The width of a letter at the size that the style sheet gives names. */
const LETTER = 7.25;
const ARROW = 9;
/** A graph that fits only at a smaller scale opens on its top instead. */
const LEAST_LEGIBLE = 0.7;

type Step = "callers" | "callees" | "collapse";

type Rectangle = GraphNode["box"];

/** `share` is from 0 to 1, by the spline's pieces and not by its length. */
function pointOn(spline: number[], share: number): [number, number] {
  const place = (share * (spline.length / 2 - 1)) / 3;
  const [first, t] = [6 * Math.floor(place), place % 1];
  const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
  const along = (axis: number) =>
    weights.reduce((sum, weight, at) => sum + weight * (spline[first + 2 * at + axis] ?? 0), 0);
  return [along(0), along(1)];
}

/** Beside the edge and clear of all that is `taken`, if there is such a place. */
function placeLabel(edge: GraphEdge, taken: Rectangle[]): Rectangle | undefined {
  const places = [0.5, 0.65, 0.35, 0.8, 0.2, 0.9].map((share): Rectangle => {
    const [x, y] = pointOn(edge.points, share);
    return [x + 24, y + 2, 38, 12];
  });
  const overlap = (a: Rectangle, b: Rectangle) =>
    2 * Math.abs(a[0] - b[0]) < a[2] + b[2] && 2 * Math.abs(a[1] - b[1]) < a[3] + b[3];
  const free = places.find((place) => !taken.some((other) => overlap(place, other)));
  if (free) taken.push(free);
  return free;
}

export class GraphView implements View {
  private readonly drawing = svg("g", {});
  private readonly paper = svg("svg", { role: "group", "aria-label": "Call graph" }, this.drawing);
  readonly keyboard = h("div", { class: "stage", tabindex: 0 }, this.paper);
  private readonly controls = h("div", "controls");
  readonly element = h("div", "view graph", h("div", "bar", this.controls), this.keyboard);

  private graph: Graph | undefined;
  private camera = { x: 0, y: 0, scale: 1 };
  private stamp = "";
  private subject = "";
  private marked = "";

  constructor(private readonly session: Session) {
    this.keyboard.addEventListener("wheel", (event) => {
      event.preventDefault();
      const { left, top } = this.keyboard.getBoundingClientRect();
      if (event.ctrlKey || event.metaKey)
        this.zoom(
          2 ** (-clamp(event.deltaY, -60, 60) / 150),
          event.clientX - left,
          event.clientY - top,
        );
      else
        this.look({
          ...this.camera,
          x: this.camera.x - event.deltaX,
          y: this.camera.y - event.deltaY,
        });
    });
    this.keyboard.addEventListener("mousedown", (press) => {
      if (press.button !== 0) return;
      const start = this.camera;
      const move = (now: MouseEvent) =>
        this.look({
          ...start,
          x: start.x + now.clientX - press.clientX,
          y: start.y + now.clientY - press.clientY,
        });
      drag(press, move, () => undefined);
    });
    onKey(this.keyboard, (key) => this.press(key));
  }

  async update(isCurrent: () => boolean): Promise<void> {
    const { session } = this;
    const { step, filter, range } = session.state;
    const stamp = session.stamp(step);
    if (stamp !== this.stamp) {
      const graph = await session.ask("graph", { figure: session.figure, step });
      if (!isCurrent()) return;
      const before = this.nodeOf(session.selected);
      [this.stamp, this.graph] = [stamp, graph];
      const taken = graph.nodes.map((node) => node.box);
      const weight = (edge: GraphEdge) => amount(edge.costs, "total", session.figure);
      const edges = [...graph.edges].sort((a, b) => weight(b) - weight(a));
      fill(
        this.drawing,
        edges.map((edge) => this.makeEdge(edge, taken)),
        graph.nodes.map((node) => this.makeNode(node)),
      );
      const subject = JSON.stringify([session.figure, filter, range]);
      const after = this.nodeOf(session.selected);
      const { x, y, scale } = this.camera;
      // The node that was expanded stays under the pointer.
      if (subject !== this.subject) this.fit(LEAST_LEGIBLE);
      else if (before && after)
        this.look({
          scale,
          x: x + (before.box[0] - after.box[0]) * scale,
          y: y + (before.box[1] - after.box[1]) * scale,
        });
      [this.subject, this.marked] = [subject, session.selected];
    }
    this.drawControls();
    this.markSelection();
  }

  private nodeOf(id: Id): GraphNode | undefined {
    return this.graph?.nodes.find((node) => node.id === id);
  }

  private drawControls(): void {
    const { session, graph } = this;
    const { isOffline } = session.backend;
    const { selected } = session;
    fill(
      this.controls,
      button("−", "Zoom out (-)", () => this.zoom(0.8)),
      button("+", "Zoom in (+)", () => this.zoom(1.25)),
      button("Fit", "Show the whole graph (Escape)", () => this.fit(0)),
      button(
        "Reset",
        "Back to the paths to the 20 costliest functions",
        () => session.go({ step: [] }),
        !session.state.step.length,
      ),
      !isOffline &&
        selected !== "" &&
        !this.nodeOf(selected) &&
        button("Add the selected function", "", () => this.take("callers", selected)),
      graph &&
        h(
          "span",
          "count",
          `${formatCount(graph.nodes.length)} of ${formatCount(graph.numFunctions, "function")}`,
        ),
      h(
        "span",
        "faint",
        isOffline
          ? needsServer("Expanding a node")
          : "Nodes show self of total. Ctrl+wheel zooms, and + adds callers or callees.",
      ),
    );
  }

  private take(step: Step, id: Id): void {
    const { session } = this;
    if (session.backend.isOffline) session.onProblem(needsServer("Laying the graph out again"));
    else session.go({ fn: session.reference(id), step: [...session.state.step, `${step}:${id}`] });
  }

  private figureOf(item: Compared, column: Column): string {
    const { figure, mode, whole } = this.session.lens;
    const [value, old] = [valueOf(item.costs, column, figure), valueOf(item.base, column, figure)];
    if (value === null || old === null) return "";
    if (mode && mode !== "absolute")
      return formatChange(figure, mode, value, old, isByChance(item, column, figure));
    return formatShare(value, whole) || "0";
  }

  private makeNode(node: GraphNode): SVGElement {
    const { session } = this;
    const { figure, whole } = session.lens;
    const { id } = node;
    const [x, y, width, height] = node.box;
    const info = session.info(id);
    const [self, total] = [amount(node.costs, "self", figure), amount(node.costs, "total", figure)];
    const hottest = Math.max(
      1,
      ...(this.graph?.nodes ?? []).map((other) => amount(other.costs, "self", figure)),
    );
    const canCollapse =
      this.graph?.edges.some((edge) => edge.from === id && edge.to !== id) === true;
    const handle = (step: Step, text: string, title: string, across: number, down: number) => {
      const onclick = (event: MouseEvent) => {
        event.stopPropagation();
        this.take(step, id);
      };
      const size = 8 + 6 * text.length;
      return svg(
        "g",
        {
          class: `handle ${step}`,
          role: "button",
          "aria-label": title,
          transform: `translate(${across},${down})`,
          onclick,
        },
        svg("title", {}, title),
        svg("rect", { x: -size / 2, y: -7, width: size, height: 14, rx: 7 }),
        svg("text", { y: 3.5 }, text),
      );
    };
    const oncontextmenu = (event: MouseEvent) => {
      const item = (step: Step, label: string, key: string, isOfUse: boolean) =>
        menuItem(
          label,
          h("kbd", {}, key),
          () => this.take(step, id),
          !isOfUse || session.backend.isOffline,
        );
      offerMenu(session, id, event, [
        item("callees", "Expand callees", "e", node.hiddenCallees > 0),
        item("callers", "Expand callers", "E", node.hiddenCallers > 0),
        item("collapse", "Collapse", "c", canCollapse),
      ]);
    };
    const name = fitName(info.label, Math.floor((width - 14) / LETTER) - (info.recursive ? 2 : 0));
    // The variant goes between the name and the figures.
    const spread = node.variant === undefined ? 0 : 6;
    const figures =
      figure === "calls"
        ? formatCount(self, "call")
        : (self ? `${this.figureOf(node, "self")} of ` : "") + this.figureOf(node, "total");
    return svg(
      "g",
      {
        class: `node${info.unprobed ? " unprobed" : ""}`,
        transform: `translate(${x},${y})`,
        "data-fn": id,
        "data-self": self,
        "data-total": total,
        onclick: () => session.adjust({ fn: session.reference(id) }),
        ondblclick: () => session.open(id),
        oncontextmenu,
      },
      svg(
        "title",
        {},
        `${info.label}\nself ${formatValue(figure, self)}, total ${formatValue(figure, total)} of ${formatValue(figure, whole)}\n${info.place || info.module}`,
      ),
      svg("rect", {
        class: "body",
        x: -width / 2,
        y: -height / 2,
        width,
        height,
        rx: 5,
        style: `--heat:${Math.round(62 * (self / hottest) ** 0.8)}%`,
      }),
      svg(
        "text",
        { class: "label", y: -3 - spread },
        name,
        info.recursive && svg("tspan", { class: "recursive" }, " ↻"),
      ),
      node.variant !== undefined && svg("text", { class: "variant", y: 4 }, node.variant),
      svg("text", { class: "figures", y: 12 + spread }, figures),
      !session.backend.isOffline && [
        node.hiddenCallers > 0 &&
          handle(
            "callers",
            `+${node.hiddenCallers}`,
            "Expand callers",
            width / 2 - 16,
            -height / 2 - 2,
          ),
        node.hiddenCallees > 0 &&
          handle(
            "callees",
            `+${node.hiddenCallees}`,
            "Expand callees",
            width / 2 - 16,
            height / 2 + 2,
          ),
        canCollapse && handle("collapse", "−", "Collapse", 12 - width / 2, height / 2 + 2),
      ],
    );
  }

  private makeEdge(edge: GraphEdge, taken: Rectangle[]): SVGElement {
    const { figure, whole } = this.session.lens;
    const [value, calls] = [
      amount(edge.costs, "total", figure),
      amount(edge.costs, "calls", figure),
    ];
    const share = whole ? Math.min(1, value / whole) : 0;
    const thickness = 1 + 7 * Math.sqrt(share);
    // The last control point can be too near the end to give a direction.
    const [x0 = 0, y0 = 0, , , x1 = 0, y1 = 0] = edge.points.slice(-6);
    const angle = (Math.atan2(y1 - y0, x1 - x0) * 180) / Math.PI;
    const label = placeLabel(edge, taken);
    const wing = 3 + thickness / 1.6;
    const through = edge.skipped
      ? `\nthrough ${formatCount(edge.skipped, "function")} not shown`
      : "";
    const text =
      figure === "calls" || !value
        ? calls > 0 && `${formatRounded(calls)}×`
        : this.figureOf(edge, "total");
    return svg(
      "g",
      {
        class: `edge${edge.skipped ? " indirect" : ""}`,
        style: `--heat:${Math.round(100 * Math.sqrt(share))}%`,
        "data-from": edge.from,
        "data-to": edge.to,
        "data-calls": calls,
        "data-total": value,
      },
      svg("title", {}, `${formatValue(figure, value)} in ${formatCount(calls, "call")}${through}`),
      svg("path", {
        class: "wire",
        d: `M${edge.points.slice(0, 2).join()}C${edge.points.slice(2).join()}`,
        "stroke-width": thickness.toFixed(2),
      }),
      svg("path", {
        class: "head",
        d: `M-1,${-wing}L${ARROW},0L-1,${wing}z`,
        transform: `translate(${x1},${y1}) rotate(${angle})`,
      }),
      label && svg("text", { x: label[0] - label[2] / 2, y: label[1] + 4 }, text),
    );
  }

  private markSelection(): void {
    const { selected } = this.session;
    for (const part of this.drawing.querySelectorAll<SVGElement>(".node, .edge")) {
      const { fn, from, to } = part.dataset;
      part.classList.toggle("selected", [fn, from, to].includes(selected));
    }
    const box = selected === this.marked ? undefined : this.nodeOf(selected)?.box;
    this.marked = selected;
    if (!box) return;
    const { x, y, scale } = this.camera;
    const { clientWidth, clientHeight } = this.keyboard;
    const within = (offset: number, centre: number, size: number, room: number) =>
      clamp(offset, (size / 2 + 12 - centre) * scale, room - (centre + size / 2 + 12) * scale);
    this.look({
      scale,
      x: within(x, box[0], box[2], clientWidth),
      y: within(y, box[1], box[3], clientHeight),
    });
  }

  private look(camera: typeof this.camera): void {
    this.camera = camera;
    this.drawing.setAttribute(
      "transform",
      `translate(${camera.x},${camera.y}) scale(${camera.scale})`,
    );
  }

  private zoom(
    factor: number,
    atX = this.keyboard.clientWidth / 2,
    atY = this.keyboard.clientHeight / 2,
  ): void {
    const { x, y, scale } = this.camera;
    const change = clamp(scale * factor, 0.05, 3) / scale;
    this.look({ scale: scale * change, x: atX - (atX - x) * change, y: atY - (atY - y) * change });
  }

  private fit(least: number): void {
    const { width = 1, height = 1, nodes = [] } = this.graph ?? {};
    const { clientWidth, clientHeight } = this.keyboard;
    const margin = 20;
    const scale = clamp(
      Math.min((clientWidth - 2 * margin) / width, (clientHeight - 2 * margin) / height),
      least,
      1.1,
    );
    const spare = clientWidth - width * scale;
    const top = nodes.reduce<Rectangle>(
      (a, b) => (b.box[1] < a[1] ? b.box : a),
      [width / 2, Infinity, 0, 0],
    );
    const x =
      spare >= 0 ? spare / 2 : clamp(clientWidth / 2 - top[0] * scale, spare - margin, margin);
    this.look({ scale, x, y: Math.max(margin, (clientHeight - height * scale) / 2) });
  }

  /** Selects the nearest node in a direction. */
  private move(across: number, down: number): void {
    const from = this.nodeOf(this.session.selected)?.box ?? [0, -1];
    const distance = ({ box }: GraphNode) => {
      const [dx, dy] = [box[0] - from[0], box[1] - from[1]];
      const ahead = dx * across + dy * down;
      return ahead > 0 ? ahead + (across ? 8 * Math.abs(dy) : Math.abs(dx) / 2) : Infinity;
    };
    const [nearest] = (this.graph?.nodes ?? [])
      .filter((node) => distance(node) < Infinity)
      .sort((a, b) => distance(a) - distance(b));
    if (nearest) this.session.adjust({ fn: this.session.reference(nearest.id) });
  }

  private press(key: string): boolean {
    const { selected } = this.session;
    const moves: Record<string, [number, number]> = {
      ArrowUp: [0, -1],
      ArrowDown: [0, 1],
      ArrowLeft: [-1, 0],
      ArrowRight: [1, 0],
    };
    const steps: Record<string, Step> = { e: "callees", E: "callers", c: "collapse" };
    const [move, step] = [moves[key], steps[key]];
    if (move) this.move(...move);
    else if (step) this.take(step, selected);
    else if (key === "+" || key === "=") this.zoom(1.25);
    else if (key === "-") this.zoom(0.8);
    else if (key === "Escape") this.fit(0);
    else if (key === "Enter") this.session.open(selected);
    else return false;
    return true;
  }
}
