//! What may be shown of a person's prompts.

use std::collections::BTreeMap;
use std::fs;

use serde_json::json;

use super::records::{body, result, skill, tool, user, with};
use super::{Home, each, text};
use crate::support::Run;

#[test]
fn no_prompt_is_shown_unasked_and_nothing_is_written() {
    let home = Home::with_samples();
    let files = || -> BTreeMap<_, _> {
        let all = ignore::WalkBuilder::new(home.0.home().parent().unwrap())
            .standard_filters(false)
            .build();
        all.map(|entry| entry.unwrap().into_path())
            .map(|path| (path.clone(), fs::read(path).ok()))
            .collect()
    };
    let before = files();
    let report = home.report(&["--prompts"]);
    for args in [&["--verbose"][..], &["-f", "json"], &["skills", "--verbose"]] {
        let output = home.run(args).exits(0).to_string();
        for prompt in each(&report, "turns").map(|turn| text(&turn["prompt"])) {
            assert!(!output.contains(prompt.lines().next().unwrap()), "{prompt} in {output}");
        }
    }
    assert!(files() == before);
}

/// Each is put together here, so that no scanner takes this file for a leak.
fn secrets() -> Vec<(&'static str, String)> {
    let random = "q7Zx2Lm9Rt4Vb8Nc3Kd6Hs1Wf5Jg0PyAeUi";
    vec![
        ("with", format!("sk-ant-api03-{}", "a".repeat(40))),
        ("as", format!("ghp_{}", &random[..20])),
        ("as", format!("AKIA{}", "Q".repeat(16))),
        ("as", format!("eyJ{0}.eyJ{0}.{0}", "abc1")),
        ("with", format!("-----BEGIN RSA {0} KEY-----\nabc\n-----END RSA {0} KEY-----", "PRIVATE")),
        ("with", format!("{random}==")),
        ("and the api key is", "0123456789abcdef".repeat(2)),
        ("and Authorization: Bearer", "abc.123.def456".into()),
        ("and DB_PASSWORD=", "swordfish".into()),
        ("and password:", "swordfish".into()),
        ("and the password is", "hunter2".into()),
        ("and --password", "swordfish".into()),
        ("and TOKEN=", "abcdefghijklmnop".into()),
        ("and client_secret:", "abcdefghijklmnop".into()),
        ("and Authorization: Bearer", "abcdefghijklmnopqrstuvwxyz".into()),
        ("with", "9f86d081884c7d659a2feaa0c55ad015".into()),
        ("and the key for metrics is", "0123456789abcdefabcd".repeat(2)),
        ("with", format!("wJalrXUtnFEMI/K7MDENG/{}", "bPxRfiCYEXAMPLEKEY")),
        ("with", "from-the-environment".into()),
    ]
}

#[test]
fn keys_are_masked_and_their_prompts_are_never_offered() {
    let home = Home::new();
    home.0.skill("ship", "Deploys the app to a server.");
    let start = "Deploy the app to the server";
    let mut prompts: Vec<_> =
        secrets().iter().map(|(lead, secret)| format!("{start} {lead} {secret} now")).collect();
    let mut masked: Vec<_> =
        secrets().iter().map(|(lead, _)| format!("{start} {lead} [redacted] now")).collect();
    for (place, secret) in [
        ("at postgres://app:{}@db/main", "sword@fish"),
        ("from https://{}@example.com/app.git", &"0a".repeat(20)),
        ("and tell https://hooks.slack.com/services/{}", "T0AAAA/B0BBBB/abcdefghijkl"),
        ("from https://example.com/app.zip?sig={}&v=1", "abcdefghijklmnopqr"),
        ("with curl -s -u app:{} localhost", "swordfish"),
        ("after mysql -u root -p{} app", "swordfish"),
        ("with {\"apiKey\": \"{}\"}", "abcdefghijklmnopqrst"),
        ("with newvendor-{}", "abc123def456ghi789"),
    ] {
        prompts.push(format!("{start} {}", place.replace("{}", secret)));
        masked.push(format!("{start} {}", place.replace("{}", "[redacted]")));
    }
    let harmless = [
        "at commit 3f2a9c1b7e4d8a6f0c5b2e9d1a7f4c8b6e3d0a5f",
        "after the token refresh in src/Auth2/TokenRefreshScheduler/RetryPolicyFactory.ts",
        "with the key v2-settings.json and sk-learn-pipelines",
        "using API_KEY=$API_KEY, and reset my password afterwards",
        "although the password is wrong, the token: string and the key: user-settings-page",
        "from ssh://git@example.com/app with mysql -u root -p and Ipv4ToIpv6AddressMapper",
    ];
    let harmless = harmless.map(|end| format!("{start} {end}"));
    prompts.extend(harmless.clone());
    masked.extend(harmless.clone());
    home.claude(
        "s",
        &prompts.iter().flat_map(|prompt| [user(&**prompt), skill("ship")]).collect::<Vec<_>>(),
    );

    let mut command = home.command(&["--prompts", "--add", "--skill", "ship", "-f", "json"]);
    let report = Run::of(command.env("MY_TOKEN", "from-the-environment")).exits(0).json();
    let shown = |list| each(&report, list).map(|one| text(&one["prompt"])).collect::<Vec<_>>();
    assert_eq!(shown("turns"), masked);
    assert_eq!(shown("candidates"), harmless.iter().rev().collect::<Vec<_>>());
}

#[test]
fn a_prompt_or_a_name_cannot_drive_the_terminal() {
    let home = Home::new();
    home.claude("s", &[user("Clear \x1b[2J it"), skill("a\x1b]0;title\x07")]);
    let run = Run::of(home.command(&["--prompts"]).env("CLICOLOR_FORCE", "1")).exits(0);
    assert!(!run.stdout.contains("\x1b[2J") && !run.stdout.contains('\x07'), "{run}");
    run.says(r"Clear \u{1b}[2J it");
}

#[test]
fn no_part_of_a_prompt_is_shown_as_a_skills_name() {
    let home = Home::new();
    let key = format!("ghp_{}", "a".repeat(36));
    let unknown = |name: &str| [skill(name), result(name, "Unknown skill", true)];
    let records = [
        &[user("Summarise the merger plan")][..],
        &unknown("summarise the merger plan"),
        &unknown(&key),
        &[user("/home/dev/merger.md needs an audit"), tool("1", "Skill", json!({"skill": "a"}))],
    ];
    home.claude("s", &records.concat());
    let late = json!({"isSidechain": true, "sessionId": "s", "timestamp": "2026-03-01T11:00:00Z"});
    home.claude("s/subagents/agent-1", &[with(body("folder-of-a"), late)]);
    let report = home.report(&[]);
    let names: Vec<_> = each(&report, "skills").map(|row| text(&row["name"])).collect();
    assert_eq!(names, ["a", "[redacted]", "summarise …"]);
    assert!(!report.to_string().contains("merger"), "{report:#}");
}
