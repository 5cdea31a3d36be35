"""A model server on loopback that follows a script, for tests and benchmarks.

    python3 tests/scripted_model [SCRIPT.json] [--log REQUESTS.jsonl] [--port N] [--cache]

It prints its port and serves until its standard input closes. It speaks Anthropic Messages, OpenAI
Responses, OpenAI chat completions and Gemini, streamed or not, with or without `/v1` in the path.
It chooses nothing, so a run against it says nothing about what a real model would choose.

The script is a list of rules. The first whose `when` is in the user's prompt applies:

    [
      {"when": "staple", "steps": [{"shell": "ls"}, {"skill": "pdf-merge"}, {"say": "Merged."}]},
      {"when": "scan", "alternatives": [[{"skill": "ocr"}], []]},
      {"when": "busy", "fail": {"status": 429, "first": 2, "retry_after": 1}}
    ]

Keys of a rule, all optional:

    when          Text in the prompt, case and all. Without it the rule fits every prompt.
    given         Text that the client must have sent before the model's first turn, in the prompt
                  or around it, such as a line of a skill's body.
    steps         One step for each turn of the model. After the last, or with no rule: "Done."
    alternatives  Lists of steps, in place of `steps`. The conversations that open with one prompt
                  take them in turn, so `[[{"skill": "a"}], []]` loads `a` every other time.
    delay         Seconds to wait before each reply.
    fail          A failure, in place of the reply.

A step is one action, or a list of actions that go out in one reply:

    {"skill": NAME}                  Load a skill, by whatever means the client's tools allow.
        "if_listed": TEXT            Only if the skill's entry in the listing has TEXT ("" for any
                                     entry). A step that is left empty gives way to the next.
        "otherwise": ACTION          What to do when it does not.
    {"shell": COMMAND}               Run a command with the client's shell tool.
    {"tool": NAME, "input": {...}}   Call a tool. A string as `input` is a free-form call.
        "namespace": NAME            For the tools that Codex groups.
    {"say": TEXT}                    Say something. Other JSON than a string is said as JSON.
        "stop": "length"|"refusal"   End the reply that way.

Two more stand alone in their step:

    {"fail": FAILURE}
    {"raw": BODY, "status": 200, "headers": {...}}   Send a string as it is, or other JSON as JSON.

A failure is an object with these keys:

    status        An HTTP status, "no_credit", "overflow" (the prompt is too long), or "hang_up".
    first         On a rule: fail only its first N requests, whatever their prompts.
    retry_after   The value of the Retry-After header.
    message       The error's text.

A request that offers no tools, such as an agent's call for a title, passes over the rules that
need one.

The log has a line for each request, written before the reply: `time`, `method`, `path`, `bytes`,
`headers` (names in lower case), `body` (JSON, or null), and for model requests `prompt` and `turn`
(the number of replies so far), which are otherwise null.

With `--cache`, Messages and Responses follow their providers' rules for prompt caching. Replies
then report cache reads and writes, and the log has a `bill`: `total`, `read` and `written`.
"""
