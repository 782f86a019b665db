// Starts the page, on the server's answers or on those that were exported with it.

import "./style/base.css";
import "./style/tables.css";
import "./style/views.css";
import "./style/concurrency.css";
import "./style/heap.css";
import "./style/advice.css";
import { App } from "./app";
import { fill, messageOf, notice } from "./dom";
import { Offline } from "./offline";
import { Server } from "./server";
import { Session } from "./session";

async function start(): Promise<void> {
  const recording = document.getElementById("recording")?.textContent;
  const session = new Session(recording ? await Offline.open(recording) : new Server());
  new App(session);
  session.onChange();
}

start().catch((problem: unknown) => {
  fill(document.body, notice("error", `This page cannot be shown: ${messageOf(problem)}`));
});
