// Searches by name in an exported page, by the rules of analysis::Search.

/** Case does not matter, and "..." or "…" stands for anything. */
export function matcherFor(text: string): (name: string) => boolean {
  const pieces = text.toLowerCase().split(/\.\.\.|…/);
  return (name) => {
    const lower = name.toLowerCase();
    let at = 0;
    return pieces.every((piece) => {
      const found = lower.indexOf(piece, at);
      at = found + piece.length;
      return found >= 0;
    });
  };
}
