//! A program in `Root::run`, and a script on another thread that plays its user.

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use tercet::prelude::*;
use tercet::{Alpha, BackendOptions, Difference, Tolerance};

use crate::desktop::Desktop;
use crate::server::skip;

/// Only so that a fault fails instead of hanging.
pub const PATIENCE: Duration = Duration::from_secs(60);

type Call = Box<dyn FnOnce(&mut Frame) + Send>;

pub fn validating(backend: Backend) -> BackendOptions {
    BackendOptions { backend, validation: true, ..BackendOptions::default() }
}

/// A root with a sprite and a lit cube; `None`, with a note, if the backend has no driver here.
pub fn start(backend: Backend) -> Option<Root> {
    let mut root = Root::new(validating(backend)).map_err(skip).ok()?;
    let art = Image::from_fn(64, 48, Alpha::Straight, |x, y| [4 * x as u8, 5 * y as u8, (x ^ y) as u8, 255]);
    root.scene.add(Sprite::new(Texture::new(art.unwrap())).at(50.0, 40.0).turned(0.2).mask(1));
    root.scene.add(Model::new(&Mesh::cube(), Pass::phong().color(Color::rgb(1.0, 0.6, 0.2))).mask(2));
    root.scene.add(Light::directional(Color::WHITE).looking_at([-1.0, -3.0, -2.0]));
    root.scene.add(Camera::perspective(0.9).named("eye").at_3d([1.5, 1.2, 2.0]).looking_at(Vec3::ZERO));
    Some(root)
}

/// The 2D view above the 3D one.
pub fn split_screen(root: &Root) -> WindowOptions {
    let eye = root.scene.find("eye").unwrap();
    WindowOptions::new("Test")
        .size(320, 240)
        .viewport(Viewport::new().mask(1).rect(0.0, 0.0, 1.0, 0.5))
        .viewport(Viewport::new().mask(2).rect(0.0, 0.5, 1.0, 0.5).camera(eye))
}

/// A window as the program and the X server know it.
#[derive(Clone, Copy)]
pub struct Pane {
    pub target: TargetId,
    pub id: u32,
    pub multisampled: bool,
}

impl Pane {
    pub fn of(frame: &Frame, target: TargetId) -> Self {
        Self { target, id: u64::from(frame.window(target).unwrap().id()) as u32, multisampled: false }
    }
}

pub struct Session<'a> {
    pub desktop: Desktop,
    calls: Sender<Call>,
    inputs: &'a Mutex<Vec<Input>>,
}

/// Runs the loop until it ends by itself, or the script does.
pub fn play(root: &mut Root, window: WindowOptions, script: impl FnOnce(&Session, Pane) + Send) {
    let ((calls, queue), inputs): ((_, Receiver<Call>), _) = (mpsc::channel(), Mutex::default());
    let session = Session { desktop: Desktop::connect(), calls, inputs: &inputs };
    let multisampled = window.multisampled;
    std::thread::scope(|scope| {
        scope.spawn(move || {
            script(&session, Pane { multisampled, ..session.call(|frame| Pane::of(frame, frame.target)) })
        });
        let inputs = &inputs;
        let played = root.run(window, move |frame| {
            inputs.lock().unwrap().push(frame.input.clone());
            match queue.try_recv() {
                Ok(call) => call(frame),
                Err(mpsc::TryRecvError::Empty) => {}
                Err(mpsc::TryRecvError::Disconnected) => frame.stop(),
            }
            Ok(())
        });
        played.unwrap();
    });
}

pub fn eventually(mut check: impl FnMut() -> Result<(), String>) {
    let start = Instant::now();
    while let Err(fault) = check() {
        assert!(start.elapsed() < PATIENCE, "{fault}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    eventually(|| holds().then_some(()).ok_or_else(|| format!("it never came true that {what}")));
}

impl Session<'_> {
    /// Runs `call` in the next frame's callback.
    pub fn call<T: Send + 'static>(&self, call: impl FnOnce(&mut Frame) -> T + Send + 'static) -> T {
        let (reply, answer) = mpsc::channel();
        self.calls.send(Box::new(move |frame| reply.send(call(frame)).unwrap())).expect("the loop has ended");
        answer.recv_timeout(PATIENCE).expect("no frame came")
    }

    /// Waits for a frame whose input passes a test, and forgets the frames before it.
    pub fn input(&self, what: &str, test: impl Fn(&Input) -> bool) {
        until(what, || {
            let mut inputs = self.inputs.lock().unwrap();
            inputs.iter().position(&test).map(|index| drop(inputs.drain(..index))).is_some()
        });
    }

    /// Waits until frames go by without drawing a window.
    pub fn assert_undrawn(&self, pane: Pane) {
        let frames = || self.call(move |frame| frame.target(pane.target).unwrap().stats().frames);
        until("the window is not drawn", || frames() == frames());
    }

    pub fn resize(&self, pane: Pane, size: (u32, u32)) {
        self.desktop.resize(pane.id, size);
        until("the target has the window's size", || {
            self.call(move |frame| frame.target(pane.target).unwrap().size()) == size
        });
    }

    /// Changes the picture, so that no old one passes, and waits until the screen equals an off-screen target.
    pub fn assert_on_screen(&self, pane: Pane, when: &str) -> Image {
        let expected = self.call(move |frame| {
            let window = frame.target_mut(pane.target).unwrap();
            let [red, ..] = window.background.unwrap().to_bytes();
            window.background = Some(Color::from_bytes([red.wrapping_add(37), 60, 110, 255]));
            off_screen(frame, pane)
        });
        self.assert_screenshot(pane, &expected, when);
        expected
    }

    pub fn assert_screenshot(&self, pane: Pane, expected: &Image, when: &str) {
        eventually(|| match Difference::between(&self.desktop.screenshot(pane.id), expected) {
            Some(difference) if difference.is_within(Tolerance::Exact) => Ok(()),
            Some(difference) => Err(format!("{when}, the screen differs: {difference}")),
            None => Err(format!("{when}, the window is not of its target's size")),
        });
    }
}

/// What a target with no window makes of a window's size and viewports.
pub fn off_screen(root: &mut Root, pane: Pane) -> Image {
    let window = root.target(pane.target).unwrap();
    let mut twin = RenderTarget::new(window.size().0, window.size().1).unwrap();
    (twin.background, twin.viewports, twin.scale) =
        (window.background, window.viewports.clone(), window.scale);
    twin.set_multisampled(pane.multisampled);
    let twin = root.add_target(twin);
    root.update_target(twin).unwrap();
    let picture = root.read_pixels(twin).unwrap();
    root.remove_target(twin).unwrap();
    picture
}
