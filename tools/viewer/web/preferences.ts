// The choices that belong to a person and not to a link: the theme and the side panel.

const chosen = new Map<string, string>();

function recall(name: string): string | null {
  try {
    return chosen.get(name) ?? localStorage.getItem(name);
  } catch {
    // A page from a file, or in a sandbox, may have no storage.
    return null;
  }
}

function remember(name: string, value: string): void {
  chosen.set(name, value);
  try {
    localStorage.setItem(name, value);
  } catch {
    // It then lasts as long as the page does.
  }
}

export const systemTheme = matchMedia("(prefers-color-scheme: dark)");

export function theme(): string {
  return recall("theme") ?? (systemTheme.matches ? "dark" : "light");
}

export function toggleTheme(): void {
  remember("theme", theme() === "dark" ? "light" : "dark");
}

export function showsPanel(): boolean {
  return (recall("panel") ?? String(innerWidth >= 1100)) === "true";
}

export function togglePanel(): void {
  remember("panel", String(!showsPanel()));
}
