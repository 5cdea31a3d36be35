//! How alike two prompts are, by how well they compress together.

use flate2::{Compress, Compression, FlushCompress};
use rustc_hash::FxHashSet;

/// The pairs of `texts`, by index, that are closer than `limit`, each with its distance.
///
/// The distance is the normalised compression distance of the lower-cased texts under deflate at
/// level 9. That is gzip without its 18 bytes of header, which swamp a short prompt.
pub fn close_pairs(
    texts: &[&str],
    limit: f64,
) -> impl Iterator<Item = (usize, usize, f64)> + use<> {
    let mut deflate = Compress::new(Compression::best(), false);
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

struct Text {
    plain: String,
    size: f64,
    triples: FxHashSet<[u8; 3]>,
}

impl Text {
    fn new(text: &str, deflate: &mut Compress) -> Self {
        let plain = text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
        let triples =
            plain.as_bytes().windows(3).map(|bytes| [bytes[0], bytes[1], bytes[2]]).collect();
        Self { size: compressed_size(&plain, deflate), triples, plain }
    }

    /// Deflate saves only on repeats of three bytes or more, so this spares most pairs its cost.
    fn may_be_within(&self, limit: f64, other: &Self) -> bool {
        let shared = self.triples.iter().filter(|triple| other.triples.contains(*triple)).count();
        shared as f64 >= (0.6 - limit) * self.triples.len().min(other.triples.len()) as f64
    }

    fn distance(&self, other: &Self, deflate: &mut Compress) -> f64 {
        if self.plain == other.plain {
            return 0.0;
        }
        let together = compressed_size(&[self.plain.as_str(), &other.plain].concat(), deflate);
        (together - self.size.min(other.size)) / self.size.max(other.size)
    }
}

fn compressed_size(text: &str, deflate: &mut Compress) -> f64 {
    deflate.reset();
    let mut out = Vec::with_capacity(text.len() * 2 + 64);
    deflate
        .compress_vec(text.as_bytes(), &mut out, FlushCompress::Finish)
        .map_or(text.len(), |_| out.len()) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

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
