//! Drives a scan through the boundary, as `web/runtime/scan.js` does.

use super::{DENSE, Page};
use serde_json::{Value, json};

/// 100 chunks.
fn view() -> Value {
    json!([-80, -80, 80, 80])
}

impl Page {
    fn report(&mut self, event: Value) -> Value {
        self.ask(json!({"ask": "scan", "event": event}), &[]).value
    }

    fn aim_at_view(&mut self) -> Value {
        self.report(
            json!({"is": "aim", "aim": {"view": view(), "choices": {"goal": "energy"}, "leaders": []}}),
        )
    }

    fn add_cpu_worker(&mut self) -> Value {
        self.ask(json!({"ask": "addWorker", "kernel": "portable", "gpu": null}), &[]).value
    }

    /// Hashes a job's tiles, adds them to the map, and reports the job as finished.
    fn finish(&mut self, job: &Value) -> Value {
        let piece = self.ask(json!({"ask": "cpuHash", "tiles": job["tiles"]}), &[]).bytes;
        self.ask(json!({"ask": "add"}), &piece);
        self.report(json!({"is": "finished", "worker": job["worker"], "batch": job["batch"]}))
    }
}

fn jobs(update: &Value) -> Vec<Value> {
    update["jobs"].as_array().unwrap().clone()
}

#[test]
fn a_scan_hashes_each_cell_once_through_a_pause_a_new_aim_and_a_crash() {
    let mut page = Page::open(DENSE);
    assert_eq!(page.aim_at_view()["status"], "needsWorkers");
    let [crashing, _] = [(); 2].map(|()| page.add_cpu_worker());
    let mut waiting = jobs(&page.report(json!({"is": "ready"})));
    assert_eq!(waiting.len(), 4);

    assert_eq!(page.report(json!({"is": "pause"}))["status"], "paused");
    let mut hashed = vec![waiting.pop().unwrap()];
    assert!(jobs(&page.finish(&hashed[0])).is_empty());
    waiting.extend(jobs(&page.aim_at_view()));

    let crash = json!({"is": "failed", "worker": crashing, "isWrongAnswer": false, "cause": "it vanished"});
    let answer = page.ask(json!({"ask": "scan", "event": crash}), &[]);
    assert!(answer.earlier[0]["warning"].as_str().unwrap().contains("it vanished"));
    assert_eq!(answer.value["dismissed"], json!([crashing]));
    waiting.retain(|job| job["worker"] != crashing);

    let mut update = answer.value;
    while let Some(job) = waiting.pop() {
        update = page.finish(&job);
        waiting.extend(jobs(&update));
        hashed.push(job);
    }
    assert_eq!(update["status"], "complete");
    let tiles = hashed.iter().flat_map(|job| job["tiles"].as_array().unwrap());
    assert_eq!(tiles.map(|tile| tile[1].as_u64().unwrap().pow(2)).sum::<u64>(), 160 * 160);
    assert_eq!(page.ask(json!({"ask": "news"}), &[]).value["size"]["cells"], 160 * 160);
}

#[test]
fn a_wrong_answer_dismisses_every_cpu_worker_and_the_gpu_goes_on() {
    let mut page = Page::open(DENSE);
    let cpus = [(); 2].map(|()| page.add_cpu_worker());
    let gpu = page.ask(json!({"ask": "addWorker", "kernel": "gpu-narrow", "gpu": "a card"}), &[]).value;
    assert_eq!(jobs(&page.aim_at_view()).last().unwrap()["job"], "measureLatency");

    let update =
        page.report(json!({"is": "failed", "worker": cpus[0], "isWrongAnswer": true, "cause": "no"}));
    assert_eq!((&update["dismissed"], &update["status"]), (&json!(cpus), &json!("running")));
    let batches = jobs(&page.report(json!({"is": "latencyMeasured", "worker": gpu, "milliseconds": 2})));
    assert!(batches.len() == 4 && batches.iter().all(|job| job["worker"] == gpu && job["job"] == "hash"));
}

#[test]
fn a_gpu_that_is_slower_than_the_cpu_is_reported_once_with_advice() {
    const CPU_CELLS_A_MILLISECOND: f64 = 100.0;
    for (gpu_speed, expected_warnings) in [(0.5, 1), (2.0, 0)] {
        let mut page = Page::open(b"round5");
        page.add_cpu_worker();
        let gpu = page.ask(json!({"ask": "addWorker", "kernel": "gpu-narrow", "gpu": "a card"}), &[]).value;
        let aim = json!({"view": [-8000, -8000, 8000, 8000], "choices": {"goal": "energy"}, "leaders": []});
        let mut event = json!({"is": "aim", "aim": aim});
        // When each worker will be free, and each job's report with its time.
        let mut free_at = [0.0_f64; 2];
        let mut reports = Vec::new();
        let mut warnings = Vec::new();
        for _ in 0..200 {
            let answer = page.ask(json!({"ask": "scan", "event": event}), &[]);
            warnings.extend(
                answer.earlier.iter().filter_map(|message| message["warning"].as_str()).map(String::from),
            );
            let mut now = page.host.now.lock().unwrap();
            for job in jobs(&answer.value) {
                let Some(tiles) = job["tiles"].as_array() else {
                    reports.push((*now, json!({"is": "latencyMeasured", "worker": gpu, "milliseconds": 1})));
                    continue;
                };
                let is_gpu = job["worker"] == gpu;
                let cells: f64 = tiles.iter().map(|tile| tile[1].as_f64().unwrap().powi(2)).sum();
                let end = &mut free_at[usize::from(is_gpu)];
                *end = end.max(*now) + cells / CPU_CELLS_A_MILLISECOND / if is_gpu { gpu_speed } else { 1.0 };
                reports
                    .push((*end, json!({"is": "finished", "worker": job["worker"], "batch": job["batch"]})));
            }
            reports.sort_by(|a, b| a.0.total_cmp(&b.0));
            (*now, event) = reports.remove(0);
        }
        assert_eq!(warnings.len(), expected_warnings, "{warnings:?}");
        assert!(
            warnings
                .iter()
                .all(|warning| warning.contains("(a card)") && warning.contains("High performance"))
        );
    }
}

#[test]
fn a_world_with_a_mock_hash_is_not_scanned() {
    let mut page = Page::open(&[DENSE, b"\nDISABLE_ZK_CHECKS = true"].concat());
    let aim = json!({"is": "aim", "aim": {"view": view(), "choices": {"goal": "energy"}, "leaders": []}});
    assert!(page.fail(json!({"ask": "scan", "event": aim}), &[])[1].contains("mock hash"));
    assert_eq!(page.report(json!({"is": "pause"}))["status"], "paused");
}
