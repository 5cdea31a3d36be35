//! As much of some lists as fits into a given size.

use crate::text::count;

/// How many items every list gets before any gets more, so that a flood hides nothing else.
const FIRST_SHARE: usize = 3;
/// Room for a list's own "and 12 more", and for its mention in the last line.
const MENTION_BYTES: usize = 60;
const LAST_LINE_BYTES: usize = 200;

/// A titled list or table. All its text is Markdown.
pub struct Section {
    /// What the last line calls it.
    pub name: String,
    pub head: String,
    /// The first of `total`.
    pub items: Vec<String>,
    pub total: usize,
    pub tail: &'static str,
}

impl Section {
    fn overhead(&self) -> usize {
        self.head.len() + self.tail.len() + self.name.len() + MENTION_BYTES
    }
}

/// At most `limit` bytes. Earlier sections get room first, and a last line tells what is missing.
pub fn fit(sections: &[Section], limit: usize) -> String {
    let mut room = limit.saturating_sub(LAST_LINE_BYTES);
    let mut shown = vec![0; sections.len()];
    for share in [FIRST_SHARE, usize::MAX] {
        for (section, shown) in sections.iter().zip(&mut shown) {
            for item in section.items.iter().take(share).skip(*shown) {
                let size = item.len() + if *shown == 0 { section.overhead() } else { 0 };
                let Some(left) = room.checked_sub(size) else { break };
                (room, *shown) = (left, *shown + 1);
            }
        }
    }

    let (mut out, mut missing, mut unseen) = (String::new(), Vec::new(), 0);
    for (section, shown) in sections.iter().zip(shown).filter(|(section, _)| section.total > 0) {
        if shown == 0 {
            unseen += 1;
            continue;
        }
        out += &format!("\n{}{}", section.head, section.items[..shown].concat());
        if let rest @ 1.. = section.total.saturating_sub(shown) {
            out += &format!("\n… and {rest} more\n");
            missing.push(format!("{rest} of {}", section.name));
        }
        out += section.tail;
    }
    missing.extend((unseen > 0).then(|| count(unseen, "whole section")));
    if !missing.is_empty() {
        let missing = missing.join(", ");
        out += &format!(
            "\nLeft out to fit a pull request comment: {missing}. `--format html` and `--format json` have more.\n"
        );
    }
    out
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn section(name: &str, items: usize, size: usize) -> Section {
        let (head, total) = (format!("## {name}\n"), items);
        let items = vec![format!("{}\n", "x".repeat(size)); items];
        Section { name: name.into(), head, items, total, tail: "</details>\n" }
    }

    #[test]
    fn a_flood_leaves_room_for_later_sections_and_is_owned_up_to() {
        let text = fit(&[section("flood", 1000, 99), section("rare", 2, 9)], 1000);
        assert_eq!(text.matches(&"x".repeat(99)).count(), 6);
        assert!(text.contains("## rare\nxxxxxxxxx\nxxxxxxxxx\n</details>"), "{text}");
        assert!(text.contains("comment: 994 of flood."), "{text}");
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn the_limit_holds(
            shapes in prop::collection::vec((0..40usize, 0..300usize), 0..60),
            limit in 200..20_000usize,
        ) {
            let sections: Vec<_> = shapes.iter().map(|&(n, size)| section("s", n, size)).collect();
            prop_assert!(fit(&sections, limit).len() <= limit);
        }
    }
}
