//! Your own window and loop. It uses winit, but any window with raw handles will do.

use std::error::Error;
use std::sync::Arc;

use tercet::prelude::*;
use tercet::winit::application::ApplicationHandler;
use tercet::winit::event::WindowEvent;
use tercet::winit::event_loop::{ActiveEventLoop, EventLoop};
use tercet::winit::window::{Window, WindowId};

type Outcome = Result<(), Box<dyn Error>>;

struct App {
    root: Root,
    input: Input,
    orbit: OrbitCamera,
    window: Option<(Arc<Window>, TargetId)>,
    outcome: Outcome,
}

impl App {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Outcome {
        let window =
            Arc::new(event_loop.create_window(Window::default_attributes().with_title("Your own window"))?);
        let size = window.inner_size();
        let target = RenderTarget::window(window.clone(), size.width, size.height)?;
        let target = self.root.add_target(target.viewport(Viewport::new().camera(self.orbit.camera)));
        self.window = Some((window, target));
        Ok(())
    }

    fn handle(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) -> Outcome {
        let Some((window, target)) = &self.window else { return Ok(()) };
        self.input.handle(&event);
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Resized(size) => self.root.target_mut(*target)?.resize(size.width, size.height)?,
            WindowEvent::RedrawRequested => {
                self.orbit.update_in(&mut self.root, *target, &self.input)?;
                self.input.end_frame();
                self.root.render_one_frame()?;
            }
            // Unlike `Root::run`, this loop draws only when something has happened.
            _ => window.request_redraw(),
        }
        Ok(())
    }

    fn exit_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Outcome) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.root.resume();
        if self.window.is_none() {
            let outcome = self.open(event_loop);
            self.exit_on_error(event_loop, outcome);
        }
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.root.suspend();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = self.handle(event_loop, event);
        self.exit_on_error(event_loop, outcome);
    }
}

fn main() -> Outcome {
    let mut root = Root::new(Backend::Auto)?;
    root.scene.add(Model::new(&Mesh::cube(), Pass::phong().color(Color::rgb(0.3, 0.8, 0.6))));
    root.scene.add(Light::directional(Color::WHITE).looking_at([-1.0, -3.0, -2.0]));
    let eye = root.scene.add(Camera::perspective(0.8).at_3d([1.5, 1.2, 2.0]).looking_at(Vec3::ZERO));

    let orbit = OrbitCamera::new(eye, Vec3::ZERO);
    let mut app = App { root, input: Input::new(), orbit, window: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}
