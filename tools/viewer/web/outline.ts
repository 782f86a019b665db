// The rows of a table whose levels open on demand and arrive a page at a time.

import type { Level, Row } from "./api";

export const PAGE = 200;

/** The children of one row, or the top level. */
export class Branch {
  count = 0;
  leftOut = 0;
  readonly rows = new Map<number, Row>();
  readonly open = new Map<number, Branch>();
  readonly requested = new Set<number>();

  constructor(
    readonly path: string,
    readonly parent?: Spot,
  ) {}

  get depth(): number {
    return this.parent ? this.parent.branch.depth + 1 : 0;
  }

  /** In lines, with all that is open below it. */
  get size(): number {
    let size = this.count;
    for (const child of this.open.values()) size += child.size;
    return size;
  }

  take(offset: number, level: Level | undefined): this {
    this.requested.add(offset);
    this.count = level?.count ?? 0;
    this.leftOut = level?.leftOut ?? 0;
    level?.rows.forEach((row, at) => this.rows.set(offset + at, row));
    return this;
  }

  pathOf(row: Row): string {
    return this.path ? `${this.path}.${row.key}` : row.key;
  }

  spotAt(line: number): Spot {
    for (const [index, child] of [...this.open].sort(([a], [b]) => a - b)) {
      if (line <= index) break;
      const size = child.size;
      if (line <= index + size) return child.spotAt(line - index - 1);
      line -= size;
    }
    return { branch: this, index: line };
  }

  lineOf(index: number): number {
    let line = index;
    for (const [other, child] of this.open) if (other < index) line += child.size;
    return this.parent ? this.parent.branch.lineOf(this.parent.index) + 1 + line : line;
  }

  /** Among the rows that have arrived. */
  find(path: string): Spot | undefined {
    const [key, ...rest] = path.split(".");
    for (const [index, row] of this.rows)
      if (row.key === key)
        return rest.length ? this.open.get(index)?.find(rest.join(".")) : { branch: this, index };
    return undefined;
  }

  /** Does nothing unless the row at `path` has arrived, and has children. */
  attach(path: string, level: Level | undefined): void {
    const spot = this.find(path);
    if (spot && level?.count && !spot.branch.open.has(spot.index))
      spot.branch.open.set(spot.index, new Branch(path, spot).take(0, level));
  }

  /** Parents first. */
  openPaths(): string[] {
    return [...this.open.values()].flatMap((child) => [child.path, ...child.openPaths()]);
  }
}

export interface Spot {
  branch: Branch;
  index: number;
}

/** "a.b.c" gives "a" and "a.b". */
export function ancestorsOf(path: string): string[] {
  const keys = path.split(".");
  return keys.slice(1).map((_, at) => keys.slice(0, at + 1).join("."));
}
