//! Starting the backend, sharing threads with others of its kind, and reporting what goes wrong.

mod common;

use common::{both_apis, options};
use tercet_core::render_system::{
    DeviceError, PixelFormat, ReadId, RenderSystem, TextureDesc, TextureId, TextureKind,
};
use tercet_core::{Alpha, Image, Rect, RenderTarget, Root, Sprite, TargetId, Texture};
use tercet_gl::{GlApi, GlOptions, GlRenderSystem};

const TARGET: TextureDesc = TextureDesc {
    kind: TextureKind::ColorTarget(PixelFormat::Rgba8),
    width: 2,
    height: 2,
    levels: 1,
    samples: 1,
};

fn open(api: GlApi) -> Option<GlRenderSystem> {
    Some(GlRenderSystem::new(&options(api)?, None).unwrap())
}

/// A root that shows one texel of its own colour.
struct Swatch {
    root: Root,
    target: TargetId,
    color: [u8; 4],
}

impl Swatch {
    fn new(number: u8) -> Option<Self> {
        let mut root = Root::new(options([GlApi::Desktop, GlApi::Es][usize::from(number % 2)])?).unwrap();
        let color = [number, 255 - number, 7, 255];
        let texture = Texture::new(Image::from_fn(1, 1, Alpha::Straight, |_, _| color).unwrap());
        root.scene.add(Sprite::new(texture).anchor(0.0, 0.0));
        let target = root.add_target(RenderTarget::new(1, 1).unwrap());
        Some(Self { root, target, color })
    }
}

/// Keeps a few roots alive, dropping the oldest while the others have a frame under way.
fn take_turns(numbers: std::ops::Range<u8>) {
    let mut alive = Vec::new();
    for swatch in numbers.filter_map(Swatch::new) {
        alive.push(swatch);
        alive.iter_mut().for_each(|swatch| _ = swatch.root.render_one_frame().unwrap());
        if alive.len() == 3 {
            alive.remove(0);
        }
        for Swatch { root, target, color } in &mut alive {
            assert_eq!(root.read_pixels(*target).unwrap().pixels(), [*color]);
        }
    }
}

#[test]
fn backends_come_and_go_on_several_threads_without_disturbing_each_other() {
    std::thread::scope(|scope| {
        for first in [0, 51, 100] {
            scope.spawn(move || take_turns(first..first + 5));
        }
    });
}

#[test]
fn the_api_that_is_asked_for_is_the_one_started() {
    for (api, es) in [(GlApi::Desktop, false), (GlApi::Es, true)] {
        let Some(system) = open(api) else { continue };
        assert_eq!(system.caps().device.contains("OpenGL ES"), es, "{system:?}");
        assert!(!system.caps().presents);
    }
}

#[test]
fn a_software_driver_is_refused_when_hardware_is_required() {
    let Some(best) = open(GlApi::Auto) else { return };
    match GlRenderSystem::new(&GlOptions { require_hardware: true, ..GlOptions::default() }, None) {
        Ok(system) => assert!(system.caps().hardware && best.caps().hardware),
        Err(error) => assert!(!best.caps().hardware && error.to_string().contains("on the CPU"), "{error}"),
    }
}

#[test]
fn a_drivers_error_fails_its_own_call_and_no_later_one() {
    let (image, target) = (TextureId(0), TextureId(1));
    for options in both_apis() {
        let mut system = GlRenderSystem::new(&options, None).unwrap();
        // Dropping a neighbour must not silence this one's validation.
        drop(open(GlApi::Auto));
        system.create_texture(image, &TextureDesc { kind: TextureKind::Image, ..TARGET }).unwrap();
        let outside = system.write_texture(image, 0, Rect::new(2, 2, 1, 1), &[0; 4]);
        assert!(matches!(outside, Err(DeviceError::Driver(_))), "{outside:?}");
        let width = system.caps().max_texture_size * 4;
        assert!(system.create_texture(target, &TextureDesc { width, ..TARGET }).is_err());

        system.create_texture(target, &TARGET).unwrap();
        let mut rgba = [1; 16];
        system.start_read(ReadId(0), target).unwrap();
        system.finish_read(ReadId(0), Some(&mut rgba)).unwrap();
        assert_eq!(rgba, [0; 16]);
    }
}

#[test]
fn a_short_buffer_never_reaches_the_driver() {
    let Some(mut system) = open(GlApi::Auto) else { return };
    for (id, kind) in [(TextureId(0), TextureKind::Image), (TextureId(1), TARGET.kind)] {
        system.create_texture(id, &TextureDesc { kind, ..TARGET }).unwrap();
    }
    let refusal = Err(DeviceError::Driver("15 bytes are not 2×2 texels".into()));
    assert_eq!(system.write_texture(TextureId(0), 0, Rect::new(0, 0, 2, 2), &[0; 15]), refusal);
    system.start_read(ReadId(0), TextureId(1)).unwrap();
    assert_eq!(system.finish_read(ReadId(0), Some(&mut [0; 15])), refusal);
}
