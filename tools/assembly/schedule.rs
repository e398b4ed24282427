//! Orders instructions so that each is reached at about the time when its inputs are ready.
//!
//! A processor also reorders instructions, but only within a queue of a few dozen. A long chain of dependent
//! instructions fills that queue, and then the execution units are idle. On the other hand, every instruction
//! that is moved earlier holds a register for longer. So this scheduler keeps each short chain, called a run,
//! together. A run overtakes other runs only if that saves at least a cycle of waiting for each run
//! overtaken.
//!
//! The three constants were chosen by timing `fma` on Zen 3. Values near them cost up to 7%.

use crate::program::{Instruction, Operation, Program};
use std::mem;

/// The most instructions in a run. Each instruction of a run uses the result of the previous instruction.
const LONGEST_RUN: usize = 5;
/// The most runs that a run may overtake.
const WINDOW: usize = 40;
/// Cycles of waiting that the processor hides by itself.
const HIDDEN_WAIT: f64 = 4.0;

type Run<Op> = Vec<Instruction<Op>>;

/// Interleaves a program's streams.
pub fn schedule<Op: Operation>(program: &mut Program<Op>) {
    let mut runs = split_into_runs(mem::take(&mut program.instructions));
    runs.sort_by(|a, b| a[0].position.total_cmp(&b[0].position));
    let mut ready_at: Vec<f64> = program
        .storage
        .iter()
        .map(|storage| if storage.address.is_some() { 0.0 } else { f64::INFINITY })
        .collect();

    let mut now = 0.0;
    while !runs.is_empty() {
        let uses_flags = |run: &Run<Op>| run.iter().any(|instruction| instruction.operation.uses_flags());
        let next_with_flags = runs.iter().position(uses_flags);
        let allowed =
            (0..WINDOW.min(runs.len())).filter(|&i| !uses_flags(&runs[i]) || Some(i) == next_with_flags);
        let cost =
            |index: usize| (start_time(&runs[index], &ready_at) - now - HIDDEN_WAIT).max(0.0) + index as f64;
        let best = allowed.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap();

        for instruction in runs.remove(best) {
            let start = instruction.inputs.iter().map(|input| ready_at[input.0]).fold(now, f64::max);
            if let Some(output) = instruction.output {
                ready_at[output.0] = start + instruction.operation.latency() as f64;
            }
            now += 1.0 / Op::STARTED_IN_A_CYCLE;
            program.instructions.push(instruction);
        }
    }
}

fn split_into_runs<Op>(instructions: Vec<Instruction<Op>>) -> Vec<Run<Op>> {
    let mut runs: Vec<Run<Op>> = Vec::new();
    for instruction in instructions {
        let feeds =
            |run: &Run<Op>| run[run.len() - 1].output.is_some_and(|last| instruction.inputs.contains(&last));
        match runs.last_mut() {
            Some(run) if run.len() < LONGEST_RUN && feeds(run) => run.push(instruction),
            _ => runs.push(vec![instruction]),
        }
    }
    runs
}

/// The earliest time at which a run could start without waiting for another run's results.
fn start_time<Op: Operation>(run: &Run<Op>, ready_at: &[f64]) -> f64 {
    let mut start: f64 = 0.0;
    let mut elapsed = 0.0;
    for instruction in run {
        for input in &instruction.inputs {
            if run.iter().all(|other| other.output != Some(*input)) {
                start = start.max(ready_at[input.0] - elapsed);
            }
        }
        elapsed += instruction.operation.latency() as f64;
    }
    start
}
