use super::*;

fn run_on(host: &str, prompt: impl Into<Prompt>) -> Run {
    let skill = builder([Step::new("a").prompt(prompt).next(Next::End)]).system("Be brief.");
    run_skill(&skill.build().unwrap(), RunOptions::new(agreeing(&["a"])).host(host)).unwrap()
}

#[test]
fn every_piece_renders_with_its_text_escaped() {
    const TEXT: &str = "a < b & \"c\"";
    let options = [Choice::new("x", TEXT).description(TEXT), ("y", "Y").into()];
    let structured = AskUser::structured(TEXT, options).header("Head").multi_select();
    let open = (1..5).map(|number| AskUser::open(format!("Q{number}")));
    let prompt = Prompt::system("Be kind.")
        .and("Keep a < b, but not </prompt>.")
        .and(Prompt::rendered(TEXT))
        .and(AskUser::open("Two\nlines"))
        .and(structured.clone())
        .and(Confirm::new(TEXT).destructive())
        .and(Confirm::new("Go?").default_yes())
        .and(Plan::new(TEXT, [TEXT]))
        .and(Checklist::new([TEXT]).item("Done", ItemStatus::Completed))
        .and(Subagent::new(TEXT))
        .and(Subagent::new("Again").allow_recursion())
        .and(Survey::new(open.chain([structured])));
    insta::assert_snapshot!(run_on("generic", prompt).exchanges[0].prompt);
}

#[test]
fn only_the_preamble_depends_on_the_host() {
    let question = AskUser::structured("Which?", [("a", "A"), ("b", "B")]);
    let [claude, generic] = ["claude-code", "generic"].map(|host| run_on(host, question.clone()));
    assert_eq!(claude.exchanges, generic.exchanges);
    assert!(claude.preamble.starts_with("Be brief.\n\n"));
    assert!(claude.preamble.contains("| `<ask-user>` | AskUserQuestion |"));
    assert!(generic.preamble.contains("| `<ask-user>` | - | Ask in prose, with a numbered list"));
}

/// The tools for ask-user, confirm, plan, checklist and subagent.
fn tools(host: &Host) -> String {
    use Primitive::*;
    assert_eq!(host.tool(Survey), host.tool(AskUser));
    [AskUser, Confirm, Plan, Checklist, Subagent]
        .map(|kind| host.tool(kind).unwrap_or("-"))
        .join(" ")
}

#[test]
fn each_host_has_its_tools() {
    let roo = "ask_followup_question ask_followup_question - update_todo_list new_task";
    let hosts = [
        ("claude-code", "AskUserQuestion AskUserQuestion EnterPlanMode TaskCreate Agent"),
        ("codex", "request_user_input request_user_input update_plan - spawn_agent"),
        ("opencode", "question - plan todo task"),
        ("gemini-cli", "ask-user - enter-plan-mode tracker-create-task agent"),
        (
            "cline",
            "ask_followup_question ask_followup_question PLAN_MODE update_todo_list USE_SUBAGENTS",
        ),
        ("roo-code", roo),
        ("kilo-code", roo),
    ];
    let toolless = ["generic", "cursor", "amp", "never-heard-of"].map(|name| (name, "- - - - -"));
    for (name, expected) in hosts.into_iter().chain(toolless) {
        assert_eq!(tools(&Host::new(name)), expected, "{name}");
    }
}

#[test]
fn reported_tools_add_to_a_hosts_but_replace_a_subagents() {
    let host = Host::new("opencode").tools(["AskUserQuestion", "plan", "Bash", ""]);
    assert_eq!(tools(&host), "question AskUserQuestion plan todo task");
    assert_eq!(tools(&host.subagent(true)), "AskUserQuestion AskUserQuestion plan - -");
}
