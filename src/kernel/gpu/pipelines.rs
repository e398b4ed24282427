//! Compiling the scan's shader for one device. Each hash function is compiled once, when it is first used.

use super::Shader;
use std::collections::HashMap;

/// The two entry points of `shaders/scan.wgsl`.
#[derive(Clone)]
pub struct Passes {
    pub hash_columns: wgpu::ComputePipeline,
    pub hash_cells: wgpu::ComputePipeline,
}

pub struct Pipelines {
    device: wgpu::Device,
    shader: Shader,
    workgroup_size: u32,
    bindings: wgpu::BindGroupLayout,
    /// The compiled shaders, keyed by the WGSL text of their hash.
    compiled: HashMap<&'static str, Passes>,
}

impl Pipelines {
    pub fn new(device: wgpu::Device, shader: Shader, workgroup_size: u32) -> Self {
        let bindings = bind_group_layout(&device);
        Self { device, shader, workgroup_size, bindings, compiled: HashMap::new() }
    }

    pub fn for_hash(&mut self, hash_source: &'static str) -> Passes {
        if !self.compiled.contains_key(hash_source) {
            self.compiled.insert(hash_source, self.compile(hash_source));
        }
        self.compiled[hash_source].clone()
    }

    /// Binds the shader's buffers, given in the order of their bindings.
    pub fn bind(&self, buffers: &[wgpu::Buffer; 5]) -> wgpu::BindGroup {
        let entry = |(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::Buffer::as_entire_binding(buffer),
        };
        let entries: Vec<_> = (0..).zip(buffers).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.bindings,
            entries: &entries,
        })
    }

    fn compile(&self, hash_source: &str) -> Passes {
        let device = &self.device;
        let source = wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(self.shader.source(hash_source, self.workgroup_size).into()),
        };
        // SAFETY: every loop in the shader is bounded by the job, and `Layout` sizes each buffer for
        // the indices that the job leads to. The shader guards the one index that depends on hashes.
        let module =
            unsafe { device.create_shader_module_trusted(source, wgpu::ShaderRuntimeChecks::unchecked()) };
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&self.bindings)],
            ..Default::default()
        });
        let pipeline = |entry_point| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry_point),
                layout: Some(&layout),
                module: &module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                cache: None,
            })
        };
        Passes { hash_columns: pipeline("hash_columns"), hash_cells: pipeline("hash_cells") }
    }
}

fn bind_group_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let readable = wgpu::BufferBindingType::Storage { read_only: true };
    let writable = wgpu::BufferBindingType::Storage { read_only: false };
    let kinds = [wgpu::BufferBindingType::Uniform, readable, readable, writable, writable];
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
        count: None,
    };
    let entries: Vec<_> = (0..).zip(kinds).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}
