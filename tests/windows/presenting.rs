//! What each backend shows in a window, with validation on.

use tercet::prelude::*;

use crate::server::{Display, isolated};
use crate::session::{Pane, off_screen, play, split_screen, start, until};

macro_rules! on_each_backend {
    ($($case:ident at $scale:literal,)*) => {$(
        mod $case {
            on_each_backend!($case, $scale, soft: Soft if "soft", gl: Gl if "gl", vk: Vk if "vk");
        }
    )*};
    ($case:ident, $scale:literal, $($name:ident: $backend:ident if $feature:literal),*) => {$(
        #[cfg(feature = $feature)]
        #[test]
        fn $name() {
            super::isolated(super::Display::Scaled($scale), || {
                if let Some(mut root) = super::start(super::Backend::$backend) {
                    super::$case(&mut root);
                }
            });
        }
    )*};
}

on_each_backend! {
    resizing at 1,
    growing_multisampled at 1,
    hiding at 1,
    suspending_and_vsync at 1,
    two_windows at 1,
    running_twice at 1,
    high_density at 2,
}

fn resizing(root: &mut Root) {
    play(root, split_screen(root), |session, pane| {
        let first = session.assert_on_screen(pane, "at first");
        assert_eq!((first.width(), first.height()), (320, 240));
        for (x, y) in [(50, 80), (160, 180)] {
            assert_ne!(first.pixel(x, y), first.pixel(0, 0), "the sprite and the cube show");
        }
        for size in [(501, 333), (1, 1), (300, 1), (97, 400)] {
            session.resize(pane, size);
            session.assert_on_screen(pane, &format!("at {size:?}"));
        }
        for step in 0..40 {
            session.desktop.resize(pane.id, (1 + step * 97 % 400, 1 + step * 61 % 300));
            if step % 2 == 0 {
                session.call(|_| ());
            }
        }
        session.resize(pane, (200, 150));
        session.assert_on_screen(pane, "after resizes that raced with frames");
    });
}

fn growing_multisampled(root: &mut Root) {
    play(root, split_screen(root).size(64, 48).multisampled(), |session, pane| {
        session.assert_on_screen(pane, "while small");
        session.resize(pane, (640, 480));
        let smooth = session.assert_on_screen(pane, "once grown");
        assert!(smooth != session.call(move |frame| off_screen(frame, Pane { multisampled: false, ..pane })));
    });
}

fn hiding(root: &mut Root) {
    play(root, split_screen(root), |session, pane| {
        session.assert_on_screen(pane, "at first");
        session.desktop.set_minimized(pane.id, true);
        session.assert_undrawn(pane);
        session.desktop.set_minimized(pane.id, false);
        session.assert_on_screen(pane, "after being minimised");

        session.desktop.covered(|| session.assert_undrawn(pane));
        session.assert_on_screen(pane, "after being covered");

        // X11 has no windows of zero height, so the target is told what other platforms would tell it.
        session.call(move |frame| frame.target_mut(pane.target).unwrap().resize(320, 0).unwrap());
        session.resize(pane, (300, 200));
        session.assert_on_screen(pane, "after having no height");
    });
}

fn suspending_and_vsync(root: &mut Root) {
    play(root, split_screen(root).vsync(false), |session, pane| {
        session.assert_on_screen(pane, "with no vsync");
        for (vsync, size) in [(true, (200, 300)), (false, (320, 240))] {
            session.call(move |frame| frame.target_mut(pane.target).unwrap().vsync = vsync);
            session.assert_on_screen(pane, &format!("with vsync {vsync}"));
            session.call(|frame| frame.suspend());
            session.assert_undrawn(pane);
            session.resize(pane, size);
            session.call(|frame| frame.resume());
            session.assert_on_screen(pane, "after a suspension");
        }
    });
}

fn two_windows(root: &mut Root) {
    play(root, split_screen(root), |session, first| {
        let open = || {
            let pane = session.call(|frame| {
                let target = frame.open_window(WindowOptions::new("Second").size(150, 100)).unwrap();
                Pane::of(frame, target)
            });
            session.desktop.move_to(pane.id, 400, 0);
            session.assert_on_screen(pane, "in the second window");
            session.assert_on_screen(first, "in the first window");
            pane
        };
        let assert_closed = |pane: Pane| {
            until("the second window is gone", || !session.desktop.shows(pane.id));
            assert!(session.call(
                move |frame| frame.input_of(pane.target).is_none() && frame.target(pane.target).is_err()
            ));
            session.assert_on_screen(first, "once the second window is closed");
        };

        let second = open();
        session.desktop.point(410, 20);
        until("the cursor is in the second window alone", || {
            let cursors = session
                .call(move |frame| [frame.input, frame.input_of(second.target).unwrap()].map(Input::cursor));
            cursors == [None, Some(Vec2::new(10.0, 20.0))]
        });
        session.desktop.close(second.id);
        assert_closed(second);

        let third = open();
        session.call(move |frame| frame.close_window(third.target));
        assert_closed(third);
    });
}

fn running_twice(root: &mut Root) {
    for _ in 0..2 {
        play(root, split_screen(root), |session, pane| {
            session.assert_on_screen(pane, "in each run");
            session.desktop.close(pane.id);
            until("the window is gone", || !session.desktop.shows(pane.id));
        });
    }
}

fn high_density(root: &mut Root) {
    play(root, split_screen(root), |session, pane| {
        let picture = session.assert_on_screen(pane, "at twice the density");
        assert_eq!((picture.width(), picture.height()), (640, 480));
        session.desktop.point(100, 160);
        session.input("the cursor is in pixels", |input| input.cursor() == Some(Vec2::new(100.0, 160.0)));
        let view = session.call(move |frame| frame.view(pane.target, 0).unwrap().unwrap());
        assert!(view.to_world([100.0, 160.0]).unwrap().abs_diff_eq(Vec2::new(50.0, 40.0), 1e-3));
    });
}

#[cfg(all(feature = "gl", feature = "vk"))]
#[test]
fn every_backend_takes_the_window_over_from_every_other() {
    use tercet::{Difference, Tolerance};

    use crate::session::validating;

    isolated(Display::Scaled(1), || {
        let Some(mut root) =
            start(Backend::Vk).and_then(|_| start(Backend::Gl)).and_then(|_| start(Backend::Soft))
        else {
            return;
        };
        let window = split_screen(&root);
        play(&mut root, window, |session, pane| {
            let mut before = session.assert_on_screen(pane, "at first");
            for backend in [
                Backend::Gl,
                Backend::Vk,
                Backend::Soft,
                Backend::Vk,
                Backend::Gl,
                Backend::Gl,
                Backend::Soft,
            ] {
                let (name, after) = session.call(move |frame| {
                    frame.set_backend(validating(backend)).unwrap();
                    (frame.caps().backend, off_screen(frame, pane))
                });
                assert_eq!(name, backend.name());
                let difference = Difference::between(&before, &after).unwrap();
                assert!(difference.is_within(Tolerance::ThreeD), "on {backend}: {difference}");
                before = session.assert_on_screen(pane, &format!("on {backend}"));
            }
        });
    });
}
