//! Depth images as files of 32-bit floats.

use std::io::Cursor;
use std::path::Path;

use tercet_core::DepthImage;
use tiff::encoder::TiffEncoder;
use tiff::encoder::colortype::Gray32Float;

use crate::error::ensure;
use crate::{Error, Result};

/// A kind of file that holds one 32-bit float for each pixel, unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DepthFormat {
    /// A NumPy array of rows, from the top: `.npy`.
    Npy,
    /// A portable float map, whose rows run from the bottom: `.pfm`.
    Pfm,
    /// An uncompressed grey TIFF: `.tif` or `.tiff`.
    Tiff,
}

impl DepthFormat {
    /// The format that a path's extension names.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        match path.as_ref().extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("npy") => Ok(Self::Npy),
            Some("pfm") => Ok(Self::Pfm),
            Some("tif" | "tiff") => Ok(Self::Tiff),
            _ => Err(Error::invalid("the name must end in .npy, .pfm, .tif or .tiff")),
        }
    }

    /// The bytes of a file.
    pub fn encode(self, DepthImage { width, height, pixels }: &DepthImage) -> Result<Vec<u8>> {
        let count = u64::from(*width) * u64::from(*height);
        ensure!(
            count > 0 && count == pixels.len() as u64,
            "{} depths do not make {width}×{height}",
            pixels.len()
        );
        let rows = pixels.chunks(*width as usize);
        match self {
            Self::Npy => {
                let fields =
                    format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({height}, {width}), }}");
                // Version 1.0, and a header of 118 bytes, so that the data starts at 128.
                let header = [b"\x93NUMPY\x01\x00\x76\x00", format!("{fields:117}\n").as_bytes()].concat();
                Ok(with_rows(header, rows))
            }
            Self::Pfm => Ok(with_rows(format!("Pf\n{width} {height}\n-1.0\n").into(), rows.rev())),
            Self::Tiff => {
                let mut file = Cursor::new(Vec::new());
                TiffEncoder::new(&mut file)
                    .and_then(|mut encoder| encoder.write_image::<Gray32Float>(*width, *height, pixels))
                    .map_err(Error::invalid)?;
                Ok(file.into_inner())
            }
        }
    }
}

fn with_rows<'a>(mut bytes: Vec<u8>, rows: impl Iterator<Item = &'a [f32]>) -> Vec<u8> {
    rows.for_each(|row| bytes.extend(row.iter().flat_map(|depth| depth.to_le_bytes())));
    bytes
}

#[cfg(test)]
mod tests {
    use tiff::decoder::{Decoder, DecodingResult};

    use super::*;

    #[test]
    fn each_format_has_its_header_and_its_order_of_rows() {
        let image = DepthImage { width: 1, height: 2, pixels: vec![1.5, f32::INFINITY] };
        let encode = |name| DepthFormat::of(name).unwrap().encode(&image).unwrap();
        let [top, bottom] = [1.5, f32::INFINITY].map(f32::to_le_bytes);
        assert_eq!(encode("a.PFM"), [&b"Pf\n1 2\n-1.0\n"[..], &bottom, &top].concat());

        let npy = encode("a.npy");
        assert!(str::from_utf8(&npy[10..128]).unwrap().trim_end().ends_with("'shape': (2, 1), }"));
        assert_eq!(npy[127..], [&b"\n"[..], &top, &bottom].concat());

        let read = Decoder::new(Cursor::new(encode("a.tif"))).unwrap().read_image().unwrap();
        assert!(matches!(read, DecodingResult::F32(depths) if depths == image.pixels));
    }
}
