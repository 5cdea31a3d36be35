//! What `-h` says of each command. It must fit in 24 lines of 80 columns, which a test holds.

pub struct Guide {
    pub command: &'static str,
    /// Flags by their long names and other arguments by their ids, each with a few words.
    pub everyday: &'static [Everyday],
    /// Without the program's name.
    pub examples: [&'static str; 2],
}

type Everyday = (&'static str, &'static str);

pub const OVERVIEW_EXAMPLES: [&str; 2] = [
    "test                # in a folder of skills; free, and needs no key",
    "trigger --dry-run   # what a live run would cost",
];

const PATHS: Everyday = ("paths", "A skill, a folder of skills or a repository [default: .]");
const PROMPT: Everyday = ("prompt", "A request, as a user would type it");
const SKILL: Everyday = ("skill", "Test only this skill");
const MODEL: Everyday = ("model", "The model, or A,B to compare two");
const CASE: Everyday = ("case", "Run only this case");
const FAILED: Everyday = ("failed", "Run again the cases that did not pass");
const DRY_RUN: Everyday = ("dry-run", "Show the cost, and spend nothing");
const MAX_COST: Everyday = ("max-cost", "Spend at most this many dollars");
const SKIP_TESTS: Everyday = ("skip-tests", "Do not run the skills' own code");
const STRICT: Everyday = ("strict", "Fail on warnings too");
const OUTPUT: Everyday = ("output", "Write a report: .html, .json, .md, .xml, .sarif");
const JSON: Everyday = ("format", "console or json");

pub static GUIDES: [Guide; 19] = [
    Guide {
        command: "test",
        everyday: &[
            PATHS,
            SKILL,
            ("changed", "Test only what changed since this git ref"),
            ("watch", "Run again on each save"),
            ("runtime", "Also run the prompts on this agent (paid)"),
            SKIP_TESTS,
            ("baseline", "Fail only on what is new since this git ref"),
            ("strict", "Fail on warnings and clear offline hints too"),
            OUTPUT,
            ("verbose", "Show every detail"),
        ],
        examples: [
            "test                                # all skills under this folder",
            "test --changed main -o report.html  # this branch, as a web page",
        ],
    },
    Guide {
        command: "check",
        everyday: &[
            PATHS,
            ("agent", "Report only what goes wrong in this agent"),
            ("fix", "Make the safe fixes"),
            ("diff", "Show what --fix would change"),
            ("explain", "Say what a rule looks for, and why"),
            SKIP_TESTS,
            STRICT,
            OUTPUT,
            ("verbose", "Show every finding in full"),
        ],
        examples: [
            "check --fix                     # fix what is safe, report the rest",
            "check skills/pdf --agent codex  # one skill, in one agent",
        ],
    },
    Guide {
        command: "listing",
        everyday: &[
            PATHS,
            ("agent", "claude (default), codex, gemini and others"),
            ("model", "The model, which sets the size budget"),
            ("installed", "Use the skills that the agent has installed"),
            ("capture", "Ask the installed agent itself (free)"),
            ("verbose", "Show each description in full"),
        ],
        examples: [
            "listing --agent codex       # what Codex's model sees of these skills",
            "listing --installed=claude  # the same for your own Claude Code",
        ],
    },
    Guide {
        command: "trigger",
        everyday: &[
            PATHS,
            ("runtime", "The agent (default: claude), or offline for free"),
            MODEL,
            SKILL,
            CASE,
            FAILED,
            ("trials", "Run each case N times, or until it is clear"),
            DRY_RUN,
            MAX_COST,
            OUTPUT,
        ],
        examples: [
            "trigger skills/pdf --max-cost 1  # on Claude Code, for at most $1",
            "trigger skills/pdf --failed      # after an edit, only the failures",
        ],
    },
    Guide {
        command: "which",
        everyday: &[
            PROMPT,
            PATHS,
            ("runtime", "Ask this agent itself (paid)"),
            ("trials", "Ask it this many times"),
            ("skill", "Explain this skill, wherever it ranks"),
            ("installed", "Use the skills that the agent has installed"),
        ],
        examples: [
            "which 'merge these PDFs'            # compare words, for free",
            "which 'merge these PDFs' -r claude  # ask Claude Code",
        ],
    },
    Guide {
        command: "show",
        everyday: &[
            ("case", "A case's id, or words of its prompt [default: list the failures]"),
            ("path", "The path that was tested [default: .]"),
            ("verbose", "Print every trial in full"),
            JSON,
        ],
        examples: [
            "show                 # the cases that did not pass last time",
            "show pdf:implicit-1  # the transcript of one case",
        ],
    },
    Guide {
        command: "add",
        everyday: &[
            PROMPT,
            PATHS,
            ("skill", "The skill whose suite gets the prompt"),
            ("negative", "The skill should not fire on it"),
            ("route-to", "This other skill should fire instead"),
        ],
        examples: [
            "add 'staple my scans together' --skill pdf",
            "add 'merge my branch into main' --skill pdf --negative",
        ],
    },
    Guide {
        command: "generate",
        everyday: &[
            PATHS,
            ("scaffold", "Write a starter for free, with no model"),
            ("count", "How many cases a model writes"),
            ("append", "Add to the suite that is there"),
            ("outcomes", "Write tasks for `skillcue eval` instead"),
            ("writer", "The model that writes, such as claude"),
            DRY_RUN,
            MAX_COST,
        ],
        examples: [
            "generate skills/pdf --scaffold           # a free starter",
            "generate skills/pdf --append --count 20  # 20 more, by a model",
        ],
    },
    Guide {
        command: "optimize",
        everyday: &[
            PATHS,
            ("candidate", "Try this description of your own"),
            ("shorten", "Look for one of at most N characters"),
            ("runtime", "The agent (default: claude), or offline for free"),
            DRY_RUN,
            MAX_COST,
            ("yes", "Spend, and write the result, without asking"),
        ],
        examples: [
            "optimize skills/pdf --dry-run  # what a search would cost",
            "optimize skills/pdf --candidate 'Merge PDFs. Use when joining scans.'",
        ],
    },
    Guide {
        command: "eval",
        everyday: &[
            PATHS,
            ("runtime", "The agent (default: claude)"),
            MODEL,
            ("against", "Compare with another version of the skill"),
            CASE,
            ("list", "Show the cases, and run nothing"),
            DRY_RUN,
            MAX_COST,
            ("output", "Write a report: .html, .json, .md, .xml"),
        ],
        examples: [
            "eval skills/pdf --max-cost 5    # with the skill and without it",
            "eval skills/pdf --against main  # this version and the one on main",
        ],
    },
    Guide {
        command: "usage",
        everyday: &[
            ("paths", "Report only the skills under this path [default: all]"),
            ("skill", "Report only this skill"),
            ("since", "From a date (2026-03-01), or for a span (7d)"),
            ("project", "Only the sessions in this folder"),
            ("prompts", "Show the prompts behind the counts"),
            ("add", "Offer real prompts as cases for the skill"),
        ],
        examples: [
            "usage --since 2w        # what fired in the last two weeks",
            "usage skills/pdf --add  # keep real prompts as cases",
        ],
    },
    Guide {
        command: "routes",
        everyday: &[
            ("name", "Test only this skill or agent"),
            ("root", "The folder that holds the route table [default: .]"),
            ("prompt", "Score one prompt"),
            ("full", "Test every skill, and propose fixes"),
            ("fix", "Show the fixes, and ask before making them"),
            OUTPUT,
        ],
        examples: [
            "routes --prompt 'send the invoice'  # where one prompt goes",
            "routes --fix                        # fix the route table",
        ],
    },
    Guide {
        command: "flow",
        everyday: &[
            ("paths", "Skills that you trust, since their code is run [default: .]"),
            SKILL,
            ("case", "Run only the cases with this in their name"),
            ("run", "Start the skill with this, not with scripts/run"),
            STRICT,
            OUTPUT,
        ],
        examples: [
            "flow                                # every skill's tests/flows.yaml",
            "flow skills/interview --case retry  # only some cases",
        ],
    },
    Guide {
        command: "report",
        everyday: &[
            ("files", "Reports that were written as JSON"),
            ("baseline", "Fail only on what got worse since then"),
            ("output", "Write it as .html, .json, .md, .xml, .sarif"),
            ("verbose", "List every case"),
        ],
        examples: [
            "report run.json -o run.html       # a saved run, as a web page",
            "report shard-1.json shard-2.json  # merge the shards of one run",
        ],
    },
    Guide {
        command: "prune",
        everyday: &[
            ("path", "Any path in the repository [default: .]"),
            ("older-than", "Remove trials unused for this long [default: 30]"),
        ],
        examples: [
            "prune                 # trials that no run has used for 30 days",
            "prune --older-than 0  # all of them",
        ],
    },
    Guide {
        command: "doctor",
        everyday: &[("probe", "Also prove that skills load in each agent (free)"), JSON],
        examples: [
            "doctor          # versions and logins",
            "doctor --probe  # also start each agent against a stub model",
        ],
    },
    Guide {
        command: "completions",
        everyday: &[("shell", "bash, elvish, fish, powershell or zsh")],
        examples: [
            "completions bash >> ~/.bash_completion",
            "completions zsh > ~/.zfunc/_skillcue",
        ],
    },
    Guide {
        command: "man",
        everyday: &[
            ("command", "The command whose page is printed [default: skillcue's own]"),
            ("dir", "Write every page into this folder"),
        ],
        examples: ["man trigger | man -l -", "man --dir ~/.local/share/man/man1"],
    },
    Guide {
        command: "schema",
        everyday: &[("of", "suite, settings, flow-cases, or a command for its JSON report")],
        examples: [
            "schema suite    # for an editor to check evals/triggers.yaml",
            "schema trigger  # the report of `skillcue trigger -f json`",
        ],
    },
];
