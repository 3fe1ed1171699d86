//! Keeps a mirror's picture in step with the view that shows it.

use tercet_core::{Design, RenderTarget, Scaling, Viewport};

/// Gives each mirror viewport of `target` the aspect of the viewport of `shown` that has the same camera.
///
/// A [`Stage`](crate::Stage) comes with this done. Do it again when `shown`, such as a window, changes size.
pub fn fit_mirrors(target: &mut RenderTarget, shown: &RenderTarget) {
    for mirror in target.viewports.iter_mut().filter(|viewport| viewport.mirror.is_some()) {
        let direct =
            shown.viewports.iter().filter(|other| other.mirror.is_none() && other.camera == mirror.camera);
        mirror.aspect = direct.filter_map(|other| aspect(other, shown)).next().or(mirror.aspect);
    }
}

fn aspect(viewport: &Viewport, target: &RenderTarget) -> Option<f32> {
    let ([left, top, width, height], size) = (viewport.rect, target.size());
    let own = match viewport.design {
        Some(Design { size, scaling: Scaling::Fit | Scaling::Integer }) => size.x / size.y,
        _ => width.min(1.0 - left) * size.0 as f32 / (height.min(1.0 - top) * size.1 as f32),
    };
    viewport.aspect.or(Some(own)).filter(|aspect| aspect.is_normal())
}
