//! How alike two prompts are, by how well they compress together.

use miniz_oxide::deflate::core::deflate_flags::TDEFL_FORCE_ALL_STATIC_BLOCKS;
use miniz_oxide::deflate::core::{
    CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params,
};
use rustc_hash::FxHashSet;

use crate::text::prompt_key;

/// The pairs of `texts`, by index, that are closer than `limit`, each with its distance.
///
/// The distance is the normalised compression distance of the lower-cased texts under deflate at
/// level 9. That is gzip without its 18 bytes of header, which swamp a short prompt.
pub fn close_pairs(
    texts: &[&str],
    limit: f64,
) -> impl Iterator<Item = (usize, usize, f64)> + use<> {
    let mut deflate = Deflate::new();
    let texts: Vec<_> = texts.iter().map(|text| Text::new(text, &mut deflate)).collect();
    let count = texts.len();
    let pairs = (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)));
    pairs.filter_map(move |(a, b)| {
        let distance = texts[a]
            .may_be_within(limit, &texts[b])
            .then(|| texts[a].distance(&texts[b], &mut deflate))?;
        (distance < limit).then_some((a, b, distance))
    })
}

/// The first of the `earlier` texts that [`close_pairs`] would pair with `text`.
pub fn first_close<'a>(
    mut earlier: impl Iterator<Item = &'a str>,
    text: &str,
    limit: f64,
) -> Option<&'a str> {
    let mut deflate = Deflate::new();
    let text = Text::new(text, &mut deflate);
    earlier.find(|earlier| {
        let earlier = Text::new(earlier, &mut deflate);
        earlier.may_be_within(limit, &text) && earlier.distance(&text, &mut deflate) < limit
    })
}

struct Text {
    plain: String,
    size: f64,
    triples: FxHashSet<[u8; 3]>,
}

impl Text {
    fn new(text: &str, deflate: &mut Deflate) -> Self {
        let plain = prompt_key(text);
        let triples =
            plain.as_bytes().windows(3).map(|bytes| [bytes[0], bytes[1], bytes[2]]).collect();
        Self { size: deflate.size(&plain), triples, plain }
    }

    /// Deflate saves only on repeats of three bytes or more, so this spares most pairs its cost.
    fn may_be_within(&self, limit: f64, other: &Self) -> bool {
        let shared = self.triples.iter().filter(|triple| other.triples.contains(*triple)).count();
        shared as f64 >= (0.6 - limit) * self.triples.len().min(other.triples.len()) as f64
    }

    fn distance(&self, other: &Self, deflate: &mut Deflate) -> f64 {
        if self.plain == other.plain {
            return 0.0;
        }
        let together = deflate.size(&[self.plain.as_str(), &other.plain].concat());
        (together - self.size.min(other.size)) / self.size.max(other.size)
    }
}

/// Like zlib, takes the shorter of deflate's fixed code and one fitted to the text.
struct Deflate([Box<CompressorOxide>; 2]);

impl Deflate {
    fn new() -> Self {
        let raw_at_level_9 = create_comp_flags_from_zip_params(9, -15, 0);
        Self(
            [0, TDEFL_FORCE_ALL_STATIC_BLOCKS]
                .map(|code| Box::new(CompressorOxide::new(raw_at_level_9 | code))),
        )
    }

    fn size(&mut self, text: &str) -> f64 {
        let sizes = self.0.iter_mut().map(|compressor| {
            let mut size = 0;
            compressor.reset();
            compress_to_output(compressor, text.as_bytes(), TDEFLFlush::Finish, |bytes| {
                size += bytes.len();
                true
            });
            size as f64
        });
        // The compressor stores text with no repeats as it is, which takes more than coding it.
        let bits: usize = text.bytes().map(|byte| if byte < 144 { 8 } else { 9 }).sum();
        sizes.fold((bits + 10).div_ceil(8) as f64, f64::min)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_gzips_less_its_header() {
        let mut deflate = Deflate::new();
        let both = "fix the failing test in parser.rsfix the failing test in lexer.rs";
        for (text, gzip) in [("fix bug", 27.0), (&both[..33], 53.0), (both, 61.0)] {
            assert!((deflate.size(text) + 18.0 - gzip).abs() <= 1.0, "{text}");
        }
    }

    #[test]
    fn near_copies_are_close_and_short_unrelated_prompts_are_not() {
        let texts = [
            "fix the failing test in parser.rs",
            "fix the failing test in lexer.rs",
            "fix bug",
            "add docs",
            " Add  DOCS",
            "write release notes for version two",
        ];
        let pairs: Vec<_> = close_pairs(&texts, 0.3).map(|(a, b, _)| (a, b)).collect();
        assert_eq!(pairs, [(0, 1), (3, 4)]);
    }
}
