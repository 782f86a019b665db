// Answers from the recording in an exported page. It only looks up and cuts
// what the C++ side worked out.

import type {
  Answers,
  Backend,
  Box,
  Flame,
  FunctionInfo,
  FunctionPage,
  Id,
  Level,
  Orders,
  Query,
  Row,
  Rows,
  Summary,
  Topic,
} from "./api";
import { matcherFor } from "./matching";
import { indexOfMetric } from "./metrics";
import { shortName } from "./names";

interface Described extends Omit<FunctionInfo, "label"> {
  /** In four styles: 1 hides parameters, and 2 abbreviates templates. */
  labels: string[];
  name: string;
  symbol: string;
  /** Without its signature and its template arguments. */
  plain: string;
}

interface Recording {
  functions: Record<Id, Described>;
  answers: Record<string, { error?: string } | undefined>;
}

export function needsServer(what: string): string {
  return `${what} needs the server. Open the profile with footfall view.`;
}

function word(query: Query, name: string): string {
  return String(query[name] ?? "");
}

/** The best first, by the order that was recorded for the query's figure and mode. */
function inOrder<T>(items: T[], orders: Orders | undefined, sort: string, query: Query): T[] {
  const metric = indexOfMetric(word(query, "figure"));
  const order = orders?.[`${metric} ${sort} ${word(query, "mode") || "absolute"}`];
  return order ? order.flatMap((at) => items[at] ?? []) : [...items];
}

export class Offline implements Backend {
  readonly isOffline = true;
  private readonly styles = new Map<number, Record<Id, FunctionInfo>>();

  private constructor(private readonly recording: Recording) {}

  /** `packed` is JSON, deflated, in base 64. */
  static async open(packed: string): Promise<Offline> {
    const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
    const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Offline((await new Response(text).json()) as Recording);
  }

  ask<T extends Topic>(topic: T, query: Query): Promise<Answers[T]> {
    return new Promise((resolve) => {
      if (word(query, "filter") || word(query, "range")) throw new Error(needsServer("Filtering"));
      const functions = this.functionsIn(Number(query.style));
      resolve({ ...this.find(topic, query, functions), functions } as Answers[T]);
    });
  }

  private functionsIn(style: number): Record<Id, FunctionInfo> {
    const functions =
      this.styles.get(style) ??
      Object.fromEntries(
        Object.entries(this.recording.functions).map(([id, info]) => [
          id,
          { ...info, label: info.labels[style] ?? "" },
        ]),
      );
    this.styles.set(style, functions);
    return functions;
  }

  private recorded(what: string, ...key: string[]): object {
    const answer = this.recording.answers[key.join(" ")];
    if (!answer) throw new Error(needsServer(`${what} is not in this file, and`));
    if (answer.error !== undefined) throw new Error(answer.error);
    return answer;
  }

  /** A link that was written by hand has a name for an id. */
  private idOf(name: string): Id {
    if (Object.hasOwn(this.recording.functions, name)) return name;
    const [found, other] = Object.entries(this.recording.functions).filter(([, each]) =>
      [each.name, each.symbol, each.plain, ...each.labels, ...each.labels.map(shortName)].includes(
        name,
      ),
    );
    if (!found || other)
      throw new Error(
        `${found ? "Several functions are" : "No function in this file is"} named '${name}'. Choose one under Functions.`,
      );
    return found[0];
  }

  private find(topic: Topic, query: Query, functions: Record<Id, FunctionInfo>): object {
    const figure = word(query, "figure");
    switch (topic) {
      case "summary":
        return this.summary(figure);
      case "advice":
        return this.recorded("Advice", topic);
      case "rows":
        return this.rows(query, functions);
      case "flame":
        return this.flame(query);
      case "function":
        return this.functionPage(query);
      case "durations":
        return this.recorded("This function's page", topic, this.idOf(word(query, "fn")));
      case "assembly":
        return this.recorded("This function's code", topic, this.idOf(word(query, "fn")));
      case "source":
        return this.recorded("This source file", topic, word(query, "file"));
      case "hotpath":
        if (query.fn) throw new Error(needsServer("Finding a function in the tree"));
        return this.recorded("The hot path", topic, figure);
      case "files":
        return this.recorded("The list of files", topic, figure);
      case "graph":
        if (word(query, "step")) throw new Error(needsServer("Laying the graph out again"));
        return this.recorded("The graph", topic, figure);
      default:
        throw new Error(needsServer("The timeline"));
    }
  }

  private summary(figure: string): Summary {
    const usual = this.recorded("The summary", "summary", "") as Summary;
    if (!figure) return usual;
    const noFigure = `The page shows ${usual.figure}, since this file has no '${figure}'.`;
    return (
      (this.recording.answers[`summary ${figure}`] as Summary | undefined) ?? { ...usual, noFigure }
    );
  }

  private functionPage(query: Query): FunctionPage {
    const id = this.idOf(word(query, "fn"));
    const page = this.recorded("This function's page", "function", id) as FunctionPage;
    return {
      ...page,
      callers: inOrder(page.callers, page.callerOrders, "total", query),
      callees: inOrder(page.callees, page.calleeOrders, "total", query),
    };
  }

  private searchFor(text: string): (id: Id) => boolean {
    const matches = matcherFor(text);
    return (id) => {
      const each = this.recording.functions[id];
      return (
        each !== undefined &&
        (each.symbol === text || [each.name, each.plain, ...each.labels].some(matches))
      );
    };
  }

  private rows(query: Query, functions: Record<Id, FunctionInfo>): Omit<Rows, "functions"> {
    const [kind, text, sort] = [word(query, "kind"), word(query, "text"), word(query, "sort")];
    const [matches, isFound] = [matcherFor(text), this.searchFor(text)];
    const isWanted = ({ id, name = "", tid, selector = "" }: Row) =>
      id
        ? isFound(id)
        : [name, String(tid ?? ""), kind === "class" ? selector.slice("class:".length) : ""].some(
            matches,
          );
    const name = (row: Row) => row.name ?? functions[row.id ?? ""]?.label ?? "";
    this.recorded("This table", "rows", kind, "");
    const levels = [query.path ?? ""].flat().map((path): Level => {
      const recorded = this.recording.answers[`rows ${kind} ${path}`] as Rows | undefined;
      const level = recorded?.levels[0] ?? { count: 1, rows: [] };
      const rows = inOrder(level.rows, level.orders, sort, query).filter(
        (row) => path !== "" || isWanted(row),
      );
      if (sort === "name")
        rows.sort((a, b) => Number(name(a) < name(b)) - Number(name(a) > name(b)));
      if (query.ascending) rows.reverse();
      const leftOut = level.count - level.rows.length;
      // The top level says so beside its count.
      if (leftOut && path) rows.push({ key: "rest", name: needsServer("The rest") });
      const offset = Number(query.offset ?? 0);
      return {
        count: rows.length,
        rows: rows.slice(offset, offset + Number(query.limit)),
        leftOut,
      };
    });
    return { levels };
  }

  private flame(query: Query): Omit<Flame, "functions"> {
    const all = (
      this.recorded("The flame graph", "flame", word(query, "kind"), word(query, "figure")) as Flame
    ).boxes;
    const below = (at: number) => {
      let end = at + 1;
      while ((all[end]?.[1] ?? 0) > (all[at]?.[1] ?? 0)) end++;
      return all.slice(at + 1, end);
    };
    const boxes: Box[] = all.slice(0, 1);
    let at = 0;
    for (const key of word(query, "path").split(".").filter(Boolean)) {
      const next = below(at).find((box) => (box[4] || box[0]) === key && box[1] === boxes.length);
      if (!next) break;
      boxes.push(next);
      at = all.indexOf(next);
    }
    const answer = { boxes: boxes.concat(below(at)), zoomDepth: boxes.length - 1 };
    const text = word(query, "text");
    if (!text) return answer;
    const isFound = this.searchFor(text);
    const down = (this.recorded("The flame graph", "flame", "down", word(query, "figure")) as Flame)
      .boxes;
    let [matched, inside] = [0, Infinity];
    for (const [id, depth, total] of down) {
      if (depth > inside) continue;
      inside = isFound(id) ? depth : Infinity;
      if (inside === depth) matched += total;
    }
    return { ...answer, matched, matches: answer.boxes.map(([id]) => id).filter(isFound) };
  }
}
