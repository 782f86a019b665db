// The metrics of the profile that is shown. Answers list their values in this order.

import type { Figure, Metric } from "./api";

/** Footfall's own come first in every profile. */
const NUM_USUAL = 6;

let metrics: Metric[] = [];

export function useMetrics(all: Metric[]): void {
  metrics = all;
}

export function indexOfMetric(figure: Figure): number {
  return metrics.findIndex(({ name }) => name === figure);
}

export function unitOf(figure: Figure): string {
  return metrics[indexOfMetric(figure)]?.unit ?? "count";
}

/** Any other was named by a program or an imported file. */
export function isUsual(figure: Figure): boolean {
  return indexOfMetric(figure) < NUM_USUAL;
}
