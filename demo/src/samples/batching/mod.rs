//! Five scenes that cost cocos2d-x from 1 to 200 draw calls. They hold nothing but the sprites that they count.

pub mod atlas;
pub mod global_z;
pub mod local_z;
pub mod one_image;
pub mod two_images;
