//! Files as people save them, decoded to UTF-8 and back.

pub const MIB: u64 = 1024 * 1024;

/// How a file's text was stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8Bom,
    Utf16 { big_endian: bool, bom: bool },
    Windows1252,
}

impl Encoding {
    /// The inverse of decoding: text that was not changed gets its old bytes back.
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8Bom => ["\u{feff}", text].concat().into(),
            Self::Utf16 { big_endian, bom } => {
                let bytes = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                let units = bom.then_some(0xfeff).into_iter().chain(text.encode_utf16());
                units.flat_map(bytes).collect()
            }
            Self::Windows1252 => match encoding_rs::WINDOWS_1252.encode(text) {
                (bytes, _, false) => bytes.into_owned(),
                // The old code page cannot hold the new text, and no character may be lost.
                (_, _, true) => text.into(),
            },
        }
    }

    fn of_utf16(bytes: &[u8]) -> Option<Self> {
        let (big_endian, bom) = match bytes {
            [0xff, 0xfe, ..] => (false, true),
            [0xfe, 0xff, ..] => (true, true),
            [1..0x80, 0, _, 0, ..] => (false, false),
            [0, 1..0x80, 0, _, ..] => (true, false),
            _ => return None,
        };
        Some(Self::Utf16 { big_endian, bom })
    }
}

/// A file's text, without its byte-order mark. Line ends are as they were saved.
#[derive(Clone, Debug)]
pub struct Decoded {
    /// The text.
    pub text: String,
    /// How the file was saved.
    pub encoding: Encoding,
}

impl Decoded {
    /// `None` where the bytes are no text in any encoding that we know.
    pub fn from_bytes(mut bytes: Vec<u8>) -> Option<Self> {
        let (text, encoding) = match Encoding::of_utf16(&bytes) {
            Some(encoding @ Encoding::Utf16 { big_endian, bom }) => {
                let codec = if big_endian { encoding_rs::UTF_16BE } else { encoding_rs::UTF_16LE };
                let body = &bytes[if bom { 2 } else { 0 }..];
                let text = codec.decode_without_bom_handling_and_without_replacement(body)?;
                (text.into_owned(), encoding)
            }
            _ if bytes.starts_with("\u{feff}".as_bytes()) => {
                bytes.drain(..3);
                (String::from_utf8(bytes).ok()?, Encoding::Utf8Bom)
            }
            _ => match String::from_utf8(bytes) {
                Ok(text) => (text, Encoding::Utf8),
                Err(error) => (legacy_text(error.as_bytes())?, Encoding::Windows1252),
            },
        };
        Some(Self { text, encoding })
    }
}

/// Any bytes decode as Windows-1252, so rule out what is plainly something else.
fn legacy_text(bytes: &[u8]) -> Option<String> {
    let multibyte =
        |chunk: std::str::Utf8Chunk| chunk.valid().chars().filter(|c| !c.is_ascii()).count();
    let valid: usize = bytes.utf8_chunks().map(multibyte).sum();
    let invalid = bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count();
    let damaged_utf8 = valid >= invalid;
    // Western text has accents here and there; long runs of high bytes are another script.
    let other_script = bytes.split(u8::is_ascii).any(|run| run.len() > 5);
    if damaged_utf8 || other_script || bytes.contains(&0) {
        return None;
    }
    Some(encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_round_trips() {
        let utf16 = [false, true]
            .into_iter()
            .flat_map(|big_endian| [false, true].map(|bom| Encoding::Utf16 { big_endian, bom }));
        for encoding in utf16.chain([Encoding::Utf8, Encoding::Utf8Bom, Encoding::Windows1252]) {
            let text = "name: café – “déjà vu”\r\n";
            let decoded = Decoded::from_bytes(encoding.encode(text)).unwrap();
            assert_eq!((decoded.text.as_str(), decoded.encoding), (text, encoding));
        }
    }

    #[test]
    fn other_code_pages_and_damaged_utf8_are_refused() {
        let russian = encoding_rs::WINDOWS_1251.encode("привет, мир").0.into_owned();
        assert!(Decoded::from_bytes(russian).is_none());
        assert!(Decoded::from_bytes(["déjà".as_bytes(), b"\xff"].concat()).is_none());
    }
}
