// The views, in the order of their tabs and of the digits that open them.

import type { Session, View } from "./session";
import { AssemblyView } from "./views/assembly";
import { FlameView } from "./views/flame";
import { FunctionView } from "./views/function";
import { GraphView } from "./views/graph";
import { Overview } from "./views/overview";
import { SourceView } from "./views/source";
import { TableView } from "./views/table";
import { TimelineView } from "./views/timeline";

export interface Tab {
  name: string;
  title: string;
  key: string;
  /** It has no use for the side panel. */
  isPage?: true;
  make(session: Session): View;
}

export const OVERVIEW: Tab = {
  name: "overview",
  title: "Overview",
  key: "1",
  isPage: true,
  make: (session) => new Overview(session),
};

export const TABS: Tab[] = [
  OVERVIEW,
  {
    name: "functions",
    title: "Functions",
    key: "2",
    make: (session) => new TableView(session, "flat"),
  },
  { name: "down", title: "Top-down", key: "3", make: (session) => new TableView(session, "down") },
  { name: "up", title: "Bottom-up", key: "4", make: (session) => new TableView(session, "up") },
  { name: "flame", title: "Flame graph", key: "5", make: (session) => new FlameView(session) },
  { name: "graph", title: "Call graph", key: "6", make: (session) => new GraphView(session) },
  {
    name: "function",
    title: "Details",
    key: "7",
    isPage: true,
    make: (session) => new FunctionView(session),
  },
  { name: "source", title: "Source", key: "8", make: (session) => new SourceView(session) },
  { name: "assembly", title: "Assembly", key: "A", make: (session) => new AssemblyView(session) },
  { name: "timeline", title: "Timeline", key: "9", make: (session) => new TimelineView(session) },
  {
    name: "classes",
    title: "Classes",
    key: "C",
    make: (session) => new TableView(session, "class"),
  },
  {
    name: "threads",
    title: "Threads",
    key: "T",
    make: (session) => new TableView(session, "thread"),
  },
];
