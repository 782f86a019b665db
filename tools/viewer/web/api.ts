// The questions that the page asks, and the JSON that answers them.

export interface Metric {
  /** Any text: a program or an imported file may have chosen it. */
  name: string;
  /** "ns", "bytes", "count", or an imported file's own. */
  unit: string;
}

/** A metric's name. */
export type Figure = string;

/** One number for each of the summary's metrics; null where it is not known. */
export type Values = (number | null)[];

export interface Costs {
  self: Values;
  total: Values;
  /** The total for each call. Lines have none. */
  each?: Values;
}

/** In a comparison, `base` has the old profile's costs. A side that lacks the thing is absent. */
export interface Compared {
  costs?: Costs;
  base?: Costs;
  /** The largest changes that sampling alone would explain. Absent if all are exact. */
  noise?: Costs;
  /** 1 where there is a change, but no larger than that. */
  byChance?: Costs;
}

/** Only in an exported page. "METRIC-INDEX SORT MODE" gives the items' indices, the best first. */
export type Orders = Record<string, number[] | undefined>;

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

/** One process, over all the sets that it saved. */
export interface Run {
  command: string;
  /** "exited with status 0". */
  ending: string;
  path: string;
  host: string;
  pid: number;
  elapsed: number;
  numSets: number;
}

export interface Subject {
  runs: Run[];
  numRuns: number;
}

export interface Lane {
  name: string;
  tid: number;
}

/** One of the command line's filters. */
export interface Given {
  flag: string;
  pattern: string;
  /** As one of the page's filters, this takes it away. Absent if nothing can. */
  drop?: string;
}

/** Off the processor, and on it. */
export interface LockTime {
  wait: number;
  spin: number;
}

/** A row of a tree of stacks. Each of its functions calls the next. */
export interface LockPath extends LockTime {
  depth: number;
  ids: Id[];
  place: string;
}

export interface Lock extends LockTime {
  /** "mutex table". */
  name: string;
  waiters: LockPath[];
  holders: LockPath[];
}

/** Threads of one name and start function. */
export interface Pool {
  name: string;
  start: string;
  count: number;
  /** Running, runnable, waiting for locks, other waiting, and idle. */
  times: number[];
}

export interface Concurrency {
  locks: Lock[];
  numLocks: number;
  pools: Pool[];
  processors: number;
  /** The mean number of threads. */
  running: number;
  /** For each period of that length, how many were running, runnable, and waiting for locks. */
  periods: number[][];
  period: number;
}

/** A line of the user's own code that led to allocations. */
export interface HeapSite {
  id: Id;
  place: string;
  /** "17 B to 64 B". */
  sizes: string;
  amounts: Values;
}

export interface HeapMoment {
  at: number;
  bytes: number;
  /** By each of the heap's holders. */
  held: number[];
}

export interface Heap {
  /** A sentence with its sums. */
  text: string;
  sites: HeapSite[];
  holders: Id[];
  moments: HeapMoment[];
  /** An index in the moments. */
  peak: number;
}

export interface Summary extends Answer, Subject {
  title: string;
  old?: Subject;
  /** The profile may lack some of them. */
  metrics: Metric[];
  /** Those to offer, and the one in force. */
  figures: Figure[];
  figure: Figure;
  /** Why that is not the one that was asked for. */
  noFigure?: string;
  /** False if the profile does not say who called whom. */
  hasTotals: boolean;
  given: Given[];
  /** The words of a command that prints the same figures. */
  command: string[];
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
  /** Says that a flight recorder has dropped some of the range's events. */
  overwritten?: string;
  concurrency?: Concurrency;
  heap?: Heap;
  growth?: Growth;
  timeline?: { begin: number; end: number; events: number; lanes: Lane[] };
}

export type RowKind = "flat" | "down" | "up" | "class" | "file" | "module" | "thread";

export interface Row extends Compared {
  /** Its step in a path. For a function, that is its id, unless the row is coarse. */
  key: string;
  id?: Id;
  /** Only for what is not a function. */
  name?: string;
  detail?: string;
  tid?: number;
  /** For a class, a file or a module: the pattern for its functions in a filter. */
  selector?: string;
  coarse?: true;
  expands?: true;
  recursive?: true;
}

export interface Level {
  count: number;
  rows: Row[];
  orders?: Orders;
  /** How many more rows an exported page lacks. */
  leftOut?: number;
}

export interface Rows extends Answer {
  /** One for each path that was asked for. */
  levels: Level[];
}

interface HotPath extends Answer {
  rows: Row[];
}

/** The last two are there only in a comparison. */
export type Box = [
  id: Id,
  depth: number,
  total: number,
  self: number,
  /** Its step in a path. Empty unless it is coarse: any other box's is its id. */
  coarseKey: string,
  oldTotal?: number,
  isByChance?: boolean,
];

export interface Flame extends Answer {
  /** In preorder, the widest first. The first is the root, with an empty id. */
  boxes: Box[];
  /** How many levels of the path that was asked for exist. */
  zoomDepth: number;
  /** The cost of all stacks with a function that the search finds. */
  matched?: number;
  /** Those functions, among the boxes. */
  matches?: Id[];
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
  /** What their totals are shares of. */
  inCallers: Values;
  inCallees: Values;
  callerOrders?: Orders;
  calleeOrders?: Orders;
  /** It ran, but not in what the filters left. */
  filteredOut?: true;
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
  /** What tells it from others of the same name. */
  variant?: string;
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
  /** The time of one execution, with the code that it inlines. */
  eachNs?: number;
  /** The functions whose code it became, the one that has most of it first. */
  hosts: Id[];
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
  /** Why no line has figures for its own code. */
  noLines?: string;
  /** "METRIC-INDEX MODE" gives the numbers of the hot lines, the hottest first. */
  hot: Record<string, number[] | undefined>;
  /** A line's count stands where a function's calls do. */
  lines: SourceLine[];
  starts: [line: number, id: Id][];
}

export interface Instruction {
  address: string;
  text: string;
  /** What it calls or refers to. */
  target?: string;
  probe?: true;
  /** Of a call. */
  count?: number;
  /** Absent if no sample fell on it. */
  self?: Values;
}

/** Neighbouring instructions of one line. Its figures are of all that line's code in the function. */
export interface Stretch {
  place?: string;
  text?: string;
  inlinedFrom?: string;
  count?: number;
  eachNs?: number;
  instructions: Instruction[];
}

export interface Assembly extends Answer {
  id: Id;
  binary: string;
  inProbes: Values;
  runs: Stretch[];
}

/** A duration of -1 marks the longest of several calls that are each too short to see. */
export type Span = [
  id: Id,
  depth: number,
  start: number,
  end: number,
  duration: number,
  beganEarlier?: boolean,
  isUnfinished?: boolean,
];

export interface Timeline extends Answer {
  /** One for each lane that was asked for. An empty id is a stall. */
  lanes: Span[][];
  /** Asking again gives finer detail. */
  partial: boolean;
}

export interface AdviceEntry {
  id: Id;
  place?: Place;
  /** In nanoseconds. */
  stake: number;
  finding: string;
  evidence: string;
  suggestion: string;
}

export interface Advice extends Answer {
  whole: number;
  entries: AdviceEntry[];
}

export interface Trend {
  order: string | null;
  values: number[];
  predicted: number | null;
}

/** As docs/growth.md has it, with only the first rows. */
export interface Growth {
  metric: Figure;
  sizes: number[];
  predicted_for: number;
  whole: Trend;
  functions: { name: string; self: Trend; total: Trend }[];
  loops: {
    function: string;
    file: string | null;
    line: number | null;
    self: Trend;
    total: Trend;
  }[];
}

export interface Answers {
  summary: Summary;
  advice: Advice;
  rows: Rows;
  hotpath: HotPath;
  flame: Flame;
  function: FunctionPage;
  durations: Durations;
  graph: Graph;
  files: Files;
  source: Source;
  assembly: Assembly;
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
