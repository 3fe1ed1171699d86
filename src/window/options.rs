//! What a window starts as.

use crate::{Color, NodeId, Viewport};

/// How to open a window. A title alone converts to one.
///
/// Once the window is open, all but its title, size and `resizable` are fields of its
/// [target](crate::RenderTarget), and can be changed there.
#[derive(Clone, Debug, PartialEq)]
pub struct WindowOptions {
    /// The title.
    pub title: String,
    /// The width and height before the display's scale factor, which are those of the 2D view: 960 by 540.
    pub size: (u32, u32),
    /// Whether frames keep to the display's rate; they do by default.
    pub vsync: bool,
    /// Whether edges are smoothed with four samples to a pixel; by default they are not.
    pub multisampled: bool,
    /// Whether the user can resize it, as by default.
    pub resizable: bool,
    /// What fills it before its viewports are drawn: black by default.
    pub background: Color,
    /// What it shows. With none, that is the main scene in the 2D view.
    pub viewports: Vec<Viewport>,
}

impl WindowOptions {
    /// The defaults, with a title.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            size: (960, 540),
            vsync: true,
            multisampled: false,
            resizable: true,
            background: Color::BLACK,
            viewports: Vec::new(),
        }
    }

    /// Sets the size, before the display's scale factor.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: (width, height), ..self }
    }

    /// Keeps to the display's rate, or draws as fast as it can.
    pub fn vsync(self, vsync: bool) -> Self {
        Self { vsync, ..self }
    }

    /// Smooths edges with four samples to a pixel.
    pub fn multisampled(self) -> Self {
        Self { multisampled: true, ..self }
    }

    /// Lets the user resize it, or not.
    pub fn resizable(self, resizable: bool) -> Self {
        Self { resizable, ..self }
    }

    /// Sets the background.
    pub fn background(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// Adds a viewport.
    pub fn viewport(mut self, viewport: Viewport) -> Self {
        self.viewports.push(viewport);
        self
    }

    /// Adds a viewport that fills the window and looks through a camera of the main scene.
    pub fn camera(self, camera: NodeId) -> Self {
        self.viewport(Viewport::new().camera(camera))
    }
}

impl From<&str> for WindowOptions {
    fn from(title: &str) -> Self {
        Self::new(title)
    }
}

impl From<String> for WindowOptions {
    fn from(title: String) -> Self {
        Self::new(title)
    }
}
