skill: skillcue
test_cases:
  - id: explicit-1
    type: explicit
    prompt: "$skillcue see whether the skills in this repo are all right"
    expected: trigger
  - id: implicit-1
    type: implicit
    prompt: "Why doesn't my PDF skill trigger when I ask to combine files?"
    expected: trigger
  - id: implicit-2
    type: implicit
    prompt: "Lint every SKILL.md under .claude/skills"
    expected: trigger
  - id: implicit-3
    type: implicit
    prompt: "Two of my skills keep stealing each other's prompts. Can you sort that out?"
    expected: trigger
  - id: implicit-4
    type: implicit
    prompt: "What is the trigger rate of the changelog skill on Claude Code?"
    expected: trigger
  - id: implicit-5
    type: implicit
    prompt: "Write some trigger tests for the invoice skill"
    expected: trigger
  - id: implicit-6
    type: implicit
    prompt: "This skill's description is too long and gets cut off. Shorten it without making it fire less."
    expected: trigger
  - id: implicit-7
    type: implicit
    prompt: "Fail our CI when someone breaks a skill"
    expected: trigger
  - id: implicit-8
    type: implicit
    prompt: "Does my code review skill actually help, or would the agent do as well without it?"
    expected: trigger
  - id: implicit-9
    type: implicit
    prompt: "Which of my installed skills never get used?"
    expected: trigger
  - id: contextual-1
    type: contextual
    prompt: "I added a deploy skill last week and it fires whenever anyone says the word release, even for a blog post. It's driving the team mad."
    expected: trigger
  - id: contextual-2
    type: contextual
    prompt: "Works in Claude Code, but Codex never loads the same skill. I suspect the frontmatter, there's a colon in it."
    expected: trigger
  - id: contextual-3
    type: contextual
    prompt: "We publish the plugin on Friday with 40 skills in it. Before then I'd like to know which ones the agent won't pick."
    expected: trigger
  - id: negative-1
    type: negative
    prompt: "Write unit tests for the date parser in src/time.ts"
    expected: no_trigger
  - id: negative-2
    type: negative
    prompt: "Why doesn't my Postgres trigger fire on update?"
    expected: no_trigger
  - id: negative-3
    type: negative
    prompt: "Create a new skill from scratch that converts Markdown to slides"
    expected: no_trigger
  - id: negative-4
    type: negative
    prompt: "Rewrite the skills section of my CV for a data engineering job"
    expected: no_trigger
  - id: negative-5
    type: negative
    prompt: "Run eslint and fix what it finds"
    expected: no_trigger
  - id: negative-6
    type: negative
    prompt: "The GitHub workflow isn't triggered when I push a tag"
    expected: no_trigger
  - id: negative-7
    type: negative
    prompt: "Improve the product description on our pricing page"
    expected: no_trigger
  - id: negative-8
    type: negative
    prompt: "Balance the skill tree in my RPG so that mages aren't overpowered"
    expected: no_trigger
  - id: negative-9
    type: negative
    prompt: "Build evals for our support chatbot's answers"
    expected: no_trigger
  - id: negative-10
    type: negative
    prompt: "Add YAML frontmatter with a title and date to each blog post"
    expected: no_trigger
