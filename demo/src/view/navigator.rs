//! The user's hold on a file's main camera.

use tercet::formats::Stage;
use tercet::glam::Affine3A;
use tercet::prelude::*;
use tercet::{Content, Projection, Result};

/// Where the user has taken the camera.
#[derive(Clone, Copy)]
pub struct Pose {
    transform: Affine3A,
    /// `None` in 2D.
    pivot: Option<Vec3>,
}

/// Orbits in 3D, and pans in 2D.
pub struct Navigator {
    camera: NodeId,
    /// The camera's parent. It keeps the 2D view centred, without that counting as a move.
    mount: NodeId,
    /// As the file has them.
    lens: Camera,
    home: Pose,
    pivot: Option<Vec3>,
    /// The box around the models.
    subject: Option<Aabb>,
}

impl Navigator {
    /// Takes the stage's main camera, or gives its 2D views one.
    pub fn new(stage: &mut Stage) -> Result<Self> {
        let (own, scene, viewports) = (stage.camera(), &mut stage.scene, &mut stage.picture.viewports);
        let camera = own.unwrap_or_else(|| {
            let camera = scene.add(Camera::pixels());
            viewports.resize(viewports.len().max(1), Viewport::new());
            viewports.iter_mut().for_each(|viewport| viewport.camera = Some(camera));
            camera
        });
        let Content::Camera(lens) = scene.node(camera)?.content() else {
            return Err(tercet::EngineError::WrongContent("camera").into());
        };
        let transform = scene.node(camera)?.world_transform();
        let models = scene.nodes().filter_map(|id| scene.node(id).ok());
        let models = models.filter(|node| matches!(node.content(), Content::Model(_)));
        let subject = models.filter_map(|node| node.bounds()).reduce(Aabb::union);
        let orbits = match lens.projection {
            Projection::Perspective { .. } => true,
            Projection::Orthographic { .. } => subject.is_some(),
            Projection::Pixels => false,
        };
        // The pivot is straight ahead, as deep as the middle of the subject.
        let (eye, ahead) =
            (Vec3::from(transform.translation), -Vec3::from(transform.z_axis).normalize_or(Vec3::Z));
        let depth = subject.map_or(0.0, |bounds| (bounds.min.midpoint(bounds.max) - eye).dot(ahead));
        let depth = if depth > lens.near {
            depth
        } else {
            subject.map_or(eye.length(), |bounds| bounds.size().length() / 4.0)
        };
        let pivot = orbits.then(|| eye + ahead * depth.max(lens.near));

        let mount = scene.add(Node::new());
        scene.set_parent(camera, Some(mount))?;
        let mut navigator = Self { camera, mount, lens, home: Pose { transform, pivot }, pivot, subject };
        navigator.go_home(scene)?;
        Ok(navigator)
    }

    pub fn orbits(&self) -> bool {
        self.pivot.is_some()
    }

    /// `None` unless the user has moved it, so that until then the file's own camera can be edited.
    pub fn pose(&self, scene: &Scene) -> Result<Option<Pose>> {
        let transform = scene.node(self.camera)?.transform();
        let (scale, rotation, position) = self.home.transform.to_scale_rotation_translation();
        let is_home = transform == Affine3A::from_scale_rotation_translation(scale, rotation, position);
        Ok((!is_home).then_some(Pose { transform, pivot: self.pivot }))
    }

    /// A pose from 2D means nothing in 3D, nor the other way round, and is ignored.
    pub fn go_to(&mut self, scene: &mut Scene, pose: Pose) -> Result<()> {
        if pose.pivot.is_some() == self.orbits() {
            let (scale, rotation, position) = pose.transform.to_scale_rotation_translation();
            scene.node_mut(self.camera)?.set_scale(scale).set_rotation(rotation).set_position(position);
            self.pivot = pose.pivot;
        }
        Ok(())
    }

    pub fn go_home(&mut self, scene: &mut Scene) -> Result<()> {
        self.go_to(scene, self.home)
    }

    /// Follows the input. `spare` is how much wider and taller the 2D view is than the file meant it to be.
    pub fn follow(&mut self, root: &mut Root, picture: TargetId, input: &Input, spare: Vec2) -> Result<()> {
        if self.lens.projection == Projection::Pixels {
            let main =
                root.target(picture)?.viewports.iter().find(|viewport| viewport.camera == Some(self.camera));
            // A design resolution places itself.
            let main = main.filter(|viewport| viewport.design.is_none());
            let share = main.map_or(Vec2::ZERO, |viewport| Vec2::from_slice(&viewport.rect[2..]));
            root.scene.node_mut(self.mount)?.set_position((-spare * share / 2.0).round().extend(0.0));
        }
        let Some(pivot) = &mut self.pivot else {
            return PanCamera::new(self.camera).update_in(root, picture, input);
        };
        let mut orbit = OrbitCamera::new(self.camera, *pivot);
        orbit.update_in(root, picture, input)?;
        *pivot = orbit.pivot;
        let lens = self.pose(&root.scene)?.map_or(self.lens, |pose| self.lens_for(pose));
        root.scene.node_mut(self.camera)?.set_content(lens);
        Ok(())
    }

    /// The file's clipping distances were chosen for its own point of view, so they are widened for any other.
    fn lens_for(&self, pose: Pose) -> Camera {
        let eye = Vec3::from(pose.transform.translation);
        let distance = pose.pivot.map_or(0.0, |pivot| pivot.distance(eye));
        let reach = self
            .subject
            .map_or(0.0, |bounds| eye.distance(bounds.min) + bounds.size().length())
            .max(2.0 * distance);
        let near = match self.lens.projection {
            Projection::Perspective { .. } => (distance / 50.0).max(f32::MIN_POSITIVE),
            _ => -reach,
        };
        self.lens.clip(self.lens.near.min(near), self.lens.far.max(reach))
    }
}
