//! Changes to when and how much a policy's planets send.

use super::PolicyChanger;
use crate::play::sim::route_planner::policy::FEEDS_TO_THE_END;
use rand::RngExt;

impl PolicyChanger<'_> {
    pub(super) fn adjust_capture(&mut self) -> Option<()> {
        let index = self.participant_with(|participant| participant.attacker.is_some())?;
        let nudge = self.nudge();
        let which = self.random.random_range(0..7);
        let capture_order = self.random_capture_order(self.policy.participants[index].attacker?);
        let participant = &mut self.policy.participants[index];
        match which {
            0..=2 => participant.attack_share = (participant.attack_share + 0.4 * nudge).clamp(0.05, 1.5),
            3 | 4 => {
                participant.capture_surplus =
                    (participant.capture_surplus * (2.5 * nudge).exp()).clamp(0.002, 2.0)
            }
            5 => {
                participant.attack_keep_share = (participant.attack_keep_share + 0.3 * nudge).clamp(0.0, 0.8)
            }
            _ => participant.capture_order = capture_order,
        }
        Some(())
    }

    pub(super) fn adjust_feeding(&mut self) -> Option<()> {
        let index = self.participant_with(|participant| participant.receiver.is_some())?;
        let nudge = self.nudge();
        let which = self.random.random_range(0..6);
        let participant = &mut self.policy.participants[index];
        match which {
            0..=2 => participant.send_share = (participant.send_share + 0.4 * nudge).clamp(0.05, 1.5),
            3 => participant.keep_share = (participant.keep_share + 0.3 * nudge).clamp(0.0, 0.8),
            4 => participant.saving_time = (participant.saving_time * (3.0 * nudge).exp()).clamp(0.01, 20.0),
            _ => participant.turns_early = (participant.turns_early + 10.0 * nudge).max(0.0),
        }
        Some(())
    }

    pub(super) fn adjust_all_feeding(&mut self) -> Option<()> {
        let send_share = 0.1 * self.nudge();
        let keep_share = 0.1 * self.nudge();
        for participant in
            self.policy.participants.iter_mut().filter(|participant| participant.feeds == FEEDS_TO_THE_END)
        {
            participant.send_share = (participant.send_share + send_share).clamp(0.05, 1.5);
            participant.keep_share = (participant.keep_share + keep_share).clamp(0.0, 0.8);
        }
        Some(())
    }

    pub(super) fn adjust_finish(&mut self) -> Option<()> {
        let finish = if self.chance(0.5) { self.policy.finish.min(self.seconds) } else { self.policy.finish };
        let size = if self.chance(0.3) { 0.3 } else { 0.04 };
        self.policy.finish = (finish * (size * self.nudge()).exp()).round().max(1.0);
        Some(())
    }
}
