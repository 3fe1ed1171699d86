//! The other side of the X server: the user, and the window manager that Xvfb lacks.

use tercet::{Alpha, Image};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    self, AtomEnum, ClientMessageEvent, ConfigureWindowAux, ConnectionExt as _, CreateWindowAux, EventMask,
    ImageFormat, InputFocus, MapState, PropMode, Window, WindowClass,
};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

pub struct Desktop {
    x: RustConnection,
    root: Window,
}

impl Desktop {
    pub fn connect() -> Self {
        let (x, screen) = x11rb::connect(None).unwrap();
        Self { root: x.setup().roots[screen].root, x }
    }

    pub fn screenshot(&self, window: Window) -> Image {
        let xproto::GetGeometryReply { width, height, .. } =
            self.x.get_geometry(window).unwrap().reply().unwrap();
        let image = self.x.get_image(ImageFormat::Z_PIXMAP, window, 0, 0, width, height, !0).unwrap();
        let pixels = image.reply().unwrap().data;
        let rgba = pixels.chunks(4).flat_map(|bgrx| [bgrx[2], bgrx[1], bgrx[0], 255]).collect();
        Image::new(width.into(), height.into(), Alpha::Premultiplied, rgba).unwrap()
    }

    pub fn shows(&self, window: Window) -> bool {
        let attributes = self.x.get_window_attributes(window).unwrap().reply();
        attributes.is_ok_and(|attributes| attributes.map_state == MapState::VIEWABLE)
    }

    pub fn title(&self, window: Window) -> String {
        let name = self.x.get_property(false, window, self.atom("_NET_WM_NAME"), AtomEnum::ANY, 0, 256);
        String::from_utf8(name.unwrap().reply().unwrap().value).unwrap()
    }

    pub fn resize(&self, window: Window, (width, height): (u32, u32)) {
        self.configure(window, ConfigureWindowAux::new().width(width).height(height));
    }

    pub fn move_to(&self, window: Window, x: i32, y: i32) {
        self.configure(window, ConfigureWindowAux::new().x(x).y(y));
    }

    pub fn set_minimized(&self, window: Window, minimized: bool) {
        let hidden = Vec::from_iter(minimized.then(|| self.atom("_NET_WM_STATE_HIDDEN")));
        let state = self.atom("_NET_WM_STATE");
        self.x.change_property32(PropMode::REPLACE, window, state, AtomEnum::ATOM, &hidden).unwrap();
        let request = if minimized { self.x.unmap_window(window) } else { self.x.map_window(window) };
        request.unwrap().check().unwrap();
    }

    /// Covers the whole screen with a window while `meanwhile` runs.
    pub fn covered(&self, meanwhile: impl FnOnce()) {
        let (cover, plain) = (self.x.generate_id().unwrap(), CreateWindowAux::new().background_pixel(0));
        self.x
            .create_window(0, cover, self.root, 0, 0, 1024, 768, 0, WindowClass::INPUT_OUTPUT, 0, &plain)
            .unwrap();
        self.x.map_window(cover).unwrap().check().unwrap();
        meanwhile();
        self.x.destroy_window(cover).unwrap().check().unwrap();
    }

    pub fn close(&self, window: Window) {
        let data = [self.atom("WM_DELETE_WINDOW"), CURRENT_TIME, 0, 0, 0];
        let message = ClientMessageEvent::new(32, window, self.atom("WM_PROTOCOLS"), data);
        self.x.send_event(false, window, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    }

    pub fn focus(&self, window: Option<Window>) {
        self.x
            .set_input_focus(InputFocus::NONE, window.unwrap_or(NONE), CURRENT_TIME)
            .unwrap()
            .check()
            .unwrap();
    }

    pub fn key(&self, code: u8, is_down: bool) {
        self.fake(if is_down { xproto::KEY_PRESS_EVENT } else { xproto::KEY_RELEASE_EVENT }, code, 0, 0);
    }

    pub fn button(&self, number: u8, is_down: bool) {
        self.fake(
            if is_down { xproto::BUTTON_PRESS_EVENT } else { xproto::BUTTON_RELEASE_EVENT },
            number,
            0,
            0,
        );
    }

    pub fn point(&self, x: i16, y: i16) {
        self.fake(xproto::MOTION_NOTIFY_EVENT, 0, x, y);
    }

    fn fake(&self, event: u8, detail: u8, x: i16, y: i16) {
        self.x.xtest_fake_input(event, detail, CURRENT_TIME, self.root, x, y, 0).unwrap().check().unwrap();
    }

    fn configure(&self, window: Window, change: ConfigureWindowAux) {
        self.x.configure_window(window, &change).unwrap().check().unwrap();
    }

    fn atom(&self, name: &str) -> u32 {
        self.x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }
}
