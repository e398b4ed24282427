//! Margins make a simulated game a little harder than the real game. A plan that works with margins still works when a
//! person follows it a few seconds late.

use super::{Game, Voyage, physics};
use crate::{
    game::world::{Energy, Seconds, Silver, Stats, rules::EnergyRules},
    play::sim::{Edge, Node, PLAYER, PlanetIndex},
};
use std::cmp::Reverse;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Margins {
    /// Any move may be mined this late. The game assumes whichever is worse: that the move is late, or that it is not.
    pub delay: Seconds,
    /// Every voyage loses about this share of its energy, on top of its usual loss.
    pub loss: f64,
}

impl Game<'_> {
    /// The edge between any two planets, for a sender with these stats, including this game's margins. Returns `None`
    /// if the sender has no speed.
    #[inline]
    pub fn edge_with(&self, from: PlanetIndex, to: PlanetIndex, sender: &Stats) -> Option<Edge> {
        let edge = self.graph.edge_between(from, to, sender)?;
        let Some(Margins { delay, loss }) = self.margins else { return Some(edge) };
        let decay = match self.rules.energy {
            EnergyRules::Logistic => edge.decay * (1.0 - loss),
            // Under these rules, `decay` is the distance, and a move's energy is gone after about three ranges.
            EnergyRules::Linear | EnergyRules::OlderLinear => edge.decay + loss * 3.0 * sender.range as f64,
        };
        Some(Edge { time: edge.time + delay, decay, ..edge })
    }

    /// Whether a voyage lands on `planet` so soon that, in the real game, it may land either before or after a step that
    /// the planet takes now. A plan cannot rely on either order.
    #[inline]
    pub fn has_imminent_arrival(&self, planet: PlanetIndex) -> bool {
        let Some(Margins { delay, .. }) = self.margins else { return false };
        let is_imminent = |&Reverse((time, number)): &Reverse<(Seconds, usize)>| {
            let voyage = &self.voyages[number];
            // A slider reads the energy at the click. But there is room for more silver only once the step is mined.
            let window = if voyage.silver.amount > Silver::ZERO { delay + delay } else { delay };
            voyage.to == planet && voyage.step_index.is_some() && time <= self.now + window
        };
        self.stored_state(planet).pending > 0 && self.arrivals.iter().any(is_imminent)
    }

    /// What is left of `energy` on `planet` after the delay. Only a planet above its cap loses any. That happens to
    /// energy that lands earlier than the margins assume, and to energy that waits for a late move.
    #[inline]
    pub(super) fn after_delay(&self, planet: PlanetIndex, energy: Energy) -> Energy {
        let Some(Margins { delay, .. }) = self.margins else { return energy };
        let Node { planet, stats, .. } = self.node(planet);
        if energy.0 <= stats.energy_cap {
            energy
        } else {
            physics::grown(self.rules.energy, stats, planet.kind, energy, delay)
        }
    }

    /// The energy that `voyage` meets on an opponent's planet that holds `energy`. The plan's attacks may land earlier
    /// than the margins assume, but a voyage that was already under way does not. The opponent regrows in that gap.
    pub(super) fn defenders_against(&self, voyage: &Voyage, energy: Energy) -> Energy {
        let is_planned_attack = |other: &Voyage| {
            other.to == voyage.to && other.step_index.is_some() && other.arrives <= voyage.arrives
        };
        let follows_planned_attack = || voyage.player == PLAYER && self.voyages.iter().any(is_planned_attack);
        match self.margins {
            Some(Margins { delay, .. }) if voyage.step_index.is_none() && follows_planned_attack() => {
                let Node { planet, stats, .. } = self.node(voyage.to);
                physics::grown(self.rules.energy, stats, planet.kind, energy, delay).max(energy)
            }
            _ => energy,
        }
    }

    /// What `planet` keeps when it holds `held` and sends `sent`. A late move takes its energy later, so a planet that
    /// is nearly full starts to regrow later, and a planet above its cap has less to give.
    #[inline]
    pub(super) fn kept_after_sending(&self, planet: PlanetIndex, held: Energy, sent: Energy) -> Energy {
        let kept = held - sent;
        let Some(Margins { delay, .. }) = self.margins else { return kept };
        let Node { planet, stats, .. } = self.node(planet);
        let later = physics::grown(self.rules.energy, stats, planet.kind, held, delay);
        let kept_later = Energy(later.0.saturating_sub(sent.0));
        kept.min(physics::before_growing(self.rules.energy, stats, kept_later, delay)).max(Energy(1))
    }

    /// The silver that `planet` fails to mine, because it holds `held` and is full until its late move is mined.
    #[inline]
    pub(super) fn unmined_silver(&self, planet: PlanetIndex, held: Silver) -> Silver {
        let stats = &self.node(planet).stats;
        let mined = self.margins.map_or(0, |margins| stats.silver_growth.saturating_mul(margins.delay.0));
        Silver(held.0.saturating_add(mined).saturating_sub(stats.silver_cap))
    }
}
