//! The loop and its input, which are the same on every backend.

use std::time::Instant;

use tercet::prelude::*;
use tercet::{Error, Flow, FrameListener, FrameTime};

use crate::desktop::Desktop;
use crate::server::{Display, isolated};
use crate::session::{PATIENCE, Pane, off_screen, play, split_screen, start, until};

/// X11's numbers for keys and buttons.
const KEY_W: u8 = 25;
const SHIFT: u8 = 50;
const LEFT_BUTTON: u8 = 1;
const WHEEL_UP: u8 = 4;

fn with_root(display: Display, case: impl FnOnce(&mut Root)) {
    isolated(display, || case(&mut start(Backend::Soft).unwrap()));
}

#[test]
fn with_no_display_the_root_stays_usable() {
    with_root(Display::None, |root| {
        for _ in 0..2 {
            let error = root.run("Test", |_| panic!("there is no window")).unwrap_err();
            assert!(matches!(&error, Error::NoDisplay(cause) if !cause.contains(".rs")), "{error}");
        }
        let target = root.add_target(RenderTarget::new(1, 1).unwrap().background(Color::WHITE));
        root.render_one_frame().unwrap();
        assert_eq!(root.read_pixels(target).unwrap().pixels(), [[255; 4]]);
    });
}

#[test]
fn the_first_frame_is_complete() {
    with_root(Display::Scaled(1), |root| {
        let (desktop, mut expected, start) = (Desktop::connect(), None, Instant::now());
        let ran = root.run(split_screen(root), |frame| {
            let pane = Pane::of(frame, frame.target);
            // Later frames draw nothing, and only give the first one time to reach the server.
            frame.target_mut(pane.target)?.active = expected.is_none();
            if *expected.get_or_insert_with(|| off_screen(frame, pane)) == desktop.screenshot(pane.id) {
                assert_eq!(frame.target(pane.target)?.stats().frames, 1);
                frame.stop();
            }
            assert!(start.elapsed() < PATIENCE, "the first frame never showed");
            Ok(())
        });
        ran.unwrap();
    });
}

#[test]
fn time_advances_until_a_listener_stops_the_loop() {
    struct ThreeFrames;
    impl FrameListener for ThreeFrames {
        fn frame_ended(&mut self, _: &mut Root, time: FrameTime) -> Flow {
            if time.index == 2 { Flow::Stop } else { Flow::Continue }
        }
    }
    with_root(Display::Scaled(1), |root| {
        root.add_frame_listener(ThreeFrames);
        root.set_time_step(Some(0.25));
        root.scene.time = 10.0;
        let mut times = Vec::new();
        let ran = root.run("Test", |frame| {
            times.push((frame.dt, frame.time, frame.scene.time));
            Ok(())
        });
        ran.unwrap();
        assert_eq!(times, [(0.25, 0.25, 10.25), (0.25, 0.5, 10.5), (0.25, 0.75, 10.75)]);
    });
}

#[test]
fn an_error_ends_the_loop_and_closes_its_windows() {
    with_root(Display::Scaled(1), |root| {
        let error = root.run(WindowOptions::new("Test").size(100, 0), |_| Ok(())).unwrap_err();
        assert!(matches!(error, Error::Engine(tercet::EngineError::Size { .. })), "{error}");

        let mut panes = Vec::new();
        let error = root.run("Test", |frame| {
            let second = frame.open_window("Second")?;
            panes.extend([frame.target, second].map(|target| Pane::of(frame, target)));
            frame.run("A loop inside a loop", |_| Ok(()))
        });
        assert!(matches!(error, Err(Error::Window(_))), "{error:?}");
        assert_eq!(panes.len(), 2);
        let desktop = Desktop::connect();
        for pane in panes {
            assert!(root.target(pane.target).is_err());
            until("the window is gone", || !desktop.shows(pane.id));
        }
    });
}

#[test]
fn a_title_is_text() {
    with_root(Display::Scaled(1), |root| {
        play(root, "Caf\u{e9}\0".into(), |session, pane| {
            until("it has its first title", || session.desktop.title(pane.id) == "Caf\u{e9} ");
            session.call(|frame| frame.set_title("a\0b\nc"));
            until("it has its second title", || session.desktop.title(pane.id) == "a b c");
        });
    });
}

#[test]
fn keys_and_mouse_reach_the_callback() {
    with_root(Display::Scaled(1), |root| {
        play(root, split_screen(root), |session, pane| {
            let desktop = &session.desktop;
            session.assert_on_screen(pane, "at first");
            desktop.focus(Some(pane.id));
            until("it has the focus", || {
                session.call(|frame| frame.window(frame.target).unwrap().has_focus())
            });
            desktop.key(KEY_W, true);
            session.input("w is typed", |input| {
                input.key_pressed(KeyCode::KeyW) && input.text().starts_with('w')
            });
            desktop.key(KEY_W, false);
            session.input("W is released", |input| input.key_released(KeyCode::KeyW));
            desktop.key(SHIFT, true);
            desktop.key(KEY_W, true);
            session.input("W is typed", |input| {
                input.key_held(KeyCode::ShiftLeft) && input.text().starts_with('W')
            });

            desktop.point(30, 40);
            desktop.button(WHEEL_UP, true);
            session.input("the wheel turns", |input| input.wheel() == Vec2::Y);
            desktop.button(WHEEL_UP, false);
            desktop.button(LEFT_BUTTON, true);
            session.input("the button is pressed", |input| input.button_pressed(MouseButton::Left));
            desktop.point(500, 50);
            session.input("the drag leaves the window", |input| {
                (input.drag_start(), input.motion()) == (Some(Vec2::new(30.0, 40.0)), Vec2::new(470.0, 10.0))
            });

            desktop.focus(None);
            session.input("all is released", |input| {
                let is_key_held = input.key_held(KeyCode::KeyW) || input.key_held(KeyCode::ShiftLeft);
                input.button_released(MouseButton::Left) && !is_key_held
            });
        });
    });
}
