// The tooltip and the menu, which float beside the pointer.

import { fill, h } from "./dom";
import type { Child } from "./dom";

export interface Point {
  clientX: number;
  clientY: number;
}

function place(popup: HTMLElement, at: Point, gap: number): void {
  const [width, height] = [popup.offsetWidth, popup.offsetHeight];
  const below = at.clientY + gap;
  popup.style.left = `${Math.max(4, Math.min(at.clientX + gap, innerWidth - width - 4))}px`;
  popup.style.top = `${Math.max(4, below + height > innerHeight ? at.clientY - gap - height : below)}px`;
}

const tooltip = h("div", { class: "popup tooltip", role: "tooltip" });

export function showTooltip(at: Point, ...children: Child[]): void {
  if (menu.isConnected) return;
  document.body.append(fill(tooltip, children));
  place(tooltip, at, 14);
}

export function hideTooltip(): void {
  tooltip.remove();
}

function moveInMenu(event: KeyboardEvent): void {
  const items = [...menu.querySelectorAll<HTMLElement>("button:enabled")];
  const at = items.findIndex((item) => item === document.activeElement);
  const hinted = items.find((item) => item.querySelector("kbd")?.textContent === event.key);
  if (event.key === "ArrowDown") items[(at + 1) % items.length]?.focus();
  else if (event.key === "ArrowUp") items.at(Math.max(at, 0) - 1)?.focus();
  else if (event.key === "Escape" || event.key === "Tab") closeMenu();
  else if (hinted) hinted.click();
  else return;
  event.preventDefault();
  event.stopPropagation();
}

const menu = h("div", { class: "popup menu", role: "menu", tabindex: -1, onkeydown: moveInMenu });
let opener: Element | null = null;

export function showMenu(at: Point, ...children: Child[]): void {
  hideTooltip();
  if (!menu.isConnected) opener = document.activeElement;
  document.body.append(fill(menu, children));
  place(menu, at, 2);
  menu.focus();
}

export function closeMenu(): void {
  if (!menu.isConnected) return;
  menu.remove();
  if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}

export function menuItem(
  label: Child,
  hint: Child,
  act: () => void,
  disabled = false,
): HTMLElement {
  const onclick = () => {
    closeMenu();
    act();
  };
  return h(
    "button",
    { role: "menuitem", onclick, disabled },
    h("span", "label", label),
    h("span", "hint", hint),
  );
}

addEventListener("mousedown", (event) => {
  if (!(event.target instanceof Node && menu.contains(event.target))) closeMenu();
});
