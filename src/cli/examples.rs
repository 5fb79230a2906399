//! The examples at the end of each `--help`. `tests/study/docs.rs` runs them.

pub const VIEWER: &str = "\
Examples:
  burnish                                  # the showcase, in a window
  burnish model.obj                        # a model, in a window
  burnish render model.obj -o picture.png  # a picture, with no display
  burnish lobe gold -o gold.png            # plots of a material
  burnish bench                            # time this GPU: a long run
  burnish help render                      # a command's own options and examples";

pub const RENDER: &str = "\
Examples:
  burnish render model.obj -o picture.png
  burnish render model.obj sky.hdr --material gold --set camera.azimuth=60 -o gold.jpg
  burnish render model.obj --channel all -o channels.png
  burnish render model.obj --sweep roughness=0:1:6 --sweep metallic=0,1 -o grid.png
  burnish render model.obj --turntable 12 -o 'turn-{frame}.png'
  burnish render model.obj --size 320x180 --probe 160,90";

pub const BENCH: &str = "\
Examples:
  burnish bench                            # the built-in suite: a long run
  burnish bench model.obj --frames 5 --json > before.json
  burnish bench model.obj --frames 5 --lights 16,256 --csv frames.csv";

pub const INFO: &str = "\
Examples:
  burnish info model.obj
  burnish info scene.toml --json";

pub const DEVICES: &str = "\
Examples:
  burnish devices
  burnish render model.obj --device 0 -o model.png";

pub const LIST: &str = "\
Examples:
  burnish list presets
  burnish list channels";

pub const GRAPH: &str = "\
Examples:
  burnish graph
  burnish graph model.obj sky.hdr --still
  burnish graph model.obj --set render.bloom=0.1 --format mermaid";

pub const PIPELINES: &str = "\
Examples:
  burnish pipelines
  burnish pipelines model.obj sky.hdr --json";

pub const LOBE: &str = "\
Examples:
  burnish lobe gold -o gold.png
  burnish lobe gold copper silver --incidence 70 -o metals.png
  burnish lobe default --set base_color=1 --shading pbr,phong,karis -o energy.png
  burnish lobe paint --scene scene.toml -o paint.csv";

pub const COMPLETIONS: &str = "\
Examples:
  burnish completions bash > burnish.bash  # source it from ~/.bashrc
  burnish completions zsh > _burnish       # put it in a folder of $fpath
  burnish completions fish > burnish.fish  # put it in ~/.config/fish/completions";
