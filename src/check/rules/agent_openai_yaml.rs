use std::ops::Range;

use super::{Fault, Level, Rule, Subject};
use crate::agent::Agent;
use crate::check::rule::Location;
use crate::files::read_text;
use crate::text::{Entry, MIB, Node, ScalarKind, Value, nearest, parse_yaml, show_path};

pub const RULE: Rule = Rule {
    id: "agent.openai_yaml",
    level: Level::Warning,
    summary: "Codex ignores or misreads `agents/openai.yaml`",
    explanation: r#"
Codex silently ignores the whole file if it is not valid YAML, is named `openai.yml`, or has one value
of the wrong type, such as `"false"` or `no` for `false`. It also ignores `allow_implicit_invocation`
anywhere but under `policy`, and drops a skill whose `policy.products` leaves out `codex`.
"#,
    fixes: false,
    check,
};

const IMPLICIT: &str = "allow_implicit_invocation";
const PRODUCTS: [&str; 3] = ["chatgpt", "codex", "atlas"];

type Test<'a> = &'a dyn Fn(&Node) -> bool;
type Flaw = (Range<usize>, Fault);

fn check(subject: &Subject) -> Vec<Fault> {
    if !subject.bundle().has_folder("agents") {
        return Vec::new();
    }
    let [file, misnamed] =
        ["yaml", "yml"].map(|end| subject.skill.dir.join(format!("agents/openai.{end}")));
    let faults = match read_text(&file, MIB) {
        Ok(read) => {
            let place = |span| Location::of(show_path(&file).into(), &read.text, span);
            flaws(&read.text).into_iter().map(|(span, fault)| fault.at(place(span))).collect()
        }
        Err(error) if file.exists() => vec![Fault::from(&error)],
        Err(_) if misnamed.is_file() => {
            let fault = Fault::new("Codex does not read `openai.yml`", "rename it to openai.yaml");
            vec![fault.at(Location::of_line(show_path(&misnamed).into(), 1))]
        }
        Err(_) => Vec::new(),
    };
    faults.into_iter().map(|fault| fault.affecting([Agent::Codex])).collect()
}

fn flaws(text: &str) -> Vec<Flaw> {
    let root = match parse_yaml(text) {
        Ok(root) => root,
        Err(error) => {
            let help =
                format!("fix the syntax ({}); a value with `: ` needs quotes", error.message);
            return vec![(error.offset..text.len(), ignored("this is not valid YAML", help))];
        }
    };
    if let Some((node, key, wanted)) = wrong_type(&root) {
        return vec![(
            node.span.clone(),
            ignored(&format!("{key} is not {wanted}"), format!("make it {wanted}")),
        )];
    }
    let mut flaws: Vec<_> = misplaced(&root).collect();
    if let Some(products) = root.get("policy").and_then(|policy| policy.get("products"))
        && products.texts().next().is_some()
        && !products.texts().any(|product| product.eq_ignore_ascii_case("codex"))
    {
        let message = "`policy.products` leaves out `codex`: Codex drops this skill";
        flaws.push((
            products.span.clone(),
            Fault::new(message, "add `codex`, or remove `products`"),
        ));
    }
    flaws
}

fn ignored(why: &str, help: String) -> Fault {
    Fault::new(format!("{why}, so Codex ignores all of openai.yaml"), help)
}

/// The first value that Codex cannot take, with its name and what it must be.
fn wrong_type(root: &Node) -> Option<(&Node, String, &'static str)> {
    let is_map = |node: &Node| node.entries().is_some();
    let is_flag = |node: &Node| matches!(&node.value, Value::Scalar(scalar) if scalar.kind == ScalarKind::Bool);
    let is_list_of =
        |node: &Node, is_item: Test| node.items().is_some_and(|items| items.iter().all(is_item));
    let is_product =
        |node: &Node| node.text().is_some_and(|name| PRODUCTS.contains(&&*name.to_lowercase()));
    let is_text = |node: &Node| node.text().is_some();
    let shapes: [(&str, Test, _); 10] = [
        ("", &is_map, "a map"),
        ("interface", &is_map, "a map"),
        ("interface.display_name", &is_text, "text"),
        ("interface.short_description", &is_text, "text"),
        ("interface.default_prompt", &is_text, "text"),
        ("dependencies", &is_map, "a map"),
        ("dependencies.tools", &|node| is_list_of(node, &is_map), "a list of maps"),
        ("policy", &is_map, "a map"),
        ("policy.allow_implicit_invocation", &is_flag, "true or false, with no quotes"),
        (
            "policy.products",
            &|node| is_list_of(node, &is_product),
            "a list of chatgpt, codex or atlas",
        ),
    ];
    shapes.into_iter().find_map(|(path, is_valid, wanted)| {
        let node = path.split_terminator('.').try_fold(root, |node, key| node.get(key))?;
        let name = if path.is_empty() { "the file".into() } else { format!("`{path}`") };
        (!node.is_null() && !is_valid(node)).then_some((node, name, wanted))
    })
}

/// The keys that are meant for `policy.allow_implicit_invocation`, and are not it.
fn misplaced(root: &Node) -> impl Iterator<Item = Flaw> {
    let top = root.entries().unwrap_or_default().iter();
    let inner = top.clone().flat_map(|table| {
        let entries = table.value.entries().unwrap_or_default().iter();
        entries.filter(move |entry| table.key != "policy" || entry.key != IMPLICIT)
    });
    let meant = top
        .chain(inner)
        .filter(|entry| entry.key.len() > 20 && nearest(&entry.key, [IMPLICIT]).is_some());
    meant.map(|Entry { key, key_span, value, .. }| {
        let fault = Fault::new(
            format!("Codex ignores `{key}` here"),
            format!("write `{IMPLICIT}` under `policy:`"),
        );
        (key_span.clone(), fault.noted_if(value.flag() == Some(true)))
    })
}
