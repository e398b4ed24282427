//! Shows any task's progress on standard error, and turns Ctrl-C into a request to stop.

use super::output::{tell, warn_with_hint};
use crate::{
    report::{Monitor, Progress},
    store::files,
    text::{counted, percent, rate, span},
};
use indicatif::{ProgressBar, ProgressStyle};
use std::{
    io::{self, IsTerminal},
    process,
    sync::{
        Arc, LazyLock, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

/// No progress is shown for work that ends sooner than this.
const QUIET_START: Duration = Duration::from_secs(1);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
/// The least time between lines, when standard error is not a terminal.
const LINE_INTERVAL: Duration = Duration::from_secs(5);
const BAR_STEPS: u64 = 1000;
pub const INTERRUPTED_EXIT_CODE: u8 = 130;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static DISPLAY: Mutex<Display> = Mutex::new(Display { tasks: Vec::new(), bar: None, last_line: None });

/// The monitor that every command gives to the library.
pub fn monitor() -> Monitor {
    static MONITOR: LazyLock<Monitor> = LazyLock::new(|| {
        thread::spawn(|| {
            loop {
                thread::sleep(REDRAW_INTERVAL);
                let line = display().redraw();
                line.into_iter().for_each(tell);
            }
        });
        Monitor::new()
            .cancel_on(INTERRUPTED.clone())
            .on_progress(|progress| display().record(*progress))
            .on_typed_warning(warn_with_hint)
            .on_note(|message| tell(message))
    });
    MONITOR.clone()
}

/// From now on, the first Ctrl-C asks the job to stop, and the second ends the process.
///
/// A command calls this before it starts to write a file. Until then there is nothing to keep or to
/// tidy up, and the first Ctrl-C ends the process.
pub fn stop_cleanly_on_interrupt() {
    STOPS_CLEANLY.store(true, Ordering::Relaxed);
}

static STOPS_CLEANLY: AtomicBool = AtomicBool::new(false);

/// Installs the handler for Ctrl-C and SIGTERM. If that fails, either signal simply ends the process, which
/// cannot damage a map.
pub fn handle_interrupts() {
    _ = ctrlc::set_handler(|| {
        let is_repeated = INTERRUPTED.swap(true, Ordering::Relaxed);
        if is_repeated || !STOPS_CLEANLY.load(Ordering::Relaxed) {
            display().hide_bar();
            files::remove_unfinished();
            tell("Interrupted.");
            process::exit(INTERRUPTED_EXIT_CODE.into());
        }
    });
}

/// Runs `write` with the progress bar out of its way.
pub fn above_bar(write: impl FnOnce()) {
    let bar = display().bar.clone();
    match bar {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

struct Display {
    /// The running tasks, outermost first, each with the time at which it started.
    tasks: Vec<(Progress, Instant)>,
    bar: Option<ProgressBar>,
    /// When the outermost task last printed a line.
    last_line: Option<Instant>,
}

fn display() -> MutexGuard<'static, Display> {
    DISPLAY.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Display {
    fn record(&mut self, progress: Progress) {
        match self.tasks.iter().position(|(running, _)| running.task == progress.task) {
            Some(index) if progress.is_finished => _ = self.tasks.remove(index),
            Some(index) => self.tasks[index].0 = progress,
            None if progress.is_finished => {}
            None => self.tasks.push((progress, Instant::now())),
        }
        if self.tasks.is_empty() {
            self.hide_bar();
            self.last_line = None;
        }
    }

    fn hide_bar(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    /// Updates the bar or, where there is no terminal, returns a line to print if one is due.
    fn redraw(&mut self) -> Option<String> {
        let &(progress, started) = self.tasks.first()?;
        let elapsed = Some(started.elapsed()).filter(|&elapsed| elapsed >= QUIET_START)?;
        let text = describe(&progress, elapsed);
        if io::stderr().is_terminal() {
            let bar = self.bar.get_or_insert_with(new_bar);
            bar.set_position((BAR_STEPS as f64 * progress.share.unwrap_or(0.0)) as u64);
            bar.set_message(text);
            return None;
        }
        // Lines grow rarer, so that a scan of several days leaves a short log.
        let is_due = self.last_line.is_none_or(|last| last.elapsed() >= LINE_INTERVAL.max(elapsed / 20));
        is_due.then(|| {
            self.last_line = Some(Instant::now());
            text
        })
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:28.cyan/blue} {wide_msg}").expect("the template is valid");
    ProgressBar::new(BAR_STEPS).with_style(style.progress_chars("━╸─"))
}

fn describe(progress: &Progress, elapsed: Duration) -> String {
    let seconds = elapsed.as_secs_f64();
    let mut parts = vec![format!("{}:", progress.task)];
    parts.extend(progress.share.map(percent));
    match progress.planets {
        Some(planets) => parts.extend([rate(progress.done as f64 / seconds), counted(planets, "planet")]),
        None if progress.done > 0 => parts.push(counted(progress.done, progress.unit)),
        None => {}
    }
    parts.push(match progress.share.filter(|&share| share > 0.0 && share < 1.0) {
        Some(share) => format!("{} left", span(seconds / share - seconds)),
        None => format!("{} so far", span(seconds)),
    });
    parts.join("  ")
}
