//! A folder to write files to, and a root to open them in.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};
use tempfile::TempDir;
use tercet_core::render_system::*;
use tercet_core::{Alpha, Content, Image, Model, Rect, Root, Scene};
use tercet_formats::encode_png;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn json(&self, name: &str, json: Value) -> PathBuf {
        self.write(name, json.to_string())
    }

    /// An image whose texels are their own column and row.
    pub fn image(&self, name: &str, width: u32, height: u32) -> PathBuf {
        let image = Image::from_fn(width, height, Alpha::Straight, |x, y| [x as u8, y as u8, 0, 200]);
        self.write(name, encode_png(&image.unwrap()).unwrap())
    }

    /// A model of one triangle, from the origin to +x and +y, with `more` in place of its top-level keys.
    pub fn model(&self, name: &str, more: Value) -> PathBuf {
        let corners = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
        let escaped: String =
            corners.iter().flat_map(|x| x.to_le_bytes()).map(|byte| format!("%{byte:02x}")).collect();
        let mut model = json!({
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0, "name": "triangle"}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "materials": [{}],
            "accessors": [{"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 3}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"byteLength": 36, "uri": format!("data:,{escaped}")}],
        });
        model.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.json(name, model)
    }

    pub fn textured_model(&self, name: &str, image: &str) -> PathBuf {
        let materials = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
        self.model(
            name,
            json!({"materials": materials, "textures": [{"source": 0}], "images": [{"uri": image}]}),
        )
    }

    /// A message with this folder's path taken out.
    pub fn message(&self, error: tercet_formats::Error) -> String {
        error.to_string().replace(self.path("").to_str().unwrap(), "").replace(std::path::MAIN_SEPARATOR, "/")
    }
}

pub fn content(scene: &Scene, name: &str) -> Content {
    scene.node(scene.find(name).unwrap()).unwrap().content()
}

pub fn model(content: Content) -> Model {
    let Content::Model(model) = content else { panic!("{content:?} is no model") };
    model
}

pub fn root() -> Root {
    let caps = Caps {
        backend: "idle",
        device: String::new(),
        hardware: false,
        presents: false,
        half_float: true,
        max_texture_size: Image::MAX_SIZE,
        max_table_rows: 2048,
        shares_memory: false,
        threads: Some(1),
    };
    Root::new(move |_: Option<&Arc<dyn Window>>| Ok(Box::new(Idle(caps.clone())) as Box<dyn RenderSystem>))
        .unwrap()
}

/// A backend that accepts everything and draws nothing.
struct Idle(Caps);

macro_rules! accept {
    ($($method:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        $(fn $method(&mut self, $(_: $argument),*) $(-> DeviceResult<$result>)? { $(Ok(<$result>::default()))? })*
    };
}

impl RenderSystem for Idle {
    fn caps(&self) -> &Caps {
        &self.0
    }

    accept! {
        create_texture(TextureId, &TextureDesc) -> ();
        write_texture(TextureId, u32, Rect, &[u8]) -> ();
        copy_texture(TextureId, TextureId) -> ();
        destroy_texture(TextureId);
        create_geometry(GeometryId, &GeometryDesc) -> ();
        destroy_geometry(GeometryId);
        create_table(TableId, u32) -> ();
        destroy_table(TableId);
        create_pipeline(PipelineId, &PipelineDesc) -> ();
        destroy_pipeline(PipelineId);
        render(&Frame) -> u32;
        finish() -> ();
        start_read(ReadId, TextureId) -> ();
        is_read_ready(ReadId) -> bool;
        finish_read(ReadId, Option<&mut [u8]>) -> ();
        create_surface(SurfaceId, &Arc<dyn Window>) -> ();
        present(SurfaceId, TextureId, bool) -> ();
        destroy_surface(SurfaceId);
    }
}
