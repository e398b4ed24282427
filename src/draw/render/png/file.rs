//! The PNG file format, and the mark by which `explore` tells its own pictures from a user's files.

use super::canvas::Canvas;
use image::{
    ExtendedColorType, ImageEncoder,
    codecs::png::{CompressionType, FilterType, PngEncoder},
};
use png::text_metadata::{EncodableTextChunk, TEXtChunk};
use std::{fs::File, io::BufReader, path::Path};

/// Every PNG starts with a signature and a header chunk, which take this many bytes.
const HEADER_LENGTH: usize = 33;

fn mark_of_explore() -> TEXtChunk {
    TEXtChunk::new("Software", "dfmap explore")
}

/// Whether the file at `path` is a PNG that `dfmap explore` made.
pub fn is_made_by_explore(path: &Path) -> bool {
    // Opening a pipe would block.
    let file = path.is_file().then(|| File::open(path).ok()).flatten();
    let reader = file.and_then(|file| png::Decoder::new(BufReader::new(file)).read_info().ok());
    reader.is_some_and(|reader| reader.info().uncompressed_latin1_text.contains(&mark_of_explore()))
}

pub fn encode(Canvas(pixmap): Canvas, is_made_by_explore: bool) -> Vec<u8> {
    let (width, height) = (pixmap.width(), pixmap.height());
    let mut file = Vec::new();
    PngEncoder::new_with_quality(&mut file, CompressionType::Default, FilterType::NoFilter)
        .write_image(&without_alpha(pixmap.take()), width, height, ExtendedColorType::Rgb8)
        .expect("a canvas is never empty, and writing to memory cannot fail");
    if is_made_by_explore {
        let mut mark = Vec::new();
        mark_of_explore().encode(&mut mark).expect("the mark is plain ASCII");
        file.splice(HEADER_LENGTH..HEADER_LENGTH, mark);
    }
    file
}

/// Removes the alpha channel, since every pixel is opaque. This works in place, because the largest picture
/// has 268 MB of pixels.
fn without_alpha(mut bytes: Vec<u8>) -> Vec<u8> {
    let pixels = bytes.len() / 4;
    for pixel in 0..pixels {
        bytes.copy_within(4 * pixel..4 * pixel + 3, 3 * pixel);
    }
    bytes.truncate(3 * pixels);
    bytes
}
