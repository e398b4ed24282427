//! Which voyage lands next.
//!
//! Voyages that reach one planet in the same second land in the order of the contract's list for that planet. The
//! order decides which of them captures the planet, and how the planet's energy is rounded.

use super::Game;
use crate::{
    game::world::Seconds,
    play::sim::{PlanetIndex, Step},
};
use std::cmp::Reverse;

impl Game<'_> {
    /// Takes the next voyage off the list of those under way if it arrives by `time`, and gives its number.
    pub(super) fn take_next_arrival(&mut self, time: Seconds) -> Option<usize> {
        self.next_arrival().filter(|&arrives| arrives <= time)?;
        let Reverse((arrives, oldest)) = self.arrivals.pop()?;
        if !self.rules.reorders_voyages || self.next_arrival() != Some(arrives) {
            return Some(oldest);
        }
        let planet = self.voyages[oldest].to;
        let is_tied = |number: usize| {
            self.voyages[number].to == planet
                && self.arrivals.iter().any(|waiting| waiting.0 == (arrives, number))
        };
        if !self.arrivals.iter().any(|&Reverse((time, number))| time == arrives && is_tied(number)) {
            return Some(oldest);
        }
        let list = self.contract_list(planet, arrives);
        let first = list.into_iter().find(|&number| number == oldest || is_tied(number)).unwrap_or(oldest);
        self.arrivals.push(Reverse((arrives, oldest)));
        self.arrivals.retain(|waiting| waiting.0.1 != first);
        Some(first)
    }

    /// The contract's list of the voyages to `planet`, just before the second `before`.
    ///
    /// A new voyage goes at the end. Each step that involves the planet first removes the voyages that have landed,
    /// and moves the list's last voyage into each gap.
    fn contract_list(&self, planet: PlanetIndex, before: Seconds) -> Vec<usize> {
        let mut steps = Vec::new();
        for (number, voyage) in self.voyages.iter().enumerate() {
            let step = voyage.step_index.map(|index| &self.players[voyage.player].plan.steps[index]);
            let (time, is_from_planet) = match step {
                Some(step) => (step.time(), step.planet() == planet),
                None => (Seconds::ZERO, false),
            };
            if is_from_planet || voyage.to == planet {
                steps.push((time, (voyage.to == planet).then_some(number)));
            }
        }
        for plan in self.players.iter().map(|player| &player.plan) {
            let is_here = |step: &&Step| step.destination().is_none() && step.planet() == planet;
            steps.extend(plan.steps.iter().filter(is_here).map(|step| (step.time(), None)));
        }
        steps.sort_unstable();

        let arrives = |&number: &usize| self.voyages[number].arrives;
        let mut list = Vec::new();
        for (time, new_voyage) in steps.into_iter().take_while(|&(time, _)| time < before) {
            let mut landed: Vec<_> = list.iter().copied().filter(|number| arrives(number) <= time).collect();
            landed.sort_by_key(arrives);
            for number in landed {
                if let Some(index) = list.iter().position(|&listed| listed == number) {
                    list.swap_remove(index);
                }
            }
            list.extend(new_voyage);
        }
        list
    }
}
