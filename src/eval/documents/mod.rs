//! The text of the files that an agent makes: spreadsheets, Office files, PDFs and archives.

mod sheet;

use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::process::Command;
use std::time::Duration;

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use self::sheet::Dates;
use crate::process::{self, Ending, Environment, Limits};
use crate::text::{Decoded, MIB, Order, shorten};

/// How much one archive may unpack to, with all that it holds.
const MAX_UNPACKED_BYTES: u64 = 64 * MIB;
const MAX_ARCHIVE_DEPTH: usize = 2;
const PDF_TIMEOUT: Duration = Duration::from_secs(60);
/// Word, Excel and PowerPoint files from before 2007 start so.
const OLD_OFFICE: &[u8] = b"\xd0\xcf\x11\xe0";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unread {
    /// It has no text to give, as an image has none.
    Binary,
    /// It has text that could not be had, for this reason.
    Failed(String),
}

/// Goes by the content, since a name can be anything.
pub fn text_of(bytes: &[u8]) -> Result<String, Unread> {
    read(bytes, 0, &mut { MAX_UNPACKED_BYTES })
}

fn read(bytes: &[u8], depth: usize, room: &mut u64) -> Result<String, Unread> {
    if bytes.starts_with(b"%PDF-") {
        // A chart or a scan is a picture, whatever it is wrapped in.
        pdf(bytes).map_err(Unread::Failed)?.ok_or(Unread::Binary)
    } else if bytes.starts_with(b"PK\x03\x04") && depth < MAX_ARCHIVE_DEPTH {
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| error.to_string());
        zip.and_then(|zip| Archive { zip, room }.text(depth)).map_err(Unread::Failed)
    } else if bytes.starts_with(OLD_OFFICE) {
        Err(Unread::Failed("it is encrypted, or in an Office format from before 2007".into()))
    } else {
        let text = Decoded::from_bytes(bytes.to_vec()).map(|decoded| decoded.text);
        text.filter(|text| !text.contains('\0')).ok_or(Unread::Binary)
    }
}

/// `None` if its pages hold no text.
fn pdf(bytes: &[u8]) -> Result<Option<String>, String> {
    let program = which::which("pdftotext").map_err(
        |_| "there is no `pdftotext` on PATH; install poppler-utils, or poppler on macOS",
    )?;
    let mut command = Command::new(program);
    command
        .args(["-layout", "-enc", "UTF-8", "-", "-"])
        .env_clear()
        .envs(Environment::bare().all());
    let limits = Limits { output: 16 * MIB, tail: 16 << 20, ..Limits::new(PDF_TIMEOUT) };
    let finished = process::run(command, bytes, limits).map_err(|error| error.to_string())?;
    let text = String::from_utf8_lossy(&finished.stdout).replace('\x0c', "\n[end of page]\n");
    match finished.ending {
        Ending::Exited(0) => Ok((!finished.stdout.trim_ascii().is_empty()).then_some(text)),
        _ => Err(format!(
            "pdftotext failed: {}",
            shorten(&String::from_utf8_lossy(&finished.stderr), 120)
        )),
    }
}

struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    room: &'a mut u64,
}

impl Archive<'_> {
    fn text(&mut self, depth: usize) -> Result<String, String> {
        let mut names: Vec<String> = self.zip.file_names().flatten().map(Into::into).collect();
        // So that slide 10 comes after slide 9.
        names.order_by_key(|name| (name.replace(char::is_numeric, ""), name.len(), name.clone()));
        let has = |wanted: &str| names.iter().any(|name| name == wanted);
        let (mut text, parts): (_, &[&str]) = if has("xl/workbook.xml") {
            (self.workbook(&has)?, &["xl/charts/chart", "xl/comments"])
        } else if has("word/document.xml") {
            (
                String::new(),
                &[
                    "word/document",
                    "word/header",
                    "word/foot",
                    "word/endnotes",
                    "word/comments",
                    "word/charts/chart",
                ],
            )
        } else if has("ppt/presentation.xml") {
            (
                String::new(),
                &[
                    "ppt/slides/slide",
                    "ppt/notesSlides/notes",
                    "ppt/charts/chart",
                    "ppt/diagrams/data",
                ],
            )
        } else if has("mimetype") && has("content.xml") {
            (String::new(), &["content"])
        } else {
            return self.members(&names, depth);
        };
        for part in parts {
            for name in names.iter().filter(|name| name.starts_with(part) && name.ends_with(".xml"))
            {
                let words = prose(&self.member(name)?, *part == "content")?;
                text += &format!("[{}]\n{}\n", name.trim_end_matches(".xml"), words.trim());
            }
        }
        Ok(text)
    }

    fn member(&mut self, name: &str) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        let file = self.zip.by_name(name).map_err(|error| format!("{name}: {error}"))?;
        file.take(*self.room + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| format!("{name}: {error}"))?;
        let too_large =
            || format!("it unpacks to more than the limit of {} MiB", MAX_UNPACKED_BYTES / MIB);
        *self.room = self.room.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
        Ok(bytes)
    }

    fn members(&mut self, names: &[String], depth: usize) -> Result<String, String> {
        let mut text = String::new();
        for name in names.iter().filter(|name| !name.ends_with('/')) {
            let content = match read(&self.member(name)?, depth + 1, self.room) {
                Ok(content) => content,
                Err(Unread::Binary) => "(not text)".into(),
                Err(Unread::Failed(why)) => return Err(format!("{name}: {why}")),
            };
            text += &format!("[{name}]\n{content}\n");
        }
        Ok(text)
    }

    /// Each sheet under its name, a row a line, with each cell's address and any formula.
    fn workbook(&mut self, has: &dyn Fn(&str) -> bool) -> Result<String, String> {
        let (mut strings, mut targets, mut sheets) =
            (Vec::<String>::new(), HashMap::new(), Vec::new());
        if has("xl/sharedStrings.xml") {
            scan(&self.member("xl/sharedStrings.xml")?, &mut |piece| match (
                piece,
                strings.last_mut(),
            ) {
                (Piece::Open(b"si", _), _) => strings.push(String::new()),
                (Piece::Text(b"t", text), Some(last)) => *last += text,
                _ => {}
            })?;
        }
        scan(&self.member("xl/_rels/workbook.xml.rels")?, &mut |piece| {
            if let Piece::Open(b"Relationship", tag) = piece {
                targets.insert(attribute(tag, b"Id"), attribute(tag, b"Target"));
            }
        })?;
        let mut dates = Dates::default();
        if has("xl/styles.xml") {
            dates.read_styles(&self.member("xl/styles.xml")?)?;
        }
        scan(&self.member("xl/workbook.xml")?, &mut |piece| match piece {
            Piece::Open(b"sheet", tag) => {
                sheets.push((attribute(tag, b"name"), attribute(tag, b"id")));
            }
            Piece::Open(b"workbookPr", tag) => {
                dates.start_in_1904 = matches!(&*attribute(tag, b"date1904"), "1" | "true");
            }
            _ => {}
        })?;
        let mut text = String::new();
        for (name, id) in sheets {
            let target = targets.get(&id).ok_or_else(|| format!("the sheet {name} is missing"))?;
            let path =
                target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), str::to_owned);
            text += &format!(
                "[sheet {name}]\n{}",
                sheet::text(&self.member(&path)?, &strings, &dates)?
            );
        }
        Ok(text)
    }
}

/// Paragraphs as lines, and tables as rows. OpenDocument has text in elements of any name.
fn prose(xml: &[u8], is_open_document: bool) -> Result<String, String> {
    let (mut text, mut open_cells) = (String::new(), 0_usize);
    scan(xml, &mut |piece| match piece {
        Piece::Text(name, piece) if is_open_document || name == b"t" => text += piece,
        // A chart's labels and numbers.
        Piece::Text(b"v", piece) => text.extend([piece, " "]),
        Piece::Open(b"tc" | b"table-cell", _) => open_cells += 1,
        Piece::Close(b"tc" | b"table-cell") => {
            open_cells = open_cells.saturating_sub(1);
            text += "| ";
        }
        Piece::Close(b"p" | b"h") if open_cells > 0 => text.push(' '),
        Piece::Close(b"p" | b"h" | b"tr" | b"table-row" | b"br" | b"line-break" | b"ser") => {
            text.push('\n')
        }
        Piece::Close(b"tab" | b"s") => text.push(' '),
        _ => {}
    })?;
    Ok(text)
}

/// Names are without their namespace.
enum Piece<'a> {
    Open(&'a [u8], &'a BytesStart<'a>),
    /// With the name of the element that was opened last.
    Text(&'a [u8], &'a str),
    Close(&'a [u8]),
}

fn scan(xml: &[u8], on_piece: &mut dyn FnMut(Piece)) -> Result<(), String> {
    let mut reader = quick_xml::Reader::from_reader(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut inside = Vec::new();
    loop {
        match reader.read_event().map_err(|error| format!("its XML is damaged: {error}"))? {
            Event::Start(tag) => {
                inside = tag.local_name().as_ref().to_vec();
                on_piece(Piece::Open(&inside, &tag));
            }
            Event::End(tag) => {
                inside.clear();
                on_piece(Piece::Close(tag.local_name().as_ref()));
            }
            Event::Text(text) => on_piece(Piece::Text(&inside, &String::from_utf8_lossy(&text))),
            Event::CData(text) => on_piece(Piece::Text(&inside, &String::from_utf8_lossy(&text))),
            Event::GeneralRef(name) => {
                on_piece(Piece::Text(&inside, &unescaped(&[b"&", &*name, b";"].concat())));
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart, name: &[u8]) -> String {
    let found = tag.attributes().flatten().find(|it| it.key.local_name().as_ref() == name);
    found.map(|it| unescaped(&it.value)).unwrap_or_default()
}

fn unescaped(raw: &[u8]) -> String {
    let raw = String::from_utf8_lossy(raw);
    quick_xml::escape::unescape(&raw).map_or_else(|_| raw.to_string(), Into::into)
}
