// REQUIRES: sshd
// RUN: %drive
// HOST:PATH, and the one-line form, against an sshd of the test's own on loopback.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import type { AddressInfo } from "node:net";
import { resolve } from "node:path";
import {
  Viewer,
  ask,
  eventually,
  firstLine,
  record,
  report,
  run,
  start,
  step,
} from "./Inputs/harness";
import { checkFunctions } from "./Inputs/views";

/** `taken` has been chosen for something that does not listen yet. */
async function freePort(taken?: number): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  // While this one is held, the system cannot offer it again.
  const chosen = port === taken ? await freePort() : port;
  await once(server.close(), "close");
  return chosen;
}

async function startSshd(): Promise<void> {
  const port = await freePort();
  for (const key of ["host_key", "user_key"])
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  writeFileSync("known_hosts", `[127.0.0.1]:${port} ${readFileSync("host_key.pub", "utf8")}`);
  const server = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey "${resolve("host_key")}"`,
    `AuthorizedKeysFile "${resolve("user_key.pub")}"`,
    "PidFile none",
    "StrictModes no",
    "PasswordAuthentication no",
    "KbdInteractiveAuthentication no",
    "PermitUserRC no",
    // So that the user's own start-up files stay out of it.
    `SetEnv "HOME=${process.cwd()}"`,
  ];
  const client = [
    "Host there",
    "HostName 127.0.0.1",
    `Port ${port}`,
    `IdentityFile "${resolve("user_key")}"`,
    `UserKnownHostsFile "${resolve("known_hosts")}"`,
    "IdentitiesOnly yes",
    "IdentityAgent none",
    "BatchMode yes",
  ];
  writeFileSync("sshd_config", server.join("\n"));
  writeFileSync("ssh_config", client.join("\n"));
  // As root, sshd insists on the empty directory that its service would make.
  if (process.getuid?.() === 0) mkdirSync("/run/sshd", { recursive: true });
  start("/usr/sbin/sshd", ["-D", "-e", "-f", resolve("sshd_config")]);
  await eventually(
    "sshd answers",
    () => spawnSync("ssh", ["-F", "ssh_config", "there", "true"]).status === 0,
  );
}

/** The program that the other end runs. It notes its process id. */
function writeRemoteProgram(): string {
  const real = execFileSync("which", ["footfall"], { encoding: "utf8" }).trim();
  writeFileSync(
    "far footfall",
    `#!/bin/sh\necho $$ >'${resolve("remote.pid")}'\necho Welcome\nexec '${real}' "$@"\n`,
    { mode: 0o755 },
  );
  return resolve("far footfall");
}

function remoteIsRunning(): boolean {
  const status = `/proc/${readFileSync("remote.pid", "utf8").trim()}/cmdline`;
  try {
    return readFileSync(status).length > 0;
  } catch {
    return false;
  }
}

run(async () => {
  await startSshd();
  const file = record("shop", "shop.cpp");
  const program = writeRemoteProgram();
  const awkward = resolve('it\'s a $(touch made) `x` \\ ! *;: "run".footfall');
  copyFileSync(file, awkward);
  const words = ["view", "--no-open", "--ssh", "ssh -F ssh_config", "--remote-footfall", program];

  for (const signal of ["SIGINT", "SIGKILL"] as const)
    await step(`HOST:PATH, ended by ${signal}`, async () => {
      const port = await freePort();
      const client = start("footfall", [
        ...words,
        "--port",
        String(port),
        "--ignore",
        "descend",
        `there:${awkward}`,
      ]);
      const url = await firstLine(client);
      assert.equal(new URL(url).port, String(port));
      const viewer = await Viewer.open(url);
      await viewer.go("view=functions&figure=cycles");
      await checkFunctions(viewer, report("--ignore", "descend", file));
      assert.ok(remoteIsRunning() && !existsSync("made"));
      await viewer.page.close();
      client.kill(signal);
      await eventually("the remote server ends", () => !remoteIsRunning());
      await eventually("the port is free", () =>
        fetch(url).then(
          () => false,
          () => true,
        ),
      );
    });

  await step("the one-line form", async () => {
    const port = await freePort();
    // Both ends are on this machine, so they cannot have the same port.
    const remotePort = await freePort(port);
    const command = `'${program}' view --no-open --port ${remotePort} '${resolve(file)}' 2>&1 | grep --line-buffered http`;
    const ssh = start("ssh", [
      "-F",
      "ssh_config",
      "-tt",
      "-L",
      `${port}:127.0.0.1:${remotePort}`,
      "there",
      command,
    ]);
    const url = (await firstLine(ssh)).trim().replace(`:${remotePort}/`, `:${port}/`);
    assert.equal((await ask<{ title: string }>(url, "summary")).title, "shop");
    ssh.kill();
    await eventually("the remote server ends", () => !remoteIsRunning());
  });

  await step("failures", () => {
    for (const [more, message] of [
      [
        [`there:${resolve("nothing")}`],
        /nothing: No such file[^]*the server on there ended with status 2/,
      ],
      [
        ["--remote-footfall", resolve("absent"), "there:x"],
        /absent is not on there; say where it is/,
      ],
      [
        ["--ssh", "ssh -F ssh_config -o UserKnownHostsFile=/dev/null", "there:x"],
        /ssh could not reach there/,
      ],
    ] as const) {
      const { status, stderr } = spawnSync("footfall", [...words, ...more], {
        encoding: "utf8",
        timeout: 90_000,
      });
      assert.equal(status, 2);
      assert.match(stderr, message);
    }
    return Promise.resolve();
  });
});
