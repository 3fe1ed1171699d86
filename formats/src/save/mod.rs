//! Output: pictures, depths, and files that are replaced whole or not at all.

mod depth;
mod pending;

use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use tercet_core::{Alpha, Image};

pub use self::depth::DepthFormat;
pub use self::pending::PendingFile;
use crate::error::Locate;
use crate::{Error, Result};

/// The bytes of an RGBA PNG file, with straight alpha.
pub fn encode_png(image: &Image) -> Result<Vec<u8>> {
    let straight = image.with_alpha(Alpha::Straight);
    let mut bytes = Vec::new();
    PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Adaptive)
        .write_image(straight.bytes(), image.width(), image.height(), ExtendedColorType::Rgba8)
        .map_err(Error::invalid)?;
    Ok(bytes)
}

/// Writes an RGBA PNG file with straight alpha. After a failure, an existing file is as it was.
///
/// A symbolic link is followed, and a pipe or a device such as `/dev/stdout` is written directly.
pub fn save_png(path: impl AsRef<Path>, image: &Image) -> Result<()> {
    let path = path.as_ref();
    PendingFile::new(path, encode_png(image).in_file(path)?)?.commit()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::load_image;

    fn pixel(alpha: Alpha, rgba: [u8; 4]) -> Image {
        Image::new(1, 1, alpha, rgba.into()).unwrap()
    }

    #[test]
    fn a_file_is_replaced_by_straight_alpha_and_nothing_else_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.png");
        fs::write(&path, "old").unwrap();
        save_png(&path, &pixel(Alpha::Premultiplied, [51, 0, 17, 51])).unwrap();
        assert_eq!(load_image(&path).unwrap(), pixel(Alpha::Straight, [255, 0, 85, 51]));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_missing_folder_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("absent/out.png");
        let message = save_png(&path, &pixel(Alpha::Straight, [0; 4])).unwrap_err().to_string();
        assert!(message.starts_with(&format!("{}: cannot write", path.display())), "{message}");
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_survive() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [link, file, circle] =
            ["link.png", "file.png", "circle.png"].map(|name| folder.path().join(name));
        let image = pixel(Alpha::Straight, [1, 2, 3, 4]);
        symlink("file.png", &link).unwrap();
        save_png(&link, &image).unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        save_png(&link, &image).unwrap();
        assert!(link.is_symlink());
        assert_eq!(load_image(&file).unwrap(), image);
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);

        symlink("circle.png", &circle).unwrap();
        assert!(matches!(save_png(&circle, &image).unwrap_err().root_cause(), Error::Write(_)));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn an_open_descriptor_receives_the_picture() {
        use std::os::fd::AsRawFd;
        let file = tempfile::tempfile().unwrap();
        let image = pixel(Alpha::Straight, [1, 2, 3, 4]);
        save_png(format!("/dev/fd/{}", file.as_raw_fd()), &image).unwrap();
        assert_eq!(file.metadata().unwrap().len(), encode_png(&image).unwrap().len() as u64);
    }
}
