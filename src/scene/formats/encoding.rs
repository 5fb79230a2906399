//! Guessing which encoding some text is in. The libraries decide; nothing here second-guesses them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The encoding that some lines of one file are in.
#[derive(Clone, Copy)]
pub struct Decoder(&'static Encoding);

impl Decoder {
    pub fn for_lines<'a>(lines: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        // The detector is slow, and ASCII tells it nothing.
        for line in lines.into_iter().filter(|line| !line.is_ascii()) {
            detector.feed(line, false);
            detector.feed(b"\n", false);
        }
        Self(detector.guess(None, Utf8Detection::Allow))
    }

    pub fn decode(self, bytes: &[u8]) -> String {
        self.0.decode_without_bom_handling(bytes).0.into_owned()
    }
}
