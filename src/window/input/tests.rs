use winit::event::{DeviceId, ElementState};

use super::*;

fn states(input: &Input, key: KeyCode) -> [bool; 3] {
    [input.key_pressed(key), input.key_held(key), input.key_released(key)]
}

fn moved(x: f64, y: f64) -> WindowEvent {
    WindowEvent::CursorMoved { device_id: DeviceId::dummy(), position: (x, y).into() }
}

fn left_button(state: ElementState) -> WindowEvent {
    WindowEvent::MouseInput { device_id: DeviceId::dummy(), state, button: MouseButton::Left }
}

fn after(input: &mut Input, events: &[WindowEvent]) {
    input.end_frame();
    events.iter().for_each(|event| input.handle(event));
}

#[test]
fn a_key_is_pressed_once_however_often_it_repeats() {
    let mut input = Input::new();
    let frames = [
        (true, [true, true, false]),
        (true, [false, true, false]),
        (false, [false, false, true]),
        (false, [false; 3]),
    ];
    for (is_down, expected) in frames {
        input.set_key(KeyCode::Space, is_down);
        assert_eq!(states(&input, KeyCode::Space), expected);
        input.end_frame();
    }
}

#[test]
fn a_tap_between_two_frames_is_seen() {
    let mut input = Input::new();
    input.set_key(KeyCode::KeyA, true);
    input.set_key(KeyCode::KeyA, false);
    input.type_text("é\r\u{8}a");
    assert_eq!((states(&input, KeyCode::KeyA), input.text()), ([true, false, true], "éa"));
    input.end_frame();
    assert_eq!((states(&input, KeyCode::KeyA), input.text()), ([false; 3], ""));
}

#[test]
fn nothing_sticks_when_the_focus_goes() {
    let mut input = Input::new();
    input.set_key(KeyCode::KeyW, true);
    input.set_touch(7, TouchPhase::Started, Vec2::ONE);
    after(&mut input, &[moved(1.0, 1.0), left_button(ElementState::Pressed)]);
    after(&mut input, &[WindowEvent::Focused(false)]);
    assert_eq!(states(&input, KeyCode::KeyW), [false, false, true]);
    assert!(input.button_released(MouseButton::Left) && !input.button_held(MouseButton::Left));
    assert_eq!(input.touches()[0].phase, TouchPhase::Cancelled);
    input.end_frame();
    assert_eq!((input.drag_start(), input.touches()), (None, &[][..]));
}

#[test]
fn the_cursor_does_not_jump_when_it_comes_back() {
    let (mut input, device_id) = (Input::new(), DeviceId::dummy());
    after(&mut input, &[moved(10.0, 10.0), moved(12.0, 15.0)]);
    assert_eq!((input.cursor(), input.motion()), (Some(Vec2::new(12.0, 15.0)), Vec2::new(2.0, 5.0)));
    after(&mut input, &[WindowEvent::CursorLeft { device_id }]);
    assert_eq!(input.cursor(), None);
    after(&mut input, &[WindowEvent::CursorEntered { device_id }, moved(300.0, 0.0)]);
    assert_eq!((input.cursor(), input.motion()), (Some(Vec2::new(300.0, 0.0)), Vec2::ZERO));
}

#[test]
fn a_drag_goes_on_outside_the_window() {
    let mut input = Input::new();
    after(&mut input, &[moved(50.0, 5.0), moved(5.0, 5.0), left_button(ElementState::Pressed)]);
    assert_eq!((input.drag_start(), input.motion()), (Some(Vec2::splat(5.0)), Vec2::ZERO));
    after(&mut input, &[WindowEvent::CursorLeft { device_id: DeviceId::dummy() }, moved(-5.0, 5.0)]);
    assert_eq!(input.motion(), Vec2::new(-10.0, 0.0));
    after(&mut input, &[left_button(ElementState::Released)]);
    input.end_frame();
    assert_eq!((input.drag_start(), input.cursor()), (None, None));
}

#[test]
fn wheels_and_touchpads_add_up_in_notches() {
    let (mut input, device_id, phase) = (Input::new(), DeviceId::dummy(), TouchPhase::Moved);
    let deltas = [MouseScrollDelta::LineDelta(0.0, 1.0), MouseScrollDelta::PixelDelta((-50.0, 25.0).into())];
    after(&mut input, &deltas.map(|delta| WindowEvent::MouseWheel { device_id, delta, phase }));
    assert_eq!(input.wheel(), Vec2::new(-1.0, 1.5));
    after(&mut input, &[0.25, f64::NAN].map(|delta| WindowEvent::PinchGesture { device_id, delta, phase }));
    assert_eq!((input.wheel(), input.pinch()), (Vec2::ZERO, 0.25_f32.exp()));
}

#[test]
fn raw_motion_needs_the_focus() {
    let mut input = Input::new();
    for (has_focus, expected) in [(true, Vec2::new(3.0, 4.0)), (false, Vec2::ZERO)] {
        after(&mut input, &[WindowEvent::Focused(has_focus)]);
        input.handle_device(&DeviceEvent::MouseMotion { delta: (3.0, 4.0) });
        assert_eq!(input.raw_motion(), expected);
    }
}

#[test]
fn a_touch_starts_moves_and_ends() {
    let touch = |phase, x: f64| {
        let location = (x, 0.0).into();
        WindowEvent::Touch(winit::event::Touch {
            device_id: DeviceId::dummy(),
            phase,
            location,
            force: None,
            id: 1,
        })
    };
    let mut input = Input::new();
    let mut check = |events: &[WindowEvent], expected: Option<(TouchPhase, f32)>| {
        after(&mut input, events);
        assert_eq!(input.touches().first().map(|touch| (touch.phase, touch.motion.x)), expected);
    };
    check(
        &[touch(TouchPhase::Started, 10.0), touch(TouchPhase::Moved, 13.0)],
        Some((TouchPhase::Started, 3.0)),
    );
    check(&[], Some((TouchPhase::Moved, 0.0)));
    check(&[touch(TouchPhase::Ended, 12.0)], Some((TouchPhase::Ended, -1.0)));
    check(&[touch(TouchPhase::Moved, 20.0)], None);
}
