// Answers from the recording in an exported page. It only looks up, sorts and
// cuts what the C++ side worked out.

import type {
  Answers,
  Backend,
  Box,
  Figure,
  Flame,
  FunctionInfo,
  Id,
  Level,
  Query,
  Row,
  Rows,
  Topic,
} from "./api";
import { rank } from "./figures";
import type { Column } from "./figures";
import { shortName } from "./names";
import type { Mode } from "./state";

interface Recording {
  /** Labels come in four styles: 1 hides parameters, and 2 abbreviates templates. */
  functions: Record<Id, Omit<FunctionInfo, "label"> & { labels: string[] }>;
  answers: Record<string, { error?: string } | undefined>;
}

export function needsServer(what: string): string {
  return `${what} needs the server. Open the profile with footfall view.`;
}

function word(query: Query, name: string): string {
  return String(query[name] ?? "");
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
    const [found, other] = Object.entries(this.recording.functions).filter(([, { labels }]) =>
      labels.some((label) => label === name || shortName(label) === name),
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
      case "summary": {
        const answers = this.recording.answers;
        return answers[`summary ${figure}`] ?? this.recorded("The summary", "summary", "");
      }
      case "rows":
        return this.rows(query, functions);
      case "flame":
        return this.flame(query, functions);
      case "function":
      case "durations":
        return this.recorded("This function's page", topic, this.idOf(word(query, "fn")));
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

  private rows(query: Query, functions: Record<Id, FunctionInfo>): Omit<Rows, "functions"> {
    const text = word(query, "text").toLowerCase();
    const sort = word(query, "sort");
    const sign = query.ascending ? 1 : -1;
    const name = (row: Row) => row.name ?? functions[row.key]?.label ?? "";
    const value = (row: Row) =>
      rank(row, sort as Column, query.figure as Figure, query.mode as Mode);
    const order = (a: Row, b: Row) =>
      sort === "name"
        ? Number(name(a) > name(b)) - Number(name(a) < name(b))
        : value(a) - value(b) || 0;
    const levels = [query.path ?? ""].flat().map((path): Level => {
      const recorded = this.recording.answers[`rows ${word(query, "kind")} ${path}`] as
        Rows | undefined;
      const level = recorded?.levels[0] ?? { count: 1, rows: [] };
      const rows = level.rows.filter(
        (row) => path !== "" || name(row).toLowerCase().includes(text),
      );
      rows.sort((a, b) => sign * order(a, b));
      if (level.rows.length < level.count)
        rows.push({ key: "rest", name: needsServer("The rest") });
      const offset = Number(query.offset ?? 0);
      return { count: rows.length, rows: rows.slice(offset, offset + Number(query.limit)) };
    });
    return { levels };
  }

  private flame(query: Query, functions: Record<Id, FunctionInfo>): Omit<Flame, "functions"> {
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
    for (const id of word(query, "path").split(".").filter(Boolean)) {
      const next = below(at).find((box) => box[0] === id && box[1] === boxes.length);
      if (!next) break;
      boxes.push(next);
      at = all.indexOf(next);
    }
    const answer = { boxes: boxes.concat(below(at)), zoomDepth: boxes.length - 1 };
    const text = word(query, "text").toLowerCase();
    if (!text) return answer;
    const down = (this.recorded("The flame graph", "flame", "down", word(query, "figure")) as Flame)
      .boxes;
    let [matched, inside] = [0, Infinity];
    for (const [id, depth, total] of down) {
      if (depth > inside) continue;
      inside = functions[id]?.label.toLowerCase().includes(text) ? depth : Infinity;
      if (inside === depth) matched += total;
    }
    return { ...answer, matched };
  }
}
