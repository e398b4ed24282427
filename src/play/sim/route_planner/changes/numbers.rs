//! Changes to when and how much a policy's planets send.

use super::PolicyChanger;
use crate::play::{sim::route_planner::policy::FEEDS_TO_THE_END, tuning::route as tuning};
use rand::RngExt;

impl PolicyChanger<'_> {
    /// A random index into `weights`. Each index is picked in proportion to its weight.
    fn weighted_index(&mut self, weights: [i32; 4]) -> usize {
        let mut roll = self.random.random_range(0..weights.iter().sum::<i32>());
        let is_rolled = |weight| {
            roll -= weight;
            roll < 0
        };
        weights.into_iter().position(is_rolled).expect("the roll is below the total")
    }

    pub(super) fn adjust_capture(&mut self) -> Option<()> {
        let index = self.participant_with(|participant| participant.attacker.is_some())?;
        let nudge = self.nudge();
        let which = self.weighted_index(tuning::CAPTURE_CHANGE_WEIGHTS);
        let capture_order = self.random_capture_order(self.policy.participants[index].attacker?);
        let participant = &mut self.policy.participants[index];
        match which {
            0 => {
                participant.attack_share = (participant.attack_share + tuning::SEND_SHARE_STEP * nudge)
                    .clamp(tuning::MIN_SEND_SHARE, tuning::MAX_SEND_SHARE)
            }
            1 => {
                participant.capture_surplus = (participant.capture_surplus
                    * (tuning::SURPLUS_STEP * nudge).exp())
                .clamp(tuning::MIN_SURPLUS, tuning::MAX_SURPLUS)
            }
            2 => {
                participant.attack_keep_share = (participant.attack_keep_share
                    + tuning::KEEP_SHARE_STEP * nudge)
                    .clamp(0.0, tuning::MAX_KEEP_SHARE)
            }
            _ => participant.capture_order = capture_order,
        }
        Some(())
    }

    pub(super) fn adjust_feeding(&mut self) -> Option<()> {
        let index = self.participant_with(|participant| participant.receiver.is_some())?;
        let nudge = self.nudge();
        let which = self.weighted_index(tuning::FEEDING_CHANGE_WEIGHTS);
        let participant = &mut self.policy.participants[index];
        match which {
            0 => {
                participant.send_share = (participant.send_share + tuning::SEND_SHARE_STEP * nudge)
                    .clamp(tuning::MIN_SEND_SHARE, tuning::MAX_SEND_SHARE)
            }
            1 => {
                participant.keep_share = (participant.keep_share + tuning::KEEP_SHARE_STEP * nudge)
                    .clamp(0.0, tuning::MAX_KEEP_SHARE)
            }
            2 => {
                participant.saving_time = (participant.saving_time * (tuning::SAVING_TIME_STEP * nudge).exp())
                    .clamp(tuning::MIN_SAVING_TIME, tuning::MAX_SAVING_TIME)
            }
            _ => {
                participant.turns_early =
                    (participant.turns_early + tuning::TURNS_EARLY_STEP * nudge).max(0.0)
            }
        }
        Some(())
    }

    pub(super) fn adjust_all_feeding(&mut self) -> Option<()> {
        let send_share = tuning::ALL_SHARES_STEP * self.nudge();
        let keep_share = tuning::ALL_SHARES_STEP * self.nudge();
        for participant in
            self.policy.participants.iter_mut().filter(|participant| participant.feeds == FEEDS_TO_THE_END)
        {
            participant.send_share =
                (participant.send_share + send_share).clamp(tuning::MIN_SEND_SHARE, tuning::MAX_SEND_SHARE);
            participant.keep_share = (participant.keep_share + keep_share).clamp(0.0, tuning::MAX_KEEP_SHARE);
        }
        Some(())
    }

    pub(super) fn adjust_finish(&mut self) -> Option<()> {
        let finish = if self.chance(tuning::FINISH_FROM_TRIAL_CHANCE) {
            self.policy.finish.min(self.seconds)
        } else {
            self.policy.finish
        };
        let size = if self.chance(tuning::LARGE_FINISH_STEP_CHANCE) {
            tuning::LARGE_FINISH_STEP
        } else {
            tuning::SMALL_FINISH_STEP
        };
        self.policy.finish = (finish * (size * self.nudge()).exp()).round().max(1.0);
        Some(())
    }
}
