// A scratch repository, and the real binary run in it.

import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
/** Flags for a live run on the stand-in agent, which does as each prompt tells it. */
export const FAKE_AGENT = ["--agent-bin", `claude=${ROOT}/tests/fake_agent`, "--yes"];

/** @typedef {{prompt: string, id?: string, type?: string, route_to?: string}} Case */

export class Project {
  #scratch = mkdtempSync(join(tmpdir(), "skillcue-html-"));
  #binary;
  #name;

  constructor(binary = process.env.SKILLCUE ?? join(ROOT, "target/debug/skillcue"), name = "repo") {
    this.#name = name;
    this.#binary = resolve(binary);
    process.on("exit", () => rmSync(this.#scratch, { recursive: true, force: true }));
    mkdirSync(this.path(".git"), { recursive: true });
  }

  /** @param {string} relative */
  path(relative) {
    return join(this.#scratch, this.#name, relative);
  }

  /**
   * @param {string} relative
   * @param {string} text
   */
  write(relative, text) {
    mkdirSync(dirname(this.path(relative)), { recursive: true });
    writeFileSync(this.path(relative), text);
    return this;
  }

  /** @param {string} folder From the top of this project. */
  copy(folder, to = ".") {
    cpSync(join(ROOT, folder), this.path(to), { recursive: true });
    return this;
  }

  /**
   * A case is implicit unless it has a type.
   * @param {string} name
   * @param {string} description
   * @param {Case[]} cases
   */
  skill(name, description, cases = [], folder = name) {
    const fields = `name: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(description)}`;
    this.write(`skills/${folder}/SKILL.md`, `---\n${fields}\n---\n\nThe body.\n`);
    if (cases.length === 0) return this;
    const test_cases = cases.map((one) => ({
      type: "implicit",
      expected: one.type === "negative" ? "no_trigger" : "trigger",
      ...one,
    }));
    return this.write(`skills/${folder}/evals/triggers.json`, JSON.stringify({ test_cases }));
  }

  /**
   * Runs a command that writes its report to `file`, and returns the file's path.
   * @param {string} file
   * @param {string[]} args
   * @param {Record<string, string>} variables
   */
  report(file, args, variables = {}) {
    const own = { HOME: this.#scratch, FAKE_DIR: this.#scratch, ANTHROPIC_API_KEY: "dummy-key" };
    const env = { PATH: process.env.PATH, ...own, ...variables };
    const run = spawnSync(this.#binary, [...args, "-o", file], { cwd: this.path(""), env });
    if (![0, 1, 3].includes(run.status ?? -1)) {
      throw new Error(`skillcue ${args.join(" ")}: ${run.error ?? run.stderr}`);
    }
    return this.path(file);
  }

  /** @param {string[]} args */
  json(args) {
    return JSON.parse(readFileSync(this.report("report.json", args), "utf8"));
  }
}
