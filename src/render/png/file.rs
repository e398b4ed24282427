//! The PNG file format.

use super::canvas::Canvas;
use image::{
    ExtendedColorType, ImageEncoder,
    codecs::png::{CompressionType, FilterType, PngEncoder},
};

pub fn encode(Canvas(pixmap): Canvas) -> Vec<u8> {
    let (width, height) = (pixmap.width(), pixmap.height());
    let mut file = Vec::new();
    PngEncoder::new_with_quality(&mut file, CompressionType::Default, FilterType::NoFilter)
        .write_image(&without_alpha(pixmap.take()), width, height, ExtendedColorType::Rgb8)
        .expect("a canvas is never empty, and writing to memory cannot fail");
    file
}

/// Every pixel is opaque. This works in place, because the largest picture has 268 MB of pixels.
fn without_alpha(mut bytes: Vec<u8>) -> Vec<u8> {
    let pixels = bytes.len() / 4;
    for pixel in 0..pixels {
        bytes.copy_within(4 * pixel..4 * pixel + 3, 3 * pixel);
    }
    bytes.truncate(3 * pixels);
    bytes
}
