// Colours source lines with Prism's tokens, a block at a time, so that a file of
// any length opens at once.

import type { Grammar, TokenStream } from "prismjs";
import Prism from "prismjs/components/prism-core";
import "prismjs/components/prism-clike";
import "prismjs/components/prism-c";
import "prismjs/components/prism-cpp";
import "prismjs/components/prism-ada";
import "prismjs/components/prism-fortran";
import { h } from "./dom";
import type { Child } from "./dom";

const BLOCK_LINES = 150;
/** Generated lines can be megabytes long, and the grammars are regular expressions. */
const LONGEST_LINE = 1000;

type Piece = [text: string, kind: string];

function languageOf(name: string): string {
  if (/\.(ad[abs])$/i.test(name)) return "ada";
  if (/\.(f|for|ftn|fpp|f\d\d)$/i.test(name)) return "fortran";
  // The C++ library's headers have no suffix.
  return name.endsWith(".c") ? "c" : "cpp";
}

export class Highlighter {
  readonly lines: string[];
  private readonly grammar: Grammar;
  private readonly isFixedForm: boolean;
  /** The lines at which blocks start. None is inside a comment or a macro. */
  private readonly starts = [0];
  private readonly pieces: Piece[][] = [];

  constructor(name: string, text: string) {
    this.lines = text
      .replace(/\r?\n$/, "")
      .split(/\r?\n/)
      .map((line) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line));
    this.grammar = Prism.languages[languageOf(name)] ?? {};
    this.isFixedForm = /\.(f|for|ftn|f77)$/i.test(name);
    let [isInComment, start] = [false, 0];
    this.lines.forEach((line, at) => {
      const [opens, closes] = [line.lastIndexOf("/*"), line.lastIndexOf("*/")];
      if (opens !== closes) isInComment = opens > closes;
      const length = at + 1 - start;
      if (length >= (isInComment || line.endsWith("\\") ? 10 * BLOCK_LINES : BLOCK_LINES))
        this.starts.push((start = at + 1));
    });
  }

  /** `index` counts from zero. */
  render(index: number): Child {
    const line = this.lines[index];
    if (line === undefined) return false;
    if (this.isFixedForm && /^[c*]/i.test(line)) return h("span", "token comment", line);
    if (!this.pieces[index]) this.tokenise(index);
    return this.pieces[index]?.map(([text, kind]) =>
      kind ? h("span", `token ${kind}`, text) : text,
    );
  }

  private tokenise(index: number): void {
    const block = this.starts.findLastIndex((start) => start <= index);
    let at = this.starts[block] ?? 0;
    const text = this.lines.slice(at, this.starts[block + 1]).join("\n");
    this.pieces[at] = [];
    const add = (stream: TokenStream, kind: string): void => {
      if (Array.isArray(stream)) for (const part of stream) add(part, kind);
      else if (typeof stream !== "string") add(stream.content, stream.type);
      else
        stream.split("\n").forEach((part, number) => {
          if (number) this.pieces[++at] = [];
          if (part) this.pieces[at]?.push([part, kind]);
        });
    };
    add(Prism.tokenize(text, this.grammar), "");
  }
}
