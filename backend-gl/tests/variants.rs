//! Every feature of the engine's WGSL compiles and links as GLSL 3.30 and GLSL ES 3.00.

mod common;

use tercet_core::render_system::{OpenRenderSystem, PipelineDesc, PipelineId, RasterState, Stencil, Winding};
use tercet_core::shader::{Program, Variant};
use tercet_core::{Blend, Cull, Depth};

const SOURCE: &str = "
    var faces: texture_2d<f32>;
    var faces_sampler: sampler;
    fn vertex(input: Vertex) -> Vertex { return input; }
    fn fragment(input: Fragment) -> vec4f {
        return lit(input, input.color * image(input.uv)) + cube_map(faces, faces_sampler, input.normal);
    }";

#[test]
fn each_output_links_with_no_other_feature_and_with_all() {
    use Variant as V;
    let none = V::default();
    let shared = V::PIECES | V::DISPLACED | V::ALPHA_TEST | V::HIGHLIGHT | V::LOCAL_LIGHTS | V::HIGH_RANGE;
    let shapes = [
        none,
        shared | V::TEXTURED | V::VERTEX_COLORS | V::BACK_FACES | V::OPAQUE,
        V::SPRITES,
        shared | V::SPRITES | V::MANY_IMAGES | V::MIPMAPS | V::PREMULTIPLIED,
    ];
    let outputs = [none, V::SHAPE, V::BATCH_COLORS, V::OVERDRAW, V::DATA, V::DATA | V::IDS];
    let state = RasterState {
        blend: Blend::Opaque,
        depth: Depth::Off,
        cull: Cull::None,
        front: Winding::CounterClockwise,
        stencil: Stencil::Off,
    };

    let mut systems: Vec<_> = common::both_apis().map(|options| options.open(None).unwrap()).collect();
    for variant in shapes.into_iter().flat_map(|shape| outputs.map(|output| shape | output)) {
        let program = Program::new(SOURCE, variant).unwrap();
        let desc = PipelineDesc { program: &program, state, stock_sprites: false };
        for system in &mut systems {
            let linked = system.create_pipeline(PipelineId(0), &desc);
            assert_eq!(linked, Ok(()), "{variant:?} on {}", system.caps().device);
            system.destroy_pipeline(PipelineId(0));
        }
    }
}
