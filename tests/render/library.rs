//! Scenes that a program has built or changed by itself.

use crate::{stage::*, support::*};
use burnish::scene::{Map, MapKey, Scene, Texture, TextureFormat};
use std::sync::Arc;

#[test]
fn a_scene_that_does_not_hold_together_is_refused_and_the_next_is_drawn() {
    let mut sound = stage(vec![matte(0.5)], vec![square(0, 1.0, [0.0; 3])], vec![ambient(1.0)]);
    sound.textures = vec![Arc::new(Texture::from_texels(TextureFormat::R8, 2, 2, vec![0; 4]))];
    type Fault = fn(&mut Scene);
    let faults: [(Fault, &str); 9] = [
        (|scene| scene.instances[0].mesh = 7, "mesh 7"),
        (|scene| scene.instances[0].materials.clear(), "instance 0"),
        (|scene| scene.materials.clear(), "instance 0"),
        (|scene| Arc::make_mut(&mut scene.meshes[0]).indices[0] = 4, "past its 4 vertices"),
        (|scene| Arc::make_mut(&mut scene.meshes[0]).normals.clear(), "0 normals"),
        (|scene| Arc::make_mut(&mut scene.meshes[0]).uvs.truncate(1), "1 uvs"),
        (|scene| Arc::make_mut(&mut scene.meshes[0]).parts[0].indices.end = 9, "0..9"),
        (|scene| _ = scene.materials[0].maps.insert(MapKey::Coat, Map { texture: 1, ..Map::default() }), "coat map"),
        (|scene| Arc::make_mut(&mut scene.textures[0]).width = 64, "64x2"),
    ];
    let expected = radiance(&sound, (4, 4));
    for (fault, cause) in faults {
        let mut scene = sound.clone();
        fault(&mut scene);
        let error = format!("{:#}", renderer().render(&scene, &shot((4, 4))).err().expect(cause));
        assert!(error.contains(cause), "{error}");
        assert!(radiance(&sound, (4, 4)) == expected, "after {error}");
    }
}
