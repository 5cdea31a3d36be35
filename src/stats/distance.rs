//! How alike two prompts are, by how well they compress together.

use std::cell::OnceCell;
use std::cmp::Reverse;

use miniz_oxide::deflate::core::deflate_flags::TDEFL_FORCE_ALL_STATIC_BLOCKS;
use miniz_oxide::deflate::core::{
    CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::prompt_key;

/// The pairs of `texts`, by index, that are closer than `limit`, each with its distance.
///
/// The distance is the normalised compression distance of the lower-cased texts under deflate at
/// level 9. That is gzip without its 18 bytes of header, which swamp a short prompt.
pub fn close_pairs(texts: &[&str], limit: f64) -> impl Iterator<Item = (usize, usize, f64)> {
    let mut earlier = Neighbours::new(limit);
    texts.iter().enumerate().flat_map(move |(later, text)| {
        earlier.add(text).into_iter().map(move |(earlier, distance)| (earlier, later, distance))
    })
}

/// Up to this many texts, each is compared with every other.
const FEW: usize = 128;
/// Among more, a text is compared with the few that share most of its runs of eight bytes. To come
/// close, a text must be made of a few long pieces of the other.
const COMPARED: usize = 4;
/// Of the texts that have a common run, only the latest count.
const HOLDERS_COUNTED: usize = 16;

/// Texts among which those close to another are found at a cost that does not grow with them.
pub struct Neighbours {
    limit: f64,
    deflate: Deflate,
    texts: Vec<Text>,
    holders: FxHashMap<u64, Vec<u32>>,
}

impl Neighbours {
    pub fn new(limit: f64) -> Self {
        Self { limit, deflate: Deflate::new(), texts: Vec::new(), holders: FxHashMap::default() }
    }

    /// Returns what [`Self::close_to`] would have.
    pub fn add(&mut self, text: &str) -> Vec<(usize, f64)> {
        let text = Text::new(text);
        let close = self.search(&text);
        for run in text.runs() {
            self.holders.entry(run).or_default().push(self.texts.len() as u32);
        }
        self.texts.push(text);
        close
    }

    /// The texts that are closer than the limit, by the order they were added in, with the distances.
    pub fn close_to(&mut self, text: &str) -> Vec<(usize, f64)> {
        self.search(&Text::new(text))
    }

    fn search(&mut self, text: &Text) -> Vec<(usize, f64)> {
        let suspects = if self.texts.len() <= FEW {
            (0..self.texts.len()).collect()
        } else {
            self.suspects(text)
        };
        let close =
            |at: usize| Some((at, self.texts[at].within(self.limit, text, &mut self.deflate)?));
        suspects.into_iter().filter_map(close).collect()
    }

    fn suspects(&self, text: &Text) -> Vec<usize> {
        let mut shared = FxHashMap::<u32, usize>::default();
        for holders in text.runs().iter().filter_map(|run| self.holders.get(run)) {
            for &holder in holders.iter().rev().take(HOLDERS_COUNTED) {
                *shared.entry(holder).or_default() += 1;
            }
        }
        let mut most: Vec<_> =
            shared.into_iter().map(|(at, runs)| (Reverse(runs), at as usize)).collect();
        most.sort_unstable();
        let mut suspects: Vec<_> = most.into_iter().take(COMPARED).map(|(_, at)| at).collect();
        suspects.sort_unstable();
        suspects
    }
}

/// The first of the `earlier` texts that [`close_pairs`] would pair with `text`.
pub fn first_close<'a>(
    mut earlier: impl Iterator<Item = &'a str>,
    text: &str,
    limit: f64,
) -> Option<&'a str> {
    let mut deflate = Deflate::new();
    let text = Text::new(text);
    earlier.find(|earlier| Text::new(earlier).within(limit, &text, &mut deflate).is_some())
}

struct Text {
    plain: String,
    /// Once it is compressed.
    size: OnceCell<f64>,
    triples: FxHashSet<[u8; 3]>,
}

impl Text {
    fn new(text: &str) -> Self {
        let plain = prompt_key(text);
        let triples = plain.as_bytes().array_windows().copied().collect();
        Self { size: OnceCell::new(), triples, plain }
    }

    /// Each run of eight bytes. The start of the text counts as one, however short it is.
    fn runs(&self) -> FxHashSet<u64> {
        let bytes = self.plain.as_bytes();
        let start = bytes.iter().take(8).fold(0, |run, &byte| run << 8 | u64::from(byte));
        bytes.array_windows().map(|run| u64::from_be_bytes(*run)).chain([start]).collect()
    }

    /// The distance, if it is under `limit`.
    fn within(&self, limit: f64, other: &Self, deflate: &mut Deflate) -> Option<f64> {
        self.may_be_within(limit, other)
            .then(|| self.distance(other, deflate))
            .filter(|far| *far < limit)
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
        let [one, other] =
            [self, other].map(|text| *text.size.get_or_init(|| deflate.size(&text.plain)));
        (together - one.min(other)) / one.max(other)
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

    #[test]
    fn a_near_copy_is_found_among_many_texts_with_the_same_words() {
        let words: Vec<_> =
            "merge the scans into one file and send it to my team by noon please now"
                .split(' ')
                .collect();
        let mut random = fastrand::Rng::with_seed(7);
        let mut sentence =
            || Vec::from_iter((0..16).map(|_| words[random.usize(..words.len())])).join(" ");
        let mut texts: Vec<_> = (0..FEW + 72).map(|_| sentence()).collect();
        texts.extend([format!("{} today", texts[3]), "ok".into(), "OK".into()]);
        let mut neighbours = Neighbours::new(0.3);
        let close: Vec<_> = texts.iter().map(|text| neighbours.add(text)).collect();
        assert_eq!((close[200][0].0, &close[202][..]), (3, &[(201, 0.0)][..]));
    }
}
