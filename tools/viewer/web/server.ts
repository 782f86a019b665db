// Asks `footfall view`, and remembers its recent answers.

import type { Answers, Backend, Query, Topic } from "./api";

const MOST_REMEMBERED = 64;
/** Their answers change from one time to the next. */
const FLEETING: Topic[] = ["durations", "timeline", "reload"];

function encode(query: Query): string {
  const words = new URLSearchParams();
  for (const [name, value] of Object.entries(query))
    for (const item of [value ?? []].flat()) words.append(name, String(item));
  return words.toString();
}

async function post(topic: Topic, body: string): Promise<unknown> {
  const response = await fetch(`api/${topic}`, { method: "POST", body }).catch(() => {
    throw new Error(
      "The server has gone. Run footfall view again, and open the URL that it prints.",
    );
  });
  if (!response.ok) throw new Error(await response.text());
  const answer = (await response.json()) as { error?: string };
  if (answer.error !== undefined) throw new Error(answer.error);
  return answer;
}

export class Server implements Backend {
  readonly isOffline = false;
  private readonly recent = new Map<string, Promise<unknown>>();

  async ask<T extends Topic>(topic: T, query: Query): Promise<Answers[T]> {
    const body = encode(query);
    const key = `${topic}?${body}`;
    const answer = this.recent.get(key) ?? post(topic, body);
    this.recent.delete(key);
    if (!FLEETING.includes(topic)) this.recent.set(key, answer);
    for (const oldest of this.recent.keys()) {
      if (this.recent.size <= MOST_REMEMBERED) break;
      this.recent.delete(oldest);
    }
    try {
      return (await answer) as Answers[T];
    } catch (problem) {
      this.recent.delete(key);
      throw problem;
    } finally {
      if (topic === "reload") this.recent.clear();
    }
  }
}
