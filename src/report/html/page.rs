//! The file around the sections: its styles, its script, and a policy that allows nothing else.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

use super::Section;
use super::text::Text;
use crate::report::github::inert_markup;

const STYLES: [&str; 6] = [
    include_str!("web/base.css"),
    include_str!("web/summary.css"),
    include_str!("web/sections.css"),
    include_str!("web/matrix.css"),
    include_str!("web/cases.css"),
    include_str!("web/outcomes.css"),
];

/// Each comes after those that it imports.
const MODULES: [&str; 14] = [
    include_str!("web/dom.js"),
    include_str!("web/address.js"),
    include_str!("web/data.js"),
    include_str!("web/theme.js"),
    include_str!("web/navigation.js"),
    include_str!("web/folds.js"),
    include_str!("web/lists.js"),
    include_str!("web/filters.js"),
    include_str!("web/words.js"),
    include_str!("web/case.js"),
    include_str!("web/confusion.js"),
    include_str!("web/case-list.js"),
    include_str!("web/matrix.js"),
    include_str!("web/main.js"),
];

/// `data` is the JSON that the script reads.
pub fn render(title: &str, sections: &[Section], data: &str) -> String {
    // A browser hashes the text after it has turned CRLF, as git may check it out, into LF.
    let (style, script) = (STYLES.concat().replace('\r', ""), bundle());
    let (style_hash, script_hash) = (hash(&style), hash(&script));
    let links: String = sections
        .iter()
        .map(|Section { id, label, .. }| format!(r##"<a href="#{id}">{label}</a>"##))
        .collect();
    let sections: String = sections
        .iter()
        .map(|Section { id, label, body }| {
            format!("<section id=\"{id}\" aria-label=\"{label}\">\n{body}</section>\n")
        })
        .collect();
    let sections = inert_markup(&sections);
    let (title, version) = (Text(title), env!("CARGO_PKG_VERSION"));
    format!(
        r##"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '{style_hash}'; script-src '{script_hash}'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="skillcue {version}">
<title>{title} · skillcue</title>
<style>{style}</style>
</head>
<body>
<header class="bar"><b>skillcue</b><nav aria-label="Sections">{links}</nav><button id="theme" type="button" hidden></button></header>
<main>
{sections}</main>
<footer>Written by skillcue {version}. This file loads nothing and sends nothing.</footer>
<script type="application/json" id="data">{data}</script>
<script type="module">{script}</script>
</body>
</html>
"##
    )
}

/// The modules as one. They share a scope, so their top-level names must differ.
fn bundle() -> String {
    let mut in_import = false;
    let mut script = String::new();
    for line in MODULES.iter().flat_map(|module| module.lines()) {
        if in_import || line.starts_with("import ") {
            in_import = !line.ends_with(';');
        } else {
            script.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
        }
    }
    script
}

fn hash(source: &str) -> String {
    format!("sha256-{}", STANDARD.encode(Sha256::digest(source)))
}
