// A pi extension that refuses to read outside the trial.
import { existsSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

const READING_TOOLS = ["find", "grep", "ls", "read"];
const trial = dirname(realpathSync(process.cwd()));

function holds(folder, path) {
  const below = relative(folder, path);
  return !isAbsolute(below) && below.split(sep)[0] !== "..";
}

function isInside(written) {
  // pi drops one "@", and gives these other starts a meaning of their own.
  const path = written.replace(/^@/, "");
  if (/^(~|file:)/.test(path)) return false;
  const real = existsSync(resolve(path)) ? realpathSync(resolve(path)) : resolve(path);
  // The trial's home folder has the login.
  return holds(join(trial, "project"), real) || holds(join(trial, "tmp"), real);
}

export default (pi) =>
  pi.on("tool_call", ({ toolName, input }) => {
    if (READING_TOOLS.includes(toolName) && !isInside(String(input.path ?? "."))) {
      return { block: true, reason: "Permission denied: that path is outside the project." };
    }
  });
