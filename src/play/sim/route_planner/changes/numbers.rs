//! Changes to when and how much a scheme's planets send.

use super::Changer;
use crate::play::sim::route_planner::scheme::STAYS;
use rand::RngExt;

impl Changer<'_> {
    pub(super) fn adjust_capture(&mut self) -> Option<()> {
        let index = self.role_with(|role| role.captor.is_some())?;
        let nudge = self.nudge();
        let which = self.random.random_range(0..7);
        let turn = self.turn_with(self.scheme.roles[index].captor?);
        let role = &mut self.scheme.roles[index];
        match which {
            0..=2 => role.launch = (role.launch + 0.4 * nudge).clamp(0.05, 1.5),
            3 | 4 => role.surplus = (role.surplus * (2.5 * nudge).exp()).clamp(0.002, 2.0),
            5 => role.reserve = (role.reserve + 0.3 * nudge).clamp(0.0, 0.8),
            _ => role.turn = turn,
        }
        Some(())
    }

    pub(super) fn adjust_feeding(&mut self) -> Option<()> {
        let index = self.role_with(|role| role.sink.is_some())?;
        let nudge = self.nudge();
        let which = self.random.random_range(0..6);
        let role = &mut self.scheme.roles[index];
        match which {
            0..=2 => role.high = (role.high + 0.4 * nudge).clamp(0.05, 1.5),
            3 => role.low = (role.low + 0.3 * nudge).clamp(0.0, 0.8),
            4 => role.saving = (role.saving * (3.0 * nudge).exp()).clamp(0.01, 20.0),
            _ => role.early = (role.early + 10.0 * nudge).max(0.0),
        }
        Some(())
    }

    pub(super) fn adjust_all_feeding(&mut self) -> Option<()> {
        let high = 0.1 * self.nudge();
        let low = 0.1 * self.nudge();
        for role in self.scheme.roles.iter_mut().filter(|role| role.feeds == STAYS) {
            role.high = (role.high + high).clamp(0.05, 1.5);
            role.low = (role.low + low).clamp(0.0, 0.8);
        }
        Some(())
    }

    pub(super) fn adjust_finish(&mut self) -> Option<()> {
        let finish = if self.chance(0.5) { self.scheme.finish.min(self.seconds) } else { self.scheme.finish };
        let size = if self.chance(0.3) { 0.3 } else { 0.04 };
        self.scheme.finish = (finish * (size * self.nudge()).exp()).round().max(1.0);
        Some(())
    }
}
