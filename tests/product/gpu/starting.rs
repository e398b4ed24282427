//! GPUs start in the background, join a scan when they are ready, and fall back on their other back ends.

use super::simulated::{FASTEST, SimulatedGpu, devices, true_answer, world};
use crate::support::*;
use dfmap::{Coord, Map, Monitor, Rect, Region, Scanner, World, internal::kernel::gpu::Variant};
use std::{
    iter,
    num::NonZeroUsize,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

/// A simulated GPU that really hashes its batches. Its rate is low, so that its timed trials have few cells.
fn truthful(name: &'static str) -> SimulatedGpu {
    SimulatedGpu { name, answer: Arc::new(true_answer), ..SimulatedGpu::new(2e5, Duration::from_millis(1)) }
}

fn dense_world() -> World {
    World::preset("arena").unwrap().with("PLANET_RARITY", "500").unwrap()
}

/// A monitor, and all the notes and warnings that it has had.
fn listening_monitor() -> (Monitor, Arc<Mutex<String>>) {
    let said = Arc::new(Mutex::new(String::new()));
    let listener = |said: Arc<Mutex<String>>| move |line: &str| *said.lock().unwrap() += &format!("{line}\n");
    (Monitor::new().on_note(listener(said.clone())).on_warning(listener(said.clone())), said)
}

#[test]
fn a_scan_starts_on_the_cpu_and_a_gpu_joins_it_later() {
    let gpu = truthful("a late GPU");
    let compiling = gpu.compiler.lock().unwrap();
    // While the second kernel compiles, tuning sends the GPU no batches that could be mistaken for the scan's.
    let _compiling_narrow = gpu.narrow_compiler.lock().unwrap();
    let (monitor, said) = listening_monitor();
    let (sender, stored_cells) = mpsc::channel();
    let stop = Arc::new(AtomicBool::new(false));
    let monitor = monitor.cancel_on(stop.clone()).on_progress(move |progress| _ = sender.send(progress.done));
    let mut scanner = Scanner::with_devices(devices(&[&[&gpu]])).threads(NonZeroUsize::MIN).monitor(monitor);
    let sandbox = Sandbox::new();
    let mut map = Map::edit(sandbox.path("map"), &dense_world()).unwrap();

    thread::scope(|scope| {
        let scan = scope.spawn(|| scanner.scan(&mut map, Region::disc(Coord::ORIGIN, 1 << 30)).unwrap());
        // The scan never ends by itself, so nothing may be asserted until it has been stopped.
        let give_up_at = Instant::now() + Duration::from_secs(300);
        let next_report =
            || stored_cells.recv_timeout(give_up_at.checked_duration_since(Instant::now())?).ok();
        let mut reports = iter::from_fn(next_report);
        let has_said = |words: &str| said.lock().unwrap().contains(words);
        let cpu_starts_alone =
            reports.any(|cells| cells > 0 && has_said("is compiling")) && gpu.history().batches.is_empty();

        drop(compiling);
        let gpu_is_announced = reports.any(|_| has_said("GPU 0 (a late GPU) is ready, with gpu-wide"));
        let trial_batches = gpu.history().batches.len();
        let gpu_gets_work = reports.any(|_| gpu.history().batches.len() > trial_batches + 10);
        stop.store(true, Ordering::Relaxed);
        assert!(scan.join().unwrap().stopped_early);
        assert_eq!([cpu_starts_alone, gpu_is_announced, gpu_gets_work], [true; 3], "{said:?}");
    });
    drop(map);
    assert_eq!(sandbox.json("verify map --rescan --kernel cpu")["missing"], 0);
}

#[test]
fn a_gpu_scans_with_its_first_kernel_and_changes_to_the_fastest_after_tuning() {
    let gpu = SimulatedGpu::new(200e6, Duration::from_millis(1));
    let compiling = gpu.narrow_compiler.lock().unwrap();
    let mut scanner = Scanner::with_devices(devices(&[&[&gpu]])).kernels("gpu".parse().unwrap());
    let (sender, estimates) = mpsc::channel();
    scanner.estimate_rate(&world(), u64::MAX, move |rate| sender.send(rate).unwrap()).unwrap();
    let sandbox = Sandbox::new();
    let mut map = Map::edit(sandbox.path("map"), &world()).unwrap();

    gpu.time_scan(&mut scanner, &mut map, 0, 8192);
    assert_eq!(gpu.history().opened, [Variant::untuned(FASTEST.name)]);
    drop(compiling);
    // The estimate counts the card once, at its tuned rate.
    assert!((180e6..210e6).contains(&estimates.recv().unwrap()));
    gpu.time_scan(&mut scanner, &mut map, 8192, 8192);
    assert_eq!(gpu.history().last_used, Some(FASTEST));
}

#[test]
fn a_card_that_fails_while_it_is_being_tuned_goes_on_through_its_other_back_end() {
    let first = SimulatedGpu { lost_at: Some(60), ..SimulatedGpu::new(200e6, Duration::from_millis(1)) };
    let second = SimulatedGpu::new(100e6, Duration::from_millis(1));
    let compiling = first.narrow_compiler.lock().unwrap();
    let (monitor, said) = listening_monitor();
    let mut scanner = Scanner::with_devices(devices(&[&[&first, &second]]))
        .kernels("gpu".parse().unwrap())
        .monitor(monitor);
    let sandbox = Sandbox::new();
    second.time_scan(&mut scanner, &mut Map::edit(sandbox.path("map"), &world()).unwrap(), 0, 32_768);
    drop(compiling);
    assert!(said.lock().unwrap().contains("is dropped"), "{said:?}");
    assert!(first.history().batches.len() == 60 && second.history().batches.len() > 100);
}

#[test]
fn the_estimate_waits_for_a_gpu_and_the_scan_does_not() {
    let gpu = SimulatedGpu::new(200e6, Duration::from_millis(1));
    let compiling = gpu.compiler.lock().unwrap();
    let mut scanner = Scanner::with_devices(devices(&[&[&gpu]])).threads(NonZeroUsize::MIN);
    let (sender, estimates) = mpsc::channel();
    scanner.estimate_rate(&world(), u64::MAX, move |rate| sender.send(rate).unwrap()).unwrap();

    let sandbox = Sandbox::new();
    let mut map = Map::edit(sandbox.path("map"), &world()).unwrap();
    assert_eq!(scanner.scan(&mut map, Rect::new(0, 0, 32, 32).unwrap()).unwrap().cells, 1024);
    assert!(estimates.try_recv().is_err());
    drop(compiling);
    assert!((180e6..210e6).contains(&estimates.recv().unwrap()));
}

#[test]
fn a_wait_for_the_only_gpu_can_be_cancelled() {
    let gpu = truthful("a stuck GPU");
    let compiling = gpu.compiler.lock().unwrap();
    let stop = Arc::new(AtomicBool::new(false));
    let monitor =
        Monitor::new().cancel_on(stop.clone()).on_note(move |_| stop.store(true, Ordering::Relaxed));
    let mut scanner =
        Scanner::with_devices(devices(&[&[&gpu]])).kernels("gpu".parse().unwrap()).monitor(monitor);
    let sandbox = Sandbox::new();
    let mut map = Map::edit(sandbox.path("map"), &world()).unwrap();
    let summary = scanner.scan(&mut map, Rect::new(0, 0, 32, 32).unwrap()).unwrap();
    assert!(summary.stopped_early && summary.cells == 0);
    drop(compiling);
}

#[test]
fn a_card_whose_back_end_fails_goes_on_through_its_other() {
    let sandbox = Sandbox::new();
    let area = Rect::new(0, 0, 512, 512).unwrap();
    let scan = |name: &str, mut scanner: Scanner| {
        let outcome = scanner.scan(&mut Map::edit(sandbox.path(name), &dense_world()).unwrap(), area);
        outcome.map(|_| sandbox.rows(name))
    };
    let expected = scan("expected", Scanner::new()).unwrap();
    let gpu_scanner = |card: &[&SimulatedGpu], monitor| {
        Scanner::with_devices(devices(&[card])).kernels("gpu".parse().unwrap()).monitor(monitor)
    };

    for (lost_at, warning) in [(0, "on its first failed its trial"), (9, "on its first is dropped")] {
        let first = SimulatedGpu { lost_at: Some(lost_at), ..truthful("its first") };
        let (monitor, said) = listening_monitor();
        let scanner = gpu_scanner(&[&first, &truthful("its second")], monitor);
        assert_eq!(scan(&format!("lost-{lost_at}"), scanner).unwrap(), expected);
        let said = said.lock().unwrap();
        assert!(said.contains(warning) && said.contains("GPU 0 (its second) is ready"), "{said}");
    }

    let broken = SimulatedGpu { lost_at: Some(0), ..truthful("a broken GPU") };
    let error = scan("none", gpu_scanner(&[&broken, &broken], Monitor::new())).unwrap_err().to_string();
    assert!(error.contains("no kernel passed its trial") && error.contains("unplugged"), "{error}");
}
