//! pi reads plain YAML 1.2 and mends nothing.

use crate::agent::Cause;
use crate::agent::dialect::Dialect;
use crate::agent::parser::{Close, Document, Parser};
use crate::agent::reading::{Rules, Taken, is_dotted, string};
use crate::agent::survey::{Places, Reach};
use crate::agent::wording::escape;
use crate::skill::Skill;

pub(in crate::agent) const READING: Rules = Rules {
    places: Places::plain(
        &[".pi", ".agents"],
        Reach {
            depth: Reach::ANY_DEPTH,
            enters_skills: false,
            skips: |folder| is_dotted(folder) || folder == "node_modules",
            loads_flat_files: true,
        },
    ),
    follows_linked_files: true,
    skips_folder: is_dotted,
    max_file_bytes: None,
    parser: Parser {
        skips_bom: true,
        reads_utf16: false,
        replaces_bad_bytes: true,
        reads_lone_cr: true,
        close: Close::LineStart,
        dialect: Dialect {
            repeated_keys: false,
            unknown_tags: true,
            control_characters: true,
            unindented_lines: false,
            typed_fields: &[],
        },
        repair: None,
    },
    take,
    appends_when_to_use: false,
    show: |description| escape(description.trim()),
    cap: None,
};

pub(super) const EARLIER_READING: Rules = Rules {
    parser: Parser { skips_bom: false, ..READING.parser },
    take: |skill, document| string(document.fields()?, "name").and_then(|_| take(skill, document)),
    ..READING
};

fn take(skill: &Skill, document: &Document) -> Result<Taken, Cause> {
    let fields = document.fields()?;
    let description = string(fields, "description")?.filter(|text| !text.trim().is_empty());
    let description = description.ok_or(Cause::NoDescription)?.to_owned();
    let name = string(fields, "name").unwrap_or_default().filter(|name| !name.is_empty());
    // Only YAML's own `true` counts, not `yes` or `"true"`.
    let is_manual = fields.get("disable-model-invocation").is_some_and(|n| n.to_json() == true);
    Ok(Taken {
        name: name.unwrap_or(&skill.folder_name).to_owned(),
        description,
        hidden: is_manual.then_some(Cause::ManualOnly),
        ..Taken::default()
    })
}
