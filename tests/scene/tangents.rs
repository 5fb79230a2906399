//! Tangents follow `u`, also across a mirror seam.

use glam::Vec4;

use crate::support::*;

#[test]
fn tangents_split_where_the_texture_is_mirrored() {
    let folder = Folder::new();
    folder.flat_image("n.png", [128, 128, 255]);
    folder.write(
        "m.obj",
        format!("mtllib m.mtl\n{SQUARE}v 2 0 0\nv 2 1 0\nusemtl m\n{FACE}f 2/2 5/1 6/4 3/3\nf 1 2 3\n"),
    );
    let along_x = Vec4::new(1.0, 0.0, 0.0, 1.0);
    // The last face has no texture coordinates, unless a map needs some.
    for (statement, of_last_face) in [("aniso 0.5", Vec4::ZERO), ("norm n.png", along_x)] {
        let scene = clean(folder.write("m.mtl", format!("newmtl m\n{statement}")).load("m.obj"));
        let mesh = &scene.meshes[0];
        assert_eq!([mesh.tangents.len(), mesh.normals.len(), mesh.uvs.len()], [mesh.positions.len(); 3]);
        for (corner, &vertex) in mesh.indices.iter().enumerate() {
            let wanted = [along_x, -along_x, of_last_face][corner / 6];
            assert!(mesh.tangents[vertex as usize].abs_diff_eq(wanted, 1e-6), "{statement}: corner {corner}");
        }
    }
}

#[test]
fn plain_materials_get_tangents_only_on_request() {
    let mut scene = model(format!("{SQUARE}f 1/4 2/1 3/2 4/3\n"));
    assert!(scene.meshes[0].tangents.is_empty());
    scene.add_tangents(true);
    assert_eq!(scene.meshes[0].tangents, [Vec4::new(0.0, 1.0, 0.0, 1.0); 4]);
}
