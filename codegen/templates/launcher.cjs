#!/usr/bin/env node
// Starts this platform's binary with the same streams, and ends as it ends.
"use strict";
const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { name, bin, optionalDependencies } = require("./package.json");

const [command] = Object.keys(bin);
const isWindows = process.platform === "win32";
const platform = `${process.platform}-${process.arch}`;

function fail(reason) {
  console.error(`${command}: ${reason}`);
  process.exit(1);
}

function findBinary() {
  const own = `${name}-${platform}`;
  if (!(own in optionalDependencies)) {
    const built = Object.keys(optionalDependencies).map((other) => other.slice(name.length + 1));
    fail(`there is no binary for ${platform}, only for ${built.join(", ")}`);
  }
  try {
    return require.resolve(`${own}/bin/${command}${isWindows ? ".exe" : ""}`);
  } catch {
    fail(
      `the package ${own} is not installed. It is left out by --omit=optional, by a lock file ` +
        "from another platform, and on a Linux with another C library, such as Alpine",
    );
  }
}

// A Windows console signals the child itself, and `kill` there would end it without a clean-up.
const signals = isWindows ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
for (const signal of signals) process.on(signal, () => isWindows || child.kill(signal));

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`its binary does not start: ${error.message}`));
child.on("exit", (status, signal) => {
  // The shell's convention, for a signal that Node.js ignores.
  process.exitCode = status ?? 128 + constants.signals[signal];
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
