//! The door, on trees of links that the system itself resolves for comparison.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use tempfile::TempDir;

use super::*;
use crate::testing::seeded;
use crate::text::{Encoding, MIB};

/// `repo` and `repo-2` side by side. In each folder of both, the file `f` holds its own path.
fn two_trees() -> (TempDir, PathBuf) {
    let scratch = TempDir::new().unwrap();
    let top = scratch.path().canonicalize().unwrap().join("1/2/3/4/5/6/7/8");
    for folder in FOLDERS {
        fs::create_dir_all(top.join(folder)).unwrap();
        fs::write(top.join(folder).join("f"), folder).unwrap();
    }
    (scratch, top)
}

const FOLDERS: [&str; 6] = ["repo", "repo/a", "repo/a/b", "repo/.git", "repo-2", "repo-2/a"];

/// Links named `x` or `y`, as a folder, a name and the link's text. `@` is the folder above both.
fn links() -> impl Strategy<Value = Vec<(usize, String, String)>> {
    let text = r"(@/repo/|@/repo-2/|\.\./|\.\./repo-2/|\.\./\.\./repo-2/)?((a|b|x|\.git)/)?(f|a|x|y|new|\.)";
    prop::collection::vec((0..3usize, "[xy]", text), 1..6)
}

fn plant(top: &Path, links: &[(usize, String, String)]) {
    for (folder, name, text) in links {
        let text = text.replace('@', top.to_str().unwrap());
        // The place may be taken by an earlier link.
        let _ = symlink(text, top.join(FOLDERS[*folder]).join(name));
    }
}

fn contents(top: &Path, folder: &str) -> Vec<(PathBuf, Option<Vec<u8>>)> {
    let entries = fs::read_dir(top.join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut all: Vec<_> = entries.map(|path| (path.clone(), fs::read(path).ok())).collect();
    all.sort();
    all
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_arrangement_of_links_reads_or_writes_outside(links in links(), path in "(a/|a/b/)?[xy](/[xya])?(/f|/new)?") {
        let (_scratch, top) = two_trees();
        plant(&top, &links);
        let path = top.join("repo").join(path);
        if let Ok(read) = read_text(&path, MIB) {
            prop_assert!(FOLDERS[..3].contains(&read.text.as_str()), "read {}", read.text);
            prop_assert_eq!(for_reading(&path).ok(), path.canonicalize().ok());
        }
        let outside = || (FOLDERS[3..].iter().map(|one| contents(&top, one)).collect::<Vec<_>>(), contents(&top, ""));
        let before = outside();
        let is_written = write_atomic(&path, b"new").is_ok();
        prop_assert_eq!(outside(), before);
        prop_assert!(!is_written || fs::read(&path)? == b"new");
    }

    #[test]
    fn links_that_stay_inside_work_as_the_system_resolves_them(
        links in prop::collection::vec((0..3usize, "[xy]", r"(@/repo/)?(a/|b/|x/)?(f|a|b|x|y|\.)"), 1..6),
        path in "(a/|a/b/)?[xy](/[xya])?(/f)?",
    ) {
        let (_scratch, top) = two_trees();
        plant(&top, &links);
        let path = top.join("repo").join(path);
        prop_assert_eq!(read_bytes(&path, MIB).ok(), fs::read(&path).ok());
    }

    #[test]
    fn an_edit_keeps_encoding_mode_and_links(
        text in "[a-z]{2}(é|a|\n| ){0,12}é ",
        encoding in prop::sample::select(vec![
            Encoding::Utf8,
            Encoding::Utf8Bom,
            Encoding::Windows1252,
            Encoding::Utf16 { big_endian: false, bom: true },
            Encoding::Utf16 { big_endian: true, bom: false },
        ]),
        mode in 0..0o200u32,
        is_shared: bool,
        kept in 0..4usize,
    ) {
        let scratch = TempDir::new()?;
        let [file, twin] = ["file", "twin"].map(|name| scratch.path().join(name));
        fs::write(&file, encoding.encode(&text))?;
        fs::set_permissions(&file, fs::Permissions::from_mode(0o600 | mode))?;
        if is_shared {
            fs::hard_link(&file, &twin)?;
        }
        // Long runs of accents are taken for another script, and refused.
        let Ok(before) = read_text(&file, MIB) else { return Ok(()) };
        let inode = file.metadata()?.ino();
        let after = "déjà vu ".repeat(kept);
        edit_text(&file, &before, &after)?;

        prop_assert_eq!(fs::read(&file)?, encoding.encode(&after));
        prop_assert_eq!(file.metadata()?.mode() & 0o777, 0o600 | mode);
        prop_assert_eq!(file.metadata()?.ino() == inode, is_shared);
        prop_assert_eq!(fs::read_dir(&scratch)?.count(), 1 + usize::from(is_shared));
    }
}

#[test]
fn a_read_only_or_changed_file_is_left_alone() {
    let (_scratch, top) = two_trees();
    let file = top.join("repo/f");
    let error = replace_unchanged(&file, b"older", b"new").unwrap_err();
    assert!(error.to_string().contains("changed after it was read"), "{error}");
    fs::set_permissions(&file, fs::Permissions::from_mode(0o444)).unwrap();
    for refused in [check_writable(&file), write_atomic(&file, b"new")] {
        assert!(refused.unwrap_err().to_string().contains("is read-only"));
    }
    assert_eq!(fs::read(&file).unwrap(), b"repo");
}

#[test]
fn a_write_that_fails_midway_changes_nothing() {
    let (_scratch, top) = two_trees();
    fs::hard_link(top.join("repo/a/f"), top.join("twin")).unwrap();
    for folder in ["repo", "repo/a"] {
        let before = contents(&top, folder);
        let failed = stream_atomic(&top.join(folder).join("f"), |file| {
            file.write_all(b"half")?;
            Err(std::io::ErrorKind::StorageFull.into())
        });
        assert!(failed.is_err());
        assert_eq!(contents(&top, folder), before);
    }
}

#[test]
fn a_named_place_may_be_linked_to_unless_it_holds_the_link_too() {
    let (_scratch, top) = two_trees();
    let link = top.join("repo/x");
    symlink("../repo-2/f", &link).unwrap();
    name_input(&top);
    assert!(read_text(&link, MIB).unwrap_err().help.contains("repo-2 as a PATH"));
    name_input(&top.join("repo-2"));
    assert_eq!(read_text(&link, MIB).unwrap().text, "repo-2");
}
