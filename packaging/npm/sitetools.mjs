#!/usr/bin/env node
// Runs the binary in place of this process, as nearly as Node can.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { findBinary } from "./binary.mjs";
import { passOnSignals } from "./signals.mjs";

/** A shell reports a process that a signal ended as this plus the signal's number. */
const SIGNALLED_STATUS = 128;

/** @param {Error} error */
function fail(error) {
  console.error(`sitetools: ${error.message}`);
  process.exitCode = 1;
}

/** @param {string} binary */
function run(binary) {
  // Listen first, so that no signal can end the launcher and leave the binary running.
  const stopPassingOn = passOnSignals((signal) => child.kill(signal));
  const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
  child.on("error", (error) => fail(new Error(`cannot run ${binary}: ${error.message}`)));
  child.on("exit", (code, signal) => {
    stopPassingOn();
    if (signal === null) {
      process.exitCode = code;
      return;
    }
    // End by the same signal. The status is for one that Node ignores, such as SIGPIPE.
    process.exitCode = SIGNALLED_STATUS + constants.signals[signal];
    process.kill(process.pid, signal);
  });
}

try {
  run(findBinary());
} catch (error) {
  fail(error);
}
