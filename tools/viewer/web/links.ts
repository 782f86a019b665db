// A link may be written by hand, or be for another profile. What is wrong in it is
// dropped, with a notice, so that the views still work.

import type { Summary } from "./api";
import { messageOf } from "./dom";
import type { Session } from "./session";
import { idIn } from "./state";
import type { State } from "./state";

export class LinkCheck {
  /** One for each thing that was dropped. */
  readonly problems: string[] = [];

  constructor(
    private readonly session: Session,
    private readonly isCurrent: () => boolean,
  ) {}

  /** With as many of the filters as can be applied. */
  async readSummary(): Promise<Summary> {
    const { session } = this;
    const { filter, range } = session.state;
    try {
      return await session.askSummary();
    } catch (problem) {
      if (!filter.length && !range) throw problem;
    }
    let kept: Pick<State, "filter" | "range"> = { filter: [], range: "" };
    let summary = await session.askSummary(kept);
    const attempt = async (more: typeof kept) => {
      try {
        summary = await session.askSummary(more);
        kept = more;
      } catch (problem) {
        this.note(problem);
      }
    };
    for (const each of filter) await attempt({ ...kept, filter: [...kept.filter, each] });
    if (range) await attempt({ ...kept, range });
    if (this.isCurrent()) session.amend(kept);
    return summary;
  }

  /** Looks up a name, as in "#view=source&fn=main", or an id that no answer has had. */
  async findFunction(): Promise<void> {
    const { session } = this;
    const wanted = idIn(session.state.fn);
    if (!wanted || session.knows(wanted)) return;
    let fn = "";
    try {
      fn = session.reference((await session.askFunction(wanted)).id);
    } catch (problem) {
      this.note(problem);
    }
    if (this.isCurrent()) session.amend({ fn });
  }

  private note(problem: unknown): void {
    if (!this.problems.includes(messageOf(problem))) this.problems.push(messageOf(problem));
  }
}
