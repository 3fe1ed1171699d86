//! A transform in the form that a scene's nodes hold.

use tercet_core::glam::{Affine3A, Mat3, Quat, Vec2, Vec3};

/// Applied in the order `skew`, `scale`, `rotation`, `position`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// A turn before the scaling, which only a matrix with shear needs.
    pub skew: Option<Quat>,
}

impl Default for Placement {
    fn default() -> Self {
        Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE, skew: None }
    }
}

impl From<Placement> for Affine3A {
    fn from(Placement { position, rotation, scale, skew }: Placement) -> Self {
        Self::from_scale_rotation_translation(scale, rotation, position)
            * Self::from_quat(skew.unwrap_or_default())
    }
}

impl From<Affine3A> for Placement {
    /// A singular value decomposition by Jacobi's method, so that shear and zero scales are kept too.
    fn from(matrix: Affine3A) -> Self {
        let mut axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(Vec3::from);
        let mut skew = None::<Quat>;
        for (a, b) in [(0, 1), (1, 2), (2, 0)].into_iter().cycle().take(18) {
            let (first, second) = (axes[a], axes[b]);
            if first.normalize_or_zero().dot(second.normalize_or_zero()).abs() > 1e-5 {
                let difference = first.length_squared() - second.length_squared();
                let angle = libm::atanf(2.0 * first.dot(second) / difference) / 2.0;
                let Vec2 { x: cos, y: sin } = Vec2::from_angle(angle);
                (axes[a], axes[b]) = (first * cos + second * sin, second * cos - first * sin);
                skew = Some(Quat::from_axis_angle(Vec3::AXES[3 - a - b], -angle) * skew.unwrap_or_default());
            }
        }

        // The shortest axes say least about the rotation, so they are made to fit the longest.
        let mut order = [0, 1, 2];
        order.sort_by(|&a, &b| axes[b].length_squared().total_cmp(&axes[a].length_squared()));
        let [long, middle, short] = order;
        let mut units = Vec3::AXES;
        units[long] = axes[long].normalize_or(units[long]);
        units[middle] = axes[middle]
            .reject_from_normalized(units[long])
            .normalize_or(units[long].any_orthonormal_vector());
        units[short] = units[(short + 1) % 3].cross(units[(short + 2) % 3]);
        Self {
            position: matrix.translation.into(),
            rotation: Quat::from_mat3(&Mat3::from_cols(units[0], units[1], units[2])).normalize(),
            scale: Vec3::from([0, 1, 2].map(|axis| axes[axis].dot(units[axis]))),
            skew,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_matrix_is_reproduced() {
        let turn =
            Affine3A::from_rotation_translation(Quat::from_scaled_axis(Vec3::new(0.3, -1.1, 2.0)), Vec3::ONE);
        let shear = Affine3A::from_mat3(Mat3::from_cols(
            Vec3::X,
            Vec3::new(0.7, 1.0, 0.0),
            Vec3::new(0.2, -3.0, 1.0),
        ));
        for scale in [[1.0; 3], [-1.0, 2.0, 3.0], [-2.0; 3], [2.0, 0.0, 1.0], [0.0, 0.0, 3.0], [0.0; 3]] {
            let plain = turn * Affine3A::from_scale(scale.into());
            assert_eq!(Placement::from(plain).skew, None);
            for matrix in [plain, plain * shear] {
                assert!(Affine3A::from(Placement::from(matrix)).abs_diff_eq(matrix, 1e-4), "{matrix}");
            }
        }
    }
}
