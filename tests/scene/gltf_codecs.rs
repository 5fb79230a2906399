//! glTF's compressed meshes and images, and seeded damage to every kind of content.

use burnish::scene::MapKey;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::*;

/// The card of `Gltf::card`, from Google's encoder, with attributes numbered as `with_draco` has them.
const DRACO: &[u8] = include_bytes!("files/card.drc");
/// 16 x 16 texels, red on the left and blue on the right, from the Basis Universal encoder.
const KTX2: [&[u8]; 2] = [include_bytes!("files/halves-etc1s.ktx2"), include_bytes!("files/halves-uastc.ktx2")];

fn with_draco() -> Gltf {
    let mut gltf = Gltf::card(json!({}));
    let draco =
        json!({ "bufferView": gltf.view(DRACO), "attributes": { "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2 } });
    gltf.primitive()["extensions"] = json!({ "KHR_draco_mesh_compression": draco });
    for accessor in gltf.json["accessors"].as_array_mut().unwrap() {
        accessor["bufferView"] = Value::Null;
    }
    gltf
}

fn with_meshopt() -> Gltf {
    let mut gltf = Gltf::card(json!({}));
    // The exponential filter's words: 24 bits of an integer, and above them its power of two.
    let words = CARD_POSITIONS.map(|number| ((4.0 * number) as i32 & 0xff_ffff) | -2 << 24);
    let vertices = meshopt::encode_vertex_buffer(words.as_chunks::<3>().0).unwrap();
    let indices = meshopt::encode_index_buffer(&[0, 1, 2, 0, 2, 3], 4).unwrap();
    for (view, bytes, keys) in [
        (0, vertices, json!({ "mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "count": 4, "byteStride": 12 })),
        (3, indices, json!({ "mode": "TRIANGLES", "count": 6, "byteStride": 2 })),
    ] {
        let packed = gltf.view(&bytes);
        let mut extension = gltf.json["bufferViews"][packed].clone();
        extension.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        let plain = &mut gltf.json["bufferViews"][view];
        plain["buffer"] = json!(1);
        plain["extensions"] = json!({ "EXT_meshopt_compression": extension });
    }
    gltf
}

fn with_image(extension: &str, bytes: &[u8]) -> Gltf {
    let mut gltf = Gltf::card(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }));
    let view = gltf.view(bytes);
    gltf.push("images", json!({ "bufferView": view }));
    gltf.push("textures", json!({ "extensions": { extension: { "source": 0 } } }));
    gltf
}

#[test]
fn draco_and_meshopt_give_the_card_back() {
    for gltf in [with_draco(), with_meshopt()] {
        let scene = clean(gltf.load(&[]));
        let mesh = &scene.meshes[0];
        assert!((area(&scene) - 4.0).abs() < 1e-3);
        for ((position, uv), normal) in mesh.positions.iter().zip(&mesh.uvs).zip(&mesh.normals) {
            assert!(
                position.truncate().abs_diff_eq(2.0 * uv - 1.0, 1e-3) && normal.z > 0.999,
                "{position} {uv} {normal}"
            );
        }
    }
}

#[test]
fn webp_and_both_kinds_of_basis_are_decoded() {
    let halves = image::RgbImage::from_fn(16, 16, |x, _| if x < 8 { [255, 0, 0] } else { [0, 0, 255] }.into());
    let webp = Folder::new().save("a.webp", halves).read("a.webp");
    for (extension, bytes) in
        [("EXT_texture_webp", &webp[..]), ("KHR_texture_basisu", KTX2[0]), ("KHR_texture_basisu", KTX2[1])]
    {
        let scene = clean(with_image(extension, bytes).load(&[]));
        let texels = &texture(&scene, MapKey::BaseColor).levels[0];
        let is_near =
            |x: usize, expected: [u8; 4]| texels[4 * x..].iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 8);
        assert!(is_near(1, [255, 0, 0, 255]) && is_near(14, [0, 0, 255, 255]), "{extension}: {:?}", &texels[..64]);
    }
}

/// Every number, name and list of the JSON, by its pointer.
fn places(value: &Value, pointer: String, found: &mut Vec<String>) {
    match value {
        Value::Object(table) => table.iter().for_each(|(key, value)| places(value, format!("{pointer}/{key}"), found)),
        Value::Array(list) => {
            list.iter().zip(0..).for_each(|(value, at)| places(value, format!("{pointer}/{at}"), found))
        }
        _ => {}
    }
    found.extend((!pointer.is_empty()).then_some(pointer));
}

#[test]
fn mutated_files_load_soundly_or_are_refused_by_name() {
    let mut originals =
        vec![with_draco(), with_meshopt(), crate::motion::bending_card(), crate::gltf_materials::with_every_map()];
    originals.extend(KTX2.map(|bytes| with_image("KHR_texture_basisu", bytes)));
    let values =
        json!([0, 1, 2, 3, 5, -1, 0.5, 255, 5121, 5126, 4e9, 1e30, 1e300, -1e38, "VEC2", "SCALAR", [], {}, null]);
    let rounds = std::env::var("BURNISH_MUTATIONS").map_or(1500, |count| count.parse().unwrap());
    let folder = Folder::new();
    let mut loaded = 0;
    for seed in 0..rounds {
        let mut random = Rng::with_seed(seed);
        let mut gltf = random.choice(&originals).unwrap().clone();
        for _ in 0..random.usize(1..4) {
            let mut pointers = Vec::new();
            places(&gltf.json, String::new(), &mut pointers);
            if random.bool() {
                let place = gltf.json.pointer_mut(&random.choice(pointers).unwrap()).unwrap();
                *place = random.choice(values.as_array().unwrap()).unwrap().clone();
            } else {
                let at = random.usize(..gltf.binary.len());
                gltf.binary[at] = *random.choice(&[0, 127, 255, random.clone().u8(..)]).unwrap();
            }
        }
        let mut glb = gltf.glb();
        if seed % 16 == 0 {
            glb[random.usize(..24)] = random.u8(..);
        }
        let loader = Gltf::loader_of(folder.write("a.glb", glb), &["animation.time=0.5"]);
        match loader.load() {
            Ok(scene) => {
                crate::properties::assert_sound(&scene);
                loaded += 1;
            }
            Err(error) => assert_mentions(&error.to_string(), &["a.glb"]),
        }
    }
    assert!((rounds / 4..rounds).contains(&loaded), "{loaded} of {rounds} loaded");
}
