//! Each camera is judged by where points of the world then show.
#![cfg(feature = "soft")]

use crate::prelude::*;
use crate::{CameraView, TouchPhase};

/// The middle of the viewport, which is the right half of a target of 800 by 200 pixels.
const MIDDLE: Vec2 = Vec2::new(600.0, 100.0);

struct Stage {
    root: Root,
    target: TargetId,
    camera: NodeId,
    input: Input,
}

impl Stage {
    fn new(camera: impl IntoNode) -> Self {
        Self::under(Node::new(), camera)
    }

    fn under(parent: Node, camera: impl IntoNode) -> Self {
        let mut root = Root::new(Backend::Soft).unwrap();
        let parent = root.scene.add(parent);
        let camera = root.scene.add_child(parent, camera).unwrap();
        let viewport = Viewport::new().camera(camera).rect(0.5, 0.0, 0.5, 1.0);
        let target = root.add_target(RenderTarget::new(800, 200).unwrap().viewport(viewport));
        Self { root, target, camera, input: Input::new() }
    }

    fn facing_the_origin() -> Self {
        Self::new(Camera::perspective(1.0).at_3d([0.0, 0.0, 4.0]))
    }

    fn view(&self) -> CameraView {
        self.root.view(self.target, 0).unwrap().unwrap()
    }

    fn position(&self) -> Vec3 {
        self.root.scene.node(self.camera).unwrap().world_transform().translation.into()
    }

    fn drag(&mut self, button: MouseButton, from: Vec2, by: [f32; 2]) -> &mut Self {
        self.input.move_cursor(from);
        self.input.set_button(button, true);
        self.input.move_cursor(from + Vec2::from(by));
        self.input.set_button(button, false);
        self
    }

    fn wheel(&mut self, at: Vec2, notches: f32) -> &mut Self {
        self.input.move_cursor(at);
        self.input.turn_wheel(Vec2::Y * notches);
        self
    }

    fn fingers(&mut self, from: [Vec2; 2], to: [Vec2; 2]) -> &mut Self {
        for finger in 0..2 {
            self.input.set_touch(finger as u64, TouchPhase::Started, from[finger]);
            self.input.set_touch(finger as u64, TouchPhase::Ended, to[finger]);
        }
        self
    }

    fn orbit(&mut self, orbit: &mut OrbitCamera) {
        orbit.update_in(&mut self.root, self.target, &self.input).unwrap();
        self.input.end_frame();
    }

    fn fly(&mut self, fly: &mut FlyCamera, dt: f32) {
        fly.update_in(&mut self.root, self.target, &self.input, dt).unwrap();
        self.input.end_frame();
    }

    fn pan(&mut self) {
        PanCamera::new(self.camera).update_in(&mut self.root, self.target, &self.input).unwrap();
        self.input.end_frame();
    }

    #[track_caller]
    fn assert_at(&self, expected: [f32; 3]) {
        assert!(self.position().abs_diff_eq(expected.into(), 1e-3), "it is at {}", self.position());
    }

    #[track_caller]
    fn assert_shows(&self, point: impl Into<Vec3>, pixel: Vec2) {
        let found = self.view().to_screen(point).unwrap();
        assert!(found.abs_diff_eq(pixel, 0.01), "it shows at {found}, not at {pixel}");
    }
}

#[test]
fn an_orbit_turns_the_world_with_the_drag() {
    let mut stage = Stage::facing_the_origin();
    let mut orbit = OrbitCamera::new(stage.camera, Vec3::ZERO);
    stage.drag(MouseButton::Left, MIDDLE, [100.0, 0.0]).orbit(&mut orbit);
    stage.assert_at([-4.0, 0.0, 0.0]);
    stage.drag(MouseButton::Left, MIDDLE, [0.0, 50.0]).orbit(&mut orbit);
    stage.assert_at([-8_f32.sqrt(), 8_f32.sqrt(), 0.0]);
    stage.assert_shows(Vec3::ZERO, MIDDLE);
}

#[test]
fn an_orbit_stops_at_each_pole_and_comes_back_upright() {
    for sign in [1.0, -1.0] {
        let mut stage = Stage::facing_the_origin();
        let (mut orbit, before) = (OrbitCamera::new(stage.camera, Vec3::ZERO), stage.view());
        for _ in 0..3 {
            stage.drag(MouseButton::Left, MIDDLE, [0.0, 170.0 * sign]).orbit(&mut orbit);
            stage.assert_at([0.0, 4.0 * sign, 0.0]);
        }
        stage.drag(MouseButton::Left, MIDDLE, [0.0, -100.0 * sign]).orbit(&mut orbit);
        stage.assert_shows(Vec3::ONE, before.to_screen(Vec3::ONE).unwrap());
    }
}

#[test]
fn an_orbit_starts_from_any_node_without_a_jump() {
    for scale in [Vec3::splat(3.0), Vec3::new(-2.0, 2.0, 2.0)] {
        let parent = Node::new().at_3d([1.0, 2.0, 3.0]).rotated(Quat::from_rotation_z(0.7)).scaled_3d(scale);
        let mut stage = Stage::under(parent, Camera::perspective(1.0).at_3d([0.5, 0.2, 4.0]));
        let (mut orbit, before, start) =
            (OrbitCamera::new(stage.camera, Vec3::X), stage.view(), stage.position());
        stage.orbit(&mut orbit);
        assert_eq!(stage.view(), before);
        stage.drag(MouseButton::Left, MIDDLE, [70.0, 30.0]).orbit(&mut orbit);
        stage.assert_shows(Vec3::X, before.to_screen(Vec3::X).unwrap());
        assert!(stage.position().distance(start) > 1.0);
        assert!((stage.position().distance(Vec3::X) - start.distance(Vec3::X)).abs() < 1e-3);
    }
}

#[test]
fn panning_keeps_the_pivot_under_the_cursor() {
    for camera in [Camera::perspective(1.0), Camera::orthographic(3.0)] {
        let mut stage = Stage::new(camera.at_3d([3.0, 2.0, 4.0]).looking_at(Vec3::ZERO));
        let mut orbit = OrbitCamera::new(stage.camera, Vec3::ZERO);
        stage.drag(MouseButton::Right, MIDDLE, [40.0, -30.0]).orbit(&mut orbit);
        stage.assert_shows(Vec3::ZERO, MIDDLE + Vec2::new(40.0, -30.0));
        stage.assert_shows(orbit.pivot, MIDDLE);
    }
}

#[test]
fn a_pinch_magnifies_either_projection() {
    for camera in [Camera::perspective(1.0), Camera::orthographic(3.0)] {
        let mut stage = Stage::new(camera.at_3d([0.0, 0.0, 4.0]));
        let (mut orbit, before) = (OrbitCamera::new(stage.camera, Vec3::ZERO), stage.view());
        let apart = |pixels: f32| [MIDDLE - Vec2::X * pixels, MIDDLE + Vec2::X * pixels];
        stage.fingers(apart(20.0), apart(40.0)).orbit(&mut orbit);
        stage.assert_shows(Vec3::X, MIDDLE + 2.0 * (before.to_screen(Vec3::X).unwrap() - MIDDLE));
    }
}

#[test]
fn the_wheel_keeps_within_the_distances() {
    let mut stage = Stage::facing_the_origin();
    let mut orbit = OrbitCamera { distances: 1.0..=10.0, ..OrbitCamera::new(stage.camera, Vec3::ZERO) };
    for (notches, distance) in [(1.0, 4.0 / 1.15), (1e6, 1.0), (-1e6, 10.0)] {
        stage.wheel(MIDDLE, notches).orbit(&mut orbit);
        stage.assert_at([0.0, 0.0, distance]);
    }
}

#[test]
fn input_in_another_viewport_is_not_followed() {
    let mut stage = Stage::facing_the_origin();
    let mut orbit = OrbitCamera::new(stage.camera, Vec3::ZERO);
    stage.drag(MouseButton::Left, Vec2::new(390.0, 100.0), [100.0, 0.0]).orbit(&mut orbit);
    stage.wheel(Vec2::new(390.0, 100.0), 3.0).orbit(&mut orbit);
    stage.assert_at([0.0, 0.0, 4.0]);
}

#[test]
fn flight_goes_where_the_camera_looks_at_one_speed() {
    let mut stage = Stage::new(Camera::perspective(1.0));
    let mut fly = FlyCamera::new(stage.camera);
    stage.drag(MouseButton::Left, MIDDLE, [200.0, 0.0]).fly(&mut fly, 1.0);
    stage.assert_shows(Vec3::X, MIDDLE);
    stage.input.set_key(KeyCode::KeyW, true);
    stage.fly(&mut fly, 0.2);
    stage.assert_at([1.0, 0.0, 0.0]);
    stage.input.set_key(KeyCode::KeyD, true);
    stage.input.set_key(KeyCode::ShiftLeft, true);
    stage.fly(&mut fly, 0.05);
    stage.assert_at([1.0 + 0.5_f32.sqrt(), 0.0, 0.5_f32.sqrt()]);
}

#[test]
fn in_2d_what_is_under_the_pointer_stays_there() {
    for (camera, scale) in
        [(Camera::pixels(), 1.0), (Camera::pixels(), 2.0), (Camera::orthographic(50.0), 1.0)]
    {
        let mut stage = Stage::new(camera.at_3d([30.0, 40.0, 5.0]).turned(0.3));
        stage.root.target_mut(stage.target).unwrap().scale = scale;
        let under = |stage: &Stage, pixel| stage.view().to_world(pixel).unwrap().extend(0.0);
        let (cursor, step) = (Vec2::new(480.0, 60.0), Vec2::new(20.0, 10.0));
        let (point, beside) = (under(&stage, cursor), under(&stage, cursor + step));

        stage.wheel(cursor, 2.0).pan();
        stage.assert_shows(point, cursor);
        stage.assert_shows(beside, cursor + step * 1.15 * 1.15);
        stage.drag(MouseButton::Left, cursor, [20.0, 10.0]).pan();
        stage.assert_shows(point, cursor + step);

        let (from, to) = ([MIDDLE, MIDDLE + step], [cursor, cursor + 3.0 * step]);
        let points = from.map(|finger| under(&stage, finger));
        stage.fingers(from, to).pan();
        (0..2).for_each(|finger| stage.assert_shows(points[finger], to[finger]));
    }
}

#[test]
fn a_zoom_past_its_limit_does_not_drift() {
    let mut stage = Stage::new(Camera::pixels());
    stage.wheel(MIDDLE, 100.0).pan();
    let position = stage.position();
    stage.wheel(Vec2::new(410.0, 10.0), 1.0).pan();
    assert_eq!(stage.root.scene.node(stage.camera).unwrap().scale().x, 1.0 / 64.0);
    stage.assert_at(position.into());
}
