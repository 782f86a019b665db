// Brings the page into line with the state, whenever that changes.

import { offerMenu } from "./actions";
import type { Summary } from "./api";
import { CommandLine } from "./command";
import { button, fill, h, messageOf, notice } from "./dom";
import type { Child } from "./dom";
import { header } from "./header";
import { Inspector } from "./inspector";
import { pressKey } from "./keys";
import { LinkCheck } from "./links";
import { closeMenu, hideTooltip } from "./popups";
import { showsPanel, systemTheme, theme } from "./preferences";
import type { Session, View } from "./session";
import { OVERVIEW, TABS } from "./tabs";
import type { Tab } from "./tabs";

const LEAST_REFRESH_MS = 1500;

export class App {
  private readonly header = h("header", "frame");
  private readonly problems = h("div", "problems");
  private readonly stage = h("main");
  private readonly command = new CommandLine();
  private readonly inspector: Inspector;
  private readonly views = new Map<Tab, View>();
  private view: View | undefined;
  /** The latest update. */
  private updated = Promise.resolve();
  private summary: Summary | undefined;
  private headerStamp = "";
  private numUpdates = 0;
  private isPaused = false;
  private isFollowing = false;

  constructor(private readonly session: Session) {
    this.inspector = new Inspector(session);
    fill(
      document.body,
      this.header,
      this.problems,
      h("div", "columns", this.stage, this.inspector.element),
      this.command.element,
    );
    session.onChange = () => {
      closeMenu();
      session.run(() => (this.updated = this.update()));
    };
    session.onProblem = (problem) => {
      fill(this.problems, notice("error", messageOf(problem)));
    };
    systemTheme.addEventListener("change", session.onChange);
    addEventListener("keydown", (event) => pressKey(session, event, this.view, this.updated));
    addEventListener("contextmenu", (event) => {
      const id =
        event.target instanceof Element &&
        event.target.closest<HTMLElement>("[data-fn]")?.dataset.fn;
      if (id) offerMenu(session, id, event);
    });
  }

  private async update(): Promise<void> {
    const { session } = this;
    const number = ++this.numUpdates;
    const isCurrent = () => number === this.numUpdates;
    const tab = TABS.find(({ name }) => name === session.state.view) ?? OVERVIEW;
    const view = this.views.get(tab) ?? tab.make(session);
    this.views.set(tab, view);
    document.documentElement.dataset.theme = theme();
    fill(this.problems);
    this.inspector.element.hidden = tab.isPage === true || !showsPanel();
    this.show(view);

    let summary: Summary | undefined;
    try {
      const link = new LinkCheck(session, isCurrent);
      summary = await link.readSummary();
      if (!isCurrent()) return;
      session.useSummary((this.summary = summary));
      document.title = `${summary.title} · ${tab.title} · Footfall`;
      await link.findFunction();
      if (!isCurrent()) return;
      this.drawHeader(tab);
      this.follow();
      this.problems.append(...link.problems.map((text) => notice("error", text)));
      await Promise.all([
        view.update(isCurrent),
        this.inspector.element.hidden ? undefined : this.inspector.update(isCurrent),
      ]);
    } catch (problem) {
      if (!isCurrent()) return;
      this.summary = summary;
      this.drawHeader(tab);
      this.inspector.element.hidden ||= !summary;
      const retry =
        !session.backend.isOffline &&
        button("Try again", "Read the profile again", () => session.run(() => this.reload()));
      fill(this.stage, h("div", "view page", notice("error", messageOf(problem)), retry));
    }
  }

  private show(view: View): void {
    this.view = view;
    if (view.element.isConnected) return;
    hideTooltip();
    fill(this.stage, view.element);
    view.keyboard?.focus({ preventScroll: true });
  }

  private drawHeader(tab: Tab): void {
    const { session, summary } = this;
    // Drawing it anew would take the focus from a button, or swallow a click.
    const stamp = JSON.stringify([
      session.state,
      session.lens,
      summary?.warnings,
      summary?.running,
      summary?.figures,
      summary?.given,
      showsPanel(),
      this.isPaused,
    ]);
    if (stamp !== this.headerStamp)
      fill(this.header, header(session, summary, tab.name, this.liveControl()));
    this.headerStamp = stamp;
    this.command.show(summary?.command);
  }

  private liveControl(): Child {
    const onclick = () => {
      this.isPaused = !this.isPaused;
      this.session.onChange();
    };
    const title = "The program is still running. Click to pause or resume.";
    return (
      this.isLive &&
      h(
        "button",
        { class: "live", title, "aria-pressed": String(!this.isPaused), onclick },
        this.isPaused ? "Paused" : "Live",
      )
    );
  }

  private get isLive(): boolean {
    return this.summary?.running === true && !this.session.backend.isOffline;
  }

  private async reload(): Promise<void> {
    // If reading fails again, so does the update, which says why.
    await this.session.ask("reload").catch(() => undefined);
    this.session.edition++;
    await this.update();
  }

  /** Reads a running program's profile again and again, for at most a fifth of the time. */
  private follow(wait = LEAST_REFRESH_MS): void {
    if (this.isFollowing || this.isPaused || !this.isLive) return;
    this.isFollowing = true;
    setTimeout(() => {
      const start = performance.now();
      const done = this.isPaused || document.hidden ? Promise.resolve() : this.reload();
      void done.then(() => {
        this.isFollowing = false;
        this.follow(Math.max(LEAST_REFRESH_MS, 4 * (performance.now() - start)));
      });
    }, wait);
  }
}
