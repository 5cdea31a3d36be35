//! Skill files that agents disagree on.

use crate::support::Project;

/// A folder, and all that follows `description: ` in its frontmatter.
const DESCRIPTIONS: &[(&str, &str)] = &[
    ("plain", "Plain text."),
    ("colon", "Use when: asked."),
    ("colon-continued", "Use when: asked\n  and more."),
    ("colon-second-line", "Use when asked\n  and: more."),
    ("colon-at-end", "Use when:"),
    ("colon-hash", "Use when: issue #12 opens."),
    ("colon-quotes", "Use when: \"a\" or 'b' \\n here."),
    ("quoted-more", "\"Quoted\" then more"),
    ("quoted-more-colon", "\"Quoted\" then: more"),
    ("quoted-both-ends", "\"Quoted\" then \"more\""),
    ("single-quoted-inner", "'It's here'"),
    ("quote-unclosed", "\"Never closed"),
    ("bad-escape", "\"A \\d digit\""),
    ("escapes", "\"Tab\\there\\nnext \\u00e9\""),
    ("quoted-unindented", "\"First\nsecond\""),
    ("plain-unindented", "First\nsecond"),
    ("plain-continued", "First\n  second\n\n  third"),
    ("next-line", "\n  First\n  second"),
    ("bracket", "[beta] text"),
    ("bracket-colon", "[beta] use: text"),
    ("list", "[a, b]"),
    ("block-list", "\n  - a\n  - b"),
    ("map", "\n  a: b"),
    ("brace", "{x} text"),
    ("brace-only", "{{text}}"),
    ("at-sign", "@user text"),
    ("backtick", "`code` text"),
    ("star", "*bold* text"),
    ("stars", "**bold** text"),
    ("ampersand", "&more text"),
    ("bang", "!important text"),
    ("percent", "% of text"),
    ("dash", "- text"),
    ("question", "? text"),
    ("greater", "> text on the line"),
    ("pipe", "| text on the line"),
    ("number", "42"),
    ("boolean", "true"),
    ("null", "null"),
    ("date", "2026-01-02"),
    ("empty", ""),
    ("empty-quoted", "\"\""),
    ("blank-quoted", "\"  \""),
    ("padded", "\"  two  spaces  \""),
    ("inner-spaces", "Two  spaces\tand tab."),
    ("hash", "Post to #general for issue #12"),
    ("hash-first", "#general posts"),
    ("hash-quoted", "\"Post to #general\" # note"),
    ("hash-continued", "Post to #general\n  and more"),
    ("dashes", "a --- b"),
    ("dashes-quoted", "\"a --- b\""),
    ("dashes-block", "|\n  a\n  ---\n  b"),
    ("folded", ">\n  One\n  two.\n\n  Three."),
    ("literal", "|\n  One\n    two.\n\n  Three."),
    ("literal-strip", "|-\n  One: a\n  two # b"),
    ("angle", "Use <b> & \"c\" 'd' &lt; here."),
    ("unicode", "Café 数据分析 😀 a\u{a0}b\u{3000}c"),
    ("invisible", "a\u{200b}b\u{202e}c\u{ad}d\u{feff}e\u{e0041}f"),
    ("control", "\"a\\u0007b\\u001bc\\rd\\u0085e\\u2028f\""),
    ("tab-indent", "Text.\nmetadata:\n\tauthor: me"),
    ("tab-continued", "Text\n\tmore."),
    ("tab-block", "|\n\tText\n\tmore."),
    ("duplicate", "First.\ndescription: Second."),
    ("duplicate-other", "Text.\nlicense: a\nlicense: b"),
    ("duplicate-nested", "Text.\nmetadata:\n  a: b\n  a: c"),
    ("other-bad", "Text.\nlicense: \"a\" b"),
    ("other-unclosed", "Text.\ntags: [a, b"),
    ("other-colon", "Text.\nlicense: a: b"),
    ("other-colon-hyphen", "Text.\nargument-hint: a: b"),
    ("other-colon-nested", "Text.\nmetadata:\n  note: a: b"),
    ("other-brackets", "Text.\nargument-hint: [a] [b]"),
    ("other-brackets-hash", "Text #1.\nargument-hint: [a] [b]"),
    ("other-brackets-block", ">\n  Text\n  more.\nargument-hint: [a] [b]"),
    ("other-colon-block", ">-\n  Text: a\n  more.\nlicense: a: b"),
    ("other-dashes", "Text.\nlicense: a --- b"),
    ("other-star", "Text.\nallowed-tools: *"),
    ("other-tag", "Text.\nlicense: !x y"),
    ("flow-closed-at-margin", "Text.\ntags: [\n  a,\n  b\n]"),
    ("flow-at-margin", "Text.\ntags: [\na,\nb]"),
    ("flow-json", "Text.\nmetadata:\n  {\n    \"a\": { \"b\": [1, 2], },\n  }"),
    ("flow-nested-closed", "Text.\nmetadata:\n  tags: [\n    a\n  ]"),
    ("flow-map-closed", "Text.\nmetadata: {\n  \"a\": \"b\"\n}"),
    ("quote-closed-at-margin", "\"First\n  second\n\""),
    ("flow-pair", "[use: text]"),
    ("other-hint", "Text.\nargument-hint: [file] <name>"),
    ("other-hint-list", "Text.\nargument-hint: [file]"),
    ("block-not-last", "|\n  Text.\nlicense: MIT"),
    ("other-tools", "Text.\nallowed-tools: Bash(git add:*), Read"),
    ("other-core-tag", "Text.\nlicense: !!str 1"),
    ("nested-description", "Text.\nlicense: \"a\" b\nmetadata:\n  description: Inner."),
    ("paragraphs-broken", "|\n  One.\n\n  Two.\nlicense: \"a\" b"),
    ("hash-line", "First\n  #12 second"),
    ("colon-url", "See https://example.com: text"),
    ("document-end", "Text.\n...\nmore: a"),
    (
        "emoji",
        "Warn ⚠\u{fe0f} a\u{fe0f}b 1\u{fe0f}\u{20e3} 👨\u{200d}👩 \u{645}\u{6cc}\u{200c}\u{62e} \u{915}\u{94d}\u{200d}\u{937}",
    ),
    ("metadata-text", "Text.\nmetadata: text"),
    ("metadata-list", "Text.\nmetadata: [a]"),
    ("metadata-null", "Text.\nmetadata:"),
    ("metadata-short", "Text.\nmetadata:\n  short-description: Short."),
    ("stray-line", "Text.\nlicense: MIT\n- stray"),
    ("when", "Text.\nwhen_to_use: When  asked."),
    ("when-block", "Text.\nwhen_to_use: |\n  When\n  asked."),
    ("when-list", "Text.\nwhen_to_use: [a, b]"),
    ("when-hash", "Text.\nwhen_to_use: For #general"),
    ("manual", "Text.\ndisable-model-invocation: true"),
    ("manual-yes", "Text.\ndisable-model-invocation: yes"),
    ("manual-quoted", "Text.\ndisable-model-invocation: \"true\""),
    ("manual-broken", "Text.\ndisable-model-invocation: true\nlicense: \"a\" b"),
    ("not-user", "Text.\nuser-invocable: false"),
    ("paths", "Text.\npaths: \"src/**\""),
    ("paths-all", "Text.\npaths: \"**\""),
    ("paths-empty", "Text.\npaths: []"),
];

/// A folder and its frontmatter, where `NAME` stands for the folder.
const FRONTMATTERS: &[(&str, &str)] = &[
    ("dashes-before", "name: NAME\nlicense: a --- b\ndescription: Text."),
    ("no-name", "description: Text."),
    ("no-description", "name: NAME"),
    ("no-description-when", "name: NAME\nwhen_to_use: When asked."),
    ("other-name", "name: another\ndescription: Text."),
    ("spaced-name", "name: Spaced  Name\ndescription: Text."),
    ("colon-name", "name: a:b/c\ndescription: Text."),
    ("number-name", "name: 123\ndescription: Text."),
    ("empty-name", "name: \"\"\ndescription: Text."),
    ("null-name", "name:\ndescription: Text."),
    ("list-name", "name: [x]\ndescription: Text."),
    ("name-hash", "name: NAME #1\ndescription: Text."),
    ("capital-keys", "Name: NAME\nDescription: Text."),
    ("no-space", "name: NAME\ndescription:Text."),
    ("tab-after-colon", "name:\ttab-after-colon\ndescription:\tText."),
    ("indented", "  name: NAME\n  description: Text."),
    ("comment", "# note\nname: NAME\ndescription: Text.\n# note"),
    ("anchor", "name: &n anchor\ndescription: *n"),
    ("empty-frontmatter", ""),
];

/// A folder and its whole file.
const FILES: &[(&str, &str)] = &[
    ("no-description-no-body", "---\nname: NAME\n---\n"),
    ("bom", "\u{feff}---\nname: NAME\ndescription: Text.\n---\nBody.\n"),
    ("crlf", "---\r\nname: NAME\r\ndescription: Text.\r\n---\r\nBody.\r\n"),
    ("crlf-colon", "---\r\nname: NAME\r\ndescription: Use when: asked.\r\n---\r\nBody.\r\n"),
    ("crlf-block", "---\r\nname: NAME\r\ndescription: |\r\n  One\r\n  two.\r\n---\r\nBody.\r\n"),
    ("cr", "---\rname: NAME\rdescription: Text.\r---\rBody.\r"),
    ("blank-first", "\n---\nname: NAME\ndescription: Text.\n---\nBody.\n"),
    ("space-first", " ---\nname: NAME\ndescription: Text.\n---\nBody.\n"),
    ("fence-spaces", "--- \nname: NAME\ndescription: Text.\n--- \nBody.\n"),
    ("fence-long", "---\nname: NAME\ndescription: Text.\n-----\nBody.\n"),
    ("fence-indented", "---\nname: NAME\ndescription: Text.\n  ---\nBody.\n"),
    ("fence-last", "---\nname: NAME\ndescription: Text.\n---"),
    ("unclosed", "---\nname: NAME\ndescription: Text.\n\nBody.\n"),
    ("unclosed-no-body", "---\nname: NAME\ndescription: Text.\n"),
    ("no-frontmatter", "# Title\n\nBody.\n"),
    ("empty-file", ""),
];

/// Sound skills in odd folders.
const FOLDERS: &[&str] = &[
    "Upper",
    "9-nine",
    "café",
    "数据",
    "with space",
    ".dotted",
    "synced",
    "init",
    "skill-creator",
];

fn file(frontmatter: &str) -> String {
    format!("---\n{frontmatter}\n---\n\n# Heading\n\nBody.\n")
}

fn described(description: &str) -> String {
    file(&format!("name: NAME\ndescription: {description}"))
}

/// A project with every odd skill in a folder that `agent` reads.
pub fn project(agent: &str) -> Project {
    let skills = if agent == "claude" { ".claude/skills" } else { ".agents/skills" };
    let project = Project::new();
    let path = |folder: &str| format!("{skills}/{folder}/SKILL.md");
    let write = |folder: &str, text: &str| {
        project.write(&path(folder), text.replace("NAME", folder.trim_start_matches("group/")));
    };
    DESCRIPTIONS.iter().for_each(|(folder, text)| write(folder, &described(text)));
    FRONTMATTERS.iter().for_each(|(folder, text)| write(folder, &file(text)));
    FILES.iter().for_each(|(folder, text)| write(folder, text));
    FOLDERS.iter().for_each(|folder| write(folder, &described("Text.")));

    write("length-1024", &described(&"x".repeat(1024)));
    write("length-1025", &described(&"x".repeat(1025)));
    write("length-1537", &described(&"x".repeat(1537)));
    write("long-escaped", &described(&"<a> ".repeat(450)));
    write("long-wide", &described(&"数😀".repeat(600)));
    write(
        "long-when",
        &described(&format!("{}\nwhen_to_use: {}", "x".repeat(1500), "y".repeat(99))),
    );
    write("long-first-line", &format!("---\nname: NAME\n---\n{}", "word ".repeat(40)));
    write("long-name", &file(&format!("name: {}\ndescription: Text.", "n".repeat(65))));
    write("long-file", &(described("Text.") + &"x\n".repeat(510_000)));
    write("group/nested", &described("Text."));
    write("implicit", &described("Text."));
    let policy = "policy:\n  allow_implicit_invocation: false\n";
    project.write(&format!("{skills}/implicit/agents/openai.yaml"), policy);

    let accented = |name| described("Café.").replace("NAME", name);
    let utf16 = format!("\u{feff}{}", accented("utf16"));
    project
        .write(&path("utf16"), utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    project.write(&path("latin"), accented("latin").chars().map(|c| c as u8).collect::<Vec<_>>());
    #[cfg(unix)]
    {
        project.write(&format!("{skills}/linked/real.md"), accented("linked"));
        std::os::unix::fs::symlink("real.md", project.path(path("linked"))).unwrap();
    }
    project
}
