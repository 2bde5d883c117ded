// Which of the launcher's signals the binary gets.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

/** A terminal sends these to every process of its foreground job: Ctrl-C and Ctrl-\. */
const FROM_KEYBOARD = ["SIGINT", "SIGQUIT"];
const PASSED_ON = ["SIGTERM", "SIGHUP", ...FROM_KEYBOARD];

/** @returns {string[]} Our process group, and the one in our terminal's foreground. */
function processGroups() {
  if (process.platform === "linux") {
    // Read the kernel's file, since a container may have no `ps`. The command's name comes first,
    // in brackets, and may hold spaces.
    const status = readFileSync("/proc/self/stat", "utf8");
    const afterName = status.slice(status.lastIndexOf(")") + 2);
    const [_state, _parent, group, _session, _terminal, foreground] = afterName.split(" ");
    return [group, foreground];
  }
  const columns = ["-o", "pgid=", "-o", "tpgid=", "-p", String(process.pid)];
  return execFileSync("/bin/ps", columns, { encoding: "utf8" }).trim().split(/\s+/);
}

/** @returns {boolean} */
function isForegroundJob() {
  try {
    const [group, foreground] = processGroups();
    return group === foreground;
  } catch {
    return Boolean(process.stdin.isTTY);
  }
}

/**
 * Whether the binary got `signal` when we did. It must not get Ctrl-C again, because a second one
 * cuts open requests off. Node does not say who sent a signal, so where a key could have, we assume
 * that it did.
 * @param {string} signal
 * @returns {boolean}
 */
function hasReachedBinary(signal) {
  // Windows has no signals but the console's, which go to all its processes.
  if (process.platform === "win32") return true;
  return FROM_KEYBOARD.includes(signal) && isForegroundJob();
}

/**
 * Keeps the launcher alive through signals, and calls `send` with each that the binary has not had.
 * @param {(signal: string) => void} send
 * @returns {() => void} Gives the signals their usual effect again.
 */
export function passOnSignals(send) {
  const listener = (signal) => {
    if (!hasReachedBinary(signal)) send(signal);
  };
  for (const signal of PASSED_ON) process.on(signal, listener);
  return () => {
    for (const signal of PASSED_ON) process.off(signal, listener);
  };
}
