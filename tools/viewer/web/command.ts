// The line below every view: a command that prints the page's figures.

import { button, fill, h } from "./dom";

function quoteForShell(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export class CommandLine {
  private readonly text = h("code", { "aria-label": "Command" });
  readonly element = h(
    "footer",
    "command",
    this.text,
    button("Copy", "Copy the command that prints these figures", () => void this.copy()),
  );

  show(words: string[] = []): void {
    const line = words.map(quoteForShell).join(" ");
    this.element.hidden = !line;
    if (line !== this.text.textContent) fill(this.text, line).title = line;
  }

  private async copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(this.text.textContent);
    } catch {
      // The browser keeps the clipboard from the page, but not from the user.
      getSelection()?.selectAllChildren(this.text);
    }
  }
}
