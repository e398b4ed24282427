//! Every shader translates for Metal and for DirectX, with the translator that wgpu uses there.

use dfmap::internal::{
    hash::KeyedHash,
    kernel::{gpu::Shader, rounds},
};
use naga::{
    Module,
    back::{hlsl, msl},
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};

const ENTRY_POINTS: [&str; 2] = ["hash_columns", "hash_cells"];

/// This kernel's shader for each hash, validated for a device that has only the features that the kernel asks
/// for.
fn modules(shader: Shader) -> impl Iterator<Item = (Module, ModuleInfo)> {
    KeyedHash::every_function(1).into_iter().map(move |hash| {
        let source = shader.source(rounds::for_shader(hash, shader.radix).source, 64);
        let module = naga::front::wgsl::parse_str(&source).unwrap();
        let mut capabilities = Capabilities::empty();
        capabilities.set(Capabilities::SHADER_INT64, shader.needs_64_bit_integers);
        let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module).unwrap();
        (module, info)
    })
}

#[test]
fn every_shader_translates_to_msl() {
    // Metal has had 64-bit integers since version 2.3.
    for (shader, lang_version) in [(Shader::NARROW, (2, 0)), (Shader::WIDE, (2, 3))] {
        for (module, info) in modules(shader) {
            let options = msl::Options { lang_version, ..Default::default() };
            let (text, written) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
            let names: Vec<_> = written.entry_point_names.into_iter().map(Result::unwrap).collect();
            assert_eq!(names, ENTRY_POINTS);
            assert_eq!(text.contains("ulong"), shader.needs_64_bit_integers);
        }
    }
}

#[test]
fn every_shader_translates_to_hlsl() {
    // FXC supports shader model 5.1. Only DXC supports the later models.
    for (shader, shader_model) in
        [(Shader::NARROW, hlsl::ShaderModel::V5_1), (Shader::WIDE, hlsl::ShaderModel::V6_0)]
    {
        for (module, info) in modules(shader) {
            let options = hlsl::Options { shader_model, ..Default::default() };
            let mut text = String::new();
            let written = hlsl::Writer::new(&mut text, &options, &Default::default())
                .write(&module, &info, None)
                .unwrap();
            let names: Vec<_> = written.entry_point_names.into_iter().map(Result::unwrap).collect();
            assert_eq!(names, ENTRY_POINTS);
            assert_eq!(text.contains("uint64_t"), shader.needs_64_bit_integers);
        }
    }
}
