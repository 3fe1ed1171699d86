//! An atlas as plain data, whatever format it came in.

use std::collections::BTreeMap;

use tercet_core::glam::Vec2;
use tercet_core::{Alpha, Rect};

#[derive(Debug, PartialEq)]
pub struct AtlasData {
    /// The reference to the sheet, if the file states one.
    pub image: Option<String>,
    /// The form that the sheet's pixels are stored in.
    pub alpha: Alpha,
    pub frames: BTreeMap<String, FrameData>,
}

#[derive(Debug, Default, PartialEq)]
pub struct FrameData {
    /// What it covers of the sheet.
    pub area: Rect,
    /// Whether it is stored turned 90° clockwise.
    pub rotated: bool,
    /// The upright size before trimming.
    pub size: Vec2,
    /// From the untrimmed centre to the trimmed one, y up.
    pub offset: Vec2,
    pub anchor: Option<Vec2>,
    pub aliases: Vec<String>,
    /// Triangles in the sheet's pixels. Without any, the whole area belongs to the frame.
    pub polygon: Vec<[Vec2; 3]>,
}
