//! Every kernel against the reference, on one core. A software adapter is named as one.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use dfmap::{
    Coord, Rect,
    internal::{
        hash::{KeyedHash, Mimc},
        kernel::{
            Batch, KernelName, cpu,
            gpu::{self, Variant},
        },
    },
};
use std::{hint::black_box, time::Duration};

const SIDE: i32 = 192;

fn kernels(criterion: &mut Criterion) {
    let mut kernels: Vec<_> = KernelName::CPU.into_iter().filter_map(cpu::kernel).collect();
    for gpu in gpu::hardware_or_software() {
        kernels.extend(gpu.kernels().map(|name| gpu.kernel(Variant::untuned(name)).unwrap()));
    }
    let bound = format!("0x1{:059}", 0).parse().unwrap();
    for hash in KeyedHash::every_function(115).into_iter().chain([Mimc::new(115, 5).into()]) {
        let mut group = criterion.benchmark_group(hash.to_string());
        group
            .sample_size(10)
            .warm_up_time(Duration::from_millis(300))
            .measurement_time(Duration::from_secs(2));

        let mut reference = hash.cached();
        group.throughput(Throughput::Elements(1));
        group.bench_function("reference", |bencher| {
            bencher.iter(|| reference.id(black_box(Coord::new(0, 1))))
        });
        for kernel in &mut kernels {
            // A real GPU needs far more work than this to fill it.
            let is_real_gpu =
                kernel.identity().name.is_gpu() && !kernel.identity().device.contains("software");
            let side = i64::from(if is_real_gpu { 8 * SIDE } else { SIDE });
            let batch = Batch::new(hash, bound, vec![Rect::new(0, 0, side, side).unwrap()]);
            group.throughput(Throughput::Elements(batch.cells().into()));
            group.bench_function(kernel.identity().to_string(), |bencher| {
                bencher.iter(|| kernel.run(&batch).unwrap())
            });
        }
        group.finish();
    }
}

criterion_group!(benches, kernels);
criterion_main!(benches);
