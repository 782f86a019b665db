// The colours and the boxes that the flame graph and the timeline draw.

import type { FunctionInfo } from "./api";
import { clamp } from "./dom";
import { fitName } from "./names";

export const ROW_HEIGHT = 19;
const HUES = [30, 52, 72, 92, 125, 160, 195, 235, 270, 305];

function hash(text: string): number {
  let sum = 2166136261;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 16777619);
  return (sum ^ (sum >>> 15)) >>> 0;
}

export class Painter {
  readonly pen: CanvasRenderingContext2D;
  private readonly style = getComputedStyle(document.documentElement);
  private readonly isDark = document.documentElement.dataset.theme === "dark";
  private readonly text = this.colour("text");
  private readonly letterWidth: number;
  private readonly fills = new Map<FunctionInfo, string>();

  /** Clears the canvas, and gives it the screen's resolution. */
  constructor(canvas: HTMLCanvasElement, width: number, height: number) {
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    canvas.style.width = `${width}px`;
    canvas.style.height = `${height}px`;
    const pen = canvas.getContext("2d");
    if (!pen) throw new Error("This browser cannot draw on a canvas.");
    this.pen = pen;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `11px ${this.colour("mono")}`;
    pen.textBaseline = "middle";
    this.letterWidth = pen.measureText("m").width;
  }

  colour(name: string): string {
    return this.style.getPropertyValue(`--${name}`);
  }

  /** The functions of one source file share a hue. Those without probes are grey. */
  fillFor(info: FunctionInfo): string {
    let fill = this.fills.get(info);
    if (!fill) {
      const own = hash(info.label);
      const hue =
        (HUES[hash(info.place.replace(/:\d+$/, "") || info.label) % HUES.length] ?? 0) +
        (own % 25) -
        12;
      const shade = (own >>> 8) % 11;
      const chroma = info.unprobed ? 0.008 : this.isDark ? 0.075 : 0.085;
      fill = `oklch(${(this.isDark ? 44 : 81) + 0.8 * shade}% ${chroma} ${hue})`;
      this.fills.set(info, fill);
    }
    return fill;
  }

  /** Red for growth and blue for shrinkage, at their strongest from a doubling on. */
  fillForChange(now: number, old: number): string {
    const strength = now === old ? 0 : clamp(Math.abs(Math.log2(now / old)), 0, 1) ** 0.7;
    const lightness = this.isDark ? 24 + 16 * strength : 88 - 18 * strength;
    return `hsl(${now > old ? 4 : 212} ${Math.round((this.isDark ? 62 : 85) * strength)}% ${lightness}%)`;
  }

  rectangle(fill: string, x: number, y: number, width: number, height: number): void {
    this.pen.fillStyle = fill;
    this.pen.fillRect(x, y, width, height);
  }

  /** `figure` goes at the right end, if the name leaves room for it. */
  box(x: number, y: number, width: number, fill: string, label = "", figure = ""): void {
    this.rectangle(fill, x, y, width > 3 ? width - 1 : Math.max(width, 0.6), ROW_HEIGHT - 1);
    const room = Math.floor((width - 8) / this.letterWidth);
    if (room < 3 || !label) return;
    const name = fitName(label, room > 40 ? room - figure.length - 2 : room);
    this.pen.fillStyle = this.text;
    this.pen.fillText(name, x + 4, y + ROW_HEIGHT / 2);
    if (name.length + figure.length + 2 > room) return;
    const alpha = this.pen.globalAlpha;
    this.pen.globalAlpha = 0.7 * alpha;
    this.pen.fillText(figure, x + width - 5 - figure.length * this.letterWidth, y + ROW_HEIGHT / 2);
    this.pen.globalAlpha = alpha;
  }

  /** Gives a box a ragged end at `x`. `inwards` is 1 for its left end, and -1 for its right. */
  tear(x: number, y: number, inwards: number): void {
    const numSteps = 6;
    this.pen.fillStyle = this.colour("paper");
    this.pen.beginPath();
    for (let step = 0; step <= numSteps; step++)
      this.pen.lineTo(x + (step % 2) * 4 * inwards, y + (step * (ROW_HEIGHT - 1)) / numSteps);
    this.pen.fill();
  }

  outline(x: number, y: number, width: number, thickness: number): void {
    this.pen.strokeStyle = this.text;
    this.pen.lineWidth = thickness;
    const inset = thickness / 2;
    this.pen.strokeRect(
      x + inset,
      y + inset,
      Math.max(width - 1 - thickness, 1),
      ROW_HEIGHT - 1 - thickness,
    );
  }
}
