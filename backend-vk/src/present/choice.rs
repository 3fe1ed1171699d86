//! What to ask of a surface, given what it offers.

use ash::vk::{self, Format, PresentModeKHR as Mode};

/// The formats that store what a shader writes, to 8 bits or better. The commonest come first.
const UNCONVERTED: [Format; 5] = [
    Format::B8G8R8A8_UNORM,
    Format::R8G8B8A8_UNORM,
    Format::A8B8G8R8_UNORM_PACK32,
    Format::A2R10G10B10_UNORM_PACK32,
    Format::A2B10G10R10_UNORM_PACK32,
];
/// The colour formats that encode it as sRGB.
const ENCODING: [Format; 5] = [
    Format::B8G8R8A8_SRGB,
    Format::R8G8B8A8_SRGB,
    Format::A8B8G8R8_SRGB_PACK32,
    Format::B8G8R8_SRGB,
    Format::R8G8B8_SRGB,
];

/// The best format in which the display takes values for sRGB.
pub(super) fn format(offered: &[vk::SurfaceFormatKHR]) -> Option<vk::SurfaceFormatKHR> {
    let rank = |format| UNCONVERTED.iter().chain(&ENCODING).position(|&known| known == format);
    let usable = offered.iter().filter(|offer| offer.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR);
    usable.copied().min_by_key(|offer| rank(offer.format).unwrap_or(usize::MAX))
}

pub(super) fn encodes_srgb(format: Format) -> bool {
    ENCODING.contains(&format)
}

/// `clocked` says that the caller waits for the display itself, and needs only that pictures do not tear.
pub(super) fn mode(offered: &[Mode], vsync: bool, clocked: bool) -> Mode {
    let wanted: &[Mode] = match (vsync, clocked) {
        (true, false) => &[],
        (true, true) => &[Mode::MAILBOX],
        (false, _) => &[Mode::IMMEDIATE, Mode::MAILBOX],
    };
    // Every surface has FIFO.
    wanted.iter().copied().find(|mode| offered.contains(mode)).unwrap_or(Mode::FIFO)
}

/// The size of the images for a picture; `None` if there can be none, as while the window is minimised.
pub(super) fn extent(
    surface: &vk::SurfaceCapabilitiesKHR,
    picture: vk::Extent2D,
    longest_side: u32,
) -> Option<vk::Extent2D> {
    let (least, most) = (surface.min_image_extent, surface.max_image_extent);
    let extent = match surface.current_extent.width {
        // The window takes its size from the images.
        u32::MAX => vk::Extent2D {
            width: picture.width.max(least.width).min(most.width),
            height: picture.height.max(least.height).min(most.height),
        },
        _ => surface.current_extent,
    };
    [extent.width, extent.height].iter().all(|side| (1..=longest_side).contains(side)).then_some(extent)
}

/// One is shown, one waits and one is drawn.
pub(super) fn image_count(surface: &vk::SurfaceCapabilitiesKHR) -> u32 {
    let most = if surface.max_image_count == 0 { u32::MAX } else { surface.max_image_count };
    surface.min_image_count.max(3).min(most)
}

/// Leaves it to the display to turn the picture, if it can.
pub(super) fn transform(surface: &vk::SurfaceCapabilitiesKHR) -> vk::SurfaceTransformFlagsKHR {
    let identity = vk::SurfaceTransformFlagsKHR::IDENTITY;
    if surface.supported_transforms.contains(identity) { identity } else { surface.current_transform }
}

/// Alpha is written as 1, so any way will do. The first is the cheapest.
pub(super) fn composite_alpha(surface: &vk::SurfaceCapabilitiesKHR) -> vk::CompositeAlphaFlagsKHR {
    use vk::CompositeAlphaFlagsKHR as Alpha;
    let ways = [Alpha::OPAQUE, Alpha::PRE_MULTIPLIED, Alpha::POST_MULTIPLIED];
    ways.into_iter().find(|&way| surface.supported_composite_alpha.contains(way)).unwrap_or(Alpha::INHERIT)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size(width: u32, height: u32) -> vk::Extent2D {
        vk::Extent2D { width, height }
    }

    #[test]
    fn a_format_that_converts_nothing_is_preferred_to_srgb_and_that_to_a_coarse_one() {
        let offer = |format| vk::SurfaceFormatKHR { format, color_space: vk::ColorSpaceKHR::SRGB_NONLINEAR };
        let hdr = offer(Format::B8G8R8A8_UNORM).color_space(vk::ColorSpaceKHR::HDR10_ST2084_EXT);
        let usable = [Format::R5G6B5_UNORM_PACK16, Format::B8G8R8A8_SRGB, Format::R8G8B8A8_UNORM].map(offer);
        let offered = [&[hdr], &usable[..]].concat();
        assert_eq!(format(&offered[..1]), None);
        for count in 2..=4 {
            assert_eq!(format(&offered[..count]), Some(offered[count - 1]));
        }
    }

    #[test]
    fn vsync_never_tears_and_without_it_nothing_waits_if_that_can_be() {
        let all = [Mode::FIFO, Mode::MAILBOX, Mode::IMMEDIATE];
        assert_eq!([mode(&all, true, false), mode(&all, true, true)], [Mode::FIFO, Mode::MAILBOX]);
        assert_eq!([1, 2, 3].map(|count| mode(&all[..count], false, false)), all);
    }

    #[test]
    fn images_follow_the_window_unless_it_follows_them() {
        let surface =
            vk::SurfaceCapabilitiesKHR::default().min_image_extent(size(2, 2)).max_image_extent(size(50, 50));
        let of = |current, picture| extent(&surface.current_extent(current), picture, 100);
        assert_eq!(of(size(30, 20), size(7, 7)), Some(size(30, 20)));
        assert_eq!(of(size(u32::MAX, u32::MAX), size(1, 70)), Some(size(2, 50)));
        assert_eq!([size(0, 0), size(30, 0), size(101, 1)].map(|current| of(current, size(7, 7))), [None; 3]);
    }

    #[test]
    fn the_number_of_images_keeps_to_the_limits() {
        let of = |(least, most)| {
            image_count(&vk::SurfaceCapabilitiesKHR::default().min_image_count(least).max_image_count(most))
        };
        assert_eq!([(1, 2), (2, 0), (2, 8), (4, 0)].map(of), [2, 3, 3, 4]);
    }
}
