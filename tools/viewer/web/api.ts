// The questions that the page asks, and the JSON that answers them.

/** In the order of a `Values` list. */
export const FIGURES = ["time", "running", "waiting", "cycles", "samples", "calls"] as const;
export type Figure = (typeof FIGURES)[number];

/** One number for each of FIGURES; null where it was not measured. */
export type Values = (number | null)[];

export interface Costs {
  self: Values;
  total: Values;
}

/** In a comparison, `base` has the old profile's costs. A side that lacks the thing is absent. */
export interface Compared {
  costs?: Costs;
  base?: Costs;
  /** The largest changes that sampling alone would explain. Absent if all are exact. */
  noise?: Costs;
}

/** A hash of what a function or a file is, so it outlasts the server. */
export type Id = string;

export interface FunctionInfo {
  label: string;
  /** "grid.cpp:4", or empty. */
  place: string;
  module: string;
  recursive?: true;
  unprobed?: true;
}

/** Every answer describes the functions that it mentions. */
export interface Answer {
  functions: Record<Id, FunctionInfo>;
}

export interface Run {
  command: string;
  /** "exited with status 0". */
  ending: string;
  path: string;
  host: string;
  pid: number;
  elapsed: number;
}

export interface Subject {
  runs: Run[];
  numRuns: number;
}

export interface Lane {
  name: string;
  tid: number;
}

export interface Summary extends Answer, Subject {
  title: string;
  old?: Subject;
  figures: Figure[];
  /** What the filters left, and what there was before them. */
  sum: Compared;
  whole: Compared;
  numFunctions: number;
  hottest?: Id;
  warnings: string[];
  notes: string[];
  running: boolean;
  /** The figures of a time range come from a part of its events. */
  estimated: boolean;
  timeline?: { begin: number; end: number; events: number; lanes: Lane[] };
}

export type RowKind = "flat" | "down" | "up" | "class" | "file" | "module" | "thread";

export interface Row extends Compared {
  /** Its step in a path. For a function, that is its id. */
  key: string;
  /** Only for what is not a function. */
  name?: string;
  detail?: string;
  expands?: true;
  recursive?: true;
}

export interface Level {
  count: number;
  rows: Row[];
}

export interface Rows extends Answer {
  /** One for each path that was asked for. */
  levels: Level[];
}

interface HotPath extends Answer {
  rows: Row[];
}

/** The old total, and the noise in its change, are there only in a comparison. */
export type Box = [
  id: Id,
  depth: number,
  total: number,
  self: number,
  oldTotal?: number,
  noise?: number,
];

export interface Flame extends Answer {
  /** In preorder, the widest first. The first is the root, with an empty id. */
  boxes: Box[];
  /** How many levels of the path that was asked for exist. */
  zoomDepth: number;
  /** The cost of all stacks with a function that the search finds. */
  matched?: number;
}

export interface Place {
  file: Id;
  name: string;
  line: number;
}

export interface Neighbour extends Compared {
  /** Absent for the start of a thread, a fiber or a signal. */
  id?: Id;
  reenters?: true;
  sites: (Compared & { place: Place })[];
}

export interface FunctionPage extends Answer, Compared {
  id: Id;
  name: string;
  symbol: string;
  start?: Place;
  callers: Neighbour[];
  callees: Neighbour[];
  numCallers: number;
  numCallees: number;
}

export interface SlowCall {
  duration: number;
  start: number;
  lane: number;
  callers: Id[];
}

export interface Durations extends Answer {
  /** From 0 to 1, while the events are being read. */
  progress?: number;
  lengths?: {
    count: number;
    min: number;
    median: number;
    mean: number;
    p99: number;
    max: number;
    histogram: [from: number, to: number, count: number][];
    slowest: SlowCall[];
  };
}

export interface GraphNode extends Compared {
  id: Id;
  /** Its centre and size. */
  box: [x: number, y: number, width: number, height: number];
  hiddenCallers: number;
  hiddenCallees: number;
}

export interface GraphEdge extends Compared {
  from: Id;
  to: Id;
  /** The number of functions that it passes through, which are not drawn. */
  skipped: number;
  /** A cubic spline, as x and y in turn. */
  points: number[];
}

export interface Graph extends Answer {
  width: number;
  height: number;
  nodes: GraphNode[];
  edges: GraphEdge[];
  numFunctions: number;
}

export interface Files extends Answer {
  /** The costliest first. */
  files: { file: Id; name: string; self: number }[];
}

export interface SourceLine extends Compared {
  line: number;
  partial?: true;
  callees?: (Compared & { id: Id })[];
  loop?: [entries: number, trips: number];
  branches?: [line: number, count: number][][];
}

export interface Source extends Answer {
  file: Id;
  name: string;
  path: string;
  text?: string;
  /** Why it is missing, or that it has changed. */
  warning?: string;
  /** A line's count stands where a function's calls do. */
  lines: SourceLine[];
  starts: [line: number, id: Id][];
}

/** A duration of -1 marks the longest of several calls that are each too short to see. */
export type Span = [id: Id, depth: number, start: number, end: number, duration: number];

export interface Timeline extends Answer {
  /** One for each lane that was asked for. An empty id is a stall. */
  lanes: Span[][];
  /** Asking again gives finer detail. */
  partial: boolean;
}

export interface Answers {
  summary: Summary;
  rows: Rows;
  hotpath: HotPath;
  flame: Flame;
  function: FunctionPage;
  durations: Durations;
  graph: Graph;
  files: Files;
  source: Source;
  timeline: Timeline;
  reload: Answer;
}

export type Topic = keyof Answers;
export type Query = Record<string, string | number | string[] | undefined>;

export interface Backend {
  readonly isOffline: boolean;
  /** Fails with a message for the user. */
  ask<T extends Topic>(topic: T, query: Query): Promise<Answers[T]>;
}
